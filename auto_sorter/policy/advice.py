"""How a caller brings in what it knows about the actions themselves."""

from collections.abc import Collection, Sequence

import numpy as np

from auto_sorter.policy.arrays import Floats
from auto_sorter.policy.candidates import Candidates


class Advice:
    """Holds hard constraints: actions in `without` are never ranked. Subclasses may add more."""

    def __init__(self, *, without: Collection[str] = ()) -> None:
        self.without = without

    def allows(self, action: str) -> bool:
        return action not in self.without

    def nominees(self, latest: Sequence[str]) -> Sequence[str]:
        """Actions to weigh even if no example speaks for them, given the latest ones taken."""
        return ()

    def muted(self, action: str) -> Collection[str]:
        """Features that must not speak for the action."""
        return ()

    def evidence(self, candidates: Candidates) -> Floats:
        """Further columns, a row for each action. The starting weights must cover them."""
        return np.zeros((len(candidates.actions), 0))
