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
    own = _tallies(arrangement, sizes)
    totals: dict[str, Ints] = {}
    paths: dict[str, tuple[str, ...]] = {}
    for key in filter(is_folder, own):
        folder = key
        for _ in paths.setdefault(key, _path(key, root)):
            totals[folder] = totals.get(folder, 0) + own[key]
            if folder not in paths:
                paths[folder] = _path(folder, root)
            folder = folder.rpartition(os.sep)[0]
    order = sorted(paths, key=lambda folder: fold("\0".join(paths[folder])))
    others = {UNSURE: "No folder yet"} | {CLUTTER + kind: title for kind, title in TITLES.items()}
    for key in filter(own.__contains__, others):
        order.append(key)
        paths[key], totals[key] = (others[key],), own[key]

    examples = np.zeros(len(arrangement.keys), int)
    examples[arrangement.groups] = np.arange(len(arrangement.groups))
    found = []
    for key in order:
        path, folder = paths[key], key if is_folder(key) else ""
        total, size, accepted, left = totals[key].tolist()
        example = examples.item(arrangement.number_of(key)) if folder and key in own else None
        row = PileGroup(
            key=key,
            folder=folder,
            label=path[-1],
            title="/".join(path),
            depth=len(path) - 1,
            count=own[key].item(0) if key in own else 0,
            total=total,
            size=size,
            accepted=accepted,
            left=left,
            is_new=bool(folder) and arrangement.nearest_existing(folder) != folder,
            is_clutter=key.startswith(CLUTTER),
            reason="" if example is None else _reason(arrangement, example),
        )
        found.append(row)
    return found


def _tallies(arrangement: Arrangement, sizes: Ints) -> dict[str, Ints]:
    """For each group that is not empty: its files, their bytes, those accepted and those left."""
    states, groups, keys = arrangement.states, arrangement.groups, arrangement.keys
    is_present = states != State.DONE
    columns = is_present, sizes * is_present, states == State.ACCEPTED, states == State.LEFT
    tallies = np.array([np.bincount(groups, column, len(keys)) for column in columns], int).T
    return {keys[number]: tallies[number] for number in np.flatnonzero(tallies[:, 0]).tolist()}


def _path(folder: str, root: str) -> tuple[str, ...]:
    if folder != root and is_within(folder, root):
        return tuple(folder[len(os.path.join(root, "")) :].split(os.sep))
    return (shorten(folder),)


def _reason(arrangement: Arrangement, file: int) -> str:
    option = arrangement.proposals[file].option_for(arrangement.key_of(file))
    return option.reasons[0] if option and option.reasons else "your choice"
