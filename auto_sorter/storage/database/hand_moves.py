"""The queries behind `filing.hand_moves`."""

import os
from typing import NamedTuple

from auto_sorter.files.item import Stamp
from auto_sorter.storage.database.core import Database, below, blob

_PLACED = """SELECT filed.path, coalesce(steps.time, lessons.time) AS time, filed.move,
    filed.lesson, filed.inode, filed.size, filed.modified FROM filed
    LEFT JOIN steps ON steps.id = filed.move LEFT JOIN lessons ON lessons.id = filed.lesson
    WHERE steps.role = 'main' OR (NOT filed.move AND lessons.channel != 'example')"""


class Placed(NamedTuple):
    """A file that the sorter moved to its folder, or saw the user put there."""

    path: str
    stamp: Stamp
    time: float
    move: int  # 0 if the user put it there.
    lesson: int


def sources_since(database: Database, event: int) -> set[str]:
    """The paths that the sorter itself has moved files away from."""
    query = "SELECT source FROM steps WHERE id > ? AND state != 'failed'"
    return {source for (source,) in database.rows(query, event)}


def folders_filed_to(database: Database, since: float) -> list[str]:
    """The latest first."""
    rows = database.rows(f"SELECT path FROM ({_PLACED}) WHERE time > ? ORDER BY time DESC", since)
    return list(dict.fromkeys(path.rpartition(os.sep)[0] for (path,) in rows))


def placed_in(database: Database, folder: str, since: float) -> dict[str, Placed]:
    """The files right in this folder, by name."""
    query = f"SELECT * FROM ({_PLACED}) WHERE time > ? AND path BETWEEN ? AND ?"
    found = {}
    for path, time, move, lesson, *stamp in database.rows(query, since, *below(folder)):
        parent, _, name = path.rpartition(os.sep)
        if parent == folder:
            found[name] = Placed(path, Stamp(*stamp), time, move, lesson)
    return found


def is_standing(database: Database, placed: Placed) -> bool:
    """Whether the history still has the file there, for the same reason."""
    condition = "(path, move, lesson) = (?, ?, ?)"
    return bool(database.filed(condition, blob(placed.path), placed.move, placed.lesson))
