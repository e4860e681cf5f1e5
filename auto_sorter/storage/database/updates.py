"""How each event changes the database. Runs of one type are entered together, for speed."""

import itertools
import json
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from auto_sorter.files.paths import is_within
from auto_sorter.storage import events
from auto_sorter.storage.cursor import Cursor
from auto_sorter.storage.database.core import Database, below, blob

_GIVEN = "(SELECT value FROM json_each(?))"
# Faster than `id IN`, which would first copy and sort the ids.
_GIVEN_STEPS = "json_each(?) CROSS JOIN steps ON steps.id = value"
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


def _intend(database: Database, intents: list[events.Intent]) -> None:
    main = database.value("SELECT id FROM moves ORDER BY id DESC LIMIT 1")
    database.execute_for_rows(
        """INSERT INTO steps SELECT *,
           coalesce((SELECT move FROM filed WHERE path = column3 AND inode = column5), 0),
           0, 0, 'pending', '', 0 FROM {rows}""",
        _step_rows(intents, main),
    )


def _step_rows(intents: list[events.Intent], main: int) -> Iterator[tuple[Any, ...]]:
    """`main` is the latest main step before these."""
    for i in intents:
        main = i.id if i.role == "main" else main
        inode, size, modified = i.stamp
        yield (
            i.id, i.time, blob(i.source), blob(i.target), inode, size, modified, i.cause, i.batch,
            i.undoes, i.rules, i.probability, i.arrived, i.made, i.kind, i.digest, i.role,
            0 if i.role == "main" else main, i.argument and blob(i.argument),
        )  # fmt: skip


def _complete(database: Database, results: list[events.Done]) -> None:
    db, ids = database.db, [json.dumps(sorted([result.step for result in results]))]
    database.execute_for_rows(
        """UPDATE steps SET (state, inode, size, modified, born) =
           ('done', column2, column3, column4, column5) FROM {rows} WHERE id = column1""",
        ((result.step, *result.stamp, result.born_ns) for result in results),
    )
    for table in ("filed", "marks"):
        emptied = f"SELECT source FROM {_GIVEN_STEPS} CROSS JOIN {table} ON {table}.path = source"
        db.execute(f"DELETE FROM {table} WHERE path IN ({emptied} WHERE role != 'further')", ids)
    db.execute(
        f"""INSERT OR REPLACE INTO filed
            SELECT target, inode, size, modified, born, steps.id, lesson, NULL FROM {_GIVEN_STEPS}
            WHERE NOT undoes AND kind != 'trash' AND length(target)""",
        ids,
    )
    undone = f"(SELECT undoes FROM {_GIVEN_STEPS} WHERE undoes)"
    if not db.execute(f"UPDATE steps SET state = 'undone' WHERE id IN {undone}", ids).rowcount:
        return
    made = f"SELECT target FROM steps WHERE id IN {undone} AND role = 'further'"
    db.execute(f"DELETE FROM filed WHERE path IN ({made})", ids)
    # A file that was filed before the move that is undone is filed again.
    back = db.execute(
        f"""SELECT undo.target, undo.inode, undo.size, undo.modified, undo.born, undo.lesson,
            undone.follows FROM steps AS undo JOIN steps AS undone ON undone.id = undo.undoes
            WHERE undo.id IN {_GIVEN} AND undo.role != 'further'
            AND (undone.follows OR undo.lesson)""",
        ids,
    ).fetchall()
    db.executemany("INSERT OR REPLACE INTO filed VALUES (?1, ?2, ?3, ?4, ?5, ?7, ?6, NULL)", back)
    db.executemany(
        """UPDATE steps SET (target, inode, size, modified, born, lesson) = (?, ?, ?, ?, ?, ?)
           WHERE id = ?""",
        back,
    )


def _reverse(database: Database, reversal: events.Reversal) -> None:
    database.db.execute(
        "UPDATE steps SET (state, inode, size, modified) = ('reversing', ?, ?, ?) WHERE id = ?",
        [*reversal.stamp, reversal.step],
    )


def _fail(database: Database, results: list[events.Failed]) -> None:
    ids = ([result.step] for result in results)
    database.db.executemany("UPDATE steps SET state = 'failed' WHERE id = ?", ids)


def _lose(database: Database, step: int) -> None:
    database.db.execute("UPDATE steps SET state = 'lost' WHERE id = ?", [step])
    database.db.execute(
        "DELETE FROM filed WHERE path = (SELECT target FROM steps WHERE id = ?1) AND move = ?1",
        [step],
    )


def _lesson_row(lesson: events.Lesson) -> list[Any]:
    name = os.path.basename(lesson.path)
    texts = lesson.path, lesson.folder, lesson.name or name, lesson.arrived_as or name
    return [
        *(lesson.id, lesson.time, *map(blob, texts), blob(lesson.offered), blob(lesson.pattern)),
        *(lesson.sender, lesson.version, lesson.replaces),
    ]


def _tie_to_files(database: Database, lessons: Sequence[events.Lesson]) -> None:
    """A lesson belongs to the move that brought its file, or to a file that was there already."""
    moved = ((lesson.id, lesson.move) for lesson in lessons if lesson.move)
    database.db.executemany("UPDATE steps SET lesson = ? WHERE id = ?", moved)
    in_place = (e for e in lessons if not e.move and os.path.dirname(e.path) == e.folder)
    database.db.executemany(
        """INSERT INTO filed VALUES (?, ?, ?, ?, 0, 0, ?, NULL) ON CONFLICT DO UPDATE
           SET (inode, size, modified, lesson, digest) = (?2, ?3, ?4, ?5, NULL)""",
        ((blob(e.path), *e.stamp, e.id) for e in in_place),
    )


def _is_read_again(database: Database, example: events.Example) -> bool:
    """An example in place of a lesson that still stands only brings that one up to date."""
    statement = """UPDATE lessons SET (version, pattern, sender) = (?, ?, ?)
        WHERE id = ? AND NOT retracted"""
    news = example.version, blob(example.pattern), example.sender, example.replaces
    return bool(example.replaces and database.db.execute(statement, news).rowcount)


def _example(database: Database, examples: list[events.Example]) -> None:
    examples = [example for example in examples if not _is_read_again(database, example)]
    database.db.executemany(
        "INSERT INTO lessons VALUES (?,?,?,?,?,?,?,?,?,?,?, 'example', '', NULL, 0, 0)",
        map(_lesson_row, examples),
    )
    _tie_to_files(database, examples)


def _answer(database: Database, answer: events.Answer) -> None:
    db, folder = database.db, blob(answer.folder)
    how = answer.channel, blob(answer.proposed), answer.seconds, answer.judges
    db.execute(
        "INSERT INTO lessons VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,0)", [*_lesson_row(answer), *how]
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
                "UPDATE steps SET verdict = 'right', lesson = ? WHERE id = ?",
                [answer.id, judged.id],
            )
        else:
            db.execute("UPDATE steps SET verdict = 'wrong' WHERE id = ?", [judged.id])
        if judged.target != answer.path:
            _lose(database, judged.id)
    _tie_to_files(database, [answer])


def _retract(database: Database, retract: events.Retract) -> None:
    db, lesson = database.db, [retract.lesson]
    if not db.execute(
        "UPDATE lessons SET retracted = 1 WHERE id = ? AND NOT retracted", lesson
    ).rowcount:
        return
    db.execute("UPDATE filed SET lesson = 0 WHERE lesson = ? AND lesson > 0", lesson)
    db.execute(
        "UPDATE steps SET verdict = '' WHERE id = (SELECT judges FROM lessons WHERE id = ?)", lesson
    )
    db.execute(
        """INSERT INTO credits SELECT ?, ?, lesson, rule, change, -1 FROM credits
           WHERE event = ? ORDER BY rowid DESC""",
        [retract.id, retract.time, retract.lesson],
    )


def _mark(database: Database, mark: events.Mark) -> None:
    row = [blob(mark.path), mark.kind, *mark.stamp, mark.born_ns]
    database.db.execute("INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?, ?)", row)


def _unmark(database: Database, unmark: events.Unmark) -> None:
    row = [blob(unmark.path), unmark.kind]
    database.db.execute("DELETE FROM marks WHERE path = ? AND kind = ?", row)


def _restamp(database: Database, restamps: list[events.Restamp]) -> None:
    rows = [(*restamp.stamp, restamp.born_ns, blob(restamp.path)) for restamp in restamps]
    change = "SET (inode, size, modified, born) = (?, ?, ?, ?)"
    for table in ("filed", "marks"):
        database.db.executemany(f"UPDATE {table} {change} WHERE path = ?", rows)
    steps = dict(database.db.execute("SELECT target, id FROM steps WHERE state = 'done'"))
    database.db.executemany(
        f"UPDATE steps {change} WHERE id = ?",
        ((*identity, steps[bytes(path)]) for *identity, path in rows if bytes(path) in steps),
    )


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
        *(("filed", "path"), ("steps", "target"), ("lessons", "folder"), ("lessons", "proposed")),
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
    statement = "UPDATE steps SET archived = 1 WHERE time < ? AND target BETWEEN ? AND ?"
    database.db.execute(statement, [prune.before, *below(prune.under)])


def _each(handle: Callable[[Database, Any], None]) -> Callable[[Database, list[Any]], None]:
    def handle_all(database: Database, run: list[Any]) -> None:
        for event in run:
            handle(database, event)

    return handle_all


_HANDLERS: dict[type, Callable[[Database, list[Any]], None]] = {
    events.Intent: _intend,
    events.Done: _complete,
    events.Reversal: _each(_reverse),
    events.Failed: _fail,
    events.Lost: _each(lambda database, event: _lose(database, event.step)),
    events.Example: _example,
    events.Answer: _each(_answer),
    events.Retract: _each(_retract),
    events.Distrust: lambda database, run: None,  # Only the gate cares.
    events.Mark: _each(_mark),
    events.Unmark: _each(_unmark),
    events.Restamp: _restamp,
    events.Mute: _each(lambda database, e: _set_deleted(database, e.condition, e.folder, e.muted)),
    events.Hide: _each(lambda database, e: _set_deleted(database, ("", ""), e.folder, e.hidden)),
    events.Rename: _each(_rename),
    events.Place: _place,
    events.Prune: _each(_prune),
}
