"""What rewards say: how well each action did in cases like this one."""

import numpy as np

from auto_sorter.policy.arrays import Floats, Ints
from auto_sorter.policy.query import Query

_RATES = np.linspace(0.0025, 0.9975, 200)


class Outcomes:
    """A Beta belief about each candidate's reward. Examples count by likeness and age."""

    def __init__(self, query: Query, actions: Ints) -> None:
        matches = query.matches
        _, first, row = np.unique(matches.example, return_index=True, return_inverse=True)
        worth = query.worth / query.worth.sum()
        weights = np.bincount(row, worth[matches.feature]) * query.lasting[first]
        action, reward, width = matches.action[first], query.reward[first], len(query.sizes)
        self._gains = 1 + np.bincount(action, weights * reward, width)[actions]
        self._losses = 1 + np.bincount(action, weights * (1 - reward), width)[actions]

    def expected(self) -> Floats:
        means: Floats = self._gains / (self._gains + self._losses)
        return means

    def chance_of_being_best(self) -> Floats:
        """Sampling by this is Thompson sampling."""
        logs = np.outer(self._gains - 1, np.log(_RATES))
        logs += np.outer(self._losses - 1, np.log1p(-_RATES))
        density = np.exp(logs - logs.max(axis=1, keepdims=True))
        density /= density.sum(axis=1, keepdims=True)
        below = density.cumsum(axis=1) - density / 2 + 1e-12
        chances: Floats = (density * below.prod(axis=0) / below).sum(axis=1)
        return chances / float(chances.sum())
