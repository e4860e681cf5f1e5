"""Brings a snapshot of version 1 up to version 2."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from auto_sorter.policy import neighbours
from auto_sorter.policy.arrays import Array
from auto_sorter.policy.candidates import columns
from auto_sorter.policy.index import Index
from auto_sorter.policy.layout import Layout
from auto_sorter.policy.memory import example_fields
from auto_sorter.policy.weights import VARIANCE

_EXAMPLE_BITS = np.uint64(24)


def upgrade(
    state: Mapping[str, Any], arrays: Mapping[str, Array], layout: Layout
) -> tuple[dict[str, Any], dict[str, Array]]:
    """Version 1 did not record its layout, so only another shape can be told."""
    later = neighbours.columns(layout, neighbours.LATER_MEASURES)
    is_old = np.array([*(name not in later for name in columns(layout)), True])
    if len(arrays["shift"]) != is_old.sum():
        raise ValueError("the snapshot was made with another layout or other starting weights")
    shift = np.zeros(len(is_old), np.float32)
    shift[is_old] = arrays["shift"]
    covariance = np.eye(len(is_old), dtype=np.float32) * VARIANCE
    if arrays["covariance"].size:
        covariance[np.ix_(is_old, is_old)] = arrays["covariance"]

    fields = example_fields(len(layout.views))
    old_fields = [("flags", "<u2") if field[0] == "flags" else field for field in fields]
    examples = np.asarray(arrays["examples"]).view(np.dtype(old_fields)).astype(np.dtype(fields))
    memory = {"actions": state["memory"]["actions"], "recent": state["memory"]["trail"]}
    upgraded: dict[str, Array] = {
        "shift": shift,
        "covariance": covariance,
        "examples": examples.view(np.uint8),
    }
    return {**state, "memory": memory}, upgraded | _index(arrays, len(examples)).dump()


def _index(arrays: Mapping[str, Array], count: int) -> Index:
    """Each number in a segment of version 1 is a feature's code above an example's number."""
    segments = [array for name, array in arrays.items() if name.startswith("segment-")]
    postings = np.concatenate([np.zeros(0, np.uint64), *segments])
    codes = postings >> _EXAMPLE_BITS
    examples = (postings - (codes << _EXAMPLE_BITS)).astype(int)
    ends = np.bincount(examples, minlength=count).cumsum()
    index = Index({})
    for example, held in enumerate(np.split(codes[examples.argsort()], ends)[:count]):
        index.add(example, held)
    return index
