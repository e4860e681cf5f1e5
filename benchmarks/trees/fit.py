"""Fit the learner's starting weights on the trees marked "fit" and on synthetic households.

    python benchmarks/trees/fit.py CLONES

The trees marked "score" are never seen here. Run it again after any change to the evidence.
"""

import argparse
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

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


def fit(
    real: list[list[File]], synthetic: Iterable[Practice], steps: int = STEPS
) -> StartingWeights:
    weighted = [(practice, SYNTHETIC_SHARE) for practice in synthetic]
    for seed, files in enumerate(real):
        others = [file for tree in real if tree is not files for file in tree]
        weighted += ((practice, 1.0) for practice in from_tree(files, others, seed))
    streams, shares = [], []
    for practice, weight in weighted:
        if questions := list(record(practice)):
            streams.append(Stream.of(questions))
            shares.append(weight * len(questions) ** 0.75)  # So that no long one dominates.
    start = train(streams, shares, steps)
    meaning = COLUMNS.index("folder.meaning")
    start.hidden[meaning], start.weights[meaning] = 0, MEANING_WEIGHT
    return start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clones", type=Path, help="folder of bare clones named OWNER+NAME")
    clones = parser.parse_args().clones
    os.environ["TZ"] = "UTC"  # For the workers, which give a document's times as local ones.
    real = [read_tree(clones, tree) for tree in trees() if tree.role == "fit"]
    starting_weights.save(fit(real, from_households()))


if __name__ == "__main__":
    main()
