"""From matching examples to a short vector of evidence for each candidate action."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from auto_sorter.policy.arrays import Floats, Ints
from auto_sorter.policy.index import WINDOW
from auto_sorter.policy.memory import Memory

DAY_SECONDS = 86_400
FRESH_HALF_LIFE_DAYS = 30
_LATEST_WEIGHTS = 0.6 ** np.arange(WINDOW)  # Each filing of a feature scales the older ones.

PER_CHANNEL = ("best", "mean", "latest_best", "latest_mean", "fresh_mean", "typical", "seen")
PER_VIEW = ("nearest", "nearest_of_best", "neighbours", "votes", "familiar")


class Layout:
    """How kinds of feature are grouped. A feature is `kind:value`.

    A channel is a set of kinds that are trusted alike. A view is a set of channels, over which
    whole examples are compared. Kinds that are not named belong to the first channel.
    """

    def __init__(self, views: Mapping[str, Mapping[str, Sequence[str]]]) -> None:
        self.views = list(views)
        self.channels = [channel for view in views.values() for channel in view]
        kinds = [kinds for view in views.values() for kinds in view.values()]
        self._channel_of = {kind: number for number, group in enumerate(kinds) for kind in group}
        self.view_of = np.array([n for n, view in enumerate(views.values()) for _ in view])
        self.columns = [f"{channel}.{name}" for name in PER_CHANNEL for channel in self.channels]
        self.columns += [f"{view}.{name}" for name in PER_VIEW for view in [*self.views, "all"]]

    def channels_of(self, features: Iterable[str]) -> Ints:
        number = self._channel_of.get
        return np.array([number(feature.partition(":")[0], 0) for feature in features], int)

    def lengths(self, features: Iterable[str]) -> Ints:
        """How many of the features fall in each view."""
        return np.bincount(self.view_of[self.channels_of(features)], minlength=len(self.views))


def decay(age_seconds: Floats, half_life_days: float) -> Floats:
    return np.exp2(np.maximum(age_seconds, 0) / (-half_life_days * DAY_SECONDS))


class Query:
    """What the memory holds about one set of features at one time."""

    def __init__(
        self,
        memory: Memory,
        layout: Layout,
        features: Iterable[str],
        now: float,
        half_life_days: float,
    ) -> None:
        self.memory, self.layout, self.now = memory, layout, now
        unique = list(dict.fromkeys(features))
        channels = layout.channels_of(unique)
        order = np.argsort(channels, kind="stable")
        self.features: list[str] = [unique[place] for place in order.tolist()]
        self.channel = channels[order]
        self.view = layout.view_of[self.channel]
        self.matches = matches = memory.match(self.features)
        self.sizes = memory.totals().sizes
        self.age, self.reward = (
            now - matches.records["time"],
            matches.records["reward"].astype(float),
        )
        self.lasting = decay(self.age, half_life_days)
        self.rarity = np.log((self.sizes.sum() + 2) / (matches.frequency + 0.5)).clip(0.05)
        # For comparing whole examples. A feature never seen before says little against a match.
        self.worth = self.rarity * np.where(matches.frequency > 0, 1, 0.3)

    def per_feature(self, weights: Floats) -> Floats:
        return np.bincount(self.matches.feature, weights, len(self.features))

    @cached_property
    def votes(self) -> Floats:
        """View by action: rarity-weighted mean confidence. Cheap enough for every action."""
        feature, views, actions = self.matches.feature, len(self.layout.views), len(self.sizes)
        worth = self.rarity * (self.matches.frequency > 0)
        worth /= np.bincount(self.view, worth, views)[self.view] + 1
        worth /= self.per_feature(self.lasting) + 1
        cells = self.view[feature] * actions + self.matches.action
        weights = worth[feature] * self.lasting * self.reward
        return np.bincount(cells, weights, views * actions).reshape(views, actions)


class Tallies:
    """A query's tallies for a few candidates, as arrays of feature by candidate."""

    def __init__(self, query: Query, actions: Ints, muted: Mapping[int, Collection[str]]) -> None:
        self.query, self.actions = query, actions
        matches = query.matches
        column_of = np.full(len(query.sizes), -1)
        column_of[actions] = np.arange(len(actions))
        column = column_of[matches.action]
        for silent, features in muted.items():
            rows = np.array([feature in features for feature in query.features], bool)
            column[rows[matches.feature] & (column == silent)] = -1
        self._kept = np.flatnonzero(column >= 0)
        self._column = column[self._kept]
        self._feature = matches.feature[self._kept]
        self._cells = self._feature * len(actions) + self._column
        self.counts = self.tally(query.reward)
        self.confidence = self._confidence(query.lasting, 1)

    def tally(self, weights: Floats) -> Floats:
        shape = len(self.query.features), len(self.actions)
        return np.bincount(self._cells, weights[self._kept], shape[0] * shape[1]).reshape(shape)

    def _confidence(self, weights: Floats, doubt: float) -> Floats:
        totals = self.query.per_feature(weights) + doubt
        return self.tally(weights * self.query.reward) / totals[:, None]

    def evidence(self) -> Floats:
        """Candidate by `Layout.columns`."""
        return np.concatenate([*self._by_channel(), *self._by_view()]).T

    def _by_channel(self) -> list[Floats]:
        """One array of channel by candidate for each of `PER_CHANNEL`."""
        query, sizes = self.query, self.query.sizes[self.actions]
        channels = len(query.layout.channels)
        present, starts = np.unique(query.channel, return_index=True)
        member = query.channel == np.arange(channels)[:, None]
        known = query.matches.frequency > 0
        weights = member * query.rarity
        over_all = weights / (weights.sum(axis=1, keepdims=True) + 1e-9)
        weights = weights * known
        over_known = weights / (weights.sum(axis=1, keepdims=True) + 1e-9)

        def best(values: Floats) -> Floats:
            result = np.zeros((channels, len(sizes)))
            result[present] = np.maximum.reduceat(values, starts)
            return result

        latest = self._confidence(_LATEST_WEIGHTS[query.matches.place], 0.3)
        fresh = self._confidence(decay(query.age, FRESH_HALF_LIFE_DAYS), 1)
        # A common feature is read only in part, so its tallies are scaled up to the whole.
        scale = np.maximum(query.matches.frequency / WINDOW, 1)[:, None]
        counts = np.minimum(self.counts * scale, sizes)
        return [
            best(self.confidence),
            over_known @ self.confidence,
            best(latest),
            over_known @ latest,
            over_known @ fresh,
            over_known @ (counts / (sizes + 0.5)),
            over_all @ (self.counts > 0),
        ]

    def _by_view(self) -> list[Floats]:
        """Compare whole examples with the query: an array for each of `PER_VIEW`."""
        query, views, width = self.query, len(self.query.layout.views), len(self.actions)
        table, matched = query.memory.examples, query.matches.example[self._kept]
        examples, row = _distinct(matched, len(table))
        column = np.empty(len(examples), int)
        column[row] = self._column
        records = table.take(examples)
        worth = query.worth / np.bincount(query.view, query.worth, views)[query.view]
        cells = query.view[self._feature] * len(examples) + row
        shared = np.bincount(cells, worth[self._feature], views * len(examples))
        lengths = np.bincount(query.view, minlength=views)[:, None]
        excess = (lengths + 1) / (np.maximum(records["lengths"].T, lengths) + 1)
        alike = shared.reshape(views, -1) * np.sqrt(excess) * records["reward"]
        alike = np.vstack([alike, alike.sum(axis=0) / max(np.count_nonzero(lengths), 1)])
        cells = (np.arange(views + 1)[:, None] * width + column).ravel()

        nearest = np.zeros((views + 1, width))
        np.maximum.at(nearest.reshape(-1), cells, alike.ravel())
        top = nearest.max(axis=1, keepdims=True) + 1e-9
        # The closest few decide, and among equals the newest.
        squared = np.square(alike / top)
        pull = squared * squared * squared / (np.arange(len(examples), 0, -1) + 1)
        neighbours = np.bincount(cells, pull.ravel(), nearest.size).reshape(-1, width)
        votes = query.votes[:, self.actions]
        votes = np.vstack([votes, votes.mean(axis=0)])
        familiar = np.bincount(query.view, worth * (query.matches.frequency > 0), views)
        return [
            nearest,
            nearest / top,
            neighbours / (neighbours.sum(axis=1, keepdims=True) + 1e-9),
            votes / (votes.max(axis=1, keepdims=True) + 1e-9),
            np.append(familiar, familiar.mean())[:, None].repeat(width, axis=1),
        ]


def _distinct(numbers: Ints, limit: int) -> tuple[Ints, Ints]:
    """As `np.unique` with its inverse, but without a sort."""
    occurs, places = np.zeros(limit, bool), np.empty(limit, np.int32)
    occurs[numbers] = True
    distinct = np.flatnonzero(occurs)
    places[distinct] = np.arange(len(distinct))
    return distinct, places[numbers]
