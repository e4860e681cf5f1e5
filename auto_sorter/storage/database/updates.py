"""How each event changes the database. Runs of one type are entered together, for speed."""

import itertools
import json
import os
from collections.abc import Callable, Sequence
from typing import Any

from auto_sorter.files.paths import is_within
from auto_sorter.storage import events
from auto_sorter.storage.cursor import Cursor
from auto_sorter.storage.database.core import Database, below, blob

_GIVEN = "(SELECT value FROM json_each(?))"
_TEACHING = (events.Answer, events.Example, events.Retract, events.Rename)


def enter(database: Database, batch: Sequence[events.Event], cursor: Cursor | None) -> None:
    """The caller commits, so that the entries and their cursor stand or fall together."""
    for kind, run in itertools.groupby(batch, type):
        same = list(run)
        _HANDLERS[kind](database, same)
        if kind in _TEACHING:
            database.db.execute("UPDATE progress SET taught = ?", [same[-1].id])
    if batch:
        database.db.execute("UPDATE progress SET began = coalesce(began, ?)", [batch[0].time])
    if cursor:
        database.db.execute(
            "UPDATE progress SET (epoch, prunes, offset, event, checksum) = (?,?,?,?,?)", cursor
        )


def _intend(database: Database, moves: list[events.Move]) -> None:
    database.db.executemany(
        """INSERT INTO moves VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,
           coalesce((SELECT move FROM filed WHERE path = ?3 AND inode = ?5), 0),
           0, 'pending', '', 0)""",
        (
            (
                *(m.id, m.time, blob(m.source), blob(m.target), *m.stamp, m.cause, m.batch or m.id),
                *(m.lesson, m.undoes, m.rules, m.probability, m.arrived, m.made, m.trash, m.digest),
            )
            for m in moves
        ),
    )


def _complete(database: Database, results: list[events.Moved]) -> None:
    db, ids = database.db, [json.dumps([result.move for result in results])]
    db.executemany(
        "UPDATE moves SET (state, inode, size, modified, born) = ('done', ?, ?, ?, ?) WHERE id = ?",
        ((*result.stamp, result.born_ns, result.move) for result in results),
    )
    for table in ("filed", "marks"):
        db.execute(
            f"DELETE FROM {table} WHERE path IN (SELECT source FROM moves WHERE id IN {_GIVEN})",
            ids,
        )
    db.execute(
        f"""INSERT OR REPLACE INTO filed
            SELECT target, inode, size, modified, born, id, lesson, NULL
            FROM moves WHERE id IN {_GIVEN} AND NOT undoes AND NOT trash""",
        ids,
    )
    undone = f"(SELECT undoes FROM moves WHERE id IN {_GIVEN})"
    db.execute(f"UPDATE moves SET state = 'undone' WHERE id IN {undone}", ids)
    # A file that was filed before the move that is undone is filed again.
    back = db.execute(
        f"""SELECT undo.target, undo.inode, undo.size, undo.modified, undo.born, undo.lesson,
            undone.follows FROM moves AS undo JOIN moves AS undone ON undone.id = undo.undoes
            WHERE undo.id IN {_GIVEN} AND (undone.follows OR undo.lesson)""",
        ids,
    ).fetchall()
    db.executemany("INSERT OR REPLACE INTO filed VALUES (?1, ?2, ?3, ?4, ?5, ?7, ?6, NULL)", back)
    db.executemany(
        """UPDATE moves SET (target, inode, size, modified, born, lesson) = (?, ?, ?, ?, ?, ?)
           WHERE id = ?""",
        back,
    )


def _fail(database: Database, results: list[events.Failed]) -> None:
    ids = ([result.move] for result in results)
    database.db.executemany("UPDATE moves SET state = 'failed' WHERE id = ?", ids)


def _lose(database: Database, move: int) -> None:
    database.db.execute("UPDATE moves SET state = 'lost' WHERE id = ?", [move])
    database.db.execute(
        "DELETE FROM filed WHERE path = (SELECT target FROM moves WHERE id = ?1) AND move = ?1",
        [move],
    )


def _note_filed(database: Database, lessons: Sequence[events.Answer | events.Example]) -> None:
    """For lessons from files that are in their folder already."""
    database.db.executemany(
        """INSERT INTO filed VALUES (?, ?, ?, ?, 0, 0, ?, NULL) ON CONFLICT DO UPDATE
           SET (inode, size, modified, lesson, digest) = (?2, ?3, ?4, ?5, NULL)""",
        ((blob(e.path), *e.stamp, e.id) for e in lessons if os.path.dirname(e.path) == e.folder),
    )


def _example(database: Database, examples: list[events.Example]) -> None:
    database.db.executemany(
        "INSERT INTO lessons VALUES (?, ?, ?, ?, 'example', '', NULL, 0, 0, 0)",
        ((e.id, e.time, blob(e.path), blob(e.folder)) for e in examples),
    )
    _note_filed(database, examples)


def _answer(database: Database, answer: events.Answer) -> None:
    db, folder = database.db, blob(answer.folder)
    db.execute(
        "INSERT INTO lessons VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
        [
            *(answer.id, answer.time, blob(answer.path), folder, answer.channel),
            *(blob(answer.proposed), answer.seconds, answer.judges, answer.replaces),
        ],
    )
    db.execute("DELETE FROM deleted WHERE folder = ? AND type = ''", [folder])
    changes = [(key, "right") for key in answer.right_rules]
    changes += [(key, "wrong") for key in answer.wrong_rules]
    changes += [(json.dumps(answer.pinned), "pinned")] if answer.pinned else []
    db.executemany(
        "INSERT INTO credits VALUES (?1, ?2, ?1, ?3, ?4, 1)",
        ((answer.id, answer.time, *change) for change in changes),
    )
    if judged := database.move(answer.judges):
        if os.path.dirname(judged.target) == answer.folder:
            db.execute(
                "UPDATE moves SET verdict = 'right', lesson = ? WHERE id = ?",
                [answer.id, judged.id],
            )
        else:
            db.execute("UPDATE moves SET verdict = 'wrong' WHERE id = ?", [judged.id])
        if judged.target != answer.path:
            _lose(database, judged.id)
    _note_filed(database, [answer])


def _retract(database: Database, retract: events.Retract) -> None:
    db, lesson = database.db, [retract.lesson]
    if not db.execute(
        "UPDATE lessons SET retracted = 1 WHERE id = ? AND NOT retracted", lesson
    ).rowcount:
        return
    db.execute("UPDATE filed SET lesson = 0 WHERE lesson = ? AND lesson > 0", lesson)
    db.execute(
        "UPDATE moves SET verdict = '' WHERE id = (SELECT judges FROM lessons WHERE id = ?)", lesson
    )
    db.execute(
        """INSERT INTO credits SELECT ?, ?, lesson, rule, change, -1 FROM credits
           WHERE event = ? ORDER BY rowid DESC""",
        [retract.id, retract.time, retract.lesson],
    )


def _mark(database: Database, mark: events.Mark) -> None:
    row = [blob(mark.path), mark.kind, *mark.stamp, mark.born_ns]
    database.db.execute("INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?, ?)", row)


def _set_deleted(
    database: Database, condition: tuple[str, str], folder: str, deleted: bool
) -> None:
    statement = (
        "INSERT OR IGNORE INTO deleted VALUES (?, ?, ?)"
        if deleted
        else "DELETE FROM deleted WHERE (type, pattern, folder) = (?, ?, ?)"
    )
    database.db.execute(statement, [condition[0], blob(condition[1]), blob(folder)])


def _rename(database: Database, rename: events.Rename) -> None:
    old, new = rename.old, rename.new
    for table, column in (
        *(("filed", "path"), ("moves", "target"), ("lessons", "folder"), ("lessons", "proposed")),
        *(("deleted", "folder"), ("places", "path")),
    ):
        query = f"SELECT rowid, {column} FROM {table} WHERE {column} BETWEEN ? AND ?"
        rows = list(database.rows(query, blob(old), below(old)[1]))
        database.db.executemany(
            f"UPDATE OR REPLACE {table} SET {column} = ? WHERE rowid = ?",
            ((blob(new + path[len(old) :]), row) for row, path in rows if is_within(path, old)),
        )


def _place(database: Database, places: list[events.Place]) -> None:
    rows = ((place.kind, blob(place.path), place.inode) for place in places)
    database.db.executemany("INSERT OR REPLACE INTO places VALUES (?, ?, ?)", rows)


def _prune(database: Database, prune: events.Prune) -> None:
    statement = "UPDATE moves SET archived = 1 WHERE time < ? AND target BETWEEN ? AND ?"
    database.db.execute(statement, [prune.before, *below(prune.under)])


def _each(handle: Callable[[Database, Any], None]) -> Callable[[Database, list[Any]], None]:
    def handle_all(database: Database, run: list[Any]) -> None:
        for event in run:
            handle(database, event)

    return handle_all


_HANDLERS: dict[type, Callable[[Database, list[Any]], None]] = {
    events.Move: _intend,
    events.Moved: _complete,
    events.Failed: _fail,
    events.Lost: _each(lambda database, event: _lose(database, event.move)),
    events.Example: _example,
    events.Answer: _each(_answer),
    events.Retract: _each(_retract),
    events.Distrust: lambda database, run: None,  # Only the gate cares.
    events.Mark: _each(_mark),
    events.Mute: _each(lambda database, e: _set_deleted(database, e.condition, e.folder, e.muted)),
    events.Hide: _each(lambda database, e: _set_deleted(database, ("", ""), e.folder, e.hidden)),
    events.Rename: _each(_rename),
    events.Place: _place,
    events.Prune: _each(_prune),
}
