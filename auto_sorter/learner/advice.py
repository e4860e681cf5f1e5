"""What the policy is told about files and folders: kinds of feature, names and relatives."""

import os
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from auto_sorter.learner import folder_names
from auto_sorter.learner.folder_names import Clues, FolderNames
from auto_sorter.learner.listing import silences
from auto_sorter.policy.arrays import Floats, Ints
from auto_sorter.policy.core import Advice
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
            "date": ["named"],
        },
        "form": {
            "ext": ["ext", "type"],
            "mask": ["mask"],
            "shape": ["shape"],
            "size": ["size", "sized"],
            "time": ["came", "hour", "weekday"],
        },
        "facts": {
            "source": ["origin", "sender"],
            "maker": ["author", "camera", "artist", "album", "genre"],
            "format": ["producer", "page_size", "pages", "pixels"],
            "made": ["made"],
        },
        "opening": {"head": ["head"], "phrase": ["phrase"]},
        "text": {"body": ["body"]},
    }
)
RELATIONS = ("parent", "branch", "role")
_FAMILY = (*LAYOUT.views, "last", "recent", "lately", "size")
COLUMNS = (
    *folder_names.COLUMNS,
    *(f"{relation}.{name}" for relation in RELATIONS for name in _FAMILY),
    "folder.meaning",
)
_NOMINEES = 8
_UNRELATED_SIMILARITY = 0.15


class Families:
    """Numbers for each folder's parent, top-level branch and role (its last part)."""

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
                keys = enumerate((parent, branch, leaf.lower()))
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
        names: FolderNames,
        families: Families,
        *,
        existing: Collection[str],
        without: Collection[str],
        muted: Mapping[str, Collection[str]],
        meaning: Mapping[str, float],
    ) -> None:
        self._features, self._names, self._families = features, names, families
        self._existing, self._without, self._muted = existing, without, muted
        self._meaning = meaning
        self.values = _by_kind(features)
        self.clues = Clues(self.values)

    def allows(self, action: str) -> bool:
        return action in self._existing and action not in self._without

    def nominees(self) -> list[str]:
        alike = sorted(self._meaning, key=lambda folder: -self._meaning[folder])[:_NOMINEES]
        return self._names.nominees(self.clues, _NOMINEES) + alike

    def muted(self, action: str) -> set[str]:
        conditions = self._muted.get(action, ())
        return {f for muted in conditions for f in self._features if silences(muted, f)}

    def heard_by(self, folder: str) -> dict[str, list[str]]:
        """The file's values by kind, without those that are muted for this folder."""
        muted = self.muted(folder)
        return _by_kind([f for f in self._features if f not in muted]) if muted else self.values

    def evidence(self, actions: Sequence[str], query: Query, lately: Recency) -> Floats:
        named = [
            self._names.evidence(a, Clues(self.heard_by(a)) if a in self._muted else self.clues)
            for a in actions
        ]
        votes = query.votes**2
        votes /= votes.sum(axis=1, keepdims=True) + 0.001
        sizes = query.sizes / (query.sizes.sum() + 1)
        support = np.vstack([votes, lately.shares[[0, 1, 5]], sizes])
        pooled = self._families.pooled(support, query.memory.actions, actions)
        meaning = [max(self._meaning.get(a, 0) - _UNRELATED_SIMILARITY, 0) for a in actions]
        return np.column_stack([np.array(named, float), np.sqrt(pooled.T), meaning])


def _by_kind(features: Sequence[str]) -> dict[str, list[str]]:
    values = defaultdict(list)
    for feature in features:
        kind, _, value = feature.partition(":")
        values[kind].append(value)
    return dict(values)
