"""The tables, and the queries that most parts need. They spare commands reading the history.

The database holds nothing of its own: `updates` fills it from events, and can do so again.
"""

import os
from collections.abc import Sequence, Set
from typing import Any, NamedTuple

from auto_sorter.files.item import Item, Stamp
from auto_sorter.files.system import birth_ns
from auto_sorter.storage.cursor import Cursor
from auto_sorter.storage.database.connection import Connection
from auto_sorter.storage.home import Home

VERSION = 2
_NO_MARKS: frozenset[str] = frozenset()
_TABLES = {
    "progress": "epoch, prunes, offset, event, checksum, began, taught",
    "steps": """id INTEGER PRIMARY KEY, time, source, target, inode, size, modified, cause, batch,
        undoes, rules, probability, arrived, made, kind, digest, role, main, argument, follows,
        lesson DEFAULT 0, born DEFAULT 0, state DEFAULT 'pending', verdict DEFAULT '',
        archived DEFAULT 0""",
    "lessons": """id INTEGER PRIMARY KEY, time, path, folder, name, arrived_as, offered, pattern,
        sender, version, replaces, channel, proposed, seconds, judges, retracted DEFAULT 0""",
    "filed": "path PRIMARY KEY, inode, size, modified, born, move, lesson, digest",
    "marks": "path, kind, inode, size, modified, born, PRIMARY KEY (path, kind)",
    "credits": "event, time, lesson, rule, change, direction",
    "deleted": "type, pattern, folder, PRIMARY KEY (folder, type, pattern)",
    "places": "kind, path, inode, PRIMARY KEY (kind, path)",
}
_INDEXES = (
    "unfinished ON steps (id) WHERE state IN ('pending', 'reversing')",
    "by_main ON steps (main) WHERE main > 0",
    "by_folder ON lessons (folder)",
    "by_sender ON lessons (sender) WHERE sender != ''",
    "by_size ON filed (size, digest)",
    "by_inode ON filed (inode)",
    "by_lesson ON filed (lesson) WHERE lesson > 0",
    "marked ON marks (inode)",
    "by_event ON credits (event)",
    "by_rule ON credits (rule, time)",
)
_SCHEMA = (
    *(f"CREATE TABLE {name} ({columns})" for name, columns in _TABLES.items()),
    *(f"CREATE INDEX {index}" for index in _INDEXES),
    "DROP VIEW IF EXISTS moves",
    """CREATE VIEW moves AS SELECT id, time, source, target, inode, size, modified, cause, batch,
        lesson, undoes, rules, probability, arrived, made, kind = 'trash' AS trash, digest,
        follows, born, state, verdict, archived FROM steps WHERE role = 'main'""",
    "INSERT INTO progress VALUES ('', 0, 0, 0, 0, NULL, 0)",
)


def blob(text: str) -> bytearray:
    """Names need not be UTF-8, so text is stored as bytes, and read back as text.

    sqlite3 binds a bytearray twice as fast as bytes.
    """
    return bytearray(text, "utf-8", "surrogatepass")


def below(folder: str) -> tuple[bytearray, bytearray]:
    """The bounds, for BETWEEN, of all paths in a folder; of all paths if it is empty."""
    prefix = blob(os.path.join(folder, ""))
    return prefix, prefix + b"\xff"


class MoveRecord(NamedTuple):
    """The move of an item's main file."""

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


class Database(Connection):
    def __init__(self, home: Home) -> None:
        super().__init__(home, VERSION, _SCHEMA)

    def cursor(self) -> Cursor:
        return Cursor(*next(self.rows("SELECT * FROM progress"))[:5])

    def moves(self, condition: str, *values: Any) -> list[MoveRecord]:
        rows = self.rows(f"SELECT * FROM moves WHERE {condition}", *values)
        return [MoveRecord._make(row) for row in rows]

    def moves_among(self, numbers: Sequence[int], condition: str = "1") -> list[MoveRecord]:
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

    def filed_below(self, folder: str, most: int = -1) -> list[Sighting]:
        return self.filed("path BETWEEN ? AND ? LIMIT ?", *below(folder), most)

    def filing_of(self, item: Item) -> Sighting | None:
        found = self.filed(
            "path = ? OR inode = ? ORDER BY lesson DESC", blob(item.path), item.stamp.inode
        )
        return next((sighting for sighting in found if sighting.is_of(item)), None)

    def has_filed(self, path: str, stamp: Stamp) -> bool:
        """Like `filing_of`, but whatever now bears the name of a filed file counts too."""
        query = "SELECT 1 FROM filed WHERE path = ? OR (inode, size, modified) = (?, ?, ?)"
        return bool(self.value(query, blob(path), *stamp))

    def places(self, kind: str) -> dict[str, int]:
        rows = self.rows("SELECT path, inode FROM places WHERE kind = ?", kind)
        return {row[0]: row[1] for row in rows}

    def place_inode(self, folder: str) -> int | None:
        query = "SELECT inode FROM places WHERE kind = 'folder' AND path = ?"
        inode: int | None = self.value(query, blob(folder))
        return inode

    def hidden_folders(self) -> set[str]:
        return {row[0] for row in self.rows("SELECT folder FROM deleted WHERE type = ''")}


class Marks:
    """What the history says about some files in an inbox.

    The kinds are those of `events.Mark`, and three more. "filed": it is where the sorter put it.
    "returned": it was filed, and is back. "replaced": it has the path of one that was left or
    taken back.
    """

    def __init__(self, database: Database, items: Sequence[Item]) -> None:
        self._found: dict[str | int, list[tuple[str, Sighting]]] = {}
        inodes = str([item.stamp.inode for item in items])
        if len(items) > 500:
            marks = list(database.rows("SELECT * FROM marks"))
        else:
            given = "inode IN (SELECT value FROM json_each(?))"
            query = f"SELECT * FROM marks WHERE {given} OR path IN ({','.join('?' * len(items))})"
            marks = list(database.rows(query, inodes, *(blob(item.path) for item in items)))
        for path, kind, *identity in marks:
            for key in (path, identity[0]):
                self._found.setdefault(key, []).append((kind, Sighting(path, *identity)))
        # Faster than `inode IN`, which would first copy and sort all of them.
        known = "SELECT inode FROM json_each(?) CROSS JOIN filed ON inode = value"
        for filed in database.filed(f"move AND inode IN ({known})", inodes):
            self._found.setdefault(filed.inode, []).append(("returned", filed))

    def of(self, item: Item) -> Set[str]:
        if item.path not in self._found and item.stamp.inode not in self._found:
            return _NO_MARKS
        kinds = set()
        for kind, seen in self._found.get(item.path, []) + self._found.get(item.stamp.inode, []):
            if kind == "returned" and seen.path == item.path:
                kinds.add("filed")
            elif seen.is_of(item):
                kinds.add(kind)
            elif seen.path == item.path:
                # An editor saved it anew, or it is a new download. Nobody can tell which.
                kinds.add("backlog" if kind == "backlog" else "replaced")
        return kinds
