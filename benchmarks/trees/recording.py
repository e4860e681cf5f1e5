"""Run a practice through the learner, and keep the evidence that it had before each answer."""

import os
import random
from collections.abc import Iterable, Iterator
from datetime import UTC
from pathlib import PurePosixPath

from practice import Practice
from streams import File, default_name

from auto_sorter.learner.advice import COLUMNS
from auto_sorter.learner.features import extract
from auto_sorter.learner.learner import Learner
from auto_sorter.learner.sealing import seal
from auto_sorter.learner.weighing import Weighing
from auto_sorter.policy.arrays import Floats

ROOT = os.path.abspath("root")
KEY = bytes(32)
ANSWERS_BEFORE_TRUST = 30
_PLAIN_SIGNS = [COLUMNS.index(name) for name in ("all.neighbours", "all.votes", "like.familiar")]


def record(practice: Practice) -> Iterator[tuple[Floats, Floats]]:
    """Each question's evidence, and its outcome. Neither depends on the learner's weights."""
    learner, chance = Learner(ROOT, KEY), random.Random(0)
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
        if weighing := learner.weigh(asked, file.time):
            yield weighing.candidates.evidence, weighing.outcome(folder)
        existing |= with_parents([file.folder])
        is_trusted = practice.has_trust and lesson > practice.filed + ANSWERS_BEFORE_TRUST
        if is_trusted and weighing and _is_plain(weighing, folder) and chance.random() < 0.8:
            learner.use(folder, file.time)
        else:
            learner.remember(lesson, seal(features, KEY), folder, file.time, weighing)


def features_of(file: File) -> list[str]:
    return extract(file.name, file.size, file.time, file.content, file.origin, UTC)


def place(folder: str) -> str:
    return os.path.join(ROOT, *folder.split("/"))


def with_parents(folders: Iterable[str]) -> set[str]:
    paths = {path for f in set(folders) for path in [PurePosixPath(f), *PurePosixPath(f).parents]}
    return {place(str(path)) for path in paths if path.parts}


def _is_plain(weighing: Weighing, folder: str) -> bool:
    """Stands in for the gate, which would need the very weights that are being fitted."""
    candidates = weighing.candidates
    if folder not in candidates.actions:
        return False
    row = candidates.actions.index(folder)
    return bool(candidates.sizes[row] > 3 and candidates.evidence[row, _PLAIN_SIGNS].min() > 0.95)
