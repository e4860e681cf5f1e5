"""The weight of each piece of evidence: from evidence to probabilities, and back."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from auto_sorter.policy.arrays import Array, Floats

VARIANCE = 0.15  # How far one user's weights are expected to lie from the starting ones.
DRIFT = 0.001  # Share of its certainty that each answer takes back, as people change.
_RIVALS = 8  # Outcomes that count toward the curvature of a step.


class StartingWeights(NamedTuple):
    """Weights before any answer. The hidden layer stays as it is, and may have no units."""

    hidden: Floats  # Columns of evidence, and last a constant, by units.
    weights: Floats  # Columns of evidence, a constant, then the units.

    def expand(self, evidence: Floats) -> Floats:
        """What the weights multiply."""
        inputs = np.concatenate([evidence, np.ones_like(evidence[..., :1])], axis=-1)
        return np.concatenate([inputs, np.maximum(inputs @ self.hidden, 0)], axis=-1)


def softmax_with_none(scores: Floats) -> Floats:
    """A probability for each candidate, and last the one for none of them, which scores 0."""
    scores = np.concatenate([scores, np.zeros_like(scores[..., :1])], axis=-1)
    odds: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


def given(probabilities: Floats, acceptable: Array) -> Floats:
    """The probabilities once the answer is known. An outcome is acceptable from 0 to 1."""
    wanted: Floats = (probabilities + 1e-12) * acceptable
    wanted /= wanted.sum(axis=-1, keepdims=True)
    return wanted


class Weights:
    """Bayesian logistic regression, one answer at a time (an extended Kalman filter).

    The weights are shared by all actions. Their covariance makes a step large where little is
    known yet and small elsewhere, so a few answers adapt it and one slip does not wreck it.
    """

    def __init__(self, start: StartingWeights, arrays: Mapping[str, Array]) -> None:
        self._start = start
        self._shift = np.array(arrays.get("shift", np.zeros_like(start.weights)))
        self._covariance = arrays.get("covariance", np.zeros((0, 0), np.float32))

    def probabilities(self, evidence: Floats) -> Floats:
        return self._probabilities(self._start.expand(evidence))

    def _probabilities(self, inputs: Floats) -> Floats:
        return softmax_with_none((inputs @ (self._start.weights + self._shift)).astype(float))

    def step(self, evidence: Floats, acceptable: Array) -> None:
        """Make the acceptable outcomes more likely. They are laid out like `probabilities`."""
        inputs = self._start.expand(evidence)
        believed = self._probabilities(inputs)
        wanted = given(believed, acceptable)
        inputs = np.vstack([inputs, np.zeros_like(inputs[:1])])
        # Curvature is taken half way to the answer. At a sure mistake it would be nil, and the
        # step huge.
        between = (believed + wanted) / 2
        rivals = np.argsort(-between, kind="stable")[:_RIVALS]
        spread = (inputs[rivals] - between @ inputs) * np.sqrt(between[rivals])[:, None]
        covariance = self._loosened()
        reach = spread.astype(np.float32) @ covariance
        factor = np.linalg.cholesky(np.eye(len(rivals)) + reach @ spread.T)
        gained = (np.linalg.inv(factor) @ reach).astype(np.float32)
        covariance -= gained.T @ gained.copy()  # The copy avoids a slower, symmetric routine.
        self._shift *= 1 - DRIFT / 2
        self._shift += covariance @ ((wanted - believed) @ inputs).astype(np.float32)
        self._covariance = covariance

    def _loosened(self) -> Floats:
        if not self._covariance.size:
            return np.eye(len(self._shift), dtype=np.float32) * VARIANCE
        covariance = self._covariance * (1 - DRIFT)
        covariance[np.diag_indices_from(covariance)] += DRIFT * VARIANCE
        return covariance

    def dump(self) -> dict[str, Array]:
        return {"shift": self._shift.copy(), "covariance": self._covariance}
