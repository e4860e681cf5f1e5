"""Which files belong in one folder. Time and memory grow linearly with their number."""

from collections.abc import Callable, Iterator

import numpy as np

from auto_sorter.learner.groups.merging import Merging
from auto_sorter.learner.groups.network import fitted
from auto_sorter.learner.groups.vectors import Vectors
from auto_sorter.policy.arrays import Floats, Ints

Progress = Callable[[int, int], None]

_COMPARED_AT_ONCE = 600
_BLOCK_SIZE = 250  # For a larger pile, where speed counts for more than the odd missed pair.
_PASSES = 2
# A lone file joins a group on a small chance, as it would otherwise need an answer of its own.
# Two large groups join only on a good one, as a mistake would misplace many files.
_CHANCE_FOR_ONE = 0.2
_CHANCE_FOR_MANY = 0.8
_SLACK_FOR_A_GROUP = 0.05
_SLACK_FOR_A_ROUND = 0.3


def group(
    vectors: Vectors, sketches: Floats, progress: Progress = lambda done, total: None
) -> Ints:
    """The number of each file's group.

    A large pile is cut into blocks of roughly alike files. The groups found in these are then
    cut into blocks in turn, so that those which a cut has parted can meet.
    """
    groups = np.arange(vectors.count)
    for passed in range(_PASSES):
        count = len(np.unique(groups))
        is_last = count <= _COMPARED_AT_ONCE
        centres = np.zeros((count, sketches.shape[1]), "f")
        np.add.at(centres, groups, sketches)
        centres /= np.linalg.norm(centres, axis=1, keepdims=True) + 1e-6
        joined, used, done = np.zeros_like(groups), 0, passed * vectors.count
        for block in _blocks(centres, np.arange(count), count if is_last else _BLOCK_SIZE):
            files = np.flatnonzero(np.isin(groups, block))
            merging = Merging(vectors, files, np.searchsorted(block, groups[files]))
            _merge(merging)
            joined[files] = merging.groups + used
            used += len(merging.sizes)
            done += len(files)
            progress(done, vectors.count * (passed + 1 if is_last else _PASSES))
        groups = joined
        if is_last:
            break
    return groups


def _merge(merging: Merging) -> None:
    likeness = fitted()
    while len(merging.sizes) > 1:
        smaller, larger, evidence = merging.pairs()
        if not join_likeliest(merging, smaller, larger, likeness(evidence)):
            return


def join_likeliest(merging: Merging, smaller: Ints, larger: Ints, chances: Floats) -> bool:
    """One round, given each pair's chance of sharing a folder. Tell whether any were joined."""
    ease = (_CHANCE_FOR_MANY - _CHANCE_FOR_ONE) / np.sqrt(merging.sizes[smaller])
    chosen = _best_pairs(smaller, larger, chances + ease - _CHANCE_FOR_MANY)
    if chosen:
        merging.join(smaller[chosen], larger[chosen])
    return bool(chosen)


def _best_pairs(first: Ints, second: Ints, margins: Floats) -> list[int]:
    """Many pairs for one round, each nearly the best for both its groups, which are in no other."""
    best = np.zeros(max(first.max(), second.max()) + 1)
    for side in (first, second):
        np.maximum.at(best, side, margins.astype(float))
    is_good = margins > max(0, margins.max() - _SLACK_FOR_A_ROUND)
    is_good &= margins >= np.maximum(best[first], best[second]) - _SLACK_FOR_A_GROUP
    good = np.flatnonzero(is_good)
    chosen, taken = [], set[int]()
    for pair in good[np.argsort(-margins[good], kind="stable")].tolist():
        ends = first.item(pair), second.item(pair)
        if taken.isdisjoint(ends):
            taken.update(ends)
            chosen.append(pair)
    return chosen


def _blocks(sketches: Floats, rows: Ints, size: int) -> Iterator[Ints]:
    if len(rows) > size:
        is_first = halves(sketches[rows], least=len(rows) // 8)
        yield from _blocks(sketches, rows[is_first], size)
        yield from _blocks(sketches, rows[~is_first], size)
    elif len(rows):
        yield rows


def halves(sketches: Floats, least: int = 1) -> Ints:
    """For each of two or more sketches, whether it is in the first of two parts that differ most.

    They are cut across the direction in which they spread most, where that parts them best.
    """
    sample = sketches[:: len(sketches) // 1000 + 1]
    sample = sample - sample.mean(axis=0)
    direction = sample[np.argmax((sample**2).sum(axis=1))]
    for _ in range(8):
        direction = sample.T @ (sample @ direction)
        direction /= np.linalg.norm(direction) + 1e-12
    along = sketches @ direction
    order, count = np.argsort(along, kind="stable"), len(along)
    cuts = np.arange(least, count - least + 1)
    gains = (along[order] - along.mean()).cumsum()[cuts - 1] ** 2 / (cuts * (count - cuts))
    is_first = np.zeros(count, bool)
    is_first[order[: cuts[np.argmax(gains)]]] = True
    return is_first
