"""What the policy is told about folders: their names, their relatives and their habits."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from auto_sorter.learner import dated, families, folder_names, resemblance
from auto_sorter.learner.families import Families
from auto_sorter.learner.folder_names import HABITS, Clues, FolderNames
from auto_sorter.learner.layout import LAYOUT
from auto_sorter.learner.listing import silences
from auto_sorter.learner.resemblance import ASPECTS, Resemblance
from auto_sorter.policy.advice import Advice
from auto_sorter.policy.arrays import Floats
from auto_sorter.policy.candidates import Candidates
from auto_sorter.policy.candidates import columns as policy_columns
from auto_sorter.policy.layout import Coded

_STEPS = ("above", "below", "next", "before")
COLUMNS = (
    *policy_columns(LAYOUT),
    *folder_names.COLUMNS,
    *(f"{outcome}.{habit}" for outcome in ("keeps", "breaks") for habit in HABITS),
    *(
        f"{outcome}.{aspect}"
        for outcome in ("like", "like_as_usual", "unlike")
        for aspect in ASPECTS
    ),
    "like.familiar",
    *families.columns(LAYOUT),
    *(f"last.{name}" for name in _STEPS),
    "folder.meaning",
    "folder.early_type",
)
# An example's flags are those of its dates, then those of the folder's name, then of resemblance.
_NAME_FLAGS = slice(dated.FLAGS, dated.FLAGS + len(HABITS))
RESEMBLANCE_FLAGS = slice(_NAME_FLAGS.stop, _NAME_FLAGS.stop + resemblance.FLAGS)
_ALL_PURPOSE = {"", "pdf", "md", "eml"}  # Endings that say little about where a file belongs.
_EARLY_ANSWERS = 12
_NOMINEES = 8  # By meaning, and as siblings.
_NOMINEES_BY_NAME = 12
_UNRELATED_SIMILARITY = 0.15
_CLEAR_SIMILARITY = 0.2  # Above that; it brings the column to the scale of the others.


class FileAdvice(Advice):
    """About one file. Only the folders that `names` holds are allowed."""

    resemblance: Resemblance  # Known once the evidence has been given.

    def __init__(
        self,
        features: Coded,
        names: FolderNames,
        relatives: Families,
        *,
        without: Collection[str],
        muted: Mapping[str, Collection[str]],
        meaning: Mapping[str, float],
    ) -> None:
        super().__init__(without=without)
        self._features, self._families, self._muted = features.names, relatives, muted
        self.names, self.meaning = names, meaning
        self.values = by_kind(features.names)
        self.clues = Clues(self.values)

    def allows(self, action: str) -> bool:
        return action in self.names.folders and super().allows(action)

    def nominees(self, latest: Sequence[str]) -> list[str]:
        alike = sorted(self.meaning, key=lambda folder: -self.meaning[folder])[:_NOMINEES]
        siblings = [s for folder in latest for side in self.names.siblings(folder, 3) for s in side]
        return self.names.nominees(self.clues, _NOMINEES_BY_NAME) + alike + siblings[:_NOMINEES]

    def muted(self, action: str) -> set[str]:
        conditions = self._muted.get(action, ())
        return {f for muted in conditions for f in self._features if silences(muted, f)}

    def values_for(self, folder: str) -> dict[str, list[str]]:
        """The file's values by kind, without those that are muted for this folder."""
        muted = self.muted(folder)
        return by_kind(f for f in self._features if f not in muted) if muted else self.values

    def evidence(self, candidates: Candidates) -> Floats:
        alike = np.array([self.meaning.get(folder, 0.0) for folder in candidates.actions])
        flags = candidates.query.memory.totals().flags[candidates.numbers]
        self.resemblance = Resemblance(candidates, flags[:, RESEMBLANCE_FLAGS])
        return np.column_stack(
            [
                *self._by_name(candidates, flags[:, _NAME_FLAGS]),
                *self._by_resemblance(flags[:, RESEMBLANCE_FLAGS]),
                self._families.evidence(candidates),
                self._steps(candidates),
                np.maximum(alike - _UNRELATED_SIMILARITY, 0) / _CLEAR_SIMILARITY,
                self._early_type(candidates),
            ]
        )

    def _by_name(self, candidates: Candidates, flags: Floats) -> list[Floats]:
        """How the file matches each folder's name, and keeps or breaks its files' habits."""
        folders = candidates.actions
        clues = [Clues(self.values_for(f)) if f in self._muted else self.clues for f in folders]
        matches = self.names.evidence(folders, self.clues)
        for row, folder in enumerate(folders):
            if folder in self._muted:
                matches[row] = self.names.evidence([folder], clues[row])[0]
        kept = np.array(list(map(self.names.flags, folders, clues, strict=True)))
        usual = flags / (candidates.sizes[:, None] + 1)
        return [matches, usual * kept, usual * ~kept]

    def _by_resemblance(self, flags: Floats) -> list[Floats]:
        """Whether the file is like each folder's files, and how usual that is there."""
        is_alike = self.resemblance.is_alike
        usual = resemblance.usual_aspects(flags)
        return [is_alike, usual * is_alike, usual * ~is_alike, self.resemblance.is_familiar]

    def _early_type(self, candidates: Candidates) -> Floats:
        """Each folder's share of the files with this ending, fading over the first answers."""
        answers = candidates.query.sizes.sum()
        endings = [f"ext:{e}" for e in self.values.get("ext", ()) if e not in _ALL_PURPOSE]
        if not endings or answers >= _EARLY_ANSWERS:
            return np.zeros(len(candidates.actions))
        row = self._features.index(endings[0])
        total = max(candidates.query.matches.frequency[row], 1)
        shares: Floats = candidates.tallies.counts[row] / total * (1 - answers / _EARLY_ANSWERS)
        return shares

    def _steps(self, candidates: Candidates) -> Floats:
        """Whether each folder is above or below the one used last, or right after or before it."""
        if not candidates.query.memory.recent:
            return np.zeros((len(candidates.actions), len(_STEPS)))
        (last,) = candidates.query.memory.latest(1)
        before, after = self.names.siblings(last, 1)
        return np.array(
            [
                (last.startswith(f + os.sep), f.startswith(last + os.sep), f in after, f in before)
                for f in candidates.actions
            ]
        )


def by_kind(features: Iterable[str]) -> dict[str, list[str]]:
    values = defaultdict(list)
    for feature in filter(None, features):
        kind, _, value = feature.partition(":")
        values[kind].append(value)
    return dict(values)
