"""The checksums by which filed files of one size are told apart. They are not in the history."""

import contextlib
import sqlite3
from collections.abc import Mapping

from auto_sorter.storage.database.core import Database, blob


def has_size(database: Database, size: int) -> bool:
    return bool(database.value("SELECT 1 FROM filed WHERE size = ? LIMIT 1", size))


def unsampled(database: Database, size: int) -> list[str]:
    return [filed.path for filed in database.filed("size = ? AND digest IS NULL", size)]


def with_sample(database: Database, size: int, sample: int, most: int) -> list[str]:
    return [f.path for f in database.filed("size = ? AND digest = ? LIMIT ?", size, sample, most)]


def keep_samples(database: Database, samples: Mapping[str, int]) -> None:
    """It only saves work, so a busy or full database is no error."""
    rows = ((sample, blob(path)) for path, sample in samples.items())
    with contextlib.suppress(sqlite3.OperationalError), database.db:
        database.db.executemany("UPDATE filed SET digest = ? WHERE path = ?", rows)
