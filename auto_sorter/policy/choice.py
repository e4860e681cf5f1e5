"""What a ranking consists of."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from auto_sorter.policy.outcomes import Outcomes
from auto_sorter.policy.tallies import Tallies


class Reason(NamedTuple):
    """Of `total` examples with the feature, `agreeing` spoke for the action."""

    feature: str
    agreeing: int
    total: int


@dataclass(frozen=True)
class Choice:
    """One action. Its details are worked out when asked for, so read them before learning."""

    action: str
    probability: float
    examples: int
    _tallies: Tallies = field(repr=False, compare=False)
    _column: int = field(repr=False, compare=False)

    @property
    def reasons(self) -> list[Reason]:
        """Strongest first."""
        query, strength = self._tallies.query, self._tallies.confidence[:, self._column]
        totals = np.bincount(query.matches.feature, minlength=len(strength)).tolist()
        counts = self._tallies.counts[:, self._column].tolist()
        rows = np.argsort(-strength, kind="stable")[: np.count_nonzero(strength)].tolist()
        return [Reason(query.features.names[row], round(counts[row]), totals[row]) for row in rows]

    @property
    def expected_reward(self) -> float:
        """From 0 to 1, in cases like this one; 0.5 if there were none."""
        return float(Outcomes(self._tallies.query, self._tallies.actions).expected()[self._column])
