"""Queries for recovering steps and taking them back."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from auto_sorter.files.item import Stamp
from auto_sorter.storage.database.core import Database, MoveRecord, Sighting

_UNDOABLE = "state = 'done' AND cause != 'undo'"
_GIVEN = "(SELECT value FROM json_each(?))"


class StepRecord(NamedTuple):
    id: int
    main: int  # The step that moves the item's main file; 0 for that step itself.
    role: str
    kind: str
    source: str
    target: str
    inode: int  # Of the source until the step is done, then of the target.
    size: int
    modified: int
    born: int
    argument: str
    cause: str
    undoes: int
    made: int
    lesson: int
    state: str

    @property
    def stamp(self) -> Stamp:
        return Stamp(self.inode, self.size, self.modified)

    @property
    def result(self) -> Sighting:
        return Sighting(self.target, *self.stamp, self.born)


def _steps(database: Database, condition: str, *values: Any) -> list[StepRecord]:
    query = f"SELECT {', '.join(StepRecord._fields)} FROM steps WHERE {condition} ORDER BY id"
    return [StepRecord._make(row) for row in database.rows(query, *values)]


def steps_among(database: Database, numbers: Sequence[int]) -> list[StepRecord]:
    return _steps(database, f"id IN {_GIVEN}", str(list(numbers)))


def unfinished_steps(database: Database) -> list[StepRecord]:
    return _steps(database, "state IN ('pending', 'reversing')")


def steps_beside(database: Database, moves: Sequence[int]) -> list[StepRecord]:
    """The companions' moves and the further steps that were done with these moves."""
    return _steps(database, f"main > 0 AND main IN {_GIVEN} AND state = 'done'", str(list(moves)))


def last_moves(database: Database, count: int, *, whole_batches: bool) -> list[MoveRecord]:
    """Those that can be undone, newest first."""
    if not whole_batches:
        return database.moves(f"{_UNDOABLE} ORDER BY id DESC LIMIT ?", count)
    batches = f"SELECT DISTINCT batch FROM moves WHERE {_UNDOABLE} ORDER BY id DESC LIMIT ?"
    return database.moves(f"{_UNDOABLE} AND batch IN ({batches}) ORDER BY id DESC", count)


def undoable_among(database: Database, moves: Sequence[int]) -> list[MoveRecord]:
    """Newest first."""
    return database.moves_among(moves, f"{_UNDOABLE} ORDER BY id DESC")


def batch_of(database: Database, move: int) -> list[MoveRecord]:
    return database.moves("batch = (SELECT batch FROM moves WHERE id = ?)", move)


def latest_filings(database: Database, since: float, most: int) -> list[MoveRecord]:
    """Among the last moves, those since that time whose files are still where they were put."""
    latest = database.moves("1 ORDER BY id DESC LIMIT ?", most)
    return [m for m in latest if m.time > since and m.state == "done" and not (m.trash or m.undoes)]
