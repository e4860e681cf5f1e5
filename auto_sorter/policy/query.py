"""The examples that share features with a case."""

from functools import cached_property

import numpy as np

from auto_sorter.policy.arrays import Floats
from auto_sorter.policy.layout import Coded, Layout
from auto_sorter.policy.memory import Memory

DAY_SECONDS = 86_400


def decay(age_seconds: Floats, half_life_days: float) -> Floats:
    left: Floats = np.exp2(np.maximum(age_seconds, 0) / (-half_life_days * DAY_SECONDS))
    return left


class Query:
    """What the memory holds about one set of features at one time."""

    def __init__(
        self, memory: Memory, layout: Layout, features: Coded, now: float, half_life_days: float
    ) -> None:
        self.memory, self.layout, self.features, self.now = memory, layout, features, now
        self.view = layout.view_of[features.channels]
        self.matches = matches = memory.match(features.codes)
        self.sizes = memory.totals().sizes
        self.age = now - matches.records["time"]
        self.reward = matches.records["reward"].astype(float)
        self.lasting = decay(self.age, half_life_days)
        self.rarity = np.log((self.sizes.sum() + 2) / (matches.frequency + 0.5)).clip(0.05)
        # For comparing whole examples. A feature never seen before says little against a match.
        self.worth = self.rarity * np.where(matches.frequency > 0, 1, 0.3)

    def per_feature(self, weights: Floats) -> Floats:
        return np.bincount(self.matches.feature, weights, len(self.view))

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
