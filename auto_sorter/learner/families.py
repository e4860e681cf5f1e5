"""What speaks for a folder's relatives speaks a little for the folder."""

import os
from collections.abc import Sequence

import numpy as np

from auto_sorter.learner.dated import Series
from auto_sorter.learner.words import plain
from auto_sorter.policy import recency
from auto_sorter.policy.arrays import Floats, Ints
from auto_sorter.policy.candidates import Candidates
from auto_sorter.policy.layout import Layout

RELATIONS = ("parent", "grandparent", "branch", "role", "series")
_CLOCKS = ("1_filings", "3_filings", "0.1_days")


def columns(layout: Layout) -> list[str]:
    support = (*layout.views, *_CLOCKS, "size")
    return [f"{relation}.{name}" for relation in RELATIONS for name in support]


class Families:
    """Numbers for each folder's parent, grandparent, top branch, role (last part) and series."""

    def __init__(self, root: str, series: Series) -> None:
        self._prefix, self._series = os.path.join(root, ""), series
        self._numbers: dict[tuple[int, str], int] = {}
        self._rows: dict[str, list[int]] = {}
        self._actions: list[str] = []
        self._table = self._of([])

    def evidence(self, candidates: Candidates) -> Floats:
        """Folder by `columns`."""
        query, lately = candidates.query, candidates.lately
        votes = query.votes**2
        votes = votes / (votes.sum(axis=1, keepdims=True) + 0.001)
        recent = lately.shares[[recency.COLUMNS.index(f"recent.{clock}") for clock in _CLOCKS]]
        support = np.vstack([votes, recent, query.sizes / (query.sizes.sum() + 1)])
        return np.sqrt(self._pooled(support, query.memory.actions, candidates.actions).T)

    def _of(self, folders: Sequence[str]) -> Ints:
        """Relation by folder."""
        for folder in folders:
            if folder not in self._rows:
                parent, _, leaf = folder.rpartition(os.sep)
                branch = folder.removeprefix(self._prefix).partition(os.sep)[0] or parent
                series = self._series.pattern(folder)
                keys = enumerate((parent, os.path.dirname(parent), branch, plain(leaf), series))
                self._rows[folder] = [self._numbers.setdefault(k, len(self._numbers)) for k in keys]
        return np.array([self._rows[f] for f in folders], int).reshape(-1, len(RELATIONS)).T

    def _pooled(self, support: Floats, actions: list[str], folders: Sequence[str]) -> Floats:
        """For each relation and row of support, how much of it goes to each folder's family."""
        if actions != self._actions:
            self._actions, self._table = list(actions), self._of(actions)
        wanted, width = self._of(folders), len(self._numbers)
        families, repeated = self._table.ravel(), np.tile(support, len(RELATIONS))
        sums = np.array([np.bincount(families, row, width) for row in repeated])
        return sums[:, wanted].swapaxes(0, 1).reshape(-1, len(folders))
