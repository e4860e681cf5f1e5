"""Queries about what the user has taught."""

from typing import NamedTuple

from auto_sorter.storage.database.core import Database


class LessonRecord(NamedTuple):
    folder: str
    name: str
    arrived_as: str
    offered: str
    replaces: int


def lesson(database: Database, number: int) -> LessonRecord | None:
    query = f"SELECT {', '.join(LessonRecord._fields)} FROM lessons WHERE id = ?"
    return next(map(LessonRecord._make, list(database.rows(query, number))), None)


def has_lessons(database: Database) -> bool:
    return bool(database.value("SELECT 1 FROM lessons LIMIT 1"))


def has_answers(database: Database) -> bool:
    return bool(database.value("SELECT 1 FROM lessons WHERE channel != 'example' LIMIT 1"))


def has_accepted_names(database: Database) -> bool:
    return bool(database.value("SELECT 1 FROM lessons WHERE offered = name LIMIT 1"))
