"""The queries behind `history`, `review`, `stats` and `patterns`."""

from collections.abc import Iterator
from typing import NamedTuple

from auto_sorter.storage.database.core import Database, MoveRecord, below, blob

_MOVES_IN_SCOPE = """time >= ? AND target BETWEEN ? AND ?
    AND state IN ('done', 'lost', 'undone') AND NOT undoes"""


class Scope(NamedTuple):
    since: float
    under: str  # Empty for all folders.


class LessonRecord(NamedTuple):
    folder: str  # Empty for a bare no.
    proposed: str
    seconds: float | None
    is_first_answer: bool  # Not an example, a review or a correction.


def latest_moves(database: Database, scope: Scope, most: int) -> list[MoveRecord]:
    """Newest first, without those that were pruned. All of them if `most` is 0."""
    condition = f"{_MOVES_IN_SCOPE} AND NOT archived ORDER BY id DESC LIMIT ?"
    return database.moves(condition, scope.since, *below(scope.under), most or -1)


def filings(database: Database, scope: Scope) -> list[MoveRecord]:
    """The moves to a folder, oldest first: none to the trash."""
    condition = f"{_MOVES_IN_SCOPE} AND NOT trash ORDER BY id"
    return database.moves(condition, scope.since, *below(scope.under))


def lessons(database: Database, scope: Scope) -> list[LessonRecord]:
    rows = database.rows(
        """SELECT folder, proposed, seconds,
               channel IN ('asked', 'taught') AND NOT judges AND NOT replaces
           FROM lessons WHERE time >= ? AND NOT retracted
           AND (folder BETWEEN ? AND ? OR folder = ?) ORDER BY id""",
        scope.since,
        *below(scope.under),
        blob(scope.under),
    )
    return [LessonRecord._make(row) for row in rows]


def rule_counts(database: Database, scope: Scope) -> Iterator[tuple[str, str, int]]:
    """A rule's key, one of right, wrong and automatic, and a count to add to that."""
    judged = """SELECT rule, change, sum(direction) FROM credits WHERE change != 'pinned'
        AND (SELECT time FROM lessons WHERE id = lesson) >= ? GROUP BY rule, change"""
    for key, change, count in database.rows(judged, scope.since):
        yield key, change, count
    automatic = f"""SELECT rules, count(*) FROM moves
        WHERE {_MOVES_IN_SCOPE} AND cause = 'rule' GROUP BY rules"""
    for keys, count in database.rows(automatic, scope.since, *below(scope.under)):
        for key in keys.split():
            yield key, "automatic", count


def folders_last_taught_before(database: Database, moment: float) -> list[str]:
    query = "SELECT folder FROM lessons WHERE length(folder) GROUP BY folder HAVING max(time) < ?"
    return [folder for (folder,) in database.rows(query, moment)]


def has_move_since(database: Database, scope: Scope) -> bool:
    query = "SELECT 1 FROM moves WHERE time > ? AND target BETWEEN ? AND ? LIMIT 1"
    return bool(database.value(query, scope.since, *below(scope.under)))
