"""The one service behind the prompt, the daemon and the API."""

import contextlib
import os
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Self

from auto_sorter.errors import SorterError, plain_errors
from auto_sorter.files.item import Gone, Item
from auto_sorter.files.move import Busy
from auto_sorter.files.paths import absolute, canonical, printable
from auto_sorter.files.ready import is_being_written
from auto_sorter.filing import undo
from auto_sorter.filing.feedback import UNCONFIRMED, Feedback, Reply
from auto_sorter.filing.folders import Folders, new_places
from auto_sorter.filing.inbox import Inboxes
from auto_sorter.filing.mover import Filing, Mover
from auto_sorter.filing.proposal import Option, Proposal
from auto_sorter.filing.proposing import Proposer
from auto_sorter.filing.reading import FileReader
from auto_sorter.storage import events
from auto_sorter.storage.database.core import MoveRecord
from auto_sorter.storage.home import Home
from auto_sorter.storage.store import Store

__all__ = ["Option", "Proposal", "Sorter", "SorterError"]

AnyPath = str | os.PathLike[str]
OnEach = Callable[[Filing], None] | None


def _warn(message: str) -> None:
    warnings.warn(printable(message), stacklevel=2)


class Sorter:
    """Proposes, moves and learns. Use each in one thread; several may share a home.

    `warn` hears of what went less than well, such as a suspended rule. With `last_good_rules`,
    a broken rules.json is no reason to refuse, as long as an earlier version is known.
    """

    def __init__(
        self,
        home: AnyPath | None = None,
        clock: Callable[[], float] = time.time,
        *,
        warn: Callable[[str], None] = _warn,
        last_good_rules: bool = False,
    ) -> None:
        with plain_errors():
            self.store = store = Store(Home(home), clock, warn)
            self.reader = FileReader(store)
            self.folders = Folders(store)
            self.mover = Mover(store)
            self._feedback = Feedback(store, self.reader, self.mover)
            self._latest: tuple[object, Proposal] | None = None
            self._drives_noted_for: object = None
            self._told_problem = ""
            try:
                self._open(last_good_rules)
            except BaseException:
                store.close()
                raise

    def _open(self, last_good_rules: bool) -> None:
        store = self.store
        store.refresh()
        with store.home.lock.attempt() as is_ours:
            if is_ours:
                store.home.sweep()
                with self.mover.transaction():
                    store.publish()
        if store.rules_file.problem and not (last_good_rules and store.rules_file.is_usable):
            raise store.rules_file.problem
        self.refresh()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self.rest()
        self.store.close()

    def rest(self) -> None:
        """Free what only work needs. The next call takes it up again."""
        self._latest = None
        self.reader.rest()
        self.folders.rest()
        self.store.rest()

    def propose(self, path: AnyPath) -> Proposal:
        """Where a file belongs. It moves and teaches nothing, and does not wait."""
        with plain_errors():
            self.refresh()
            item = item_at(path)
            self.reader.expect(item)
            return self._propose(item)

    def apply(self, proposal: Proposal) -> Path:
        """File it under the first option, unconfirmed; return the new path."""
        if not proposal.options:
            raise SorterError(f"There is no option for {proposal.item.name}. Use teach() instead.")
        if proposal.is_in_place:
            return proposal.path
        with plain_errors():
            orders = [filing_for(proposal)]
            self.carry_out(orders)
            return _outcome(orders[0])

    def teach(self, path: AnyPath, folder: AnyPath) -> Path:
        """The user's word: move the file there and learn. A relative folder starts at the root."""
        with self.writing():
            return _outcome(self.correct(item_at(path), self.resolve(folder), Reply()))

    def undo(self) -> Path | None:
        """Take back the last move and what it taught; return the file's path, if there was one."""
        orders = self.undo_last(1)
        return _outcome(orders[0]) if orders else None

    # The rest serves the commands and the daemon, and may change between releases.

    def refresh(self) -> None:
        """Take in what other processes and editors have changed."""
        self.store.refresh()
        problem = str(self.store.rules_file.problem or "")
        if problem and problem != self._told_problem:
            self.store.warn(f"{problem} The last good rules stay in force until then.")
        self._told_problem = problem

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Be the only writer. What is learned meanwhile reaches rules.json at the end."""
        with plain_errors(), self.mover.transaction():
            self.refresh()
            self.note_drives()
            yield
            self.store.publish()

    def note_drives(self) -> None:
        """Drives are noted while they are there, so that their absence shows later."""
        document, root = self.store.rules_file.document, self.store.settings.root
        if self._drives_noted_for is not document.raw_settings:
            self._drives_noted_for = document.raw_settings
            places = {root, *(rule.destination.fixed(root) for rule in document.rules)}
            self.store.record(new_places(self.store, places, in_use=False))

    def resolve(self, folder: AnyPath) -> str:
        """The folder that a person means."""
        text, root = os.fspath(folder), self.store.settings.root
        if not text.strip() or "\0" in text:
            raise SorterError("The folder has no usable name. Give one such as Documents/Invoices.")
        place = os.path.normpath(text) if os.path.isabs(text) else absolute(text, root)
        return canonical(place)

    def inboxes(self) -> Inboxes:
        return Inboxes(self.store.home.path, self.store.rules_file.document, self.store.database)

    def proposer(self) -> Proposer:
        return Proposer(self.store, self.reader, self.folders)

    def _propose(self, item: Item) -> Proposal:
        """An answer mostly follows its own proposal, which then need not be made again."""
        state = item, self.store.last_event(), self.store.rules_file.document
        self._latest = state, next(self.proposer().propose([item], thorough=True))
        return self._latest[1]

    def carry_out(self, orders: Sequence[Filing], on_each: OnEach = None) -> None:
        if orders:
            with plain_errors(), self.mover.transaction():
                self.note_drives()
            self.mover.carry_out(orders, on_each)

    def correct(
        self, item: Item, folder: str, reply: Reply, move: MoveRecord | None = None
    ) -> Filing:
        """Teach about any file, whether it waits, was filed by the sorter or was learned from."""
        store = self.store
        if is_being_written(item):
            raise Busy(item.path)
        filing = store.database.filing_of(item)
        replaces = filing.lesson if filing else 0
        if filing and replaces:
            if os.path.dirname(filing.path) == folder == os.path.dirname(item.path):
                return Filing(item, folder, item.name, "answer", target=item.path, is_done=True)
            store.record([events.Retract(replaces)])
        move = move or (store.database.move(filing.move) if filing else None)
        if move and move.cause in UNCONFIRMED:
            return self._feedback.judge(move, item, folder, reply, replaces)
        state = item, store.last_event(), store.rules_file.document
        proposal = (
            self._latest[1] if self._latest and self._latest[0] == state else self._propose(item)
        )
        return self._feedback.answer([proposal], folder, reply, replaces=replaces)[0]

    def answer(
        self, proposals: Sequence[Proposal], folder: str, reply: Reply, on_each: OnEach = None
    ) -> list[Filing]:
        """Act on the answer to a question, for those files that still are as they were."""
        with self.writing():
            present, stale = [], []
            for proposal in proposals:
                item, now = proposal.item, Item.find(proposal.item.path)
                if now and now.stamp == item.stamp and not is_being_written(now):
                    present.append(proposal)
                else:
                    error = Busy(item.path) if now else Gone(item.path)
                    stale.append(Filing(item, folder, item.name, "answer", error=error))
            done = self._feedback.answer(present, folder, reply, on_each=on_each) if present else []
            return done + stale

    def refuse(self, proposal: Proposal, reply: Reply) -> None:
        with self.writing():
            self._feedback.refuse(proposal, reply)

    def trash(self, items: Sequence[Item]) -> list[Filing]:
        with self.writing():
            return self._feedback.trash(items)

    def leave(self, items: Sequence[Item]) -> None:
        with self.writing():
            self._feedback.leave(items)

    def undo_last(
        self, count: int, *, whole_batches: bool = False, on_each: OnEach = None
    ) -> list[Filing]:
        with self.writing():
            moves = undo.last_moves(self.store.database, count, whole_batches=whole_batches)
            return self.undo_moves(moves, on_each)

    def undo_moves(self, moves: Sequence[MoveRecord], on_each: OnEach = None) -> list[Filing]:
        """Take these back, newest first, unless that has happened already."""
        database, done = self.store.database, []
        with self.writing():
            if not all(map(os.path.isdir, {os.path.dirname(move.target) for move in moves})):
                self.folders.look()
            waiting = [move.id for move in moves]
            # A file that moved twice comes back one step at a time.
            while current := database.moves_among(waiting, "state = 'done' ORDER BY id DESC"):
                earlier = {move.follows for move in current}
                waiting = [move.id for move in current if move.id in earlier]
                now = [move for move in current if move.id not in earlier]
                orders = undo.orders_to_undo(self.store, now)
                possible = [order for order in orders if not order.error]
                for order, move in zip(orders, now, strict=True):
                    if move.lesson and not order.error:
                        order.lesson = self._replaced_lesson(order)
                self.mover.carry_out(possible, on_each)
                done += orders
        return done

    def _replaced_lesson(self, undo_order: Filing) -> events.Example | None:
        """Undoing a correction brings back the lesson that it had replaced."""
        query = """SELECT earlier.folder FROM moves JOIN lessons ON lessons.id = moves.lesson
            JOIN lessons AS earlier ON earlier.id = lessons.replaces WHERE moves.id = ?"""
        if self.store.database.value(query, undo_order.undoes) != undo_order.folder:
            return None
        return self._feedback.example(undo_order.item, undo_order.folder)


def filing_for(proposal: Proposal) -> Filing:
    """To file it under its first option without the user's word."""
    first = proposal.options[0]
    cause: events.Cause = "unconfirmed"
    if proposal.automatic:
        cause = "rule" if proposal.is_granted else "trust"
    return Filing(
        *(proposal.item, first.place, first.name, cause),
        rules=" ".join([rule.key for rule in first.rules]),
        probability=proposal.guess_probability if proposal.guess == first.place else 0.0,
        is_trash=first.is_trash,
    )


def item_at(path: AnyPath) -> Item:
    """Links on the way to the file are resolved, so that one file has one path."""
    folder, name = os.path.split(os.path.abspath(path))
    return Item.at(os.path.join(os.path.realpath(folder), name))


def _outcome(order: Filing) -> Path:
    if order.error and not order.is_done:
        raise order.error
    return Path(order.target)
