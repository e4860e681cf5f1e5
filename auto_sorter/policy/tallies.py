"""For each feature of a case, how often it went with each candidate action."""

from collections.abc import Collection, Mapping

import numpy as np

from auto_sorter.policy.arrays import Floats, Ints
from auto_sorter.policy.index import WINDOW
from auto_sorter.policy.layout import Layout
from auto_sorter.policy.query import Query, decay

FRESH_HALF_LIFE_DAYS = 30
_LATEST_WEIGHTS = 0.6 ** np.arange(WINDOW)  # Each filing of a feature scales the older ones.
_MEASURES = ("best", "mean", "latest_best", "latest_mean", "fresh_mean", "typical", "seen")


def columns(layout: Layout) -> list[str]:
    return [f"{channel}.{name}" for name in _MEASURES for channel in layout.channels]


class Tallies:
    """A query's tallies for a few candidates, as arrays of feature by candidate."""

    def __init__(self, query: Query, actions: Ints, muted: Mapping[int, Collection[str]]) -> None:
        """`muted` holds, by a candidate's place, the features that must not speak for it."""
        self.query, self.actions = query, actions
        matches = query.matches
        column_of = np.full(len(query.sizes), -1)
        column_of[actions] = np.arange(len(actions))
        column = column_of[matches.action]
        for silent, features in muted.items():
            rows = np.array([name in features for name in query.features.names], bool)
            column[rows[matches.feature] & (column == silent)] = -1
        # The matches that speak for a candidate, with that candidate's place and their feature.
        self.kept = np.flatnonzero(column >= 0)
        self.column, self.feature = column[self.kept], matches.feature[self.kept]
        self._cells = self.feature * len(actions) + self.column
        self.counts = self._tally(query.reward)
        self.confidence = self._confidence(query.lasting, 1)
        # A common feature is read only in part, so its tallies are scaled up to the whole.
        scale = np.maximum(matches.frequency / WINDOW, 1)[:, None]
        self.whole_counts = np.minimum(self.counts * scale, query.sizes[actions])

    def _tally(self, weights: Floats) -> Floats:
        shape = len(self.query.view), len(self.actions)
        return np.bincount(self._cells, weights[self.kept], shape[0] * shape[1]).reshape(shape)

    def _confidence(self, weights: Floats, doubt: float) -> Floats:
        totals = self.query.per_feature(weights) + doubt
        shares: Floats = self._tally(weights * self.query.reward) / totals[:, None]
        return shares

    def evidence(self) -> Floats:
        """Candidate by `columns`."""
        query, sizes = self.query, self.query.sizes[self.actions]
        channels = len(query.layout.channels)
        present, starts = np.unique(query.features.channels, return_index=True)
        weights = (query.features.channels == np.arange(channels)[:, None]) * query.rarity
        over_all = weights / (weights.sum(axis=1, keepdims=True) + 1e-9)
        weights = weights * (query.matches.frequency > 0)
        over_known = weights / (weights.sum(axis=1, keepdims=True) + 1e-9)

        def best(values: Floats) -> Floats:
            result = np.zeros((channels, len(sizes)))
            result[present] = np.maximum.reduceat(values, starts)
            return result

        latest = self._confidence(_LATEST_WEIGHTS[query.matches.place], 0.3)
        fresh = self._confidence(decay(query.age, FRESH_HALF_LIFE_DAYS), 1)
        measures = [
            best(self.confidence),
            over_known @ self.confidence,
            best(latest),
            over_known @ latest,
            over_known @ fresh,
            over_known @ (self.whole_counts / (sizes + 0.5)),
            over_all @ (self.counts > 0),
        ]
        return np.concatenate(measures).T
