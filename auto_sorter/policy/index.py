"""Which examples had which feature: an inverted index in immutable, sorted segments.

A posting is one 64-bit number, a feature's hash above an example's number. Segments can be
memory-mapped, and only the newest postings of a feature are read, so cost stays flat.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from zlib import adler32, crc32

import numpy as np

from auto_sorter.policy.arrays import Array, Ints

EXAMPLE_BITS = 24
WINDOW = 128  # Postings read for each feature.
_EXAMPLE_MASK = np.uint64((1 << EXAMPLE_BITS) - 1)
_FULL_SEGMENT = 1 << 22  # Postings; bounds the time and memory that one merge takes.


class Postings(NamedTuple):
    """Grouped by feature, newest example first."""

    feature: Ints
    example: Ints
    unread: Ints  # For each feature, how many postings lie beyond the window.


class _Segment(NamedTuple):
    first: int
    last: int
    postings: Array


def _keys(features: Sequence[str]) -> Array:
    encoded = [feature.encode(errors="surrogatepass") for feature in features]
    hashes = [crc32(data) << 8 | adler32(data) & 0xFF for data in encoded]
    return np.array(hashes, np.uint64) << np.uint64(EXAMPLE_BITS)


class Index:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        """Start from what `dump` gave; arrays of other names are ignored."""
        named = [(name.split("-"), np.asarray(array)) for name, array in arrays.items()]
        self._segments = [_Segment(int(n[1]), int(n[2]), a) for n, a in named if n[0] == "segment"]
        self._segments.sort(key=lambda segment: segment.first)
        self._unsorted: list[_Segment] = []
        self._unsorted_postings = 0

    def add(self, example: int, features: Sequence[str]) -> None:
        """Examples come in increasing order."""
        self._unsorted.append(_Segment(example, example, _keys(features) | np.uint64(example)))
        self._unsorted_postings += len(features)
        if self._unsorted_postings >= _FULL_SEGMENT:
            self._settle()

    def _settle(self) -> None:
        """Sort in what was added, merging so that each segment is far larger than the next."""
        parts, size = self._unsorted, self._unsorted_postings
        if not parts:
            return
        while self._segments and len(self._segments[-1].postings) < min(4 * size, _FULL_SEGMENT):
            parts.insert(0, self._segments.pop())
            size += len(parts[0].postings)
        postings = np.concatenate([part.postings for part in parts])
        postings.sort()
        self._segments.append(_Segment(parts[0].first, parts[-1].last, postings))
        self._unsorted, self._unsorted_postings = [], 0

    def find(self, features: Sequence[str]) -> Postings:
        self._settle()
        keys = _keys(features)
        bounds = np.stack([keys, keys | _EXAMPLE_MASK], axis=1)
        segments = [segment.postings for segment in reversed(self._segments)]
        if not segments:
            return Postings(np.zeros(0, int), np.zeros(0, int), np.zeros(len(keys), int))
        spans = np.array([segment.searchsorted(bounds) for segment in segments])
        ends, counts = spans[..., 1], spans[..., 1] - spans[..., 0]  # Segment by feature.
        taken_before = np.minimum(counts.cumsum(axis=0) - counts, WINDOW)
        taken = np.minimum(counts, WINDOW - taken_before)
        totals = taken.sum(axis=0)
        targets = totals.cumsum() - totals + taken_before
        found = np.empty(totals.sum(), np.uint64)
        for row in np.flatnonzero(taken.any(axis=1)):
            lengths = taken[row]
            steps = np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)
            sources = (ends[row] - 1).repeat(lengths) - steps
            found[targets[row].repeat(lengths) + steps] = segments[row][sources]
        examples = (found & _EXAMPLE_MASK).view(np.int64)
        return Postings(np.arange(len(keys)).repeat(totals), examples, counts.sum(axis=0) - totals)

    def dump(self) -> dict[str, Array]:
        self._settle()
        return {f"segment-{s.first}-{s.last}": s.postings for s in self._segments}
