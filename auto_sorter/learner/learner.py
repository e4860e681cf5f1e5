"""The policy with folders as its actions."""

import os
from collections.abc import Collection, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple, Self

import numpy as np

from auto_sorter.learner.advice import LAYOUT, FileAdvice, by_kind
from auto_sorter.learner.dated import DATE_KINDS, OwnDate
from auto_sorter.learner.families import Families
from auto_sorter.learner.folder_names import Clues, FolderNames
from auto_sorter.learner.listing import Condition, LearnedRule, Listing, feature_of
from auto_sorter.learner.reasons import MOST_REASONS, explain
from auto_sorter.policy.arrays import Array
from auto_sorter.policy.choice import Choice
from auto_sorter.policy.core import Policy
from auto_sorter.policy.trust import Start

__all__ = ["Guess", "LearnedRule", "Learner"]

STARTING_WEIGHTS = os.path.join(os.path.dirname(__file__), "weights.npy")
NOTHING_TO_GO_ON = "little to go on"
_MARKED_KINDS = tuple(f"{kind}:" for kind in (*DATE_KINDS, "word", "number", "head", "topic"))
_FAINTEST = 0.0001
_CLOSE_IN_MEANING = 0.25


def _fitted_start() -> Start:
    """As benchmarks/trees/fit.py wrote it."""
    with open(STARTING_WEIGHTS, "rb") as file:
        return Start(np.load(file), np.load(file))


class Guess(NamedTuple):
    folder: str
    probability: float
    reasons: list[str]
    examples: int
    is_familiar: bool = True  # The file resembles the folder's own beyond type and size.


def _is_idle(guess: Guess) -> bool:
    """An empty folder that was weighed only because it lies near another."""
    return not guess.examples and guess.reasons == [NOTHING_TO_GO_ON] and guess.probability < 0.05


class Learner:
    """Folders are absolute paths, and times Unix seconds. The same calls give the same state."""

    def __init__(self, root: str, start: Start | None = None) -> None:
        self._root = root
        self.policy = Policy(layout=LAYOUT, start=start or _fitted_start())
        self._listing = Listing({})
        self._muted: dict[str, set[str]] = {}
        self._existing: set[str] = set()
        self._names, self._families = FolderNames(root), Families(root)

    @classmethod
    def restore(cls, root: str, state: Mapping[str, Any], arrays: Mapping[str, Array]) -> Self:
        """Raises ValueError for a snapshot of another version."""
        learner = cls(root)
        learner.policy.load(state["policy"], arrays)
        learner._listing = Listing(state["listing"])
        learner._muted = {folder: set(features) for folder, features in state["muted"].items()}
        learner._existing = set(learner.folders())
        return learner

    def dump(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """JSON-able state and named arrays. An array named `segment-…` never changes."""
        self._listing.settle(self.policy.memory, self._is_muted)
        state, arrays = self.policy.dump()
        muted = {folder: sorted(features) for folder, features in self._muted.items()}
        return {"policy": state, "listing": self._listing.dump(), "muted": muted}, arrays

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
        advice = self.advice(features, without, meaning)
        ranking = self._redated(self.policy.rank(features, now, advice), advice)
        size = self.policy.memory.size
        guesses = [
            Guess(folder, probability, self._reasons(folder, choice, advice), size(folder))
            for folder, probability, choice in ranking[:limit]
            if probability >= _FAINTEST
        ]
        return [guess for guess in guesses if not _is_idle(guess)]

    def learn(
        self,
        lesson: int,
        features: Sequence[str],
        folder: str,
        now: float,
        *,
        train: bool = True,
        meaning: Mapping[str, float] | None = None,
    ) -> str | None:
        """Add an example. With `train`, also step the weights and return the first choice."""
        first = None
        if train:
            advice = self.advice(features, meaning=meaning)
            if choices := self.policy.adapt(features, folder, now, advice):
                first = self._redated(choices, advice)[0][0]
        values = by_kind([feature for feature in features if feature.startswith(_MARKED_KINDS)])
        marks = OwnDate(values, self._root).marks(folder) + self._names.marks(folder, Clues(values))
        self.policy.remember(features, folder, now, lesson, marks)
        self._listing.note(features, folder)
        self._existing.add(folder)
        return first

    def refuse(self, features: Sequence[str], folder: str, now: float) -> None:
        self.policy.refuse(features, folder, now, self.advice(features))

    def use(self, folder: str, now: float) -> None:
        """An unconfirmed move shows that the folder is in use, and nothing more."""
        self.policy.use(folder, now)

    def unlearn(self, lesson: int) -> None:
        self.policy.unlearn(lesson)
        self._listing.doubt_all()

    def rename(self, old: str, new: str) -> None:
        self.policy.rename(old, new)
        self._listing.rename(old, new)
        if muted := self._muted.pop(old, None):
            self._muted.setdefault(new, set()).update(muted)
        if old in self._existing:
            self._existing = self._existing - {old} | {new}

    def mute(self, condition: Condition, folder: str, muted: bool) -> None:
        """Stop a rule's feature from speaking for the folder, or let it speak again."""
        features = self._muted.pop(folder, set()) - {feature_of(condition)}
        if muted:
            features.add(feature_of(condition))
        if features:
            self._muted[folder] = features

    def knows(self, condition: Condition, folder: str) -> bool:
        memory = self.policy.memory
        return memory.number(folder) in memory.match([feature_of(condition)]).action

    def listing(self, now: float) -> list[LearnedRule]:
        self._listing.settle(self.policy.memory, self._is_muted)
        return self._listing.rules(self._is_muted)

    def advice(
        self,
        features: Sequence[str],
        without: Collection[str] = (),
        meaning: Mapping[str, float] | None = None,
    ) -> FileAdvice:
        self._names.count(self._existing)
        return FileAdvice(
            features,
            self._root,
            self._names,
            self._families,
            existing=self._existing,
            taught=self.policy.memory,
            without=without,
            muted=self._muted,
            meaning=meaning or {},
        )

    def _is_muted(self, feature: str, folder: str) -> bool:
        return feature in self._muted.get(folder, ())

    def _redated(
        self, choices: list[Choice], advice: FileAdvice
    ) -> list[tuple[str, float, Choice]]:
        """Folders, likeliest first, each with the choice that gave it most of its probability.

        A dated folder hands its probability on to the one for the file's date, as far as its
        own files bore its date.
        """
        memory = self.policy.memory
        shares = {choice.action: [(choice.probability, choice)] for choice in choices}
        for choice in choices:
            folder, probability = choice.action, choice.probability
            heir = advice.date.member(folder) if probability >= _FAINTEST else None
            if heir and heir != folder and heir not in advice.without:
                handed = advice.date.agreement(memory.totals().marks[memory.number(folder)])
                shares[folder][0] = probability * (1 - handed), choice
                shares.setdefault(heir, []).append((probability * handed, choice))
        ranking = [
            (folder, sum(share for share, _ in parts), max(parts, key=itemgetter(0))[1])
            for folder, parts in shares.items()
        ]
        return sorted(ranking, key=itemgetter(1), reverse=True)

    def _reasons(self, folder: str, choice: Choice, advice: FileAdvice) -> list[str]:
        reasons = explain(choice.reasons)
        heard = advice.heard_by(folder)
        words = [word for kind in ("word", "head", "ext") for word in heard.get(kind, ())]
        if shared := self._names.shared_words(folder, [w for w in words if not w.isdigit()]):
            reasons.insert(1, f'"{shared[0]}" is in the folder\'s name')
        elif advice.meaning.get(folder, 0) >= _CLOSE_IN_MEANING:
            reasons.insert(1, "close in meaning to the folder's name")
        if choice.action != folder:
            reasons.insert(1, f"{advice.date.source} dated {advice.date.date}")
        if not reasons and folder in self.policy.memory.latest(3):
            reasons.append("used lately, but nothing else to go on")
        return reasons[:MOST_REASONS] or [NOTHING_TO_GO_ON]
