"""Which words from inside a file may be stored readably: a few that recur in one folder."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from auto_sorter.learner.coding import Coder
from auto_sorter.learner.listing import appeal, quotable
from auto_sorter.learner.sealing import FILES_TO_RECUR
from auto_sorter.policy.memory import Memory

MOST_WORDS = 6  # They are there only to be listed as rules.


def recurring_in(memory: Memory, features: Sequence[str], coder: Coder) -> list[str]:
    """Going by the examples so far. One that seems to be this very file does not count."""
    wanted = quotable(features)
    if not wanted:
        return []
    identity = [feature for feature in features if feature.startswith(("name:", "bulk:1000 "))]
    coded = coder.encode([*wanted, *identity])
    matches = memory.match(coded.codes)
    is_other = np.bincount(matches.example)[matches.example] < len(coded.codes)
    cells = matches.feature[is_other] * len(memory.actions) + matches.action[is_other]
    cells, counts = np.unique(cells, return_counts=True)
    most = np.zeros(len(coded.codes), int)
    np.maximum.at(most, cells // len(memory.actions), counts)
    totals = np.bincount(matches.feature, minlength=len(most))
    rows = {name: row for row, name in enumerate(coded.names)}
    return _strongest({f: (int(most[rows[f]]) + 1, int(totals[rows[f]]) + 1) for f in wanted})


class RecurringInBatch:
    """Going by the other files of one run of `learn`, which are no examples yet."""

    def __init__(self) -> None:
        self._everywhere = Counter[str]()
        self._by_folder: dict[str, Counter[str]] = {}

    def add(self, features: Sequence[str], folder: str) -> list[str]:
        wanted, here = quotable(features), self._by_folder.setdefault(folder, Counter())
        here.update(wanted)
        self._everywhere.update(wanted)
        return _strongest({f: (here[f], self._everywhere[f]) for f in wanted})


def _strongest(tallies: Mapping[str, tuple[int, int]]) -> list[str]:
    """From each feature's files in one folder, and in all."""
    strengths = {
        feature: appeal(feature) * count / (total + 1)
        for feature, (count, total) in tallies.items()
        if count >= FILES_TO_RECUR
    }
    return sorted(strengths, key=lambda feature: -strengths[feature])[:MOST_WORDS]
