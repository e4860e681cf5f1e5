"""Everything that was taught: examples, and the order in which actions were lately taken."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from auto_sorter.policy.arrays import Array, Floats, Ints
from auto_sorter.policy.index import Index

RECENT_FILINGS = 256
FLAGS = 32  # Yes-or-no facts that a caller may note on an example, to be counted by action.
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
    flags: Ints  # How many of its examples bear each flag.


def example_fields(views: int) -> list[Any]:
    return [
        ("lesson", "<i8"),
        ("time", "<f8"),
        ("action", "<i4"),
        ("reward", "<f4"),
        ("tried", "?"),
        ("flags", "<u4"),
        ("lengths", "<u2", (views,)),
    ]


class Memory:
    def __init__(self, views: int, state: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
        """Start from what `dump` gave, or from two empty mappings."""
        self.actions: list[str] = list(state.get("actions", [""]))
        self._numbers = {action: number for number, action in enumerate(self.actions) if action}
        self._index = Index(arrays)
        stored = arrays.get("examples", np.zeros(0, np.uint8))
        self._examples = np.asarray(stored).view(np.dtype(example_fields(views)))
        self._count = len(self._examples)
        # Lesson (-1 for a mere use), action and time of the latest filings, oldest first.
        self.recent: list[tuple[int, int, float]] = list(map(tuple, state.get("recent", [])))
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

    def register(self, action: str) -> int:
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
            bits, flags = self.examples["flags"], np.zeros((len(sizes), FLAGS), int)
            actions, bits = actions[bits > 0], bits[bits > 0]
            for place in range(int(bits.max(initial=0)).bit_length()):
                flags[:, place] = np.bincount(actions, bits >> place & 1, len(sizes))
            flags[NOBODY] = 0
            self._totals = Totals(sizes, newest, flags)
        return self._totals

    def add(
        self,
        lesson: int,
        codes: Ints,
        lengths: Ints,
        action: str,
        now: float,
        reward: float | None,
        flags: Sequence[bool],
    ) -> None:
        """An example that was taught, not tried, has no reward and counts as a full one."""
        number, tried = self.register(action), reward is not None
        if self._count == len(self._examples):
            self._grow_table()
        bits = sum(int(flag) << place for place, flag in enumerate(flags))
        reward = 1 if reward is None else reward
        self._examples[self._count] = lesson, now, number, reward, tried, bits, lengths
        self._index.add(self._count, codes)
        self._count += 1
        self.use(action, now, lesson)
        if self._totals:
            sizes, newest, counts = self._totals
            counts[number, : len(flags)] += np.array(flags, int)
            sizes[number] += 1
            newest[number] = max(newest[number], now)

    def _grow_table(self) -> None:
        """Copy into a table with room to grow; a restored one may be read-only."""
        table = np.zeros(self._count + self._count // 4 + 64, self._examples.dtype)
        table[: self._count] = self.examples
        self._examples = table

    def use(self, action: str, now: float, lesson: int = -1) -> None:
        self.recent.append((lesson, self.register(action), now))
        del self.recent[:-RECENT_FILINGS]

    def latest(self, filings: int) -> list[str]:
        """The actions of the last few filings, newest first, each once."""
        return list(
            dict.fromkeys(self.actions[step[1]] for step in self.recent[: -filings - 1 : -1])
        )

    def withdraw(self, lesson: int) -> None:
        self._reassign(self.examples["lesson"] == lesson, NOBODY)
        self.recent = [step for step in self.recent if step[0] != lesson]

    def rename(self, old: str, new: str) -> None:
        if old == new or old not in self._numbers:
            return
        was, number = self._numbers.pop(old), self.register(new)
        self.actions[was] = ""
        self._reassign(self.examples["action"] == was, number)
        self.recent = [(lesson, number if a == was else a, time) for lesson, a, time in self.recent]

    def _reassign(self, chosen: Array, action: int) -> None:
        self._grow_table()
        self.examples["action"][chosen] = action
        self._totals = None

    def match(self, codes: Ints) -> Matches:
        feature, example, unread = self._index.find(codes)
        records = self.examples.take(example)
        alive = records["action"] != NOBODY
        if not alive.all():
            feature, example, records = feature[alive], example[alive], records[alive]
        counts = np.bincount(feature, minlength=len(codes))
        place = np.arange(len(feature)) - (counts.cumsum() - counts).repeat(counts)
        return Matches(
            feature, example, records, records["action"].astype(int), place, counts + unread
        )

    def dump(self) -> tuple[dict[str, Any], dict[str, Array]]:
        state = {"actions": list(self.actions), "recent": [list(step) for step in self.recent]}
        return state, {"examples": self.examples.view(np.uint8).copy(), **self._index.dump()}
