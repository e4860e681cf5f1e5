"""What `learn` asks of the database."""

from typing import NamedTuple

from auto_sorter.storage.database.core import Database


class OutdatedLesson(NamedTuple):
    id: int
    arrived_as: str
    offered: str


def outdated_lessons(database: Database, version: int) -> dict[str, OutdatedLesson]:
    """By the path of their file: the lessons whose features are older than this version."""
    rows = database.rows(
        """SELECT filed.path, id, arrived_as, offered FROM filed JOIN lessons ON id = filed.lesson
           WHERE version < ? AND NOT retracted""",
        version,
    )
    return {path: OutdatedLesson(*lesson) for path, *lesson in rows}


def version_of(database: Database, lesson: int) -> int:
    return int(database.value("SELECT version FROM lessons WHERE id = ?", lesson) or 0)
