"""Train starting weights: a small network that scores each candidate folder."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from auto_sorter.policy.arrays import Array, Floats
from auto_sorter.policy.core import SHORTLIST
from auto_sorter.policy.trust import Start, given, softmax_with_none

UNITS = 48
STEPS = 4000
BATCH = 64
RATE = 0.003
WEIGHT_DECAY = 0.2
DROPOUT = 0.1
PERSONAL_RATE = 0.02
ANSWERS_TO_ADAPT = 20  # By then a stream has half of its offset.


class Lessons(NamedTuple):
    """One stream's evidence and answers, padded to the length of the shortlist."""

    evidence: Floats
    present: Array
    answers: Array

    @classmethod
    def of(cls, evidence: Sequence[Floats], answers: Sequence[Array]) -> Self:
        padded = np.zeros((len(evidence), SHORTLIST, evidence[0].shape[1]), np.float16)
        present = np.zeros((len(evidence), SHORTLIST), bool)
        right = np.zeros((len(evidence), SHORTLIST + 1), bool)
        for row, (table, answer) in enumerate(zip(evidence, answers, strict=True)):
            padded[row, : len(table)], present[row, : len(table)] = table, True
            right[row, : len(table)], right[row, -1] = answer[:-1], answer[-1]
        return cls(padded, present, right)


def train(streams: Sequence[Lessons]) -> Start:
    """AdamW. Each stream has an offset to the weights, as each user will, which is then dropped."""
    rng = np.random.default_rng(0)
    inputs = streams[0].evidence.shape[2] + 1
    start = Start(
        rng.normal(0, 0.05, (inputs, UNITS)).astype("f"),
        np.append(np.zeros(inputs), rng.normal(0, 0.1, UNITS)).astype("f"),
    )
    means, squares = ([np.zeros_like(array) for array in start] for _ in range(2))
    personal = np.zeros((len(streams), len(start.weights)), "f")
    lengths = np.array([len(stream.present) for stream in streams])
    shares = lengths**0.75 / (lengths**0.75).sum()
    for step in range(1, STEPS + 1):
        chosen = rng.choice(len(streams), BATCH, p=shares)
        places = rng.integers(lengths[chosen])
        rows = list(zip(chosen, places, strict=True))
        adapted = (places / (places + ANSWERS_TO_ADAPT)).astype("f")[:, None]
        evidence, present, answers = (
            np.array([streams[s][n][r] for s, r in rows]) for n in range(3)
        )
        kept = (rng.random((BATCH, 1, inputs - 1)) > DROPOUT) / (1 - DROPOUT)
        expanded = start.expand(evidence.astype("f") * kept.astype("f"))
        weights = start.weights + adapted * personal[chosen]
        scores = np.where(present, (expanded @ weights[..., None])[..., 0], -1e9)
        believed = softmax_with_none(scores)
        error = (given(believed, answers) - believed)[:, :-1].astype("f")
        each = (error[:, None] @ expanded)[:, 0]
        units = error[..., None] * weights[:, None, inputs:] * (expanded[..., inputs:] > 0)
        hidden = expanded.reshape(-1, inputs + UNITS)[:, :inputs].T @ units.reshape(-1, UNITS)
        rate = RATE * min(1, 2 * (1 - step / STEPS) + 0.01)
        gradients = hidden, each.sum(axis=0)
        for array, mean, square, gradient in zip(start, means, squares, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            array += rate * (
                mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-6) - WEIGHT_DECAY * array
            )
        personal[chosen] += PERSONAL_RATE / 8 * (adapted * each - 0.02 * personal[chosen])
    return start
