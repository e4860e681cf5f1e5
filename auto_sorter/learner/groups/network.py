"""A small network that turns the evidence about two groups into their chance of one folder."""

import functools
import os
from typing import NamedTuple

import numpy as np

from auto_sorter.policy.arrays import Floats

WEIGHTS_FILE = os.path.join(os.path.dirname(__file__), "likeness.npz")


class Network(NamedTuple):
    hidden: Floats  # Column by unit.
    thresholds: Floats
    output: Floats  # For each unit.
    direct: Floats  # For each column.
    bias: Floats

    def __call__(self, evidence: Floats) -> Floats:
        units = np.maximum(evidence @ self.hidden + self.thresholds, 0)
        score = units @ self.output + evidence @ self.direct + self.bias
        probabilities: Floats = 0.5 + 0.5 * np.tanh(score / 2)
        return probabilities


@functools.cache
def fitted() -> Network:
    """As benchmarks/trees/fit_likeness.py wrote it."""
    with np.load(WEIGHTS_FILE) as stored:
        return Network(*(stored[field] for field in Network._fields))
