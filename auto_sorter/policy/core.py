"""The policy: rank actions for some features, and learn from what turns out right."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from auto_sorter.policy import recency
from auto_sorter.policy.arrays import Array, Floats
from auto_sorter.policy.evidence import Layout, Query, Tallies
from auto_sorter.policy.memory import Memory
from auto_sorter.policy.recency import Recency
from auto_sorter.policy.trust import Trust

SHORTLIST = 32


class Reason(NamedTuple):
    feature: str
    count: int
    total: int


class Choice(NamedTuple):
    action: str
    probability: float
    reasons: list[Reason]
    examples: int


class Advice:
    """What a caller knows about the actions themselves. This one knows nothing."""

    def allows(self, action: str) -> bool:
        return True

    def nominees(self) -> Sequence[str]:
        return ()

    def muted(self, action: str) -> Collection[str]:
        return ()

    def evidence(self, actions: Sequence[str], query: Query, lately: Recency) -> Floats:
        return np.zeros((len(actions), 0))


class Weighing(NamedTuple):
    actions: list[str]
    evidence: Floats
    tallies: Tallies

    def reasons(self, action: str) -> list[Reason]:
        query, column = self.tallies.query, self.actions.index(action)
        strength = self.tallies.confidence[:, column]
        totals = np.bincount(query.matches.feature, minlength=len(strength))
        counts = self.tallies.counts[:, column]
        return [
            Reason(query.features[row], round(counts[row]), int(totals[row]))
            for row in np.argsort(-strength, kind="stable")[: np.count_nonzero(strength)]
        ]


class Policy:
    def __init__(
        self, layout: Layout, state: Mapping[str, Any], arrays: Mapping[str, Array]
    ) -> None:
        self.half_life_days = 1095.0
        self.layout = layout
        self.columns = [*layout.columns, *recency.COLUMNS]
        self.memory = Memory(len(layout.views), state, arrays)
        self.trust = Trust(arrays)

    def weigh(self, features: Iterable[str], now: float, advice: Advice) -> Weighing | None:
        query = Query(self.memory, self.layout, features, now, self.half_life_days)
        lately = Recency(self.memory, now)
        actions = self._shortlist(query, lately, advice)
        if not actions:
            return None
        numbers = np.array([self.memory.number(action) for action in actions])
        muted = {column: m for column, action in enumerate(actions) if (m := advice.muted(action))}
        tallies = Tallies(query, numbers, muted)
        parts = (
            tallies.evidence(),
            lately.evidence(numbers),
            advice.evidence(actions, query, lately),
        )
        return Weighing(actions, np.hstack(parts, dtype=np.float32), tallies)

    def _shortlist(self, query: Query, lately: Recency, advice: Advice) -> list[str]:
        """The actions worth weighing in full: those near the top by any cheap measure."""
        measures = np.vstack([query.votes, query.votes / np.sqrt(query.sizes + 1)])
        measures = np.vstack([measures, 1 / (lately.idle_filings + 1.0) - 1 / 257])
        promise = (measures / (measures.max(axis=1, keepdims=True) + 1e-9)).sum(axis=0)
        chosen = dict.fromkeys(filter(advice.allows, advice.nominees()))
        for number in np.argsort(-promise, kind="stable"):
            if len(chosen) >= SHORTLIST:
                break
            action = self.memory.actions[number]
            if (query.sizes[number] or promise[number] > 0) and advice.allows(action):
                chosen[action] = None
        return list(chosen)

    def add(self, lesson: int, features: Iterable[str], action: str, now: float) -> None:
        unique = list(dict.fromkeys(features))
        lengths = self.layout.lengths(map(self.layout.channel, unique))
        self.memory.add(lesson, unique, lengths, action, now, 1)
