"""Evidence from comparing a case with whole examples, view by view."""

import numpy as np

from auto_sorter.policy.arrays import Floats, Ints
from auto_sorter.policy.layout import Layout
from auto_sorter.policy.query import decay
from auto_sorter.policy.tallies import Tallies

FIRST_MEASURES = ("nearest", "nearest_of_best", "neighbours", "votes", "known")
LATER_MEASURES = ("overlap", "nearest_lately", "lift", "lift_of_best", "length")  # Since version 2.
_LATELY_DAYS = 1
_PRIOR_EXAMPLES = 3  # An action with few examples is taken to be much like all the others.


def columns(
    layout: Layout, measures: tuple[str, ...] = FIRST_MEASURES + LATER_MEASURES
) -> list[str]:
    return [f"{view}.{name}" for name in measures for view in [*layout.views, "all"]]


class Neighbours:
    """The examples of the candidates that share a feature with the case."""

    def __init__(self, tallies: Tallies) -> None:
        self._tallies, self._query = tallies, tallies.query
        query, views = self._query, len(self._query.layout.views)
        table = query.memory.examples
        examples, row = _distinct(query.matches.example[tallies.kept], len(table))
        column = np.empty(len(examples), int)
        column[row] = tallies.column
        self._records = table.take(examples)
        self._match_cells = query.view[tallies.feature] * len(examples) + row
        self._example_cells = (
            np.arange(views + 1)[:, None] * len(tallies.actions) + column
        ).ravel()
        self._lengths = np.bincount(query.view, minlength=views)[:, None]
        both = np.sqrt((self._lengths + 1.0) * (self._records["lengths"].T + 1.0))
        #: View by candidate: the share of features in common with its most alike example. Rarity
        #: plays no part, so this means the same however few actions there are.
        self.overlap = self._largest(self._with_mean(self._shared(None) / both))

    def _shared(self, worth: Floats | None) -> Floats:
        """View by example: the worth of the features that it shares with the case."""
        views = len(self._lengths)
        weights = None if worth is None else worth[self._tallies.feature]
        sums = np.bincount(self._match_cells, weights, views * len(self._records))
        return sums.reshape(views, -1)

    def _with_mean(self, by_view: Floats) -> Floats:
        """With a last row for all the views that the case has."""
        return np.vstack([by_view, by_view.sum(axis=0) / max(np.count_nonzero(self._lengths), 1)])

    def _largest(self, by_example: Floats) -> Floats:
        largest = np.zeros((len(by_example), len(self._tallies.actions)))
        np.maximum.at(largest.reshape(-1), self._example_cells, by_example.ravel())
        return largest

    def evidence(self) -> Floats:
        """Candidate by `columns`."""
        query, records, lengths = self._query, self._records, self._lengths
        views, width = len(lengths), len(self._tallies.actions)
        worth = query.worth / np.bincount(query.view, query.worth, views)[query.view]
        excess = (lengths + 1) / (np.maximum(records["lengths"].T, lengths) + 1)
        alike = self._with_mean(self._shared(worth) * np.sqrt(excess) * records["reward"])
        nearest = self._largest(alike)
        top = nearest.max(axis=1, keepdims=True) + 1e-9
        # The closest few decide, and among equals the newest.
        squared = np.square(alike / top)
        pull = squared * squared * squared / (np.arange(len(records), 0, -1) + 1)
        pulls = np.bincount(self._example_cells, pull.ravel(), nearest.size).reshape(-1, width)
        votes = query.votes[:, self._tallies.actions]
        votes = np.vstack([votes, votes.mean(axis=0)])
        known = np.bincount(query.view, worth * (query.matches.frequency > 0), views)
        lift = self._with_mean(self._lift())
        measures = [
            nearest,
            nearest / top,
            pulls / (pulls.sum(axis=1, keepdims=True) + 1e-9),
            votes / (votes.max(axis=1, keepdims=True) + 1e-9),
            np.append(known, known.mean())[:, None].repeat(width, axis=1),
            self.overlap,
            self._largest(alike * decay(query.now - records["time"], _LATELY_DAYS)),
            np.tanh(lift / 8),
            np.exp((lift - lift.max(axis=1, keepdims=True)) / 2) * (nearest > 0),
            self._with_mean(np.log1p(lengths) / 5).repeat(width, axis=1),
        ]
        return np.concatenate(measures).T

    def _lift(self) -> Floats:
        """View by candidate: the log of how much commoner the features are there than overall."""
        query, sizes = self._query, self._query.sizes[self._tallies.actions]
        known = np.flatnonzero(query.matches.frequency)
        overall = query.matches.frequency[known, None] / (query.sizes.sum() + 1)
        ratios = (self._tallies.whole_counts[known] / overall + _PRIOR_EXAMPLES) / (
            sizes + _PRIOR_EXAMPLES
        )
        member = query.view[known] == np.arange(len(self._lengths))[:, None]
        # Features of one view repeat each other, so they count for less than their number.
        lift: Floats = member @ np.log(ratios) / np.sqrt(member.sum(axis=1, keepdims=True) + 1)
        return lift


def _distinct(numbers: Ints, limit: int) -> tuple[Ints, Ints]:
    """As `np.unique` with its inverse, but without a sort."""
    occurs, places = np.zeros(limit, bool), np.empty(limit, np.int32)
    occurs[numbers] = True
    distinct = np.flatnonzero(occurs)
    places[distinct] = np.arange(len(distinct))
    return distinct, places[numbers]
