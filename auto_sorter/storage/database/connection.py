"""Opening and closing the database file, and starting it afresh when it is damaged.

SQLite notices a broken page, but not a changed value. So the last process to close the file
leaves its checksum beside it, and the first to open it compares.
"""

import contextlib
import itertools
import os
import sqlite3
import weakref
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from auto_sorter.errors import SorterError
from auto_sorter.files.lock import Lock
from auto_sorter.files.paths import shorten
from auto_sorter.files.system import open_private
from auto_sorter.rules.versions import NewerFormat
from auto_sorter.storage.home import Home, read_bytes
from auto_sorter.storage.stored_paths import StoredPaths

_CLOSE_WAIT_SECONDS = 2.0
_CACHE_KILOBYTES = 16_000  # Enough for the largest batch of moves.
_ROWS_AT_ONCE = 50


class Connection:
    """`schema` is the statements that make an empty database of this `version`."""

    def __init__(self, home: Home, version: int, schema: Sequence[str]) -> None:
        self.path = os.path.join(home.snapshot, "database.sqlite")
        self._file = _File(self.path)
        self._version = version
        self._schema = schema
        # The rows hold absolute paths, which are void under another user's folder.
        described = [StoredPaths().user_folder, *schema]
        self._identity = zlib.crc32(os.fsencode(" ".join(described))) >> 1
        self.is_damaged = False
        self._open()

    def _open(self) -> None:
        with self._file.lock, self.explained():
            if self._file.is_known_damaged():
                self._file.delete()
            try:
                self._connect()
            except sqlite3.DatabaseError as error:
                self.db.close()
                if not _is_damage(error):
                    raise
                self._file.delete()
                self._connect()
        # It also runs at exit, for programs that never close their sorter.
        self._close = weakref.finalize(self, self._file.close, self.db)

    def _connect(self) -> None:
        if not os.path.exists(self.path):  # SQLite would let others read it.
            os.close(open_private(self.path, os.O_CREAT | os.O_RDWR))
        self.db = sqlite3.connect(self.path, timeout=60, check_same_thread=False)
        self.db.execute("PRAGMA synchronous = NORMAL")
        self.db.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
        (version,) = self.db.execute("PRAGMA user_version").fetchone()
        (identity,) = self.db.execute("PRAGMA application_id").fetchone()
        if version > self._version:
            self.db.close()
            raise NewerFormat(self.path, version)
        if (version, identity) != (self._version, self._identity):
            self.db.execute("PRAGMA journal_mode = WAL")
            self.clear()

    def reopen(self) -> None:
        """After damage: go on with an empty database, for the history to fill."""
        self.close()
        self._open()
        self.is_damaged = False

    def clear(self) -> None:
        tables = self.db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        statements = [f"DROP TABLE {name}" for (name,) in tables]
        statements += self._schema
        statements.append(f"PRAGMA user_version = {self._version}")
        statements.append(f"PRAGMA application_id = {self._identity}")
        self.db.executescript(f"BEGIN; {';'.join(statements)}; END")

    def scrub(self) -> None:
        """Leave no trace of removed rows in the file."""
        with self.explained():
            self.db.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")

    def rest(self) -> None:
        """Free the cache of pages."""
        self.db.execute("PRAGMA shrink_memory")

    def close(self) -> None:
        self._close()

    @contextlib.contextmanager
    def explained(self) -> Iterator[None]:
        """Turn SQLite's errors into ones with a remedy."""
        try:
            yield
        except sqlite3.DatabaseError as error:
            if _is_damage(error):
                self.is_damaged = True
                self._file.mark_damaged()
                remedy = "Try again: it is then rebuilt from the history."
            else:
                remedy = "Free some space, or delete that folder: it is rebuilt from the history."
            raise SorterError(f"Cannot use {shorten(self.path)}: {error}. {remedy}") from error

    def rows(self, query: str, *values: Any) -> Iterator[list[Any]]:
        with self.explained():
            for row in self.db.execute(query, values):
                yield [v.decode("utf-8", "surrogatepass") if type(v) is bytes else v for v in row]

    def execute_for_rows(self, statement: str, rows: Iterable[Sequence[Any]]) -> None:
        """`{rows}` in the statement is a table of them, with `column1`, `column2` and so on.

        It is a third faster than one run for each row.
        """
        for some in itertools.batched(rows, _ROWS_AT_ONCE, strict=False):
            row = f"({','.join('?' * len(some[0]))})"
            if len(some) == _ROWS_AT_ONCE:
                table = f"(VALUES {','.join([row] * _ROWS_AT_ONCE)})"
                self.db.execute(statement.format(rows=table), [*itertools.chain(*some)])
            else:  # sqlite3 would keep a compiled statement for each other count.
                self.db.executemany(statement.format(rows=f"(VALUES {row})"), some)

    def value(self, query: str, *values: Any) -> Any:
        found = list(self.rows(query, *values))
        return found[0][0] if found else None


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class _File:
    """The database on disk. Its lock is held only while a process opens or closes it."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._checksum_path = path + "-checksum"
        self._damaged_path = path + "-damaged"
        self.lock = Lock(path + "-lock")
        self._verified: tuple[int, int] | None = None  # Its size and time when it was found sound.

    def is_known_damaged(self) -> bool:
        if os.path.exists(self._damaged_path):
            return True
        if self._is_in_use():
            return False
        try:
            is_sound = read_bytes(self._checksum_path) == self._checksum()
            self._verified = self._size_and_time() if is_sound else None
        except FileNotFoundError:
            return False
        return not is_sound

    def mark_damaged(self) -> None:
        with contextlib.suppress(OSError):
            os.close(open_private(self._damaged_path, os.O_CREAT | os.O_RDWR))

    def delete(self) -> None:
        for ending in ("", "-wal", "-shm", "-checksum", "-damaged"):
            with contextlib.suppress(FileNotFoundError):
                os.unlink(self._path + ending)

    def close(self, db: sqlite3.Connection) -> None:
        # Without a true checksum, the next start only takes longer.
        with (
            contextlib.closing(db),
            contextlib.suppress(OSError),
            self.lock.attempt(_CLOSE_WAIT_SECONDS),
        ):
            has_news = self._is_in_use() and os.path.getsize(self._path + "-wal") > 0
            db.close()
            if not self._is_in_use() and (has_news or self._size_and_time() != self._verified):
                checksum = self._checksum()
                with open(self._checksum_path, "wb", opener=open_private) as file:
                    file.write(checksum)

    def _is_in_use(self) -> bool:
        """SQLite removes its log when the last connection closes, unless that one was killed."""
        return os.path.exists(self._path + "-wal")

    def _size_and_time(self) -> tuple[int, int]:
        status = os.stat(self._path)
        return status.st_size, status.st_mtime_ns

    def _checksum(self) -> bytes:
        checksum = 0
        with open(self._path, "rb") as file:
            while block := file.read(1 << 16):
                checksum = zlib.crc32(block, checksum)
        return b"%08x" % checksum
