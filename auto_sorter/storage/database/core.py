"""An index of the history in SQLite, so that no command has to read all of it.

It holds nothing of its own: `updates` fills it from events, and can do so again.
"""

import contextlib
import os
import sqlite3
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from auto_sorter.errors import SorterError
from auto_sorter.files.item import Item, Stamp
from auto_sorter.files.paths import shorten
from auto_sorter.files.system import birth_ns
from auto_sorter.rules.versions import NewerFormat
from auto_sorter.storage.cursor import Cursor
from auto_sorter.storage.home import Home

VERSION = 1
_TABLES = {
    "progress": "epoch, prunes, offset, event, checksum, began, taught",
    "moves": """id INTEGER PRIMARY KEY, time, source, target, inode, size, modified, cause, batch,
        lesson, undoes, rules, probability, arrived, made, trash, digest, follows,
        born DEFAULT 0, state DEFAULT 'pending', verdict DEFAULT '', archived DEFAULT 0""",
    "lessons": """id INTEGER PRIMARY KEY, time, path, folder, channel, proposed, seconds, judges,
        replaces, retracted DEFAULT 0""",
    "filed": "path PRIMARY KEY, inode, size, modified, born, move, lesson, digest",
    "marks": "path, kind, inode, size, modified, born, PRIMARY KEY (path, kind)",
    "credits": "event, time, lesson, rule, change, direction",
    "deleted": "type, pattern, folder, PRIMARY KEY (folder, type, pattern)",
    "places": "kind, path, inode, PRIMARY KEY (kind, path)",
}
_INDEXES = (
    "pending ON moves (id) WHERE state = 'pending'",
    "by_size ON filed (size, digest)",
    "by_inode ON filed (inode)",
    "by_lesson ON filed (lesson) WHERE lesson > 0",
    "marked ON marks (inode)",
    "by_event ON credits (event)",
    "by_rule ON credits (rule, time)",
)


def blob(text: str) -> bytes:
    """Names need not be UTF-8, so text is stored as bytes, and read back as text."""
    return text.encode("utf-8", "surrogatepass")


def below(folder: str) -> tuple[bytes, bytes]:
    """The bounds, for BETWEEN, of all paths in a folder; of all paths if it is empty."""
    prefix = blob(os.path.join(folder, ""))
    return prefix, prefix + b"\xff"


class MoveRecord(NamedTuple):
    id: int
    time: float
    source: str
    target: str
    inode: int
    size: int
    modified: int
    cause: str
    batch: int
    lesson: int
    undoes: int
    rules: str
    probability: float
    arrived: int
    made: int
    trash: bool
    digest: str
    follows: int  # The move that had brought the file to `source`.
    born: int
    state: str  # pending, done, failed, undone, or lost when the user moved the file on
    verdict: str  # right or wrong, once the user has said
    archived: bool

    @property
    def stamp(self) -> Stamp:
        return Stamp(self.inode, self.size, self.modified)


class Sighting(NamedTuple):
    """A file as it was once seen."""

    path: str
    inode: int
    size: int
    modified: int
    born: int
    move: int = 0
    lesson: int = 0

    def is_of(self, item: Item) -> bool:
        """Whether that is the same file, even if it was renamed or else edited since."""
        is_unchanged = item.stamp[1:] == (self.size, self.modified)
        if item.stamp.inode != self.inode:
            return is_unchanged and item.path == self.path  # FAT has no lasting inodes.
        if self.born:
            return self.born == birth_ns(item.path)
        return is_unchanged or item.path == self.path


class Database:
    def __init__(self, home: Home) -> None:
        self.path = os.path.join(home.snapshot, "database.sqlite")
        with self.explained():
            try:
                self._open(home)
            except sqlite3.DatabaseError as error:
                self.close()
                if isinstance(error, sqlite3.OperationalError):  # A full disk is no damage.
                    raise
                with home.lock:
                    for ending in ("", "-wal", "-shm"):
                        with contextlib.suppress(FileNotFoundError):
                            os.unlink(self.path + ending)
                    self._open(home)

    def _open(self, home: Home) -> None:
        if not os.path.exists(self.path):  # SQLite would let others read it.
            os.close(os.open(self.path, os.O_CREAT | os.O_RDWR, 0o600))
        self.db = sqlite3.connect(self.path, timeout=60, check_same_thread=False)
        self.db.execute("PRAGMA synchronous = NORMAL")
        (version,) = self.db.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            self.close()
            raise NewerFormat(self.path, version)
        if version < VERSION:
            with home.lock:
                if self.value("PRAGMA user_version") < VERSION:
                    self.db.execute("PRAGMA journal_mode = WAL")
                    self.clear()

    def clear(self) -> None:
        statements = [f"DROP TABLE IF EXISTS {name}" for name in _TABLES]
        statements += [f"CREATE TABLE {name} ({columns})" for name, columns in _TABLES.items()]
        statements += [f"CREATE INDEX {index}" for index in _INDEXES]
        statements += ["INSERT INTO progress VALUES ('', 0, 0, 0, 0, NULL, 0)"]
        self.db.executescript(f"BEGIN; {';'.join(statements)}; PRAGMA user_version={VERSION}; END")

    def scrub(self) -> None:
        """Leave no trace of removed rows in the file."""
        self.db.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        if hasattr(self, "db"):
            self.db.close()

    @contextlib.contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise SorterError(
                f"Cannot use {shorten(self.path)}: {error}. Free some space, or delete that"
                " folder: it is rebuilt from the history."
            ) from error

    def rows(self, query: str, *values: Any) -> Iterator[list[Any]]:
        with self.explained():
            for row in self.db.execute(query, values):
                yield [v.decode("utf-8", "surrogatepass") if type(v) is bytes else v for v in row]

    def value(self, query: str, *values: Any) -> Any:
        found = list(self.rows(query, *values))
        return found[0][0] if found else None

    def cursor(self) -> Cursor:
        return Cursor(*next(self.rows("SELECT * FROM progress"))[:5])

    def moves(self, condition: str, *values: Any) -> list[MoveRecord]:
        rows = self.rows(f"SELECT * FROM moves WHERE {condition}", *values)
        return [MoveRecord._make(row) for row in rows]

    def moves_among(self, numbers: Sequence[int], condition: str) -> list[MoveRecord]:
        return self.moves(
            f"id IN (SELECT value FROM json_each(?)) AND {condition}", str(list(numbers))
        )

    def move(self, number: int) -> MoveRecord | None:
        return next(iter(self.moves("id = ?", number)), None)

    def filed(self, condition: str, *values: Any) -> list[Sighting]:
        """Files that the sorter put in a folder or learned from."""
        columns = ", ".join(Sighting._fields)
        rows = self.rows(f"SELECT {columns} FROM filed WHERE {condition}", *values)
        return [Sighting._make(row) for row in rows]

    def filing_of(self, item: Item) -> Sighting | None:
        found = self.filed("path = ? OR inode = ?", blob(item.path), item.stamp.inode)
        return next((sighting for sighting in found if sighting.is_of(item)), None)

    def has_filed(self, path: str, stamp: Stamp) -> bool:
        """Like `filing_of`, but whatever now bears the name of a filed file counts too."""
        query = "SELECT 1 FROM filed WHERE path = ? OR (inode, size, modified) = (?, ?, ?)"
        return bool(self.value(query, blob(path), *stamp))

    def places(self, kind: str) -> dict[str, int]:
        rows = self.rows("SELECT path, inode FROM places WHERE kind = ?", kind)
        return {row[0]: row[1] for row in rows}

    def hidden_folders(self) -> set[str]:
        return {row[0] for row in self.rows("SELECT folder FROM deleted WHERE type = ''")}


class Marks:
    """What the history says about some files in an inbox.

    The kinds are those of `events.Mark`, and "returned" for a filed file that is back.
    """

    def __init__(self, database: Database, items: Sequence[Item]) -> None:
        self._found: dict[str | int, list[tuple[str, Sighting]]] = {}
        inodes = str([item.stamp.inode for item in items])
        marks = database.rows("SELECT * FROM marks")
        if len(items) == 1:
            query = "SELECT * FROM marks WHERE path = ? OR inode = ?"
            marks = database.rows(query, blob(items[0].path), items[0].stamp.inode)
        for path, kind, *identity in marks:
            for key in (path, identity[0]):
                self._found.setdefault(key, []).append((kind, Sighting(path, *identity)))
        for filed in database.filed("move AND inode IN (SELECT value FROM json_each(?))", inodes):
            self._found.setdefault(filed.inode, []).append(("returned", filed))

    def of(self, item: Item) -> set[str]:
        if not self._found:
            return set()
        near = self._found.get(item.path, []) + self._found.get(item.stamp.inode, [])
        # An old file that an editor saved anew is still an old file.
        return {
            kind
            for kind, seen in near
            if (kind == "backlog" and seen.path == item.path) or seen.is_of(item)
        }
