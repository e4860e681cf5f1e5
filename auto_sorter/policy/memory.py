"""Everything that was taught: examples, and the order in which actions were lately taken."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from auto_sorter.policy.arrays import Array, Floats, Ints
from auto_sorter.policy.index import Index

TRAIL_LENGTH = 256
NOBODY = 0  # The action of a withdrawn example, and the number of an action never seen.


class Matches(NamedTuple):
    """The examples that share a feature with a query: grouped by feature, newest first."""

    feature: Ints
    example: Ints
    action: Ints
    place: Ints  # 0 for the feature's newest example.
    frequency: Ints  # For each feature, in how many examples it occurs.


class Memory:
    def __init__(self, views: int, state: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
        """Start from what `dump` gave, or from two empty mappings."""
        self.actions: list[str] = list(state.get("actions", [""]))
        self._numbers = {action: number for number, action in enumerate(self.actions) if action}
        self._index = Index(arrays)
        fields: list[Any] = [("lesson", "<i8"), ("time", "<f8"), ("action", "<i4")]
        fields += [("reward", "<f4"), ("tried", "?"), ("lengths", "<u2", (views,))]
        stored = arrays.get("examples", np.zeros(0, np.uint8))
        self._examples = np.asarray(stored).view(np.dtype(fields))
        self._count = len(self._examples)
        # Lesson (-1 for a mere use), action and time of the latest filings, oldest first.
        self.trail: list[tuple[int, int, float]] = [tuple(step) for step in state.get("trail", [])]
        self._totals: tuple[Ints, Floats] | None = None

    @property
    def examples(self) -> Array:
        return self._examples[: self._count]

    def number(self, action: str) -> int:
        return self._numbers.get(action, NOBODY)

    def size(self, action: str) -> int:
        """Its number of examples."""
        return int(self.totals()[0][self.number(action)])

    def __contains__(self, action: object) -> bool:
        return isinstance(action, str) and self.size(action) > 0

    def enrol(self, action: str) -> int:
        if action not in self._numbers:
            self._numbers[action] = len(self.actions)
            self.actions.append(action)
            self._totals = None
        return self._numbers[action]

    def totals(self) -> tuple[Ints, Floats]:
        """For each action, its number of examples and the time of the newest."""
        if self._totals is None:
            actions = self.examples["action"].astype(int)
            sizes = np.bincount(actions, minlength=len(self.actions))
            newest = np.full(len(self.actions), -np.inf)
            np.maximum.at(newest, actions, np.ascontiguousarray(self.examples["time"]))
            sizes[NOBODY], newest[NOBODY] = 0, -np.inf
            self._totals = sizes, newest
        return self._totals

    def add(
        self,
        lesson: int,
        features: Sequence[str],
        lengths: Ints,
        action: str,
        now: float,
        reward: float | None,
    ) -> None:
        """An example that was taught, not tried, has no reward and counts as a full one."""
        number, tried = self.enrol(action), reward is not None
        if self._count == len(self._examples):
            self._own_examples()
        self._examples[self._count] = (lesson, now, number, reward if tried else 1, tried, lengths)
        self._index.add(self._count, features)
        self._count += 1
        self.use(action, now, lesson)
        if self._totals:
            sizes, newest = self._totals
            sizes[number] += 1
            newest[number] = max(newest[number], now)

    def _own_examples(self) -> None:
        """Copy into a table with room to grow; a restored one may be read-only."""
        table = np.zeros(self._count + self._count // 4 + 64, self._examples.dtype)
        table[: self._count] = self.examples
        self._examples = table

    def use(self, action: str, now: float, lesson: int = -1) -> None:
        self.trail.append((lesson, self.enrol(action), now))
        del self.trail[:-TRAIL_LENGTH]

    def latest(self, filings: int) -> list[str]:
        """The actions of the last few filings, newest first, each once."""
        return list(
            dict.fromkeys(self.actions[step[1]] for step in self.trail[: -filings - 1 : -1])
        )

    def withdraw(self, lesson: int) -> None:
        self._reassign(self.examples["lesson"] == lesson, NOBODY)
        self.trail = [step for step in self.trail if step[0] != lesson]

    def rename(self, old: str, new: str) -> None:
        if old == new or old not in self._numbers:
            return
        was, number = self._numbers.pop(old), self.enrol(new)
        self.actions[was] = ""
        self._reassign(self.examples["action"] == was, number)
        self.trail = [(lesson, number if a == was else a, time) for lesson, a, time in self.trail]

    def _reassign(self, chosen: Array, action: int) -> None:
        self._own_examples()
        self.examples["action"][chosen] = action
        self._totals = None

    def match(self, features: Sequence[str]) -> Matches:
        feature, example, unread = self._index.find(features)
        action = self.examples["action"][example].astype(int)
        alive = action != NOBODY
        if not alive.all():
            feature, example, action = feature[alive], example[alive], action[alive]
        counts = np.bincount(feature, minlength=len(features))
        place = np.arange(len(feature)) - (counts.cumsum() - counts).repeat(counts)
        return Matches(feature, example, action, place, counts + unread)

    def dump(self) -> tuple[dict[str, Any], dict[str, Array]]:
        state = {"actions": list(self.actions), "trail": [list(step) for step in self.trail]}
        return state, {"examples": self.examples.view(np.uint8).copy(), **self._index.dump()}
