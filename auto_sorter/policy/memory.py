"""Everything that was taught: examples, and the order in which actions were lately taken."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from auto_sorter.policy.arrays import Array, Floats, Ints
from auto_sorter.policy.index import Index

TRAIL_LENGTH = 256
MARKS = 16  # Yes-or-no facts that a caller may note on an example, to be counted by action.
NOBODY = 0  # The action of a withdrawn example, and the number of an action never seen.


class Matches(NamedTuple):
    """The examples that share a feature with a query: grouped by feature, newest first."""

    feature: Ints
    example: Ints
    records: Array  # The example's row of `Memory.examples`.
    action: Ints
    place: Ints  # 0 for the feature's newest example.
    frequency: Ints  # For each feature, in how many examples it occurs.


class Totals(NamedTuple):
    """By action."""

    sizes: Ints
    newest: Floats  # The time of its newest example.
    marks: Ints  # How many of its examples bear each mark.


class Memory:
    def __init__(self, views: int, state: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
        """Start from what `dump` gave, or from two empty mappings."""
        self.actions: list[str] = list(state.get("actions", [""]))
        self._numbers = {action: number for number, action in enumerate(self.actions) if action}
        self._index = Index(arrays)
        fields: list[Any] = [("lesson", "<i8"), ("time", "<f8"), ("action", "<i4")]
        fields += [
            ("reward", "<f4"),
            ("tried", "?"),
            ("marks", "<u2"),
            ("lengths", "<u2", (views,)),
        ]
        stored = arrays.get("examples", np.zeros(0, np.uint8))
        self._examples = np.asarray(stored).view(np.dtype(fields))
        self._count = len(self._examples)
        # Lesson (-1 for a mere use), action and time of the latest filings, oldest first.
        self.trail: list[tuple[int, int, float]] = [tuple(step) for step in state.get("trail", [])]
        self._totals: Totals | None = None

    @property
    def examples(self) -> Array:
        return self._examples[: self._count]

    def number(self, action: str) -> int:
        return self._numbers.get(action, NOBODY)

    def size(self, action: str) -> int:
        """Its number of examples."""
        return int(self.totals().sizes[self.number(action)])

    def __contains__(self, action: object) -> bool:
        return isinstance(action, str) and self.size(action) > 0

    def enrol(self, action: str) -> int:
        if action not in self._numbers:
            self._numbers[action] = len(self.actions)
            self.actions.append(action)
            self._totals = None
        return self._numbers[action]

    def totals(self) -> Totals:
        if self._totals is None:
            actions = self.examples["action"].astype(int)
            sizes = np.bincount(actions, minlength=len(self.actions))
            newest = np.full(len(self.actions), -np.inf)
            np.maximum.at(newest, actions, np.ascontiguousarray(self.examples["time"]))
            sizes[NOBODY], newest[NOBODY] = 0, -np.inf
            bits, marks = self.examples["marks"], np.zeros((len(sizes), MARKS), int)
            actions, bits = actions[bits > 0], bits[bits > 0]
            for place in range(int(bits.max(initial=0)).bit_length()):
                marks[:, place] = np.bincount(actions, bits >> place & 1, len(sizes))
            marks[NOBODY] = 0
            self._totals = Totals(sizes, newest, marks)
        return self._totals

    def add(
        self,
        lesson: int,
        features: Sequence[str],
        lengths: Ints,
        action: str,
        now: float,
        reward: float | None,
        marks: Sequence[bool],
    ) -> None:
        """An example that was taught, not tried, has no reward and counts as a full one."""
        number, tried = self.enrol(action), reward is not None
        if self._count == len(self._examples):
            self._own_examples()
        bits = sum(mark << place for place, mark in enumerate(marks))
        self._examples[self._count] = (
            lesson,
            now,
            number,
            reward if tried else 1,
            tried,
            bits,
            lengths,
        )
        self._index.add(self._count, features)
        self._count += 1
        self.use(action, now, lesson)
        if self._totals:
            sizes, newest, counts = self._totals
            counts[number, : len(marks)] += np.array(marks, int)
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
        records = self.examples.take(example)
        alive = records["action"] != NOBODY
        if not alive.all():
            feature, example, records = feature[alive], example[alive], records[alive]
        counts = np.bincount(feature, minlength=len(features))
        place = np.arange(len(feature)) - (counts.cumsum() - counts).repeat(counts)
        return Matches(
            feature, example, records, records["action"].astype(int), place, counts + unread
        )

    def dump(self) -> tuple[dict[str, Any], dict[str, Array]]:
        state = {"actions": list(self.actions), "trail": [list(step) for step in self.trail]}
        return state, {"examples": self.examples.view(np.uint8).copy(), **self._index.dump()}
