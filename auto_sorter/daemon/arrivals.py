"""The files in one watched folder, from their first sight until they are complete."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from auto_sorter.daemon.watcher import Watcher
from auto_sorter.errors import SorterError
from auto_sorter.files import drives, ready
from auto_sorter.files.item import Item
from auto_sorter.files.paths import shorten
from auto_sorter.files.system import birth_ns
from auto_sorter.rules.settings import Watched
from auto_sorter.sorter.core import Sorter
from auto_sorter.storage import events
from auto_sorter.storage.database.core import Marks

FINISHED_DOWNLOAD_SECONDS = 0.15
_RECHECK_SECONDS = 0.5
_MOST_PROBLEMS = 10
_SCAN_SHARE = 0.2  # Of the time, at most, goes to listing the folder during a burst.


@dataclass(slots=True)
class Entry:
    """Times are Unix seconds, which go on while the machine sleeps."""

    item: Item
    appeared: float
    changed: float  # When it was last seen to change.
    due: float  # When to look at it next.
    is_backlog: bool = False
    is_asked: bool = False
    is_scheduled: bool = False
    setbacks: int = 0
    problem: str = ""


class Arrivals:
    def __init__(self, sorter: Sorter, watched: Watched, wake: Callable[[], None]) -> None:
        self._sorter = sorter
        self.watched = watched
        self.watcher = Watcher(watched, wake)
        self.entries: dict[str, Entry] = {}
        self.problem = ""
        self.is_listed = False
        self._lively_entries: list[Entry] | None = None
        self._held: set[str] = set()
        self._next_scan = 0.0
        self._identity: object = None
        self._away: dict[object, dict[str, Entry]] = {}  # Of folders that were swapped out.

    def _lively(self) -> list[Entry]:
        """Those with a time or a problem, so that a backlog costs an idle daemon nothing."""
        if self._lively_entries is None:
            entries = self.entries.values()
            self._lively_entries = [e for e in entries if e.due < math.inf or e.problem]
        return self._lively_entries

    def seconds_until_due(self) -> float:
        scan = self._next_scan - time.monotonic() if self.watcher.is_stale else math.inf
        soonest = min((entry.due for entry in self._lively()), default=math.inf)
        return min(scan, soonest - time.time())

    def problems(self) -> list[str]:
        found = [self.problem, *(entry.problem for entry in self._lively())]
        return list(dict.fromkeys(filter(None, found)))[:_MOST_PROBLEMS]

    def reconsider(self) -> None:
        """The rules have changed, so whatever was decided is due again."""
        self.watcher.is_stale, self._lively_entries = True, None
        for entry in self.entries.values():
            if entry.is_asked or entry.is_scheduled or entry.setbacks:
                entry.due, entry.setbacks = min(entry.due, entry.changed + ready.QUIET_SECONDS), 0

    def is_filling(self) -> bool:
        """Whether more files are about to be complete. One long download does not count."""
        now = time.time()
        return any(
            entry.due <= now or (entry.due - now < ready.QUIET_SECONDS and now - entry.appeared < 3)
            for entry in self._lively()
        )

    def scan(self) -> tuple[list[Item], list[Item]]:
        """List the folder if it may have changed. Return what has left, and any backlog found."""
        started = time.monotonic()
        if not self.watcher.is_stale or started < self._next_scan:
            return [], []
        self.watcher.check()
        self.watcher.is_stale, self._lively_entries = False, None
        finished, self.watcher.finished = self.watcher.finished, {}
        is_first = self.watcher.identity != self._identity or not self.is_listed
        if self.watcher.identity != self._identity:
            self._away[self._identity], self._identity = self.entries, self.watcher.identity
            self.entries = self._away.pop(self._identity, {})
        try:
            self._note_backlog()
            items, self._held = self._sorter.inboxes().waiting(self.watched)
        except SorterError as error:
            self.problem = str(error)
            return [], []
        self.problem, self.is_listed = "", True
        before, self.entries = self.entries, {}
        new = [item for item in items if item.path not in before]
        for item in items:
            self.entries[item.path] = self._update(before.pop(item.path, None), item, is_first)
        for entry in filter(None, map(self.entries.get, finished)):
            entry.due = min(entry.due, time.time() + FINISHED_DOWNLOAD_SECONDS)
        self._next_scan = time.monotonic() + (time.monotonic() - started) / _SCAN_SHARE
        return [entry.item for entry in before.values()], self._backlog_among(
            new
        ) if is_first else []

    def _update(self, entry: Entry | None, item: Item, is_first: bool) -> Entry:
        if entry and entry.item.stamp == item.stamp:
            entry.item = item
            return entry
        now = time.time()
        if entry and entry.item.stamp.inode == item.stamp.inode:
            entry.item, entry.changed = item, now
            entry.due = math.inf if entry.is_backlog else now + ready.QUIET_SECONDS
            return entry
        # The clock of a file server may differ from ours, so only what we saw ourselves counts.
        changed = min(now, item.touched) if is_first and not self.watcher.is_polling else now
        return Entry(item, changed, changed, changed + ready.QUIET_SECONDS)

    def _backlog_among(self, items: list[Item]) -> list[Item]:
        marks = Marks(self._sorter.store.database, items)
        backlog = [item for item in items if "backlog" in marks.of(item)]
        for item in backlog:
            self.entries[item.path].is_backlog = True
            self.entries[item.path].due = math.inf
        return backlog

    def _note_backlog(self) -> None:
        """What lies in a folder before it is first watched is never moved unasked."""
        store, (path, recursive, _) = self._sorter.store, self.watched
        place = events.Place("tree" if recursive else "inbox", path)
        if drive := drives.absent_drive(path, store.database.places("drive")):
            raise SorterError(
                f"Cannot watch {shorten(path)}. Plug in the drive at {shorten(drive)}."
            )
        if path in store.database.places(place.kind):
            return
        try:
            items, _ = ready.list_inbox(path, recursive)
        except OSError as error:
            raise SorterError.from_os(f"Cannot read {shorten(path)}", error) from error
        with store.locked():
            if path not in store.database.places(place.kind):
                marks = (events.Mark("backlog", i.path, i.stamp, birth_ns(i.path)) for i in items)
                store.record([*marks, place])

    def complete(self, most: int) -> list[Entry]:
        """Entries that are due and, as checked just now, complete and in nobody's hands."""
        now = time.time()
        found: list[Entry] = []
        for entry in [entry for entry in self._lively() if entry.due <= now][:most]:
            self._lively_entries = None
            item = Item.find(entry.item.path)
            if item is None:
                entry.due, self.watcher.is_stale = now + ready.QUIET_SECONDS, True
            elif item.stamp != entry.item.stamp:
                self.entries[item.path] = self._update(entry, item, is_first=False)
            elif item.path in self._held or ready.is_being_written(item, ready.QUIET_SECONDS):
                # The longer it has been in use, the less often we look.
                entry.due = now + min(30.0, max(_RECHECK_SECONDS, (now - entry.changed) / 10))
            else:
                found.append(entry)
        return found
