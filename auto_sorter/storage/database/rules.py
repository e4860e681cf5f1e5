"""What the history says about rules."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from auto_sorter.storage.database.core import Database, blob


def last_confirmed(database: Database, key: str) -> float | None:
    """When an answer last agreed with the rule; else when the history began."""
    moment: float | None = database.value(
        """SELECT coalesce(max(time), (SELECT began FROM progress))
           FROM credits WHERE rule = ? AND change = 'right' """,
        key,
    )
    return moment


def last_teaching_event(database: Database) -> int:
    event: int = database.value("SELECT taught FROM progress")
    return event


def rule_changes(database: Database, since_event: int) -> list[tuple[str, str, int]]:
    """Each rule that was confirmed, corrected or pinned, the change, and -1 if it was undone."""
    query = "SELECT rule, change, direction FROM credits WHERE event > ? ORDER BY rowid"
    return [(rule, change, way) for rule, change, way in database.rows(query, since_event)]


def was_deleted(database: Database, kind: str, pattern: str, folder: str) -> bool:
    """Whether the user took this learned line, or all of its folder's, out of rules.json."""
    query = "SELECT 1 FROM deleted WHERE folder = ? AND (type = '' OR (type, pattern) = (?, ?))"
    return bool(database.value(query, blob(folder), kind, blob(pattern)))


def lesson_paths(database: Database) -> set[str]:
    return {path for (path,) in database.rows("SELECT path FROM lessons")}


class KnownFile(NamedTuple):
    path: str
    arrived_as: str
    inode: int
    size: int
    modified: int
    sender: str  # A keyed hash.


def known_files(database: Database) -> Iterator[KnownFile]:
    """The files that lie where the user wants them, the latest first."""
    rows = database.rows(
        """SELECT filed.path, arrived_as, inode, size, modified, sender
           FROM filed JOIN lessons ON lessons.id = filed.lesson
           WHERE NOT retracted ORDER BY lessons.id DESC"""
    )
    for path, arrived_as, *rest in rows:
        yield KnownFile(path, os.path.basename(arrived_as or path), *rest)
