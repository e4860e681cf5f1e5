"""From plain features, and from sealed lessons, to the codes that the policy compares."""

import os
from collections.abc import Iterable
from itertools import pairwise, repeat

import numpy as np

from auto_sorter.learner.features import NAME_KINDS, TEXT_KINDS, topic_of
from auto_sorter.learner.layout import LAYOUT
from auto_sorter.learner.sealing import HASH_BITS, KINDS, Sealed, Sealer
from auto_sorter.learner.words import initials, is_unspaced, words
from auto_sorter.policy.arrays import Array, Ints
from auto_sorter.policy.layout import Coded

_NO_CHANNEL = len(LAYOUT.channels)  # For the kinds that are not stored.
_CHANNELS = np.array([*(LAYOUT.channel_of[kind] for kind in KINDS), _NO_CHANNEL])
_YEARS = range(1970, 2070)


def kinds_of(features: Coded) -> Ints:
    """Each feature's place in `KINDS`."""
    return (features.codes >> np.uint64(HASH_BITS)).astype(int)


def among(*kinds: str) -> Array:
    """A mask over `KINDS`."""
    return np.array([kind in kinds for kind in KINDS])


_FROM_NAME = among(*NAME_KINDS, "named")


class Coder:
    """Holds the key. With it, a hash can be told from those of a few words that are known.

    That is how a sealed lesson is still matched with the names of folders, and with their dates.
    """

    def __init__(self, root: str, key: bytes) -> None:
        self.sealer, self._prefix = Sealer(key), os.path.join(root, "")
        self.forget_folders()

    def forget_folders(self) -> None:
        self._known: dict[int, str] = {}
        self._parts: set[str] = set()
        self._folders = 0

    def encode(self, features: Iterable[str]) -> Coded:
        names = list(dict.fromkeys(features))
        return _in_order(self.sealer.codes(names), names)

    def decode(self, sealed: str) -> Coded:
        """With the names of the features that are readable or known."""
        hidden, readable = Sealed.parse(sealed)
        names = [*readable, *map(self._known.get, hidden, repeat(""))]
        return _in_order(self.sealer.codes(readable) + hidden, names)

    def without_name(self, features: Coded) -> Coded:
        """The file as if it had arrived under a default name."""
        named = [name.removeprefix("word:") for name in features.names if name.startswith("word:")]
        in_text = np.isin(self._codes(f"body:{word}" for word in named), features.codes)
        topics = self._codes(map(topic_of, named))[~in_text]
        kept = np.flatnonzero(~_FROM_NAME[kinds_of(features)] & ~np.isin(features.codes, topics))
        names = [features.names[row] for row in kept.tolist()]
        return Coded(features.codes[kept], features.channels[kept], names)

    def _codes(self, features: Iterable[str]) -> Ints:
        return np.array(self.sealer.codes(features), np.uint64)

    def know_folders(self, taught: list[str], folder: str) -> None:
        """Come to know the words in the paths of these folders. `taught` only ever grows."""
        if not self._known:
            periods = [f"{y}-{m:02}" if m else str(y) for y in _YEARS for m in range(13)]
            self._know([f"{kind}:{period}" for kind in ("dated", "made") for period in periods])
        paths = (path.removeprefix(self._prefix) for path in [*taught[self._folders :], folder])
        self._folders = len(taught)
        for name in {part for path in paths for part in path.split(os.sep)} - self._parts:
            self._parts.add(name)
            found = words(name)
            forms = {form for word in [*found, initials(found)] for form in _forms(word)}
            pairs = list(map(" ".join, pairwise(found)))
            self._know([f"{kind}:{form}" for kind in (*TEXT_KINDS, "who") for form in forms])
            self._know([f"{kind}:{pair}" for kind in ("pair", "phrase") for pair in pairs])
            self._know(list(map(topic_of, forms)))

    def _know(self, features: list[str]) -> None:
        self._known.update(zip(self.sealer.codes(features), features, strict=True))


def _forms(word: str) -> list[str]:
    if word.isdigit():
        return [word, word.lstrip("0"), word.zfill(2)]
    if is_unspaced(word):
        return [word, *word]
    return [word, word.removesuffix("s") if word.endswith("s") else f"{word}s"]


def _in_order(codes: list[int], names: list[str]) -> Coded:
    array = np.array(codes, np.uint64)
    channels = _CHANNELS[(array >> np.uint64(HASH_BITS)).astype(int)]
    order = np.argsort(channels, kind="stable")[: np.count_nonzero(channels < _NO_CHANNEL)]
    return Coded(array[order], channels[order], list(map(names.__getitem__, order.tolist())))
