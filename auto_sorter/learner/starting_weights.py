"""The file of fitted weights: a named row for each column of evidence and each hidden unit."""

import functools
import os

import numpy as np

from auto_sorter.learner.advice import COLUMNS
from auto_sorter.policy.weights import StartingWeights

PATH = os.path.join(os.path.dirname(__file__), "weights.npy")


def row_names(units: int) -> list[str]:
    return [*COLUMNS, "constant", *(f"unit.{number}" for number in range(units))]


def save(start: StartingWeights, path: str = PATH) -> None:
    inputs, units = start.hidden.shape
    table = np.zeros(inputs + units, [("name", "S40"), ("weight", "<f4"), ("hidden", "<f4", units)])
    table["name"], table["weight"] = row_names(units), start.weights
    table["hidden"][:inputs] = start.hidden
    np.save(path, table)


@functools.cache
def load(path: str = PATH) -> StartingWeights:
    """Rows are found by name. A column that was added since the fit counts for nothing."""
    table = np.load(path)
    units = table["hidden"].shape[1]
    rows = {name.decode(): row for row, name in enumerate(table["name"].tolist())}
    padded = np.append(table, np.zeros(1, table.dtype))
    table = padded[[rows.get(name, len(table)) for name in row_names(units)]]
    return StartingWeights(table["hidden"][:-units].copy(), table["weight"].copy())
