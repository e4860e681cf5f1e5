"""The items in one watched folder, from their first sight until they are complete."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from auto_sorter.daemon.watcher import Watcher
from auto_sorter.errors import SorterError
from auto_sorter.files import ready
from auto_sorter.files.item import Item
from auto_sorter.sorter.watching import Watched, Watching

FINISHED_DOWNLOAD_SECONDS = 0.15
_RECHECK_SECONDS = 0.5
_LONGEST_RECHECK_SECONDS = 30.0
_NEW_SECONDS = 3.0
_MOST_PROBLEMS = 10
_SCAN_SHARE = 0.2  # Of the time, at most, goes to listing the folder during a burst.


@dataclass(slots=True)
class Entry:
    """Times are those of the sorter's clock."""

    item: Item
    appeared: float
    changed: float  # When any of its members was last seen to change.
    due: float  # When to look at it next.
    is_backlog: bool = False
    is_asked: bool = False
    is_scheduled: bool = False
    setbacks: int = 0
    problem: str = ""


class Changes(NamedTuple):
    departed: list[Item]
    backlog: list[Item]


class Arrivals:
    def __init__(self, watching: Watching, watched: Watched, wake: Callable[[], None]) -> None:
        self._watching = watching
        self._clock = watching.clock
        self.watched = watched
        self.watcher = Watcher(watched, wake)
        self.entries: dict[str, Entry] = {}
        self.problem = ""
        self._is_listed = False
        self._active_entries: list[Entry] | None = None
        self._held: set[str] = set()
        self._listed_at = 0.0
        self._next_scan = 0.0  # In monotonic time, as it limits the use of the processor.
        self._identity: object = None
        self._away: dict[object, dict[str, Entry]] = {}  # Of folders that were swapped out.

    def _active(self) -> list[Entry]:
        """Those with a time or a problem, so that a backlog costs an idle daemon nothing."""
        if self._active_entries is None:
            entries = self.entries.values()
            self._active_entries = [e for e in entries if e.due < math.inf or e.problem]
        return self._active_entries

    def seconds_until_due(self) -> float:
        if self.watcher.is_stale:
            return self._next_scan - time.monotonic()
        return min((entry.due for entry in self._active()), default=math.inf) - self._clock()

    def problems(self) -> list[str]:
        found = [self.problem, *(entry.problem for entry in self._active())]
        return list(dict.fromkeys(filter(None, found)))[:_MOST_PROBLEMS]

    def reconsider(self) -> None:
        """The rules have changed, so whatever was decided is due again."""
        self.watcher.is_stale, self._active_entries = True, None
        for entry in self.entries.values():
            if entry.is_asked or entry.is_scheduled or entry.setbacks:
                entry.due, entry.setbacks = min(entry.due, entry.changed + ready.QUIET_SECONDS), 0

    def is_filling(self) -> bool:
        """Whether more files are about to be complete. One long download does not count."""
        now = self._clock()
        return any(
            entry.due <= now
            or (entry.due - now < ready.QUIET_SECONDS and now - entry.appeared < _NEW_SECONDS)
            for entry in self._active()
        )

    def scan(self) -> Changes:
        """List the folder if it may have changed."""
        started = time.monotonic()
        if not self.watcher.is_stale or started < self._next_scan:
            return Changes([], [])
        self.watcher.check()
        self.watcher.is_stale, self._active_entries, self._listed_at = False, None, self._clock()
        finished, self.watcher.finished = self.watcher.finished, {}
        is_first = self.watcher.identity != self._identity or not self._is_listed
        if self.watcher.identity != self._identity:
            self._away[self._identity], self._identity = self.entries, self.watcher.identity
            self.entries = self._away.pop(self._identity, {})
        try:
            items, self._held = self._watching.waiting(self.watched)
        except SorterError as error:
            self.problem = str(error)
            return Changes([], [])
        self.problem, self._is_listed = "", True
        before, self.entries = self.entries, {}
        unknown = [item for item in items if item.path not in before] if is_first else []
        for item in items:
            self.entries[item.path] = self._update(before.pop(item.path, None), item, is_first)
        for entry in filter(None, map(self.entries.get, finished)):
            if not entry.item.companions:  # Of several members, only one is known to be finished.
                entry.due = min(entry.due, self._clock() + FINISHED_DOWNLOAD_SECONDS)
        backlog = self._watching.backlog_among(unknown) if unknown else []
        for item in backlog:
            self.entries[item.path].is_backlog = True
            self.entries[item.path].due = math.inf
        self._next_scan = time.monotonic() + (time.monotonic() - started) / _SCAN_SHARE
        return Changes([entry.item for entry in before.values()], backlog)

    def _update(self, entry: Entry | None, item: Item, is_first: bool) -> Entry:
        if entry and _is_unchanged(entry.item, item):
            entry.item = item
            return entry
        now = self._clock()
        if entry and entry.item.stamp.inode == item.stamp.inode:
            if len(item.companions) != len(entry.item.companions):
                entry.is_asked = False  # The question has become another.
            entry.item, entry.changed = item, now
            entry.due = math.inf if entry.is_backlog else now + ready.QUIET_SECONDS
            return entry
        changed = now
        # The clock of a file server may differ from ours, so there only what we saw counts.
        if is_first and not self.watcher.is_polling:
            changed -= max(0.0, time.time() - max(member.touched for member in item.members))
        return Entry(item, changed, changed, changed + ready.QUIET_SECONDS)

    def complete(self, most: int) -> list[Entry]:
        """Entries that are due and, as checked just now, complete and in nobody's hands."""
        now = self._clock()
        # A change that has not been listed yet may be the arrival of a companion.
        known_until = self._listed_at if self.watcher.is_stale else now
        found: list[Entry] = []
        for entry in [entry for entry in self._active() if entry.due <= known_until][:most]:
            self._active_entries = None
            members = entry.item.members
            if not all(map(_is_as_listed, members)):
                entry.due, self.watcher.is_stale = now + ready.QUIET_SECONDS, True
            elif any(m.path in self._held for m in members) or self._is_written(entry, now):
                # The longer it has been in use, the less often we look.
                pause = max(_RECHECK_SECONDS, (now - entry.changed) / 10)
                entry.due = now + min(_LONGEST_RECHECK_SECONDS, pause)
            else:
                found.append(entry)
        return found

    def _is_written(self, entry: Entry, now: float) -> bool:
        """The insides of a folder must be quiet too, and their times are the system's."""
        ahead_seconds = max(0.0, now - time.time())
        return ready.is_being_written(entry.item, ready.QUIET_SECONDS - ahead_seconds)


def _is_unchanged(old: Item, new: Item) -> bool:
    if not (old.companions or new.companions):
        return old.stamp == new.stamp
    return [(m.path, m.stamp) for m in old.members] == [(m.path, m.stamp) for m in new.members]


def _is_as_listed(member: Item) -> bool:
    now = Item.find(member.path)
    return now is not None and now.stamp == member.stamp
