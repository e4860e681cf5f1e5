"""Learning by watching: a file that the user moves by hand teaches, or corrects."""

import contextlib
import itertools
import json
import os
import time
from collections.abc import Iterable, Iterator, Sequence

from auto_sorter.errors import SorterError
from auto_sorter.files import drives
from auto_sorter.files.item import Item, Stamp
from auto_sorter.files.paths import shorten
from auto_sorter.files.system import birth_ns
from auto_sorter.files.tree import files_in
from auto_sorter.filing.feedback import Reply
from auto_sorter.rules.quantities import DAY_SECONDS
from auto_sorter.sorter.core import Sorter
from auto_sorter.storage import events
from auto_sorter.storage.database.core import MoveRecord, below, blob
from auto_sorter.storage.home import read_bytes

CORRECTION_DAYS = 30  # Moving a file later than this is tidying up, not a correction.
_COARSEST_TICK_SECONDS = 2
_FOLDERS_PER_LOOK = 15


class Drags:
    def __init__(self, sorter: Sorter) -> None:
        self._sorter = sorter
        self._store = sorter.store
        self._memo = os.path.join(sorter.store.home.running, "inboxes.json")
        self._departed: dict[str, Stamp] = {}
        self._since = time.time()  # They were all still in the inbox then.
        self._since_event = sorter.store.last_event()
        self._folder_times: dict[str, int] = {}
        self._folders_at_event = -1
        self._turns: Iterator[str] = iter(())

    def remember(self, waiting: Iterable[Item]) -> None:
        """Note what waits, so that moves made while nothing watches count too."""
        listing = self._departed | {item.path: item.stamp for item in waiting}
        memo = {"time": self._since, "event": self._since_event, "files": listing}
        self._store.home.jot(self._memo, json.dumps(memo).encode())

    def recall(self) -> None:
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            memo = json.loads(read_bytes(self._memo))
            gone = {
                p: Stamp(*stamp) for p, stamp in memo["files"].items() if not os.path.lexists(p)
            }
            self._departed, self._since, self._since_event = gone, memo["time"], memo["event"]

    def note_departed(self, items: Iterable[Item]) -> None:
        self._departed.update((item.path, item.stamp) for item in items)

    def learn(self) -> list[str]:
        """Follow what has left the inboxes and the folders it was filed in; tell what it taught."""
        departed, self._departed = self._departed, {}
        since, since_event = self._since, self._since_event
        # Some slack, as a departure is heard of only after it has happened.
        self._since, self._since_event = time.time() - 60, self._store.last_event()
        if departed:
            for move in self._store.database.moves("id > ? AND state != 'failed'", since_event):
                departed.pop(move.source, None)
        told = self._learn_from_departed(departed, since) if departed else []
        strayed = self._strayed()
        return told + (self._learn_from_strayed(strayed) if strayed else [])

    def _learn_from_departed(self, departed: dict[str, Stamp], since: float) -> list[str]:
        by_folder: dict[str, list[Item]] = {}
        for item in self._find(departed, since).values():
            if not self._is_in_inbox(item):
                by_folder.setdefault(os.path.dirname(item.path), []).append(item)
        told: list[str] = []
        for folder, found in by_folder.items():
            with self._sorter.writing():
                items = [item for item in found if not self._store.database.filing_of(item)]
                proposals = list(self._sorter.proposer().propose(items, thorough=True))
                orders = self._sorter.answer(proposals, folder, Reply("dragged"))
            told += (f"Learned from your move of {shorten(o.target)}" for o in orders if o.is_done)
        return told

    def _strayed(self) -> list[MoveRecord]:
        """Recent moves whose files are no longer where they were put."""
        database = self._store.database
        recent = self._store.clock() - CORRECTION_DAYS * DAY_SECONDS
        missing: list[int] = []
        for folder in self._folders_to_check(recent):
            known = self._folder_times[folder]
            try:
                modified = os.stat(folder).st_mtime_ns
                names = set(os.listdir(folder)) if modified != known else set()
            except FileNotFoundError:
                modified, names = 0, set()
            except OSError:
                continue
            if modified != known and not drives.absent_drive(folder, database.places("drive")):
                self._folder_times[folder] = modified
                query = "SELECT path, move FROM filed WHERE move AND path BETWEEN ? AND ?"
                for path, move in database.rows(query, *below(folder)):
                    parent, _, name = path.rpartition(os.sep)
                    missing += [move] if parent == folder and name not in names else []
        if not missing:
            return []
        with self._sorter.writing():  # A renamed folder is no correction, and neither is an undo.
            self._sorter.folders.look()
            moves = database.moves_among(missing, "state = 'done'")
            return [
                move for move in moves if move.time > recent and not os.path.lexists(move.target)
            ]

    def _folders_to_check(self, recent: float) -> list[str]:
        """All after a change. Otherwise the latest few, and some of the others in turn."""
        if self._folders_at_event != self._since_event:
            self._folders_at_event = self._since_event
            rows = self._store.database.rows(
                """SELECT target FROM moves WHERE state = 'done' AND NOT trash AND NOT undoes
                   AND time > ? ORDER BY id DESC""",
                recent,
            )
            folders = (target.rpartition(os.sep)[0] for (target,) in rows)
            self._folder_times = {folder: self._folder_times.get(folder, -1) for folder in folders}
            self._turns = itertools.cycle(list(self._folder_times)[_FOLDERS_PER_LOOK:])
            return list(self._folder_times)
        groups = (self._folder_times, self._turns)
        return [folder for group in groups for folder in itertools.islice(group, _FOLDERS_PER_LOOK)]

    def _learn_from_strayed(self, moves: Sequence[MoveRecord]) -> list[str]:
        since = time.time() - (self._store.clock() - min(move.time for move in moves))
        found = self._find({move.target: move.stamp for move in moves}, since)
        told: list[str] = []
        with self._sorter.writing():
            batch: list[events.Event] = []
            for move in moves:
                item, chosen = found.get(move.target), os.path.dirname(move.target)
                if not self._store.database.filed(
                    "path = ? AND move = ?", blob(move.target), move.id
                ):
                    continue  # Another process has moved it on meanwhile.
                if item and self._is_in_inbox(item):
                    batch += [events.Retract(move.lesson)] if move.lesson else []
                    batch.append(events.Mark("undone", item.path, item.stamp, birth_ns(item.path)))
                    batch.append(events.Distrust(chosen, move.cause == "trust"))
                elif item and (folder := os.path.dirname(item.path)) != chosen:
                    with contextlib.suppress(SorterError):
                        self._sorter.correct(item, folder, Reply("dragged"), move)
                        told.append(f"Corrected by your move of {shorten(item.path)}")
                batch.append(events.Lost(move.id))
            self._store.record(batch)
        return told

    def _is_in_inbox(self, item: Item) -> bool:
        folder = os.path.dirname(item.path)
        return any(folder == watched.path for watched in self._store.settings.watch)

    def _find(self, wanted: dict[str, Stamp], since: float) -> dict[str, Item]:
        """Where these files are now: by inode or, on another drive, by name, size and date."""
        settings, since = self._store.settings, since - _COARSEST_TICK_SECONDS
        by_inode = {stamp.inode: path for path, stamp in wanted.items()}
        by_name = {(os.path.basename(path), stamp.size): path for path, stamp in wanted.items()}
        known = [*settings.learn_from, *self._store.database.places("folder")]
        found: dict[str, Item] = {}
        for roots in ([*known, *(watched.path for watched in settings.watch)], [settings.root]):
            for folder, status in self._sorter.folders.walk(roots).items():
                if len(found) == len(wanted):
                    return found
                nearby = [Item.of(folder, os.path.basename(folder), status)]
                nearby += files_in(folder) if status.st_mtime >= since else []
                for item in filter(None, nearby):
                    path = by_inode.get(item.stamp.inode) or by_name.get(
                        (item.name, item.stamp.size)
                    )
                    if path and item.path != path and self._is_same(item, wanted[path], since):
                        found.setdefault(path, item)
        return found

    def _is_same(self, item: Item, stamp: Stamp, since: float) -> bool:
        if item.stamp.inode == stamp.inode:
            # Perhaps edited since. A new file that reuses the inode was born later.
            return item.stamp == stamp or 0 < birth_ns(item.path) < stamp.modified_ns
        apart_seconds = abs(item.stamp.modified_ns - stamp.modified_ns) / 1e9
        is_alike = not item.is_folder and apart_seconds <= _COARSEST_TICK_SECONDS
        return (
            is_alike
            and item.touched >= since
            and not self._store.database.has_filed(item.path, item.stamp)
        )
