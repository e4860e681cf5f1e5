"""The situations in which the starting weights are fitted, made from trees and households."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from households import household
from paperwork import paperwork
from streams import File, default_name

from auto_sorter.learner.words import words

FIRST_DAY_FILES = 60
NARROW_FILES = 60
STRANGERS = 100
HOUSEHOLD_LENGTHS = [70] * 60 + [10] * 150 + [4] * 400 + [2] * 200  # First impressions count.
CHANGING_HOUSEHOLDS = 40
PAPERWORK_LENGTHS = [(60, 30)] * 40 + [(20, 10)] * 40 + [(0, 50)] * 30 + [(0, 6)] * 100


class Practice(NamedTuple):
    files: Sequence[File]
    filed: int = 0  # The first files lie filed already, as for `learn`.
    empty_folders: Sequence[str] = ()
    strangers: Sequence[File] = ()  # Other people's files. They belong in none of the folders.
    stranger_share: float = 0.0
    has_trust: bool = False  # Plain cases are moved unasked, and so teach nothing.


def from_tree(files: list[File], others: list[File], seed: int) -> Iterator[Practice]:
    chance, half = random.Random(seed), len(files) // 2
    endings = {_ending(file) for file in files}
    alike = [file for file in others if _ending(file) in endings]
    strangers = chance.sample(alike, min(len(alike), STRANGERS))
    yield Practice(files, strangers=strangers, stranger_share=0.02, has_trust=True)
    yield Practice(files[:FIRST_DAY_FILES], empty_folders=[file.folder for file in files])
    downloads = [file._replace(name=_download_name(file, chance)) for file in files[half:]]
    yield Practice(files[:half] + downloads, filed=half, has_trust=seed % 2 == 0)
    # In another order, what was filed last says nothing.
    mixed = zip(chance.sample(files, half), files, strict=False)
    yield Practice([file._replace(time=slot.time) for file, slot in mixed], has_trust=seed % 2 == 1)

    largest = [folder for folder, _ in Counter(file.folder for file in files).most_common(3)]
    for narrow in (
        [file._replace(folder="Kept") for file in files[half:]],
        [file for file in files if file.folder in largest],
        [file._replace(folder=_ending(file)[1:].upper() or "Other") for file in files],
    ):
        yield Practice(narrow[:NARROW_FILES], strangers=strangers, stranger_share=0.3)


def from_households(every: int = 1) -> Iterator[Practice]:
    for seed, length in list(enumerate(HOUSEHOLD_LENGTHS))[::every]:
        files = household(seed, length)
        yield Practice(
            files,
            empty_folders=[file.folder for file in files] if seed % 3 == 0 else (),
            strangers=[household(-seed * 9 - n - 1, 1)[0] for n in range(length // 10)],
            stranger_share=0.05,
            has_trust=seed % 2 == 0 and length > FIRST_DAY_FILES,
        )
    for seed in range(0, CHANGING_HOUSEHOLDS, every):
        yield Practice(household(len(HOUSEHOLD_LENGTHS) + seed, 100, is_changing=True))
    for seed, (filed, arriving) in list(enumerate(PAPERWORK_LENGTHS))[::every]:
        yield Practice(
            paperwork(seed, filed, arriving),
            filed=filed,
            strangers=[paperwork(-seed * 9 - n - 1, 0, 1)[0] for n in range(arriving // 10)],
            stranger_share=0.05,
        )


def _ending(file: File) -> str:
    return PurePosixPath(file.name).suffix.lower()


def _download_name(file: File, chance: random.Random) -> str:
    """Mostly a default name; else one that the sender might have made from the text."""
    opening = words(file.content.text[:100])
    if not opening or chance.random() < 0.7:
        return default_name(file.name, chance)
    stem = "_".join(chance.sample(opening, min(len(opening), chance.choice((1, 2)))))
    return f"{stem}_{chance.randrange(10 ** chance.choice((3, 9)))}{_ending(file)}"
