"""Run a practice through the learner, and keep the evidence that it had before each answer."""

import os
import random
from collections.abc import Iterable, Iterator
from datetime import UTC
from pathlib import PurePosixPath

from practice import Practice
from streams import File, default_name

from auto_sorter.learner.features import extract
from auto_sorter.learner.learner import Learner
from auto_sorter.learner.sealing import seal
from auto_sorter.learner.weighing import Guess
from auto_sorter.policy.arrays import Floats
from auto_sorter.policy.gate import Gate
from auto_sorter.policy.weights import StartingWeights

ROOT = os.path.abspath("root")
KEY = bytes(32)


def record(practice: Practice, start: StartingWeights) -> Iterator[tuple[Floats, Floats]]:
    """Each question's evidence, and its outcome. The weights matter only where there is trust."""
    learner, gate, chance = Learner(ROOT, KEY, start), Gate(), random.Random(0)
    existing = with_parents(practice.empty_folders)
    for lesson, file in enumerate(practice.files):
        learner.set_folders(existing)
        if practice.strangers and chance.random() < practice.stranger_share:
            stranger = chance.choice(practice.strangers)._replace(time=file.time)
            if weighing := learner.weigh(features_of(stranger), file.time):
                yield weighing.candidates.evidence, weighing.outcome("")
        folder, features = place(file.folder), features_of(file)
        asked = features
        if lesson < practice.filed and lesson % 2 and file.content.text:
            asked = features_of(file._replace(name=default_name(file.name, chance)))
        existing |= with_parents([file.folder])
        if weighing := learner.weigh(asked, file.time):
            outcome = weighing.outcome(folder)
            yield weighing.candidates.evidence, outcome
            if practice.has_trust:
                guesses = weighing.guesses(learner.policy.weights, 1, "")
                if lesson >= practice.filed and _is_rightly_moved(gate, guesses, lesson, folder):
                    learner.use(folder, file.time)
                    continue
                learner.policy.weights.step(weighing.candidates.evidence, outcome)
        learner.remember(lesson, seal(features, KEY), folder, file.time, weighing)


def _is_rightly_moved(gate: Gate, guesses: list[Guess], lesson: int, folder: str) -> bool:
    """If not, the user answers, and the gate hears of it."""
    for best in guesses:
        facts = {"runner_up": 0, "examples": best.examples, "audit_key": str(lesson)}
        is_right = best.folder == folder
        if is_right and best.is_familiar and gate.judge(folder, best.probability, **facts).passed:
            return True
        gate.answered(lesson, best.folder, best.probability, is_right)
    return False


def features_of(file: File) -> list[str]:
    return extract(file.name, file.size, file.time, file.content, file.origin, UTC)


def place(folder: str) -> str:
    return os.path.join(ROOT, *folder.split("/"))


def with_parents(folders: Iterable[str]) -> set[str]:
    paths = {path for f in set(folders) for path in [PurePosixPath(f), *PurePosixPath(f).parents]}
    return {place(str(path)) for path in paths if path.parts}
