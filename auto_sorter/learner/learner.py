"""The policy with folders as its actions."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from auto_sorter.learner import starting_weights
from auto_sorter.learner.advice import FileAdvice, by_kind
from auto_sorter.learner.coding import Coder, among, kinds_of
from auto_sorter.learner.dated import Series
from auto_sorter.learner.families import Families
from auto_sorter.learner.features import issuer_as_written
from auto_sorter.learner.folder_names import Clues, FolderNames
from auto_sorter.learner.layout import LAYOUT
from auto_sorter.learner.listing import Condition, LearnedRule, Listing, feature_of
from auto_sorter.learner.recurring import recurring_in
from auto_sorter.learner.resemblance import WORDS_OF_A_TEXT
from auto_sorter.learner.sealing import readable_in
from auto_sorter.learner.weighing import Guess, Weighing
from auto_sorter.policy.arrays import Array
from auto_sorter.policy.core import Policy
from auto_sorter.policy.layout import Coded
from auto_sorter.policy.weights import StartingWeights

__all__ = ["Guess", "LearnedRule", "Learner"]

_BODY = among("body")


class Learner:
    """Folders are absolute paths, and times Unix seconds. The same lessons give the same state.

    It proposes for plain features, and learns from sealed ones.
    """

    def __init__(self, root: str, key: bytes, start: StartingWeights | None = None) -> None:
        self.policy = Policy(layout=LAYOUT, start=start or starting_weights.load())
        self._coder = Coder(root, key)
        self._listing = Listing(self._coder, {})
        self._series = Series(root)
        self._families = Families(root, self._series)
        self._existing: set[str] = set()
        self._existing_names = FolderNames(root)
        # Lessons are weighed among the folders in the history, whichever of them exist today.
        self._taught_names = FolderNames(root)

    def load(self, state: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
        """Become what `dump` gave. Raises ValueError if that had other weights."""
        self.policy.load(state["policy"], arrays)
        self._listing = Listing(self._coder, state["listing"])
        self._existing = set(self.folders())

    def dump(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """JSON-able state and named arrays. An array named `segment-…` never changes."""
        state, arrays = self.policy.dump()
        return {"policy": state, "listing": self._listing.dump()}, arrays

    def set_folders(self, folders: Collection[str]) -> None:
        """The folders that exist now, empty ones too."""
        self._existing = set(folders)

    def folders(self) -> list[str]:
        """Those with examples."""
        memory = self.policy.memory
        return [memory.actions[number] for number in np.flatnonzero(memory.totals().sizes)]

    def rank(
        self,
        features: Sequence[str],
        now: float,
        *,
        without: Collection[str] = (),
        meaning: Mapping[str, float] | None = None,
        limit: int = 5,
    ) -> list[Guess]:
        weighing = self.weigh(features, now, without=without, meaning=meaning)
        if weighing is None:
            return []
        return weighing.guesses(self.policy.weights, limit, issuer_as_written(features))

    def weigh(
        self,
        features: Sequence[str],
        now: float,
        *,
        without: Collection[str] = (),
        meaning: Mapping[str, float] | None = None,
    ) -> Weighing | None:
        self._existing_names.set_folders(self._existing)
        coded, muted = self._coder.encode(features), self._listing.muted
        return self._weigh(coded, now, self._existing_names, without, muted, meaning)

    def _weigh(
        self,
        features: Coded,
        now: float,
        names: FolderNames,
        without: Collection[str],
        muted: Mapping[str, Collection[str]],
        meaning: Mapping[str, float] | None,
    ) -> Weighing | None:
        advice = FileAdvice(
            features, names, self._families, without=without, muted=muted, meaning=meaning or {}
        )
        candidates = self.policy.candidates(features, now, advice)
        return Weighing(candidates, advice, self._series) if candidates else None

    def seal(self, features: Sequence[str]) -> str:
        """The stored form of a lesson, in which a few words that recur are readable."""
        recurring = recurring_in(self.policy.memory, features, self._coder)
        return self._coder.sealer.seal(features, recurring)

    def learn(
        self,
        lesson: int,
        sealed: str,
        folder: str,
        now: float,
        *,
        meaning: Mapping[str, float] | None = None,
        hide_name: bool = False,
    ) -> str | None:
        """Adapt the weights and add an example. Gives the first choice from before the lesson.

        With `hide_name`, a file with text is weighed as if it had arrived under a default name.
        """
        features = asked = self._decode(sealed, folder)
        if hide_name and np.count_nonzero(_BODY[kinds_of(features)]) >= WORDS_OF_A_TEXT:
            asked = self._coder.without_name(features)
        weighing, first = self._weigh_lesson(asked, now, meaning), None
        if weighing:
            first, _ = weighing.ranking(self.policy.weights)[0]
            self.policy.weights.step(weighing.candidates.evidence, weighing.outcome(folder))
        self._remember(lesson, features, folder, now, weighing)
        self._listing.note(readable_in(sealed), folder)
        return first

    def remember(
        self, lesson: int, sealed: str, folder: str, now: float, weighing: Weighing | None = None
    ) -> None:
        """Add an example and leave the weights, which is far quicker."""
        self._remember(lesson, self._decode(sealed, folder), folder, now, weighing)
        self._listing.note(readable_in(sealed), folder)

    def _remember(
        self, lesson: int, features: Coded, folder: str, now: float, weighing: Weighing | None
    ) -> None:
        clues = Clues(by_kind(features.names))
        flags = self._series.flags(folder, clues.dates) + self._taught_names.flags(folder, clues)
        if weighing:
            flags += weighing.advice.resemblance.flags(folder)
        self.policy.remember(features, folder, now, lesson, flags)
        self._existing.add(folder)

    def refuse(self, sealed: str, folder: str, now: float) -> None:
        """A bare no: any other outcome would have been better."""
        if weighing := self._weigh_lesson(self._decode(sealed, folder), now, None):
            refused = weighing.outcome(folder)
            if not refused[-1]:
                self.policy.weights.step(weighing.candidates.evidence, 1 - refused)

    def _weigh_lesson(
        self, features: Coded, now: float, meaning: Mapping[str, float] | None
    ) -> Weighing | None:
        self._taught_names.set_folders(set(self.policy.memory.actions) - {""})
        return self._weigh(features, now, self._taught_names, (), {}, meaning)

    def _decode(self, sealed: str, folder: str) -> Coded:
        self._coder.know_folders(self.policy.memory.actions, folder)
        return self._coder.decode(sealed)

    def use(self, folder: str, now: float) -> None:
        """An unconfirmed move shows that the folder is in use, and nothing more."""
        self.policy.use(folder, now)

    def unlearn(self, lesson: int) -> None:
        self.policy.unlearn(lesson)

    def rename(self, old: str, new: str) -> None:
        self.policy.rename(old, new)
        self._listing.rename(old, new)
        self._coder.forget_folders()
        if old in self._existing:
            self._existing = self._existing - {old} | {new}

    def choose_rules(self) -> None:
        """Keep only the best rules of the folders that were taught since the last call."""
        self._listing.choose(self.policy.memory)

    def mute(self, condition: Condition, folder: str, muted: bool) -> None:
        """Stop a rule's feature from speaking for the folder, or let it speak again."""
        self.choose_rules()
        self._listing.mute(feature_of(condition), folder, muted)

    def knows(self, condition: Condition, folder: str) -> bool:
        memory, coded = self.policy.memory, self._coder.encode([feature_of(condition)])
        return memory.number(folder) in memory.match(coded.codes).action

    def listing(self, now: float) -> list[LearnedRule]:
        return self._listing.rules(self.policy.memory)
