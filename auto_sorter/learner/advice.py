"""What the policy is told about files and folders: kinds of feature, names and relatives."""

import os
from collections import defaultdict
from collections.abc import Collection, Container, Mapping, Sequence

import numpy as np

from auto_sorter.learner import folder_names
from auto_sorter.learner.dated import OwnDate
from auto_sorter.learner.folder_names import Clues, FolderNames
from auto_sorter.learner.listing import silences
from auto_sorter.learner.words import plain
from auto_sorter.policy.advice import Advice
from auto_sorter.policy.arrays import Floats, Ints
from auto_sorter.policy.evidence import Layout, Query
from auto_sorter.policy.recency import Recency

LAYOUT = Layout(
    {
        "name": {
            "word": ["word", "root", "char"],
            "pair": ["pair"],
            "number": ["number"],
            "affix": ["start", "end"],
            "stem": ["stem"],
            "name": ["name"],
            "date": ["named"],
        },
        "form": {
            "ext": ["ext", "type"],
            "mask": ["mask"],
            "shape": ["shape"],
            "size": ["size", "sized"],
            "bulk": ["bulk"],
            "time": ["came", "hour", "weekday"],
        },
        "facts": {
            "source": ["origin", "sender"],
            "maker": ["author", "camera", "artist", "album", "genre"],
            "format": ["producer", "page_size", "pages", "pixels"],
            "made": ["made"],
        },
        "opening": {"head": ["head"], "phrase": ["phrase"]},
        "topic": {"topic": ["topic"]},
        "text": {"body": ["body"]},
    }
)
RELATIONS = ("parent", "grandparent", "branch", "role")
_FAMILY = (*LAYOUT.views, "last", "recent", "lately", "size")
COLUMNS = (
    *folder_names.COLUMNS,
    *(f"{relation}.{name}" for relation in RELATIONS for name in _FAMILY),
    *(f"last.{name}" for name in ("above", "below", "next", "before")),
    "folder.meaning",
)
_NOMINEES = 8
_UNRELATED_SIMILARITY = 0.15


class Families:
    """Numbers for each folder's parent, grandparent, top-level branch and role (its last part)."""

    def __init__(self, root: str) -> None:
        self._prefix = os.path.join(root, "")
        self._numbers: dict[tuple[int, str], int] = {}
        self._rows: dict[str, list[int]] = {}
        self._actions: list[str] = []
        self._table = self.of([])

    def of(self, folders: Sequence[str]) -> Ints:
        """Relation by folder."""
        for folder in folders:
            if folder not in self._rows:
                parent, _, leaf = folder.rpartition(os.sep)
                branch = folder.removeprefix(self._prefix).partition(os.sep)[0] or parent
                keys = enumerate((parent, os.path.dirname(parent), branch, plain(leaf)))
                self._rows[folder] = [self._numbers.setdefault(k, len(self._numbers)) for k in keys]
        return np.array([self._rows[f] for f in folders], int).reshape(-1, len(RELATIONS)).T

    def pooled(self, support: Floats, actions: list[str], folders: Sequence[str]) -> Floats:
        """For each relation and row of support, how much of it goes to each folder's family."""
        if actions != self._actions:
            self._actions, self._table = list(actions), self.of(actions)
        wanted, width = self.of(folders), len(self._numbers)
        return np.array(
            [
                np.bincount(family, row, width)[chosen]
                for family, chosen in zip(self._table, wanted, strict=True)
                for row in support
            ]
        )


class FileAdvice(Advice):
    """About one file."""

    def __init__(
        self,
        features: Sequence[str],
        root: str,
        names: FolderNames,
        families: Families,
        *,
        existing: Collection[str],
        taught: Container[str],
        without: Collection[str],
        muted: Mapping[str, Collection[str]],
        meaning: Mapping[str, float],
    ) -> None:
        super().__init__(without=without)
        self._features, self._names, self._families = features, names, families
        self._existing, self._taught, self._muted = existing, taught, muted
        self.meaning = meaning
        self.values = by_kind(features)
        self.clues, self.date = Clues(self.values), OwnDate(self.values, root)

    def allows(self, action: str) -> bool:
        return action in self._existing and super().allows(action)

    def stands_for(self, candidate: str, action: str) -> bool:
        is_new = action not in self._taught
        return candidate == action or (is_new and self.date.member(candidate) == action)

    def nominees(self, latest: Sequence[str]) -> list[str]:
        alike = sorted(self.meaning, key=lambda folder: -self.meaning[folder])[:_NOMINEES]
        siblings = [
            s for folder in latest for side in self._names.siblings(folder, 3) for s in side
        ]
        return self._names.nominees(self.clues, _NOMINEES + 4) + alike + siblings[:_NOMINEES]

    def muted(self, action: str) -> set[str]:
        conditions = self._muted.get(action, ())
        return {f for muted in conditions for f in self._features if silences(muted, f)}

    def heard_by(self, folder: str) -> dict[str, list[str]]:
        """The file's values by kind, without those that are muted for this folder."""
        muted = self.muted(folder)
        return by_kind([f for f in self._features if f not in muted]) if muted else self.values

    def evidence(self, actions: Sequence[str], query: Query, lately: Recency) -> Floats:
        named = self._names.evidence(actions, self.clues)
        for row, folder in enumerate(actions):
            if folder in self._muted:
                named[row] = self._names.evidence([folder], Clues(self.heard_by(folder)))[0]
        votes = query.votes**2
        votes = votes / (votes.sum(axis=1, keepdims=True) + 0.001)
        sizes = query.sizes / (query.sizes.sum() + 1)
        support = np.vstack([votes, lately.shares[[0, 1, 5]], sizes])
        pooled = self._families.pooled(support, query.memory.actions, actions)
        meaning = [max(self.meaning.get(a, 0) - _UNRELATED_SIMILARITY, 0) for a in actions]
        last = query.memory.latest(1)
        steps = self._steps(last[0], actions) if last else np.zeros((len(actions), 4))
        return np.column_stack([named, np.sqrt(pooled.T), steps, meaning])

    def _steps(self, last: str, folders: Sequence[str]) -> Floats:
        """Whether each folder is above or below the one used last, or right after or before it."""
        before, after = self._names.siblings(last, 1)
        return np.array(
            [
                (last.startswith(f + os.sep), f.startswith(last + os.sep), f in after, f in before)
                for f in folders
            ]
        )


def by_kind(features: Sequence[str]) -> dict[str, list[str]]:
    values = defaultdict(list)
    for feature in features:
        kind, _, value = feature.partition(":")
        values[kind].append(value)
    return dict(values)
