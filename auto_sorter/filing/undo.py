"""Taking filings back. Only the very file that was moved comes back, unless the user says so."""

import contextlib
import functools
import hashlib
import os
from collections.abc import Sequence

from auto_sorter.errors import SorterError
from auto_sorter.files import drives
from auto_sorter.files.item import Item
from auto_sorter.files.paths import shorten
from auto_sorter.files.ready import with_companions
from auto_sorter.files.trash import trash_folder
from auto_sorter.filing.filing import Filing, OnEach, Plan
from auto_sorter.filing.folders import Folders
from auto_sorter.filing.journal import as_planned
from auto_sorter.filing.lessons import Lessons
from auto_sorter.filing.runner import Runner
from auto_sorter.filing.steps.kinds import kind_named
from auto_sorter.filing.steps.step import PlannedStep
from auto_sorter.storage import events
from auto_sorter.storage.database import steps as stored_steps
from auto_sorter.storage.database.core import MoveRecord, Sighting
from auto_sorter.storage.database.lessons import lesson
from auto_sorter.storage.database.steps import StepRecord
from auto_sorter.storage.home import Home
from auto_sorter.storage.store import Store

_LARGEST_DIGESTED_BYTES = 4 * 2**20


class Replaced(SorterError):
    """Another file has the filed one's path: the same document saved anew, or a different one."""

    def __init__(self, item: Item, move: int) -> None:
        super().__init__(
            f"{shorten(item.path)} is no longer the file that was moved there, so it stays. If it"
            " is the same document saved anew, `auto-sorter undo` in a terminal brings it back."
        )
        self.item = item
        self.move = move


def digest_of(item: Item, size: int | None = None) -> str:
    """Of a small file's first `size` bytes; empty for any other."""
    size = item.stamp.size if size is None else size
    if 0 < size <= _LARGEST_DIGESTED_BYTES and not item.is_folder:
        with contextlib.suppress(OSError), open(item.path, "rb") as file:
            return hashlib.sha256(file.read(size)).hexdigest()[:24]
    return ""


def find_moved(home: Home, move: MoveRecord) -> Item | None:
    """The file that this move placed, if it is still there, edited or not."""
    item = Item.find(move.target)
    if item is None or Sighting(move.target, *move.stamp, move.born).is_of(item):
        return item
    # Many editors save to a new file and rename it. That is known by still holding the old bytes.
    is_same = move.digest and home.keyed(digest_of(item, move.size)) == move.digest
    return item if is_same else None


def _waiting_for_newer(moves: Sequence[MoveRecord]) -> set[int]:
    """Of these, newest first: those whose file moved again, or whose old path another one took."""
    waiting = {move.follows for move in moves}
    taken: set[str] = set()
    for move in moves:
        if move.source in taken:
            waiting.add(move.id)
        taken.add(move.target)
    return waiting


class Undo:
    """Its callers hold the runner's transaction."""

    def __init__(self, store: Store, folders: Folders, lessons: Lessons, runner: Runner) -> None:
        self._store = store
        self._folders = folders
        self._lessons = lessons
        self._runner = runner

    def take_back(
        self, moves: Sequence[int], on_each: OnEach = None, *, take_replaced: bool = False
    ) -> list[Filing]:
        """Newest first, unless that has happened already. One whose file is gone is given up."""
        database, filings = self._store.database, []
        current = stored_steps.undoable_among(database, moves)
        if not all(map(os.path.isdir, {os.path.dirname(move.target) for move in current})):
            self._folders.look()  # It follows a folder that was renamed.
        while current := stored_steps.undoable_among(database, moves):
            earlier = _waiting_for_newer(current)
            moves = [move.id for move in current if move.id in earlier]
            now = [move for move in current if move.id not in earlier]
            beside: dict[int, list[StepRecord]] = {move.id: [] for move in now}
            for record in stored_steps.steps_beside(database, list(beside)):
                beside[record.main].append(record)
            prepared = [self._prepare(move, beside[move.id], take_replaced) for move in now]
            self._runner.carry_out([filing for filing in prepared if not filing.error], on_each)
            filings += prepared
        return filings

    def give_up(self, moves: Sequence[int]) -> None:
        """Pass over these from now on."""
        self._store.record([events.Lost(move) for move in moves])

    def _prepare(self, move: MoveRecord, beside: list[StepRecord], take_replaced: bool) -> Filing:
        folder, name = os.path.split(move.source)
        item = Item.find(move.target) if take_replaced else find_moved(self._store.home, move)
        if item is None:
            absent = Item(move.target, os.path.basename(move.target), move.stamp, False, 0.0)
            return Filing(absent, folder, name, "undo", error=self._why_absent(move))
        filing = Filing(item, folder, name, "undo")
        filing.plan_undo = functools.partial(self._plan, move, item, beside)
        # Undoing a correction brings back the lesson that it had replaced.
        database = self._store.database
        correction = lesson(database, move.lesson) if move.lesson else None
        replaced = lesson(database, correction.replaces) if correction else None
        if replaced and replaced.folder == folder:
            filing.lesson = self._lessons.example(item, folder, name, replaced.arrived_as)
        return filing

    def _why_absent(self, move: MoveRecord) -> SorterError:
        where, mounts = shorten(move.target), self._store.database.places("drive")
        if drive := drives.absent_drive(os.path.dirname(move.target), mounts):
            return SorterError(f"Cannot reach {where}. Plug in {shorten(drive)} and undo again.")
        if other := Item.find(move.target):
            return Replaced(other, move.id)
        if os.path.lexists(move.target):
            return SorterError(f"{where} is not on this computer now. Download it and undo again.")
        self.give_up([move.id])
        return SorterError(
            f"{where} has been moved or deleted since, so there is nothing to bring back."
            " The next undo takes the move before it."
        )

    def _plan(
        self, move: MoveRecord, item: Item, beside: list[StepRecord], promised: set[str]
    ) -> Plan:
        # A companion goes with its file even if it was saved anew, as sidecars often are.
        companions = [
            (record, found)
            for record in beside
            if record.role == "companion" and (found := Item.find(record.target))
        ]
        back = [PlannedStep("move", item, move.source, undoes=move.id)]
        back += (PlannedStep("move", found, r.source, undoes=r.id) for r, found in companions)
        is_taken = any(step.target in promised or os.path.lexists(step.target) for step in back)
        if is_taken and move.source != item.path:
            whole = item._replace(
                companions=tuple(found for _, found in companions),
                keeps_name=bool(companions) and with_companions(item).keeps_name,
            )
            free = kind_named("move").plan(whole, move.source, promised)
            for step, numbered in zip(back, free, strict=True):
                step.target = numbered.target
        further = [r for r in reversed(beside) if r.role == "further"]
        undone = [step for record in further for step in self._undo_further(record, item, promised)]
        return Plan(back[0], back[1:], undone)

    def _undo_further(self, done: StepRecord, item: Item, promised: set[str]) -> list[PlannedStep]:
        step, result = as_planned(done), Item.find(done.target) if done.target else None
        step.item = item
        result = result if result and done.result.is_of(result) else None
        try:
            trash = trash_folder(self._store.home.path)
            steps = kind_named(step.kind).undo(step, result, trash, promised)
        except SorterError as error:
            self._store.warn(str(error))
            return []
        for undoing in steps:
            undoing.undoes = done.id
        return steps
