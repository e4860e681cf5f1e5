"""Fit the network that judges whether two groups of a pile belong in one folder.

python benchmarks/trees/fit_likeness.py --clones DIR

It uses only the trees that trees.tsv marks `fit`, and takes about three minutes.
"""

import argparse
import random
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pile_drawing import draw
from streams import Clone, trees

from auto_sorter.learner.groups import grouping, merging
from auto_sorter.learner.groups.network import WEIGHTS_FILE, Network
from auto_sorter.learner.groups.traits import Traits, traits_of
from auto_sorter.learner.groups.vectors import Collector, Vectors
from auto_sorter.policy.arrays import Floats
from auto_sorter.senses.content import Content
from auto_sorter.senses.names import ending_of
from auto_sorter.senses.readers import Readers

FILES_OF_A_TREE = 500
PILES_IN_EACH_ROUND = (10, 20, 150)
KEPT_PAIRS = 0.25
UNITS = 48
BATCH = 256
RATE = 0.004
WEIGHT_DECAY = 0.3
DROPOUT = 0.03


class Sample(NamedTuple):
    folder: str  # Starts with the name of its tree.
    traits: Traits

    @classmethod
    def of(cls, folder: str, name: str, size: int, content: Content) -> Sample:
        traits = traits_of(name, ending_of(name) or content.extension, size, content, None)
        return cls(folder, traits)


class Lessons(NamedTuple):
    evidence: Floats
    answers: Floats
    weights: Floats


def read_trees(clones: Path) -> list[list[Sample]]:
    samples = []
    with Readers() as readers, tempfile.TemporaryDirectory() as scratch:
        for tree in (tree for tree in trees() if tree.role == "fit"):
            clone, found = Clone(clones, tree), []
            for arrival in draw(clone.stream(), FILES_OF_A_TREE, random.Random(0)):
                path = Path(scratch, arrival.name)
                clone.write(arrival, path)
                folder, content = f"{tree.name}/{arrival.folder}", readers.read(str(path))
                found.append(Sample.of(folder, path.name, path.stat().st_size, content))
                path.unlink()
            samples.append(found)
    return samples


def draw_pile(samples: Sequence[Sequence[Sample]], dice: random.Random) -> list[Sample]:
    chosen, each = dice.sample(samples, dice.choice([1, 2, 3, 4, 4, 5])), dice.choice([40, 70, 100])
    pile = [file for tree in chosen for file in draw(tree, each, dice)]
    # Real piles also hold odd files that belong with nothing else.
    others = [tree for tree in samples if not any(tree is own for own in chosen)]
    return pile + [dice.choice(tree) for tree in dice.sample(others, dice.randrange(len(others)))]


def vectors_of(pile: Sequence[Sample]) -> Vectors:
    collector = Collector()
    for file in pile:
        collector.add(file.traits)
    return collector.vectors()


def merge_and_note(pile: list[Sample], judge: Network | None, lessons: list[Lessons]) -> None:
    """Group the pile. Each pair that comes up is a lesson: how alike are its owners' folders?"""
    files, dice = np.arange(len(pile)), np.random.default_rng(len(lessons))
    folders = np.unique([file.folder for file in pile], return_inverse=True)[1]
    state = merging.Merging(vectors_of(pile), files, files)
    while len(state.sizes) > 1:
        smaller, larger, evidence = state.pairs()
        mix = np.zeros((len(state.sizes), folders.max() + 1))
        np.add.at(mix, (state.groups, folders), 1)
        mix /= np.linalg.norm(mix, axis=1, keepdims=True)
        answers = (mix[smaller] * mix[larger]).sum(axis=1)
        chances = judge(evidence) if judge else (answers + dice.random(len(answers))) / 2
        weights = state.sizes[smaller] ** 0.75 * (chances + 0.1)
        kept = dice.random(len(answers)) < KEPT_PAIRS
        lessons.append(Lessons(evidence[kept], answers[kept], weights[kept]))
        if not grouping.join_likeliest(state, smaller, larger, chances):
            break


def train(lessons: Sequence[Lessons], steps: int) -> Network:
    """AdamW on the cross-entropy, with columns scaled to the same spread."""
    evidence, answers, weights = (np.concatenate(part) for part in zip(*lessons, strict=True))
    dice, width = np.random.default_rng(0), evidence.shape[1]
    centre, spread = evidence.mean(axis=0), evidence.std(axis=0) + 0.05
    shapes = (width, UNITS), UNITS, UNITS, width, 1
    network = Network(*(dice.normal(0, 0.05, shape).astype("f") for shape in shapes))
    means, squares = ([np.zeros_like(array) for array in network] for _ in range(2))
    chances = weights.astype(float) / weights.sum(dtype=float)
    for step, batch in enumerate(dice.choice(len(answers), (steps, BATCH), p=chances), 1):
        rows = (evidence[batch] - centre) / spread * (dice.random((BATCH, width), "f") > DROPOUT)
        error = (network(rows) - answers[batch]).astype("f")
        active = np.maximum(rows @ network.hidden + network.thresholds, 0)
        back = error[:, None] * network.output * (active > 0)
        gradients = rows.T @ back, back.sum(axis=0), active.T @ error, rows.T @ error, error.sum()
        rate = RATE * min(1, 2 * (1 - step / steps) + 0.01)
        for array, mean, square, gradient in zip(network, means, squares, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            array -= rate * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
            array *= 1 - rate * WEIGHT_DECAY
    return Network(
        network.hidden / spread[:, None],
        network.thresholds - centre / spread @ network.hidden,
        network.output,
        network.direct / spread,
        network.bias - centre / spread @ network.direct,
    )


def fit(samples: Sequence[Sequence[Sample]]) -> None:
    """Each round groups piles with the last one's network, so that it learns from its mistakes."""
    dice, likeness = random.Random(0), None
    for count in PILES_IN_EACH_ROUND:
        lessons: list[Lessons] = []
        for _ in range(count):
            merge_and_note(draw_pile(samples, dice), likeness, lessons)
        likeness = train(lessons, steps=min(15_000, 200 * count))
    np.savez(WEIGHTS_FILE, columns=merging.COLUMNS, **likeness._asdict())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clones", type=Path, required=True, help="git clones named OWNER+NAME")
    fit(read_trees(parser.parse_args().clones))
