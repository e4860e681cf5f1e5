"""The history, and the two views that follow from it: the database and what was learned."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from auto_sorter.files.paths import shorten
from auto_sorter.storage import events
from auto_sorter.storage.cursor import Cursor
from auto_sorter.storage.database import updates
from auto_sorter.storage.database.core import Database
from auto_sorter.storage.history import Diverged, History
from auto_sorter.storage.home import Home

if TYPE_CHECKING:
    from auto_sorter.storage.learned import Learned

# Hears what long work is under way, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]

_INDEXED_AT_ONCE = 2000
_LEARNED_AT_ONCE = 100


class Recorder:
    """Records events, and keeps the views in step with those that other processes record."""

    def __init__(
        self,
        home: Home,
        clock: Callable[[], float],
        warn: Callable[[str], None],
        progress: Progress,
    ) -> None:
        self.home = home
        self.clock = clock
        self.progress = progress
        self.history = History(home, warn)
        self.database = Database(home)
        self._learned: Learned | None = None
        # The history's stamp as each view last saw it.
        self._database_stamp: tuple[int, ...] | None = None
        self._learned_stamp: tuple[int, ...] | None = None

    def ensure_key(self) -> None:
        """Make the key if there is none. Lessons sealed with a lost one have to be read again."""
        if self.home.stored_key():
            return
        with self.home.lock:
            if self.home.stored_key():
                return
            if self.history.stamp():
                self.catch_up()
            if self.last_event():
                self.history.tell_of_loss(
                    f"{shorten(self.home.key_file)} was missing or damaged, so what was learned"
                    " from the words in files is void. `auto-sorter learn` reads them again."
                )
                self.history.rewrite(_outdated, self.last_event())
            self.home.key  # noqa: B018  (It is made on first use.)

    def refresh(self) -> None:
        """Catch up, unless that means waiting for a move in another process."""
        if self._is_database_behind():
            is_blank = not self.database.cursor().epoch
            with self.home.lock.attempt(float("inf") if is_blank else 0.0) as is_ours:
                if is_ours:
                    self.catch_up()

    def _is_database_behind(self) -> bool:
        if self.database.is_damaged:
            self.database.reopen()
            self._database_stamp = None
        return self.history.stamp() != self._database_stamp

    def catch_up(self) -> None:
        """Enter new events in the database. The caller holds the lock."""
        if not self._is_database_behind():
            return
        known = self.database.cursor()
        self.history.repair(known)
        self._database_stamp, stamp = None, self.history.stamp()
        with self.database.explained(), self.database.db:
            try:
                self._enter_new_events()
            except Diverged:
                self.database.clear()
                self._enter_new_events()
                self._notice_loss(known.event)
        self._database_stamp = stamp

    def _notice_loss(self, last_known: int) -> None:
        cursor = self.database.cursor()
        if cursor.event < last_known:
            self.history.tell_of_loss(
                f"{shorten(self.home.history)} has lost its last {last_known - cursor.event:,}"
                " events, with their lessons and moves. Restore it from a backup if you can."
            )
            # Revisions of rules.json refer to those ids, so they are not given out again.
            updates.enter(self.database, [], cursor._replace(event=last_known))

    def _enter_new_events(self) -> None:
        known = self.database.cursor()
        for batch, cursor in self._read(known, "Indexing the history", _INDEXED_AT_ONCE):
            if batch or cursor != known:
                updates.enter(self.database, batch, cursor)

    def _read(
        self, start: Cursor, label: str, batch_size: int
    ) -> Iterator[tuple[list[events.Event], Cursor | None]]:
        """As `History.read`, with progress if there is more than one batch."""
        total = 0
        for batch, cursor in self.history.read(start, batch_size):
            yield batch, cursor
            if total or not cursor:
                total = total or self.history.last_id() - start.event
                done = total if cursor else batch[-1].id - start.event
                self.progress(label, min(done, total), total)

    def last_event(self) -> int:
        return self.database.cursor().event

    def record(self, batch: Sequence[events.Event]) -> None:
        """Number the events, and make them durable."""
        if not batch:
            return
        with self.home.lock:
            self.catch_up()
            cursor, now = self.database.cursor(), self.clock()
            for number, event in enumerate(batch, cursor.event + 1):
                event.id, event.time = number, event.time or now
            cursor = self.history.append(batch, cursor)
            with self.database.explained(), self.database.db:
                updates.enter(self.database, batch, cursor)
            self._database_stamp = self.history.stamp()

    def learned(self, root: str) -> Learned:
        """What was learned, up to the end of the history."""
        from auto_sorter.storage.learned import Learned  # It imports numpy.

        stamp = self.history.stamp()
        # Taken out meanwhile, so that an interruption leaves nothing half taught behind.
        learned, self._learned = self._learned, None
        if learned is None or learned.root != root:
            learned, self._learned_stamp = Learned.load(self.home, root), None
        if stamp != self._learned_stamp:
            try:
                self._absorb_new_events(learned)
            except Diverged:
                learned = Learned(self.home, root)
                self._absorb_new_events(learned)
        self._learned, self._learned_stamp = learned, stamp
        return learned

    def _absorb_new_events(self, learned: Learned) -> None:
        for batch, cursor in self._read(
            learned.cursor, "Learning from the history", _LEARNED_AT_ONCE
        ):
            for event in batch:
                learned.absorb(event)
            learned.cursor = cursor or learned.cursor

    def rest(self) -> None:
        """Save what was learned, if that helps the next process, and free its memory."""
        learned, self._learned = self._learned, None
        if learned and learned.cursor != learned.saved_at:
            # Without a snapshot, the next start is only slower.
            with contextlib.suppress(OSError), self.home.lock.attempt() as is_ours:
                if is_ours and learned.cursor.epoch == self.database.cursor().epoch:
                    os.makedirs(self.home.snapshot, mode=0o700, exist_ok=True)
                    learned.save(self.home)


def _outdated(event: events.Event) -> events.Event:
    return replace(event, version=0) if isinstance(event, events.Lesson) else event
