"""The policy with folders as its actions."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from auto_sorter.learner.advice import LAYOUT, Families, FileAdvice
from auto_sorter.learner.dated import for_date
from auto_sorter.learner.folder_names import FolderNames
from auto_sorter.learner.listing import Condition, LearnedRule, Listing, feature_of
from auto_sorter.learner.reasons import MOST_REASONS, explain
from auto_sorter.policy.arrays import Array
from auto_sorter.policy.core import Policy, Weighing

__all__ = ["Guess", "LearnedRule", "Learner"]

STARTING_WEIGHTS = Path(__file__).with_name("weights.npy")
NOTHING_TO_GO_ON = "nothing like it was filed there"
_DATE_SOURCES = ("name", "document", "arrival")
_FAINTEST = 0.0005


class Guess(NamedTuple):
    folder: str
    probability: float
    reasons: list[str]
    examples: int


class Learner:
    def __init__(
        self,
        root: str,
        state: Mapping[str, Any] | None = None,
        arrays: Mapping[str, Array] | None = None,
    ) -> None:
        state = state or {"policy": {}, "listing": {}, "muted": {}}
        self._root = root
        self.policy = Policy(
            LAYOUT, state["policy"], arrays or {"weights": np.load(STARTING_WEIGHTS)}
        )
        self._listing = Listing(state["listing"])
        self._muted = {folder: set(features) for folder, features in state["muted"].items()}
        self._existing = set(self.folders())
        self._names, self._families = FolderNames(root), Families(root)

    @classmethod
    def restore(cls, root: str, state: Mapping[str, Any], arrays: Mapping[str, Array]) -> Self:
        return cls(root, state, arrays)

    def dump(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """JSON-able state and named arrays. An array named `segment-…` never changes."""
        self._listing.settle(self.policy.memory, self._is_muted)
        state, arrays = self.policy.memory.dump()
        arrays |= self.policy.trust.dump()
        muted = {folder: sorted(features) for folder, features in self._muted.items()}
        return {"policy": state, "listing": self._listing.dump(), "muted": muted}, arrays

    def set_folders(self, folders: Collection[str]) -> None:
        """The folders that exist now, empty ones too."""
        self._existing = set(folders)

    def folders(self) -> list[str]:
        """Those with examples."""
        memory = self.policy.memory
        return [memory.actions[number] for number in np.flatnonzero(memory.totals()[0])]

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
        weighing = self.policy.weigh(features, now, advice)
        if not weighing:
            return []
        guesses = []
        for folder, (probability, model) in self._chances(weighing, advice, without)[:limit]:
            if probability >= _FAINTEST:
                reasons = self._reasons(folder, model, weighing, advice, meaning or {})
                guesses.append(Guess(folder, probability, reasons, self._examples(folder)))
        return guesses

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
            advice = self.advice(features, (), meaning)
            if weighing := self.policy.weigh(features, now, advice):
                first = self._chances(weighing, advice, ())[0][0]
                self.policy.trust.step(weighing.evidence, self.acceptable(weighing, advice, folder))
        self.policy.add(lesson, [*features, *self._fit_of_date(features, folder)], folder, now)
        self._listing.note(features, folder)
        self._existing.add(folder)
        return first

    def refuse(self, features: Sequence[str], folder: str, now: float) -> None:
        """A bare no: any other outcome would have been better."""
        advice = self.advice(features, (), None)
        if weighing := self.policy.weigh(features, now, advice):
            meant = self.acceptable(weighing, advice, folder)
            if not meant[-1]:
                self.policy.trust.step(weighing.evidence, ~meant)

    def use(self, folder: str, now: float) -> None:
        """An unconfirmed move shows that the folder is in use, and nothing more."""
        self.policy.memory.use(folder, now)

    def unlearn(self, lesson: int) -> None:
        self.policy.memory.withdraw(lesson)
        self._listing.doubt_all()

    def rename(self, old: str, new: str) -> None:
        self.policy.memory.rename(old, new)
        self._listing.rename(old, new)
        if muted := self._muted.pop(old, None):
            self._muted.setdefault(new, set()).update(muted)
        if old in self._existing:
            self._existing = self._existing - {old} | {new}

    def mute(self, condition: Condition, folder: str, muted: bool) -> None:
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
        self, features: Sequence[str], without: Collection[str], meaning: Mapping[str, float] | None
    ) -> FileAdvice:
        self._names.count(self._existing)
        return FileAdvice(
            features,
            self._names,
            self._families,
            existing=self._existing,
            without=without,
            muted=self._muted,
            meaning=meaning or {},
        )

    def acceptable(self, weighing: Weighing, advice: FileAdvice, folder: str) -> Array:
        """Which candidates lead to this folder; the last place stands for none of them."""
        leads = [action == folder for action in weighing.actions]
        if not self._examples(folder):
            _, date = _own_date(advice.clues.dates)
            leads = [folder in (a, for_date(a, self._root, date)) for a in weighing.actions]
        return np.array([*leads, not any(leads)])

    def _is_muted(self, feature: str, folder: str) -> bool:
        return feature in self._muted.get(folder, ())

    def _examples(self, folder: str) -> int:
        return int(self.policy.memory.totals()[0][self.policy.memory.number(folder)])

    def _fit_of_date(self, features: Sequence[str], folder: str) -> list[str]:
        """For a dated folder, a feature that records whether the file's date agreed with it."""
        if not for_date(folder, self._root, "2000-01"):
            return []
        kinds = ("named:", "made:", "came:")
        dates = [[f[len(kind) :] for f in features if f.startswith(kind)] for kind in kinds]
        source, date = _own_date([max(found, key=len, default="") for found in dates])
        return [f"fit:{source} {for_date(folder, self._root, date) == folder}"]

    def _chances(
        self, weighing: Weighing, advice: FileAdvice, without: Collection[str]
    ) -> list[tuple[str, tuple[float, str]]]:
        """Folders, likeliest first, each with the candidate that gave it most of its probability.

        A dated folder hands its probability on to the one for the file's date, as far as its
        own files bore its date.
        """
        source, date = _own_date(advice.clues.dates)
        probabilities = self.policy.trust.probabilities(weighing.evidence).tolist()
        shares: defaultdict[str, list[tuple[float, str]]] = defaultdict(list)
        fits = None
        for action, probability in zip(weighing.actions, probabilities, strict=False):
            heir = for_date(action, self._root, date) if probability > _FAINTEST else None
            if heir and heir != action and heir not in without:
                fits = fits or self.policy.memory.match(
                    [f"fit:{source} True", f"fit:{source} False"]
                )
                here = fits.feature[fits.action == self.policy.memory.number(action)]
                agreed = int(np.count_nonzero(here == 0))
                handed = probability * (agreed + 0.1) / (len(here) + 0.3)
                shares[heir].append((handed, action))
                probability -= handed
            shares[action].append((probability, action))
        chances = {f: (sum(p for p, _ in parts), max(parts)[1]) for f, parts in shares.items()}
        return sorted(chances.items(), key=lambda chance: -chance[1][0])

    def _reasons(
        self,
        folder: str,
        model: str,
        weighing: Weighing,
        advice: FileAdvice,
        meaning: Mapping[str, float],
    ) -> list[str]:
        reasons = explain(weighing.reasons(model))
        if model != folder:
            source, date = _own_date(advice.clues.dates)
            reasons.insert(0, f"{source} dated {date[:7]}")
        heard = advice.heard_by(folder)
        words = [word for kind in ("word", "head", "ext") for word in heard.get(kind, ())]
        if shared := self._names.shared_words(folder, [w for w in words if not w.isdigit()]):
            reasons.append(f'"{shared[0]}" is in the folder\'s name')
        elif meaning.get(folder, 0) > 0.25:
            reasons.append("close in meaning to the folder's name")
        return reasons[:MOST_REASONS] or [NOTHING_TO_GO_ON]


def _own_date(dates: Sequence[str]) -> tuple[str, str]:
    """Where a file's date comes from, and the date."""
    return next(((s, d) for s, d in zip(_DATE_SOURCES, dates, strict=True) if d), ("", ""))
