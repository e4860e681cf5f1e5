"""What `learn` asks of the database."""

import os
from typing import NamedTuple

from auto_sorter.files.item import Item
from auto_sorter.storage.database.core import Database, blob


class EarlierLesson(NamedTuple):
    id: int
    arrived_as: str
    offered: str


def outdated_lessons(database: Database, version: int) -> dict[str, EarlierLesson]:
    """By the path of their file: the lessons whose features are older than this version."""
    rows = database.rows(
        """SELECT filed.path, id, arrived_as, offered FROM filed JOIN lessons ON id = filed.lesson
           WHERE version < ? AND NOT retracted""",
        version,
    )
    return {path: EarlierLesson(*lesson) for path, *lesson in rows}


def lesson_from_elsewhere(database: Database, item: Item) -> EarlierLesson | None:
    """The lesson of this very file, if it was under a path where it no longer is."""
    rows = database.rows(
        """SELECT filed.path, id, arrived_as, offered FROM filed JOIN lessons ON id = filed.lesson
           WHERE (inode, size, modified) = (?, ?, ?) AND filed.path != ? AND NOT retracted""",
        *item.stamp,
        blob(item.path),
    )
    for path, *columns in list(rows):
        lesson = EarlierLesson(*columns)
        if not os.path.lexists(path) and os.path.basename(path) != forgotten_name(lesson.id):
            return lesson
    return None


def forgotten_name(lesson: int) -> str:
    """Stands for a name that was erased. Its file must not be learned anew."""
    return f"forgotten {lesson}"


def version_of(database: Database, lesson: int) -> int | None:
    """Of the lesson's features; None if it was retracted."""
    query = "SELECT version FROM lessons WHERE id = ? AND NOT retracted"
    version: int | None = database.value(query, lesson)
    return version
