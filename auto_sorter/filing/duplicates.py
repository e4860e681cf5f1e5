"""Finding the original of a file that was downloaded again."""

import contextlib
import os
import re
import time
import zlib
from collections.abc import Iterable, Iterator

from auto_sorter.files.copying import same_bytes
from auto_sorter.files.item import Item, Stamp
from auto_sorter.files.tree import files_in
from auto_sorter.senses.names import split_name
from auto_sorter.storage.database import duplicates as samples
from auto_sorter.storage.database.core import Database

_SAMPLE_BYTES = 8192
_MOST_COMPARISONS = 50
_CROWD = 4  # Unsampled files of one size.
_LISTING_REST_FACTOR = 30  # An unchanged folder is listed again after this many times the cost.
_COPY_SUFFIX = re.compile(r"( ?\(\d+\)| - copy| copy)$", re.IGNORECASE)


def unnumbered(name: str) -> str:
    """`a.txt` for `a (1).txt`."""
    stem, ending = split_name(name)
    return _COPY_SUFFIX.sub("", stem) + ending


class Duplicates:
    """Of identical files exactly one is the original: a filed one, then the plainest and oldest."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._listed: tuple[str, int] | None = None  # The folder, and when it had last changed.
        self._listed_until = 0.0
        self._by_size: dict[int, list[Item]] = {}
        self._by_sample: dict[int, dict[int, list[Item]]] = {}  # For each size that was asked for.
        self._samples: dict[Stamp, int] = {}

    def original_of(self, item: Item) -> str | None:
        """A filed file with the same bytes, or such a one that lies beside this one."""
        if item.is_folder or item.companions or not item.stamp.size:
            return None
        others = [other for other in self._alike(item) if other.path != item.path]
        if not others:
            return None
        own_rank = self._rank(item)
        earlier = sorted((rank, o.path) for o in others if (rank := self._rank(o)) < own_rank)
        return next((path for _, path in earlier if is_copy_of(item, path)), None)

    def _rank(self, item: Item) -> tuple[bool, bool, int, str]:
        return self._database.filing_of(item) is None, *_seniority(item)

    def _alike(self, item: Item) -> Iterator[Item]:
        """A file is sampled only when another of its size turns up, and then only once."""
        size = item.stamp.size
        if samples.has_size(self._database, size):
            _sample_filed(self._database, [size], 1)
            paths = samples.with_sample(self._database, size, self._sample(item), _MOST_COMPARISONS)
            yield from filter(None, map(Item.find, paths))
        self._list(os.path.dirname(item.path))
        if any(other.path != item.path for other in self._by_size.get(size, ())[:2]):
            if size not in self._by_sample:
                self._by_sample[size] = {}
                for other in sorted(self._by_size[size], key=_seniority):
                    self._by_sample[size].setdefault(self._sample(other), []).append(other)
            yield from self._by_sample[size].get(self._sample(item), ())[:_CROWD]

    def _list(self, folder: str) -> None:
        try:
            state = folder, os.stat(folder).st_mtime_ns
        except OSError:
            state = folder, 0
        started = time.monotonic()
        if state != self._listed or started > self._listed_until:
            self._listed, self._by_size, self._by_sample = state, {}, {}
            for item in files_in(folder):
                self._by_size.setdefault(item.stamp.size, []).append(item)
            self._listed_until = started + (time.monotonic() - started) * _LISTING_REST_FACTOR

    def _sample(self, item: Item) -> int:
        if item.stamp not in self._samples:
            self._samples[item.stamp] = _sample(item.path)
        return self._samples[item.stamp]


def _seniority(item: Item) -> tuple[bool, int, str]:
    return unnumbered(item.name) != item.name, item.stamp.modified_ns, item.path


def is_copy_of(item: Item, path: str) -> bool:
    other = None if path == item.path else Item.find(path)
    if other is None or other.is_folder or other.stamp.size != item.stamp.size:
        return False
    try:
        return not os.path.samefile(item.path, path) and same_bytes(item.path, path)
    except OSError:
        return False


def sample_crowded(database: Database, sizes: Iterable[int]) -> None:
    """Where many filed files share a size, as raw photos do, spare a proposal reading them all."""
    _sample_filed(database, sizes, _CROWD)


def _sample_filed(database: Database, sizes: Iterable[int], at_least: int) -> None:
    groups = (samples.unsampled(database, size) for size in sizes)
    if paths := [path for group in groups if len(group) >= at_least for path in group]:
        samples.keep_samples(database, {path: _sample(path) for path in paths})


def _sample(path: str) -> int:
    """A checksum of the start, middle and end."""
    checksum = 0
    if item := Item.find(path):
        with contextlib.suppress(OSError), open(path, "rb", buffering=0) as file:
            last = max(0, item.stamp.size - _SAMPLE_BYTES)
            for offset in sorted({0, last // 2, last}):
                file.seek(offset)
                checksum = zlib.crc32(file.read(_SAMPLE_BYTES), checksum)
    return checksum
