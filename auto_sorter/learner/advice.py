"""What the policy is told about files and folders: kinds of feature, names and relatives."""

import os
from collections import defaultdict
from collections.abc import Collection, Container, Mapping, Sequence

import numpy as np

from auto_sorter.learner import families, folder_names
from auto_sorter.learner.dated import DATE_MARKS, OwnDate
from auto_sorter.learner.families import Families
from auto_sorter.learner.folder_names import HABITS, Clues, FolderNames
from auto_sorter.learner.listing import silences
from auto_sorter.policy.advice import Advice
from auto_sorter.policy.arrays import Floats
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
            "maker": ["author", "editor", "camera", "artist", "album", "genre"],
            "format": ["producer", "program", "page_size", "pages", "pixels", "frame"],
            "made": ["made", "saved"],
        },
        "opening": {"head": ["head"], "phrase": ["phrase"]},
        "topic": {"topic": ["topic"]},
        "text": {"body": ["body"]},
    }
)
_STEPS = ("above", "below", "next", "before")
COLUMNS = (
    *folder_names.COLUMNS,
    *(f"{outcome}.{habit}" for outcome in ("keeps", "breaks") for habit in HABITS),
    *families.columns(LAYOUT),
    *(f"last.{name}" for name in _STEPS),
    "folder.meaning",
    "folder.early_type",
)
_ALL_PURPOSE = {"", "pdf", "md", "eml"}  # Endings that say little about where a file belongs.
_EARLY_ANSWERS = 12
_NOMINEES = 8  # By meaning, and as siblings.
_NOMINEES_BY_NAME = 12
_UNRELATED_SIMILARITY = 0.15
_CLEAR_SIMILARITY = 0.2  # Above that; it brings the column to the scale of the others.


class FileAdvice(Advice):
    """About one file."""

    def __init__(
        self,
        features: Sequence[str],
        root: str,
        names: FolderNames,
        relatives: Families,
        *,
        existing: Collection[str],
        taught: Container[str],
        without: Collection[str],
        muted: Mapping[str, Collection[str]],
        meaning: Mapping[str, float],
    ) -> None:
        super().__init__(without=without)
        self._features, self._names, self._families = features, names, relatives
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
        return self._names.nominees(self.clues, _NOMINEES_BY_NAME) + alike + siblings[:_NOMINEES]

    def muted(self, action: str) -> set[str]:
        conditions = self._muted.get(action, ())
        return {f for muted in conditions for f in self._features if silences(muted, f)}

    def heard_by(self, folder: str) -> dict[str, list[str]]:
        """The file's values by kind, without those that are muted for this folder."""
        muted = self.muted(folder)
        return by_kind([f for f in self._features if f not in muted]) if muted else self.values

    def evidence(self, actions: Sequence[str], query: Query, lately: Recency) -> Floats:
        """Folder by `COLUMNS`."""
        alike = np.array([self.meaning.get(folder, 0.0) for folder in actions])
        return np.column_stack(
            [
                *self._by_name(actions, query),
                self._families.evidence(actions, query, lately),
                self._steps(actions, query),
                np.maximum(alike - _UNRELATED_SIMILARITY, 0) / _CLEAR_SIMILARITY,
                self._early_type(actions, query),
            ]
        )

    def _by_name(self, folders: Sequence[str], query: Query) -> list[Floats]:
        """How the file matches each folder's name, and keeps or breaks its files' habits."""
        clues = [Clues(self.heard_by(f)) if f in self._muted else self.clues for f in folders]
        matches = self._names.evidence(folders, self.clues)
        for row, folder in enumerate(folders):
            if folder in self._muted:
                matches[row] = self._names.evidence([folder], clues[row])[0]
        kept = np.array(list(map(self._names.marks, folders, clues)))
        numbers = [query.memory.number(folder) for folder in folders]
        counts = query.memory.totals().marks[numbers, DATE_MARKS : DATE_MARKS + len(HABITS)]
        usual = counts / (query.sizes[numbers, None] + 1)
        return [matches, usual * kept, usual * ~kept]

    def _early_type(self, folders: Sequence[str], query: Query) -> Floats:
        """Each folder's share of the files with this ending, fading over the first answers."""
        endings = [f"ext:{e}" for e in self.values.get("ext", ()) if e not in _ALL_PURPOSE]
        if not endings or query.sizes.sum() >= _EARLY_ANSWERS:
            return np.zeros(len(folders))
        filed = query.matches.action[query.matches.feature == query.features.index(endings[0])]
        counts = [
            np.count_nonzero(filed == query.memory.number(folder))
            * ("ext" in self.heard_by(folder))
            for folder in folders
        ]
        return np.array(counts) / max(len(filed), 1) * float(1 - query.sizes.sum() / _EARLY_ANSWERS)

    def _steps(self, folders: Sequence[str], query: Query) -> Floats:
        """Whether each folder is above or below the one used last, or right after or before it."""
        if not query.memory.trail:
            return np.zeros((len(folders), len(_STEPS)))
        (last,) = query.memory.latest(1)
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
