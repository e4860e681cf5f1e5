"""Groups that are joined in pairs, round by round, and the evidence about each pair."""

import numpy as np

from auto_sorter.learner.groups.traits import VIEWS
from auto_sorter.learner.groups.vectors import Vectors
from auto_sorter.policy.arrays import Floats, Ints

_SIDES = ("smaller", "larger")
_FOR_EACH_VIEW = (
    *("cosine", "mean", "gap", "gap_of_larger"),
    *(f"{side}.{name}" for side in _SIDES for name in ("cohesion", "usual", "of_best")),
)
_FOR_EACH_SIDE = ("per_file", "per_root", "of_best", "of_near", "cohesion", "gap", "unusual")
COLUMNS = (
    *(f"{name}.{view}" for name in _FOR_EACH_VIEW for view in VIEWS),
    *(f"{side}.{name}" for side in _SIDES for name in _FOR_EACH_SIDE),
    *("cosine", "mean", "shared_neighbours"),
)
_NEIGHBOURS = 6
_WEIGHTS = np.array(list(VIEWS.values()), "f")


class Merging:
    def __init__(self, vectors: Vectors, files: Ints, groups: Ints) -> None:
        self.groups = groups  # For each of the files.
        self.sizes = np.bincount(groups).astype("f")
        self._products = vectors.products(files, groups)
        self._usual = np.array([np.bincount(groups, row) for row in vectors.usual[:, files]], "f")

    def pairs(self) -> tuple[Ints, Ints, Floats]:
        """Each group with its nearest ones: the smaller, the larger, and pair by `COLUMNS`."""
        sizes = self.sizes
        inner = np.einsum("vii->vi", self._products)
        scale = 1 / np.sqrt(inner + sizes)
        rough = np.einsum("vij,vi,vj->ij", self._products, scale * _WEIGHTS[:, None], scale)
        np.fill_diagonal(rough, -1)
        reach = min(_NEIGHBOURS, len(sizes) - 1)
        nearest = np.argsort(-rough, axis=1, kind="stable")[:, :reach]
        near = np.take_along_axis(rough, nearest, axis=1)
        smaller, larger = sides = self._distinct(nearest)

        between = self._products[:, smaller, larger]
        cosine = between * scale[:, smaller] * scale[:, larger]
        mean = between / (sizes[smaller] * sizes[larger])
        cohesion, usual = inner / np.maximum(sizes * (sizes - 1), 1), self._usual / sizes
        best = np.zeros_like(inner)
        for view, row in enumerate(cosine):
            np.maximum.at(best[view], smaller, row)
            np.maximum.at(best[view], larger, row)
        rows = [
            np.sqrt(cosine),
            np.sqrt(mean),
            np.maximum(np.sqrt(cohesion[:, smaller] * cohesion[:, larger]) - mean, 0),
            np.maximum(cohesion[:, larger] - mean, 0) / (cohesion[:, larger] + 0.03),
        ]
        for side in sides:
            rows += np.sqrt(cohesion)[:, side], np.sqrt(usual)[:, side]
            rows.append(cosine / (best[:, side] + 0.02))

        all_cosine, all_mean = rough[smaller, larger], _WEIGHTS @ mean
        for side in sides:
            all_cohesion = (_WEIGHTS @ cohesion)[side]
            rows += [
                1 / sizes[side],
                1 / np.sqrt(sizes[side]),
                all_cosine / (near[side, 0] + 0.01),
                all_cosine / (near.mean(axis=1)[side] + all_cosine + 0.01),
                np.sqrt(all_cohesion),
                all_cohesion / (all_cohesion + all_mean + 0.01),
                all_mean / (all_mean + (_WEIGHTS @ usual)[side] + 0.01),
            ]
        rows += np.sqrt(all_cosine), np.sqrt(all_mean), _shared(nearest, near)[smaller, larger]
        return smaller, larger, np.vstack(rows).T

    def _distinct(self, nearest: Ints) -> tuple[Ints, Ints]:
        count = len(nearest)
        own = np.arange(count)[:, None]
        cells = np.unique(np.minimum(own, nearest) * count + np.maximum(own, nearest))
        first, second = np.divmod(cells, count)
        is_swapped = self.sizes[first] > self.sizes[second]
        return np.where(is_swapped, second, first), np.where(is_swapped, first, second)

    def join(self, first: Ints, second: Ints) -> None:
        """No group may be in two of these pairs."""
        stays = np.ones(len(self.sizes), bool)
        stays[second] = False
        self._products[:, first] += self._products[:, second]
        products = self._products[:, stays]
        products[:, :, first] += products[:, :, second]
        self._products = np.compress(stays, products, axis=2)
        self.sizes[first] += self.sizes[second]
        self._usual[:, first] += self._usual[:, second]
        self.sizes, self._usual = self.sizes[stays], self._usual[:, stays]
        numbers = stays.cumsum() - 1
        numbers[second] = numbers[first]
        self.groups = numbers[self.groups]


def _shared(nearest: Ints, near: Floats) -> Floats:
    """Group by group: how far the two have the same neighbours."""
    links = np.zeros((len(nearest), len(nearest)), "f")
    np.put_along_axis(links, nearest, near**2, axis=1)
    links = links + links.T + np.diag(near[:, 0] ** 2 + 0.001)
    links /= np.linalg.norm(links, axis=1, keepdims=True)
    shared: Floats = links @ links.T
    return shared
