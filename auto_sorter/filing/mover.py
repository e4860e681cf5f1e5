"""Moves with a journal: the intent is durable before a file moves, and the result after."""

import contextlib
import errno
import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from auto_sorter.errors import SorterError
from auto_sorter.files import drives, move, system, trash
from auto_sorter.files.item import Gone, Item
from auto_sorter.files.paths import ancestors, free_path, is_within, safe_name, shorten
from auto_sorter.filing.folders import new_places
from auto_sorter.storage import events
from auto_sorter.storage.database.core import MoveRecord
from auto_sorter.storage.store import Store

MOVES_PER_SYNC = 2000
_ATTEMPTS_AT_A_NAME = 5
_BAD_NAME_ERRORS = (errno.ENOENT, errno.EINVAL)  # What FAT and Windows shares say of `a:b`.


@dataclass(slots=True)
class Filing:
    item: Item
    folder: str
    name: str
    cause: events.Cause
    rules: str = ""
    probability: float = 0.0
    is_trash: bool = False
    undoes: int = 0
    digest: str = ""
    lesson: events.Answer | events.Example | None = None
    # What came of it.
    target: str = ""
    error: SorterError | None = None
    is_done: bool = False
    move: int = 0


class _NameTaken(SorterError):
    """Something took the planned name before the move could."""


class Mover:
    def __init__(self, store: Store) -> None:
        self._store = store

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """Be the only writer, with whatever a dead process left half done put right."""
        with self._store.locked():
            self.recover()
            yield

    def plan(self, orders: Sequence[Filing]) -> None:
        """Give each order its target or its error. Nothing changes on disk."""
        mounts = self._store.database.places("drive")
        problems = {
            folder: _obstacle(folder, mounts) for folder in {order.folder for order in orders}
        }
        promised: set[str] = set()
        for order in orders:
            item, problem = order.item, problems[order.folder]
            if item.is_folder and is_within(order.folder, item.path):
                problem = "a folder cannot go inside itself. Choose another folder."
            elif item.is_folder and is_within(self._store.home.path, item.path):
                problem = "it holds the sorter's own home. Move it by hand."
            order.error = SorterError(f"{shorten(item.path)} stays: {problem}") if problem else None
            if not problem:
                find = trash.free_trash_path if order.is_trash else free_path
                order.target = find(order.folder, order.name, promised)
                promised.add(order.target)

    def carry_out(
        self, orders: Sequence[Filing], on_each: Callable[[Filing], None] | None = None
    ) -> None:
        """Move the files, as one batch for `undo`. Each order ends done or with its error.

        `on_each` hears of an order just before its move.
        """
        batch = 0
        for start in range(0, len(orders), MOVES_PER_SYNC):
            waiting = orders[start : start + MOVES_PER_SYNC]
            for _ in range(_ATTEMPTS_AT_A_NAME):
                with self.transaction():
                    batch = batch or self._store.last_event() + 1
                    self._attempt(waiting, batch, on_each)
                waiting = [order for order in waiting if isinstance(order.error, _NameTaken)]
                if not waiting:
                    break

    def _attempt(
        self, orders: Sequence[Filing], batch: int, on_each: Callable[[Filing], None] | None
    ) -> None:
        self.plan(orders)
        orders = [order for order in orders if order.error is None]
        intents = self._intents(orders, batch)
        try:
            self._store.record([*intents, *(order.lesson for order in orders if order.lesson)])
            made: set[str] = set()
            for order, intent in zip(orders, intents, strict=True):
                if on_each:
                    on_each(order)
                self._move(order, intent, made)
            self._conclude(intents, [order.is_done for order in orders])
        except BaseException:
            # Ctrl-C is handled like a crash at that point. What fails here, the next start does.
            with contextlib.suppress(SorterError, OSError), self.transaction():
                for order, intent in zip(orders, intents, strict=True):
                    record = self._store.database.move(intent.id)
                    order.is_done = record is not None and record.state == "done"
            raise

    def _intents(self, orders: Sequence[Filing], batch: int) -> list[events.Move]:
        missing = {
            folder: sum(not os.path.lexists(place) for place in ancestors(folder))
            for folder in {order.folder for order in orders}
        }
        lesson = self._store.last_event() + len(orders)  # Lessons are numbered after the intents.
        skew = self._store.clock() - time.time()
        intents = []
        for order in orders:
            lesson += order.lesson is not None
            intent = events.Move(
                order.item.path,
                order.target,
                order.item.stamp,
                order.cause,
                batch=batch,
                lesson=lesson if order.lesson else 0,
                undoes=order.undoes,
                rules=order.rules,
                probability=order.probability,
                arrived=int(order.item.touched + skew),
                made=0 if order.is_trash else missing[order.folder],
                trash=order.is_trash,
                digest=order.digest,
            )
            intents.append(intent)
        return intents

    def _move(self, order: Filing, intent: events.Move, made: set[str]) -> None:
        source, order.move = order.item.path, intent.id
        try:
            if order.folder not in made:
                _make_folder(order.folder, intent)
                made.add(order.folder)
            if order.is_trash:
                trash.label(order.target, source)
            if not move.move(order.item, order.target, _tag(intent)):
                self._store.warn(
                    f"{shorten(order.target)} is whole, but that drive did not keep all of its"
                    " dates and attributes."
                )
            order.is_done = True
        except SorterError as error:
            order.error = error
        except OSError as error:
            attempt = f"Cannot move {shorten(source)} to {shorten(order.folder)}"
            if not os.path.lexists(source):
                order.error = Gone(source)
                order.is_done = _recover(intent)  # Perhaps only the clearing up failed.
            elif error.errno in _BAD_NAME_ERRORS and order.name != safe_name(order.name):
                remedy = f"Rename the file, such as to {safe_name(order.name)}."
                order.error = SorterError(f"{attempt}: that drive refuses its name. {remedy}")
            else:
                kind = _NameTaken if isinstance(error, FileExistsError) else SorterError
                order.error = kind.from_os(attempt, error)

    def recover(self) -> None:
        """Finish or roll back moves that have no result. The caller holds the lock."""
        database = self._store.database
        if pending := database.moves("state = 'pending'"):
            mounts = database.places("drive")
            intents, outcomes = [], []
            for intent in map(_as_intent, pending):
                folders = map(os.path.dirname, (intent.source, intent.target))
                if any(drives.absent_drive(folder, mounts) for folder in folders):
                    continue
                try:
                    outcomes.append(_recover(intent))
                    intents.append(intent)
                except OSError as error:
                    attempt = f"Cannot finish the move of {shorten(intent.source)}"
                    self._store.warn(str(SorterError.from_os(attempt, error)))
            self._conclude(intents, outcomes)

    def _conclude(self, intents: Sequence[events.Move], outcomes: Sequence[bool]) -> None:
        # A move's consequences come before its result, so that a torn write cannot lose them.
        consequences: list[events.Event] = []
        results: list[events.Event] = []
        sources, targets, in_use = set(), set(), set()
        for intent, is_done in zip(intents, outcomes, strict=True):
            if not is_done:
                _clear_up(intent)
                consequences += [events.Retract(intent.lesson)] if intent.lesson else []
                results.append(events.Failed(intent.id))
                continue
            folder, moved = intent.target.rpartition(os.sep)[0], _result(intent)
            sources.add(intent.source.rpartition(os.sep)[0])
            targets.add(folder)
            if intent.undoes:
                consequences += self._taken_back(intent, moved)
            elif not intent.trash:
                in_use.add(folder)
                moved.used = "" if intent.cause == "answer" else folder
            results.append(moved)
        for folder in sources | targets:
            system.sync_folder(folder)
        self._store.record([*consequences, *new_places(self._store, sorted(in_use)), *results])

    def _taken_back(self, undo: events.Move, moved: events.Moved) -> list[events.Event]:
        found: list[events.Event] = [events.Mark("undone", undo.target, moved.stamp, moved.born_ns)]
        if undone := self._store.database.move(undo.undoes):
            _clear_up(_as_intent(undone))
            if undone.lesson:
                found.append(events.Retract(undone.lesson))
            if not undone.trash:
                found.append(events.Distrust(os.path.dirname(undo.source), undone.cause == "trust"))
        return found


def _obstacle(folder: str, mounts: dict[str, int]) -> str:
    if drive := drives.absent_drive(folder, mounts):
        return f"the drive at {shorten(drive)} is not there. Plug it in, or make that folder."
    nearest = next(filter(os.path.lexists, ancestors(folder)), folder)
    if not os.path.isdir(nearest):
        return f"{shorten(nearest)} is a file, not a folder. Rename it, or choose another folder."
    return ""


def _make_folder(folder: str, intent: events.Move) -> None:
    places = ancestors(folder)
    if intent.trash:
        os.makedirs(places[1], mode=0o700, exist_ok=True)
    os.makedirs(folder, mode=0o700 if intent.trash else 0o777, exist_ok=True)
    for parent in places[1 : intent.made + 1]:
        system.sync_folder(parent)


def _clear_up(intent: events.Move) -> None:
    """After a move has failed or been undone: the folders made for it go, if they are empty."""
    if intent.trash:
        trash.unlabel(intent.target)
    if intent.made:
        for folder in ancestors(intent.target)[1 : intent.made + 1]:
            with contextlib.suppress(OSError):
                os.rmdir(folder)


def _tag(intent: events.Move) -> str:
    return f"{intent.id}-{intent.stamp.inode}"


def _recover(intent: events.Move) -> bool:
    return move.recover(intent.source, intent.stamp, intent.target, _tag(intent))


def _result(intent: events.Move) -> events.Moved:
    try:
        stamp, born_ns = system.stamp_and_birth(intent.target)
    except OSError:  # Someone has moved it on already.
        stamp, born_ns = intent.stamp, 0
    return events.Moved(intent.id, stamp, born_ns, trusted=intent.cause == "trust")


def _as_intent(record: MoveRecord) -> events.Move:
    kept = ("id", "source", "target", "stamp", "cause", "lesson", "undoes", "made", "trash")
    return events.Move(**{name: getattr(record, name) for name in kept})
