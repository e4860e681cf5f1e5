"""Train starting weights: a few small networks that score each candidate folder, averaged."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

from auto_sorter.policy.arrays import Floats, Ints
from auto_sorter.policy.weights import StartingWeights

NETWORKS = 3
UNITS = 24  # In each.
STEPS = 4000
BATCH = 64
RATE = 0.003
WEIGHT_DECAY = 0.35
DROPOUT = 0.15
PERSONAL_RATE = 0.006
ANSWERS_TO_ADAPT = 20  # By then a stream has half of its personal weights.
UNIT_SCALE = 0.6  # Smaller units with larger weights score the same, and an answer moves them less.


class Stream(NamedTuple):
    """The questions of one practice, with a row for each of their candidates."""

    evidence: Floats
    acceptable: Floats
    candidates: Ints  # By question.
    none_acceptable: Floats  # By question.

    @classmethod
    def of(cls, questions: Iterable[tuple[Floats, Floats]]) -> Self:
        evidence, outcomes = zip(*questions, strict=True)
        return cls(
            np.concatenate(evidence, dtype=np.float16),
            np.concatenate([outcome[:-1] for outcome in outcomes]),
            np.array(list(map(len, evidence))),
            np.array([outcome[-1] for outcome in outcomes]),
        )


def train(
    streams: Sequence[Stream], shares: Sequence[float], steps: int = STEPS
) -> StartingWeights:
    """Each stream is drawn from by its share."""
    questions = _Questions(streams, shares)
    networks = [_train_one(questions, steps, np.random.default_rng(n)) for n in range(NETWORKS)]
    inputs = len(networks[0].hidden)
    direct = np.mean([network.weights[:inputs] for network in networks], axis=0)
    by_unit = [network.weights[inputs:] / (NETWORKS * UNIT_SCALE) for network in networks]
    hidden = np.hstack([network.hidden for network in networks]) * UNIT_SCALE
    return StartingWeights(hidden, np.concatenate([direct, *by_unit]))


class _Questions:
    """Those of all streams in one table."""

    def __init__(self, streams: Sequence[Stream], shares: Sequence[float]) -> None:
        self.all = Stream(*map(np.concatenate, zip(*streams, strict=True)))
        lengths = np.array([len(stream.candidates) for stream in streams])
        self.first_row = _starts(self.all.candidates)
        self.stream = np.arange(len(streams)).repeat(lengths)
        answered = np.arange(len(self.stream)) - _starts(lengths)[self.stream]
        self.adapted = (answered / (answered + ANSWERS_TO_ADAPT)).astype("f")[:, None]
        self.chance = (np.array(shares) / lengths / sum(shares))[self.stream]


def _train_one(questions: _Questions, steps: int, rng: np.random.Generator) -> StartingWeights:
    """AdamW. Each stream adds weights of its own, as each user will, which are then dropped."""
    inputs = questions.all.evidence.shape[1] + 1
    start = StartingWeights(
        rng.normal(0, 0.05, (inputs, UNITS)).astype("f"),
        np.append(np.zeros(inputs), rng.normal(0, 0.1, UNITS)).astype("f"),
    )
    means, squares = ([np.zeros_like(array) for array in start] for _ in range(2))
    personal = np.zeros((questions.stream[-1] + 1, len(start.weights)), "f")
    batches = rng.choice(len(questions.chance), (steps, BATCH), p=questions.chance)
    for step, batch in enumerate(batches, 1):
        streams, adapted = questions.stream[batch], questions.adapted[batch]
        weights = start.weights + adapted * personal[streams]
        hidden, by_question = _gradients(questions, batch, start, weights, rng)
        rate = RATE * min(1, 2 * (1 - step / steps) + 0.01)
        gradients = hidden, by_question.sum(axis=0)
        for array, mean, square, gradient in zip(start, means, squares, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            direction = mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
            array += rate * (direction - WEIGHT_DECAY * array)
        personal[streams] += PERSONAL_RATE * (adapted * by_question - 0.02 * personal[streams])
    return start


def _gradients(
    questions: _Questions,
    batch: Ints,
    start: StartingWeights,
    weights: Floats,
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    """Of the log-likelihood: for the hidden layer, and for each question's own `weights`."""
    counts = questions.all.candidates[batch]
    starts, question = _starts(counts), np.arange(BATCH).repeat(counts)
    rows = (questions.first_row[batch] - starts)[question] + np.arange(len(question))
    inputs = len(start.hidden)
    kept = ((rng.random((BATCH, inputs - 1)) > DROPOUT) / (1 - DROPOUT)).astype("f")
    expanded = start.expand(questions.all.evidence[rows] * kept[question])
    scores = np.einsum("ij,ij->i", expanded, weights[question]).astype(float)
    top = np.maximum(np.maximum.reduceat(scores, starts), 0)
    odds, none_odds = np.exp(scores - top[question]) + 1e-12, np.exp(-top) + 1e-12

    def probabilities(acceptable: Floats, none_acceptable: Floats) -> Floats:
        totals = np.add.reduceat(odds * acceptable, starts) + none_odds * none_acceptable
        shares: Floats = odds * acceptable / totals[question]
        return shares

    wanted = probabilities(questions.all.acceptable[rows], questions.all.none_acceptable[batch])
    error = (wanted - probabilities(np.ones(1), np.ones(1))).astype("f")
    units = error[:, None] * weights[question, inputs:] * (expanded[:, inputs:] > 0)
    by_question = (np.arange(BATCH)[:, None] == question) * error
    return expanded[:, :inputs].T @ units, by_question @ expanded


def _starts(lengths: Ints) -> Ints:
    starts: Ints = lengths.cumsum() - lengths
    return starts
