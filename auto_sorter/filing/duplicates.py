"""Finding the first copy of a file that was downloaded again."""

import contextlib
import os
import re
import sqlite3
import zlib
from collections.abc import Iterable

from auto_sorter.files.item import Item
from auto_sorter.files.move import same_bytes
from auto_sorter.senses.names import split_name
from auto_sorter.storage.database.core import Database, blob

_SAMPLE_BYTES = 8192
_MOST_COMPARISONS = 50
_CROWD = 4  # Unsampled files of one size.
_COPY_SUFFIX = re.compile(r"( ?\(\d+\)| - copy| copy)$", re.IGNORECASE)


def unnumbered(name: str) -> str:
    """`a.txt` for `a (1).txt`."""
    stem, ending = split_name(name)
    return _COPY_SUFFIX.sub("", stem) + ending


def find_original(item: Item, database: Database) -> str | None:
    """A filed file with the same bytes, or the neighbour that this one is a numbered copy of."""
    if item.is_folder or not item.stamp.size:
        return None
    neighbour = os.path.join(os.path.dirname(item.path), unnumbered(item.name))
    paths = (*_filed_alike(item, database), neighbour)
    return next((path for path in paths if is_copy_of(item, path)), None)


def is_copy_of(item: Item, path: str) -> bool:
    other = None if path == item.path else Item.find(path)
    if other is None or other.is_folder or other.stamp.size != item.stamp.size:
        return False
    if other.name != item.name == unnumbered(other.name) and other.stamp[2] >= item.stamp[2]:
        return False  # The other one is the copy.
    try:
        return not os.path.samefile(item.path, path) and same_bytes(item.path, path)
    except OSError:
        return False


def sample_crowded(database: Database, sizes: Iterable[int]) -> None:
    """Where many filed files share a size, as raw photos do, spare a proposal reading them all."""
    _sample_filed(database, sizes, _CROWD)


def _filed_alike(item: Item, database: Database) -> list[str]:
    """A filed file is sampled only when another of its size turns up, and then only once."""
    size = item.stamp.size
    if not database.value("SELECT 1 FROM filed WHERE size = ? LIMIT 1", size):
        return []
    _sample_filed(database, [size], 1)
    condition = "size = ? AND digest = ? LIMIT ?"
    return [f.path for f in database.filed(condition, size, _sample(item.path), _MOST_COMPARISONS)]


def _sample_filed(database: Database, sizes: Iterable[int], at_least: int) -> None:
    groups = (database.filed("size = ? AND digest IS NULL", size) for size in sizes)
    paths = [filed.path for group in groups if len(group) >= at_least for filed in group]
    if samples := [(_sample(path), blob(path)) for path in paths]:
        with contextlib.suppress(sqlite3.OperationalError), database.db:
            database.db.executemany("UPDATE filed SET digest = ? WHERE path = ?", samples)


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
