"""Fit the learner's starting weights on the trees marked "fit" and on synthetic households.

    python benchmarks/trees/fit.py CLONES

The trees marked "score" are never seen here. Run it again after any change to the evidence.
"""

import argparse
import os
import tempfile
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from network import STEPS, Stream, train
from practice import Practice, from_households, from_tree
from recording import record
from streams import Clone, File, Tree, trees

from auto_sorter.learner import starting_weights
from auto_sorter.learner.advice import COLUMNS
from auto_sorter.policy.weights import StartingWeights
from auto_sorter.senses.readers import Readers

FILES_PER_TREE = 600
SYNTHETIC_SHARE = 0.5  # Of what a real stream of the same length counts for.
MEANING_WEIGHT = 1.4  # Chosen apart, on the same trees, so that fitting needs no model.


def read_tree(clones: Path, tree: Tree) -> list[File]:
    clone, files = Clone(clones, tree), []
    with Readers() as readers, tempfile.TemporaryDirectory() as scratch:
        for arrival in clone.stream()[:FILES_PER_TREE]:
            path = Path(scratch, arrival.name)
            clone.write(arrival, path)
            size, content = path.stat().st_size, readers.read(str(path))
            files.append(File(arrival.name, arrival.folder, arrival.time, size, content))
            path.unlink()
    return files


def _stream_of(practice: Practice, start: StartingWeights) -> Stream | None:
    questions = list(record(practice, start))
    return Stream.of(questions) if questions else None


def fit(
    real: list[list[File]], synthetic: Iterable[Practice], steps: int = STEPS, each: Any = map
) -> StartingWeights:
    """First roughly, where every answer is given; then also where right moves go unanswered.

    `each` is `map`, or that of a pool of processes.
    """
    weighted = [(practice, SYNTHETIC_SHARE) for practice in synthetic]
    for seed, files in enumerate(real):
        others = [file for tree in real if tree is not files for file in tree]
        weighted += ((practice, 1.0) for practice in from_tree(files, others, seed))
    start = StartingWeights(np.zeros((len(COLUMNS) + 1, 0), "f"), np.zeros(len(COLUMNS) + 1, "f"))
    streams, shares = [], []
    for has_trust, length in ((False, steps // 5), (True, steps)):
        chosen = [pair for pair in weighted if pair[0].has_trust == has_trust]
        recorded = each(partial(_stream_of, start=start), [practice for practice, _ in chosen])
        for stream, (_, weight) in zip(recorded, chosen, strict=True):
            if stream:
                streams.append(stream)
                shares.append(weight * len(stream.candidates) ** 0.75)  # No long one dominates.
        start = train(streams, shares, length)
    meaning = COLUMNS.index("folder.meaning")
    start.hidden[meaning], start.weights[meaning] = 0, MEANING_WEIGHT
    return start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clones", type=Path, help="folder of bare clones named OWNER+NAME")
    clones = parser.parse_args().clones
    os.environ["TZ"] = "UTC"  # For the workers, which give a document's times as local ones.
    real = [read_tree(clones, tree) for tree in trees() if tree.role == "fit"]
    with ProcessPoolExecutor() as pool:
        starting_weights.save(fit(real, from_households(), each=pool.map))


if __name__ == "__main__":
    main()
