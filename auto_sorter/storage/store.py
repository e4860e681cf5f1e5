"""Everything in the home, kept in step with the history and with other processes."""

import contextlib
import functools
import os
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from auto_sorter.errors import SorterError
from auto_sorter.files.paths import shorten
from auto_sorter.rules import merge
from auto_sorter.rules.confidence import credited
from auto_sorter.rules.document import Document
from auto_sorter.rules.rule import Raw, rule_key
from auto_sorter.rules.settings import Settings
from auto_sorter.rules.templates import as_destination
from auto_sorter.storage import events
from auto_sorter.storage.database import updates
from auto_sorter.storage.database.core import Database, blob
from auto_sorter.storage.history import Diverged, History
from auto_sorter.storage.home import Home
from auto_sorter.storage.rules_file import RulesFile

if TYPE_CHECKING:
    from auto_sorter.storage.learned import Learned


class Store:
    def __init__(self, home: Home, clock: Callable[[], float], warn: Callable[[str], None]) -> None:
        self.home = home
        self.clock = clock
        self.warn = warn
        home.prepare()
        self.history = History(home, warn)
        self.database = Database(home)
        self.rules_file = RulesFile(home, self)
        self._entered: tuple[int, ...] | None = None  # The history as the database last saw it.
        self._absorbed: tuple[int, ...] | None = None  # And as the mind did.
        self._mind: Learned | None = None
        self._written = functools.cache(as_destination)

    @property
    def settings(self) -> Settings:
        return self.rules_file.document.settings

    def refresh(self) -> None:
        """Take in what others have changed. It does not wait for a move in another process."""
        if self.history.stamp() != self._entered:
            is_blank = not self.database.cursor().epoch
            with self.home.lock.attempt(float("inf") if is_blank else 0.0) as is_ours:
                if is_ours:
                    self._catch_up()
        self.rules_file.refresh()

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Be the only writer, with everything up to date."""
        with self.home.lock:
            self._catch_up()
            self.rules_file.refresh()
            yield

    def _catch_up(self) -> None:
        if self.history.stamp() == self._entered:
            return
        self.history.repair()
        self._entered, stamp = None, self.history.stamp()
        with self.database.explained(), self.database.db:
            try:
                self._enter_new_events()
            except Diverged:
                self.database.clear()
                self._enter_new_events()
        self._entered = stamp

    def _enter_new_events(self) -> None:
        known = self.database.cursor()
        for batch, cursor in self.history.read(known):
            if batch or cursor != known:
                updates.enter(self.database, batch, cursor)

    def last_event(self) -> int:
        return self.database.cursor().event

    def record(self, batch: Sequence[events.Event]) -> None:
        """Number the events, from `last_event() + 1` on, and make them durable."""
        if not batch:
            return
        with self.home.lock:
            self._catch_up()
            cursor, now = self.database.cursor(), self.clock()
            for number, event in enumerate(batch, cursor.event + 1):
                event.id, event.time = number, event.time or now
            cursor = self.history.append(batch, cursor)
            with self.database.explained(), self.database.db:
                updates.enter(self.database, batch, cursor)
            self._entered = self.history.stamp()

    def learned(self, root: str | None = None) -> "Learned":
        """What was learned, up to the end of the history. The first call imports numpy."""
        from auto_sorter.storage.learned import Learned

        root = root or self.settings.root
        stamp = self.history.stamp()
        mind, self._mind = self._mind, None  # An interruption leaves no half-taught mind behind.
        if mind is None or mind.root != root:
            mind, self._absorbed = Learned.load(self.home, root), None
        if stamp != self._absorbed:
            try:
                self._absorb_new_events(mind)
            except Diverged:
                mind = Learned(root)
                self._absorb_new_events(mind)
        self._mind, self._absorbed = mind, stamp
        return mind

    def _absorb_new_events(self, mind: "Learned") -> None:
        for batch, cursor in self.history.read(mind.cursor):
            for event in batch:
                mind.absorb(event)
            mind.cursor = cursor or mind.cursor

    def rest(self) -> None:
        """Save the mind, if that helps the next process, and free its memory."""
        mind, self._mind = self._mind, None
        if mind and mind.cursor != mind.saved_at:
            # Without a snapshot, the next start is only slower.
            with contextlib.suppress(OSError), self.home.lock.attempt() as is_ours:
                if is_ours and mind.cursor.epoch == self.database.cursor().epoch:
                    os.makedirs(self.home.snapshot, mode=0o700, exist_ok=True)
                    mind.save(self.home)

    def close(self) -> None:
        self.rest()
        self.database.close()

    def publish(self, *, force: bool = False) -> None:
        """Bring rules.json up to date with the history. While it is broken, that waits."""
        taught = self.database.value("SELECT taught FROM progress")
        if force or (
            self.rules_file.problem is None and taught > self.rules_file.reflected_event()
        ):
            with self.locked():
                try:
                    if self.rules_file.problem is None:
                        self.rules_file.update(self._with_lessons, self.last_event())
                except OSError as error:
                    attempt = f"Cannot update {shorten(self.home.rules)}"
                    self.warn(str(SorterError.from_os(attempt, error)))

    def _with_lessons(self, document: Document) -> Document:
        changes = self.database.rows(
            "SELECT rule, change, direction FROM credits WHERE event > ? ORDER BY rowid",
            self.rules_file.reflected_event(),
        )
        rules = credited(document.raw_rules, changes)
        adopted = {rule_key(raw) for raw in rules}
        taken = {(raw["type"], raw["pattern"]) for raw in rules}
        learned = [
            raw
            for raw in self._learned_lines(document.settings.root)
            if (raw["type"], raw["pattern"]) not in taken or rule_key(raw) not in adopted
        ]
        return document.changed(rules=rules + learned)

    def _learned_lines(self, root: str) -> Iterator[Raw]:
        hidden = self.database.hidden_folders()
        for rule in self.learned().learner.listing(self.clock()):
            if rule.folder not in hidden and (destination := self._written(rule.folder, root)):
                yield {
                    "type": rule.type,
                    "pattern": rule.pattern,
                    "destination": destination,
                    "confidence": round(rule.confidence, 2),
                    "seen": rule.seen,
                    "source": "learned",
                }

    def was_learned(self, line: merge.Line, root: str) -> bool:
        return self.learned(root).learner.knows((line.type, line.pattern), line.folder)

    def was_deleted(self, line: merge.Line) -> bool:
        query = "SELECT 1 FROM deleted WHERE folder = ? AND (type = '' OR (type, pattern) = (?, ?))"
        return bool(self.database.value(query, blob(line.folder), line.type, blob(line.pattern)))

    def note_edit(self, edit: merge.Edit) -> None:
        batch: list[events.Event] = [events.Hide(folder, True) for folder in sorted(edit.emptied)]
        for lines, muted in ((edit.deleted, True), (edit.restored, False)):
            batch += (events.Mute((line.type, line.pattern), line.folder, muted) for line in lines)
        batch += (events.Hide(folder, False) for folder in {line.folder for line in edit.restored})
        self.record(batch)
