"""The queries behind `filing.hand_moves`."""

import os

from auto_sorter.storage.database.core import Database, MoveRecord, below, blob


def sources_since(database: Database, event: int) -> set[str]:
    """The paths that the sorter itself has moved files away from."""
    query = "SELECT source FROM steps WHERE id > ? AND state != 'failed'"
    return {source for (source,) in database.rows(query, event)}


def folders_filed_to(database: Database, since: float) -> list[str]:
    """The latest first."""
    rows = database.rows(
        """SELECT target FROM moves WHERE state = 'done' AND NOT trash AND NOT undoes
           AND time > ? ORDER BY id DESC""",
        since,
    )
    return list(dict.fromkeys(target.rpartition(os.sep)[0] for (target,) in rows))


def moves_by_name(database: Database, folder: str) -> dict[str, int]:
    """For each file that the sorter put right in this folder, the step that did."""
    query = "SELECT path, move FROM filed WHERE move AND path BETWEEN ? AND ?"
    rows = ((*path.rpartition(os.sep), move) for path, move in database.rows(query, *below(folder)))
    return {name: move for parent, _, name, move in rows if parent == folder}


def standing_moves(database: Database, numbers: list[int]) -> list[MoveRecord]:
    """Those whose files, as far as the history knows, are still where they were put."""
    return [
        move
        for move in database.moves_among(numbers, "state = 'done'")
        if database.filed("path = ? AND move = ?", blob(move.target), move.id)
    ]
