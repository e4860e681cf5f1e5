"""How far each kind of evidence is trusted: from evidence to probabilities, and back."""

from collections.abc import Mapping

import numpy as np

from auto_sorter.policy.arrays import Array, Floats

RATE = 0.15


class Trust:
    """One weight per column of evidence, shared by all actions, and one for "none of these"."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._weights = np.array(arrays["weights"])
        self._squares = np.array(arrays.get("squares", np.full(len(self._weights), 0.1)))

    def probabilities(self, evidence: Floats) -> Floats:
        """One for each candidate, and last the one for none of them."""
        scores = np.append(evidence @ self._weights[:-1], self._weights[-1])
        odds = np.exp(scores - scores.max())
        return odds / odds.sum()

    def step(self, evidence: Floats, acceptable: Array) -> None:
        """Make the acceptable outcomes, a mask like `probabilities`, more likely."""
        probabilities = self.probabilities(evidence)
        wanted = (probabilities + 1e-12) * acceptable
        error = wanted / wanted.sum() - probabilities
        gradient = np.append(error[:-1] @ evidence, error[-1])
        self._squares += gradient**2
        self._weights += RATE * gradient / np.sqrt(self._squares)

    def dump(self) -> dict[str, Array]:
        return {"weights": self._weights.copy(), "squares": self._squares.copy()}
