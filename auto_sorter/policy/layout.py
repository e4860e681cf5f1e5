"""How kinds of feature are grouped, and features as numbers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from zlib import adler32, crc32

import numpy as np

from auto_sorter.policy.arrays import Ints


class Coded(NamedTuple):
    """Distinct features, in the order of their channels."""

    codes: Ints  # A 40-bit hash of each.
    channels: Ints
    names: Sequence[str]  # Empty for a feature of which only the hash is known.


class Layout:
    """How kinds of feature are grouped. A feature is `kind:value`.

    A channel is a set of kinds that are weighed alike. A view is a set of channels, over which
    whole examples are compared. Kinds that are not named belong to the first channel.
    """

    def __init__(self, views: Mapping[str, Mapping[str, Sequence[str]]]) -> None:
        self.views = list(views)
        self.channels = [channel for view in views.values() for channel in view]
        kinds = [kinds for view in views.values() for kinds in view.values()]
        self.channel_of = {kind: number for number, group in enumerate(kinds) for kind in group}
        self.view_of = np.array([n for n, view in enumerate(views.values()) for _ in view])

    def __repr__(self) -> str:
        """It differs between any two layouts that would treat a feature differently."""
        parts = self.views, self.channels, self.view_of.tolist(), sorted(self.channel_of.items())
        return f"Layout{parts}"

    def encode(self, features: Iterable[str] | Coded) -> Coded:
        if isinstance(features, Coded):
            return features
        channels = {f: self.channel_of.get(f.partition(":")[0], 0) for f in features}
        names = sorted(channels, key=channels.__getitem__)
        encoded = [name.encode(errors="surrogatepass") for name in names]
        codes = [crc32(data) << 8 | adler32(data) & 0xFF for data in encoded]
        return Coded(np.array(codes, np.uint64), np.array(sorted(channels.values()), int), names)

    def lengths(self, features: Coded) -> Ints:
        """How many of the features fall in each view."""
        return np.bincount(self.view_of[features.channels], minlength=len(self.views))
