"""An arrangement as the rows of a tree, with counts."""

import os
from typing import NamedTuple

import numpy as np

from auto_sorter.files.paths import is_within, shorten
from auto_sorter.filing.piles.arrangement import CLUTTER, UNSURE, Arrangement, State, is_folder
from auto_sorter.filing.piles.clutter import TITLES
from auto_sorter.policy.arrays import Ints
from auto_sorter.senses.names import fold


class PileGroup(NamedTuple):
    key: str
    folder: str  # Empty for clutter, and for the files that have no folder yet.
    label: str  # Its last part.
    title: str  # Its whole path, from the root.
    depth: int
    count: int  # type: ignore[assignment]  # Files right in it.
    total: int  # With those below it, as are the next three.
    size: int
    accepted: int
    left: int
    is_new: bool
    is_clutter: bool
    reason: str


def rows(arrangement: Arrangement, sizes: Ints, root: str) -> list[PileGroup]:
    """Folders in the order of a tree, then the files with no folder, then clutter."""
    states, groups, keys = arrangement.states, arrangement.groups, arrangement.keys
    is_present = states != State.DONE
    columns = is_present, sizes * is_present, states == State.ACCEPTED, states == State.LEFT
    tallies = np.array([np.bincount(groups, column, len(keys)) for column in columns], int).T
    own = {key: tally for key, tally in zip(keys, tallies.tolist(), strict=True) if tally[0]}
    example = dict(zip(*(part.tolist() for part in np.unique(groups, True)), strict=True))

    totals: dict[str, list[int]] = {}
    paths: dict[str, tuple[str, ...]] = {}
    for key in filter(is_folder, own):
        folder = key
        while True:
            totals[folder] = [a + b for a, b in zip(totals.get(folder, [0] * 4), own[key], strict=True)]
            if folder not in paths:
                paths[folder] = _path(folder, root)
            if len(paths[folder]) == 1:
                break
            folder = folder.rpartition(os.sep)[0]

    found = []
    for folder in sorted(totals, key=lambda folder: fold("\0".join(paths[folder]))):
        path, count = paths[folder], own.get(folder, [0])[0]
        reason = _reason(arrangement, example[arrangement.number_of(folder)]) if count else ""
        is_new = arrangement.nearest_existing(folder) != folder
        names = folder, folder, path[-1], "/".join(path)
        found.append(PileGroup(*names, len(path) - 1, count, *totals[folder], is_new, False, reason))
    others = {UNSURE: "No folder yet"} | {CLUTTER + kind: title for kind, title in TITLES.items()}
    for key, title in others.items():
        if tally := own.get(key):
            found.append(PileGroup(key, "", title, title, 0, tally[0], *tally, False, key != UNSURE, ""))
    return found


def _path(folder: str, root: str) -> tuple[str, ...]:
    if folder != root and is_within(folder, root):
        return tuple(folder[len(os.path.join(root, "")) :].split(os.sep))
    return (shorten(folder),)


def _reason(arrangement: Arrangement, file: int) -> str:
    option = arrangement.proposals[file].option_for(arrangement.key_of(file))
    return option.reasons[0] if option and option.reasons else "your choice"
