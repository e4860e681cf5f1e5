"""The traits of many files as sparse TF-IDF vectors, one for each file and view."""

import zlib
from array import array
from typing import NamedTuple

import numpy as np

from auto_sorter.learner.groups.traits import VIEWS, Traits
from auto_sorter.policy.arrays import Floats, Ints

_SKETCH_WIDTH = 256
_COLUMNS_AT_ONCE = 16_000  # Bounds the memory, whatever the vocabulary.


class _Entries(NamedTuple):
    """The entries of one view that are not zero, ordered by file."""

    files: Ints
    tokens: Ints
    weights: Floats


class Collector:
    """Takes one file at a time, and keeps only a checksum of each of its tokens."""

    def __init__(self) -> None:
        self._count = 0
        self._tokens = {view: array("I") for view in VIEWS}
        self._lengths = {view: array("i") for view in VIEWS}

    def add(self, traits: Traits) -> None:
        self._count += 1
        for view, tokens in traits.items():
            if tokens:
                encoded = "\0".join(tokens).encode(errors="replace").split(b"\0", len(tokens) - 1)
                self._tokens[view].extend(map(zlib.crc32, encoded))
            self._lengths[view].append(len(tokens))

    def vectors(self) -> Vectors:
        """Once only, as it frees what it has collected."""
        return Vectors([self._weighted(view) for view in VIEWS], self._count)

    def _weighted(self, view: str) -> _Entries:
        cells = np.repeat(np.arange(self._count) << 32, np.array(self._lengths[view], int))
        cells |= np.array(self._tokens.pop(view), np.uint32)
        cells, repeats = np.unique(cells, return_counts=True)
        files = (cells >> 32).astype(np.int32)
        tokens = np.unique(cells.astype(np.uint32), return_inverse=True)[1].astype(np.int32)
        holders = np.bincount(tokens).astype("f")[tokens]
        weights = (1 + np.log(repeats, dtype="f")) * np.log(
            (self._count + 1) / (holders + 0.5) + 0.1
        )
        weights /= np.sqrt(np.bincount(files, weights**2)).astype("f")[files]
        shared = holders > 1  # The other tokens matter only for a vector's length.
        return _Entries(files[shared], tokens[shared], weights[shared])


class Vectors:
    def __init__(self, views: list[_Entries], count: int) -> None:
        self._views = views
        self.count = count
        self._bounds = [np.searchsorted(view.files, np.arange(count + 1)) for view in views]
        # View by file: its mean likeness to all the others.
        self.usual = np.zeros((len(views), count), "f")
        for (files, tokens, weights), usual in zip(views, self.usual, strict=True):
            others = np.bincount(tokens, weights)[tokens] - weights
            usual[:] = np.bincount(files, weights * others, count) / max(count, 1)

    def products(self, files: Ints, groups: Ints) -> Floats:
        """View by group by group: the summed likeness of all pairs of their files.

        `groups` numbers the group of each of `files`. No file is paired with itself.
        """
        count = int(groups.max()) + 1
        products = np.zeros((len(VIEWS), count, count), "f")
        for view, bounds, product in zip(self._views, self._bounds, products, strict=True):
            lengths = bounds[files + 1] - bounds[files]
            offsets = np.repeat(bounds[files] - (lengths.cumsum() - lengths), lengths)
            entries = offsets + np.arange(len(offsets))
            tokens = view.tokens[entries]
            is_shared = np.bincount(tokens) > 1
            kept, width = is_shared[tokens], int(is_shared.sum())
            rows, weights = np.repeat(groups, lengths)[kept], view.weights[entries[kept]]
            columns = is_shared.cumsum()[tokens[kept]] - 1
            for start in range(0, width, _COLUMNS_AT_ONCE):
                within = (start <= columns) & (columns < start + _COLUMNS_AT_ONCE)
                table = np.zeros((count, min(width - start, _COLUMNS_AT_ONCE)), "f")
                cells = rows[within] * table.shape[1] + columns[within] - start
                np.add.at(table.ravel(), cells, weights[within])
                product += table @ table.T
            product[np.diag_indices(count)] -= np.bincount(rows, weights**2, count)
        return np.maximum(products, 0, out=products)

    def sketches(self) -> Floats:
        """A short unit vector for each file. The product of two is a rough and quick likeness."""
        cells = np.zeros(self.count * _SKETCH_WIDTH, "f")
        for seed, (weight, view) in enumerate(zip(VIEWS.values(), self._views, strict=True)):
            dice = np.random.default_rng(seed)
            drawn = dice.integers(2 * _SKETCH_WIDTH, size=view.tokens.max(initial=0) + 1)
            columns, is_negative = np.divmod(drawn, 2)
            signs = np.where(is_negative, -(weight**0.5), weight**0.5).astype("f")
            places = view.files * _SKETCH_WIDTH + columns[view.tokens]
            np.add.at(cells, places, view.weights * signs[view.tokens])
        sketches = cells.reshape(self.count, _SKETCH_WIDTH)
        sketches /= np.linalg.norm(sketches, axis=1, keepdims=True) + 1e-6
        return sketches
