"""The lessons that names are learned from. No query's cost grows with the library."""

from typing import NamedTuple

from auto_sorter.storage.database.core import Database, below, blob


class NamedLesson(NamedTuple):
    id: int
    folder: str
    name: str
    arrived_as: str
    offered: str
    pattern: str
    sender: str
    channel: str
    previous: str  # The name in the lesson before.


def _latest(database: Database, most: int, condition: str, *values: object) -> list[NamedLesson]:
    rows = database.rows(
        f"""SELECT id, folder, name, arrived_as, offered, pattern, sender, channel, coalesce(
                (SELECT name FROM lessons WHERE id < this.id ORDER BY id DESC LIMIT 1), '')
            FROM lessons AS this
            WHERE {condition} AND NOT retracted ORDER BY id DESC LIMIT {most}""",
        *values,
    )
    return [NamedLesson._make(row) for row in rows]


def latest(database: Database, most: int) -> list[NamedLesson]:
    return _latest(database, most, "1")


def latest_in(database: Database, folder: str, most: int) -> list[NamedLesson]:
    return _latest(database, most, "folder = ?", blob(folder))


def latest_from(database: Database, sender: str, most: int) -> list[NamedLesson]:
    # The second test lets SQLite use the partial index.
    return _latest(database, most, "sender = ? AND sender != ''", sender)


def folders_near(database: Database, folder: str, parent: str, most: int) -> list[str]:
    """Up to `most` taught folders below `parent` on each side of this one, by name."""
    low, high = below(parent)
    found: list[str] = []
    for query, bound in (
        ("SELECT max(folder) FROM lessons WHERE folder < ? AND folder > ?", low),
        ("SELECT min(folder) FROM lessons WHERE folder > ? AND folder < ?", high),
    ):
        near = folder
        for _ in range(most):
            if not (near := database.value(query, blob(near), bound)):
                break
            found.append(near)
    return found


def taught_folders(database: Database) -> list[str]:
    rows = database.rows("SELECT DISTINCT folder FROM lessons WHERE pattern != '' ORDER BY folder")
    return [folder for (folder,) in rows]
