"""Fit the learner's starting weights on the trees marked "fit" and on synthetic households.

    python benchmarks/trees/fit.py CLONES

The trees marked "score" are never seen here. Run it again after any change to the evidence.
"""

import argparse
import os
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath

import numpy as np
from households import File, household
from network import Lessons, train
from streams import Clone, Tree, trees

from auto_sorter.learner import advice
from auto_sorter.learner.features import extract
from auto_sorter.learner.learner import STARTING_WEIGHTS, Learner
from auto_sorter.policy.core import columns
from auto_sorter.policy.gate import Gate
from auto_sorter.policy.trust import Start
from auto_sorter.senses.readers import Readers

ROOT = os.path.abspath("root")
FILES_PER_TREE = 600
FILES_INTO_EMPTY_FOLDERS = 60
HOUSEHOLD_LENGTHS = [70] * 70 + [10] * 150 + [4] * 600  # First impressions count.
MEANING_WEIGHT = 1.4  # Chosen apart, on the same trees, so that fitting needs no model.
COLUMNS = [*columns(advice.LAYOUT), *advice.COLUMNS]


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


def with_parents(folders: Iterable[str]) -> set[str]:
    paths = {path for f in set(folders) for path in [PurePosixPath(f), *PurePosixPath(f).parents]}
    return {os.path.join(ROOT, *path.parts) for path in paths if path.parts}


def record(files: Sequence[File], start: Start | None, empty: Iterable[str] = ()) -> Lessons:
    """The evidence before each answer. With `start`, right automatic moves teach nothing."""
    blank = Start(np.zeros((len(COLUMNS) + 1, 0), "f"), np.zeros(len(COLUMNS) + 1, "f"))
    learner, gate = Learner(ROOT, start or blank), Gate()
    existing, evidence, answers = with_parents(empty), [], []
    for lesson, file in enumerate(files):
        learner.set_folders(existing)
        folder = os.path.join(ROOT, *file.folder.split("/"))
        features = extract(file.name, file.size, file.time, file.content, file.origin)
        about = learner.advice(features)
        if weighing := learner.policy.weigh(features, file.time, about):
            evidence.append(weighing.evidence)
            answers.append(weighing.standing_for(folder, about))
        existing |= with_parents([file.folder])
        for best in learner.rank(features, file.time, limit=1) if start else ():
            is_right = best.folder == folder
            key = f"{file.name}:{file.size}"
            facts = {"runner_up": 0, "examples": best.examples, "audit_key": key}
            if is_right and gate.judge(folder, best.probability, **facts).passed:
                learner.use(folder, file.time)
                break
            gate.answered(lesson, best.folder, best.probability, is_right)
        else:
            learner.learn(lesson, features, folder, file.time, train=start is not None)
    return Lessons.of(evidence, answers)


def fit(real: list[list[File]]) -> Start:
    """First with every answer given; then also as the sorter runs, with some left unsaid."""
    homes = [household(seed, length) for seed, length in enumerate(HOUSEHOLD_LENGTHS)]
    streams = [record(files, None) for files in real]
    for files in real:
        streams.append(record(files[:FILES_INTO_EMPTY_FOLDERS], None, (f.folder for f in files)))
    for seed, files in enumerate(homes):
        streams.append(record(files, None, [f.folder for f in files] if seed % 3 == 0 else ()))
    start = train(streams)
    start = train(streams + [record(files, start) for files in real + homes[:30]])
    meaning = COLUMNS.index("folder.meaning")
    start.hidden[meaning], start.weights[meaning] = 0, MEANING_WEIGHT
    return start


def save(start: Start) -> None:
    with open(STARTING_WEIGHTS, "wb") as file:
        for array in start:
            np.save(file, array)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clones", type=Path, help="folder of bare clones named OWNER+NAME")
    clones = parser.parse_args().clones
    save(fit([read_tree(clones, tree) for tree in trees() if tree.role == "fit"]))


if __name__ == "__main__":
    main()
