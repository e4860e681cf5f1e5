"""The actions worth weighing for a case, and the evidence for each."""

from typing import TYPE_CHECKING

import numpy as np

from auto_sorter.policy import neighbours, recency, tallies
from auto_sorter.policy.arrays import Floats
from auto_sorter.policy.layout import Layout
from auto_sorter.policy.neighbours import Neighbours
from auto_sorter.policy.query import Query
from auto_sorter.policy.recency import Recency
from auto_sorter.policy.tallies import Tallies

if TYPE_CHECKING:
    from auto_sorter.policy.advice import Advice

SHORTLIST = 40  # Actions weighed in full; this keeps the cost flat however many there are.


def columns(layout: Layout) -> list[str]:
    """The names of the evidence, before any that advice adds."""
    return [*tallies.columns(layout), *neighbours.columns(layout), *recency.COLUMNS]


def shortlist(query: Query, lately: Recency, declared: list[str], advice: Advice) -> list[str]:
    """Those that were declared or nominated, and those near the top by any cheap measure."""
    measures = np.vstack([query.votes, query.votes / np.sqrt(query.sizes + 1), lately.nearness])
    promise = (measures / (measures.max(axis=1, keepdims=True) + 1e-9)).sum(axis=0)
    nominees = [*declared, *advice.nominees(query.memory.latest(3))]
    chosen = dict.fromkeys(filter(advice.allows, nominees))
    # Rounded, so that the order in which features were added up breaks no tie.
    for number in np.argsort(-promise.round(9), kind="stable"):
        if len(chosen) >= SHORTLIST:
            break
        action = query.memory.actions[number]
        if (query.sizes[number] or promise[number] > 0) and advice.allows(action):
            chosen[action] = None
    return list(chosen)


class Candidates:
    def __init__(self, actions: list[str], query: Query, lately: Recency, advice: Advice) -> None:
        self.actions, self.query, self.lately = actions, query, lately
        self.numbers = np.array([query.memory.number(action) for action in actions])
        self.sizes = query.sizes[self.numbers]
        muted = {column: m for column, action in enumerate(actions) if (m := advice.muted(action))}
        self.tallies = Tallies(query, self.numbers, muted)
        self.neighbours = Neighbours(self.tallies)
        own = self.tallies.evidence(), self.neighbours.evidence(), lately.evidence(self.numbers)
        #: Candidate by `columns`, and then by those of the advice.
        self.evidence: Floats = np.hstack([*own, advice.evidence(self)], dtype=np.float32)
