"""Which examples had which feature: an inverted index in immutable, sorted segments.

Only the newest examples of a feature are read, so the cost stays flat.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from auto_sorter.policy.arrays import Array, Ints

WINDOW = 128  # Examples read for each feature.
# A feature's code shares a 64-bit number with an example's number or with a place in a list.
_LOW_BITS = np.uint64(24)
_LOW_MASK = np.uint64((1 << 24) - 1)
_FULL_SEGMENT = 1 << 22  # Postings; bounds the time and memory that one merge takes.
_MOST_EXAMPLES = 1 << 16  # In a segment, so that two bytes can number them.


class Found(NamedTuple):
    """Grouped by feature, newest example first."""

    feature: Ints
    example: Ints
    unread: Ints  # For each feature, how many examples lie beyond the window.


class Segment(NamedTuple):
    """The postings of a range of examples. A posting is a code above an example's number."""

    first: int
    last: int
    directory: Array  # Each code above the place where its examples begin, and one for the end.
    examples: Array  # Counted from `first`.

    @classmethod
    def of(cls, first: int, last: int, postings: Array) -> Segment:
        postings = np.sort(postings)
        codes = np.append(postings & ~_LOW_MASK, ~_LOW_MASK)
        begins = np.ones(len(codes), bool)
        begins[1:-1] = codes[1:-1] != codes[:-2]
        places = np.flatnonzero(begins)
        examples = (postings & _LOW_MASK) - np.uint64(first)
        return cls(first, last, codes[places] | places.astype(np.uint64), examples.astype("<u2"))

    def postings(self) -> Array:
        counts: Ints = np.diff((self.directory & _LOW_MASK).view(np.int64))
        codes = self.directory[:-1] & ~_LOW_MASK
        postings: Array = (codes + np.uint64(self.first)).repeat(counts) + self.examples
        return postings

    def spans(self, bounds: Array) -> Ints:
        entries = self.directory.take(self.directory.searchsorted(bounds), mode="clip")
        spans: Ints = (entries & _LOW_MASK).view(np.int64)
        return spans

    def dump(self) -> dict[str, Array]:
        name = f"segment-{self.first}-{self.last}"
        return {f"{name}-directory": self.directory, f"{name}-examples": self.examples}


class Index:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        """Start from what `dump` gave; arrays of other names are ignored."""
        self._segments: list[Segment] = []
        for name in arrays:
            if name.endswith("-directory"):
                _, first, last, _ = name.split("-")
                examples = arrays[f"segment-{first}-{last}-examples"]
                self._segments.append(Segment(int(first), int(last), arrays[name], examples))
        self._segments.sort(key=lambda segment: segment.first)
        self._added: dict[int, Array] = {}  # Example -> postings that are in no segment yet.
        self._added_postings = 0

    def add(self, example: int, codes: Ints) -> None:
        """Examples are numbered in order, without gaps."""
        self._added[example] = codes << _LOW_BITS | np.uint64(example)
        self._added_postings += len(codes)
        if self._added_postings >= _FULL_SEGMENT or len(self._added) == _MOST_EXAMPLES:
            self._merge()

    def _merge(self) -> None:
        """Sort in what was added, merging so that each segment is far larger than the next."""
        if not self._added:
            return
        parts, size = list(self._added.values()), self._added_postings
        first, last = min(self._added), max(self._added)
        while self._segments:
            older = self._segments[-1]
            is_large = len(older.examples) >= min(4 * size + 1, _FULL_SEGMENT)
            if is_large or last - older.first >= _MOST_EXAMPLES:
                break
            parts.append(self._segments.pop().postings())
            first, size = older.first, size + len(older.examples)
        self._segments.append(Segment.of(first, last, np.concatenate(parts)))
        self._added, self._added_postings = {}, 0

    def find(self, codes: Ints) -> Found:
        self._merge()
        segments = self._segments[::-1]
        if not segments:
            return Found(np.zeros(0, int), np.zeros(0, int), np.zeros(len(codes), int))
        bounds = np.stack([codes << _LOW_BITS, codes << _LOW_BITS | _LOW_MASK], axis=1)
        spans = np.array([segment.spans(bounds) for segment in segments])
        ends, counts = spans[..., 1], spans[..., 1] - spans[..., 0]  # Segment by feature.
        taken_before = np.minimum(counts.cumsum(axis=0) - counts, WINDOW)
        taken = np.minimum(counts, WINDOW - taken_before)
        totals = taken.sum(axis=0)
        targets = totals.cumsum() - totals + taken_before
        examples = np.empty(totals.sum(), int)
        for row in np.flatnonzero(taken.any(axis=1)):
            segment, lengths = segments[row], taken[row]
            steps = np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)
            found = segment.examples[(ends[row] - 1).repeat(lengths) - steps]
            examples[targets[row].repeat(lengths) + steps] = found.astype(int) + segment.first
        return Found(np.arange(len(codes)).repeat(totals), examples, counts.sum(axis=0) - totals)

    def dump(self) -> dict[str, Array]:
        self._merge()
        return {name: a for segment in self._segments for name, a in segment.dump().items()}
