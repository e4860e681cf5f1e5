"""Learning by watching: a file that the user moves or renames by hand teaches, or corrects."""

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
from auto_sorter.filing.feedback import Reply
from auto_sorter.filing.locating import locate
from auto_sorter.filing.parts import Parts
from auto_sorter.rules.quantities import DAY_SECONDS
from auto_sorter.storage import events
from auto_sorter.storage.database import hand_moves as queries
from auto_sorter.storage.database.hand_moves import Placed
from auto_sorter.storage.home import read_bytes
from auto_sorter.storage.stored_paths import StoredPaths

CORRECTION_DAYS = 30  # Moving a file later than this is tidying up, not a correction.
_FOLDERS_PER_LOOK = 15
_SLACK_SECONDS = 60  # A departure is heard of only after it has happened.


class HandMoves:
    def __init__(self, parts: Parts) -> None:
        self._departures = _Departures(parts)
        self._strays = _Strays(parts)

    def note_departed(self, items: Iterable[Item]) -> None:
        """These no longer wait in an inbox."""
        self._departures.add(items)

    def remember(self, waiting: Iterable[Item]) -> None:
        """Note what waits, so that moves made while nothing watches count too."""
        self._departures.save(waiting)

    def learn(self) -> list[str]:
        """Follow what has left the inboxes and the folders it was filed in; tell what it taught."""
        return self._departures.learn() + self._strays.learn()


class _Departures:
    """Files that have left an inbox, other than by the sorter's doing."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._store = parts.store
        self._paths = StoredPaths()
        self._departed: dict[str, Stamp] = {}
        # They were all still in the inbox at this time, and at this event.
        self._since, self._since_event = time.time(), self._store.last_event()
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            self._load()

    def _load(self) -> None:
        note = json.loads(read_bytes(self._store.home.waiting))
        files = {self._paths.absolute(path): Stamp(*stamp) for path, stamp in note["files"].items()}
        self._since, self._since_event = note["time"], note["event"]
        self._departed = {path: files[path] for path in files if not os.path.lexists(path)}

    def save(self, waiting: Iterable[Item]) -> None:
        stamps = self._departed | {item.path: item.stamp for item in waiting}
        files = {self._paths.stored(path): stamp for path, stamp in stamps.items()}
        note = {"time": self._since, "event": self._since_event, "files": files}
        self._store.home.jot(self._store.home.waiting, json.dumps(note).encode())

    def add(self, items: Iterable[Item]) -> None:
        self._departed.update((i.path, i.stamp) for i in items if not os.path.lexists(i.path))

    def learn(self) -> list[str]:
        departed, since, since_event = self._departed, self._since, self._since_event
        self._departed = {}
        self._since, self._since_event = time.time() - _SLACK_SECONDS, self._store.last_event()
        for source in queries.sources_since(self._store.database, since_event) if departed else ():
            departed.pop(source, None)
        if not departed:
            return []
        # Files that went together under their own names are one answer.
        answers: dict[tuple[str, str], list[Item]] = {}
        for path, item in locate(self._parts, departed, since).items():
            if not _is_in_inbox(self._parts, item):
                old_name = os.path.basename(path)
                arrived_as = "" if old_name == item.name else old_name
                answers.setdefault((os.path.dirname(item.path), arrived_as), []).append(item)
        return [told for key, items in answers.items() for told in self._teach(items, *key)]

    def _teach(self, found: Sequence[Item], folder: str, arrived_as: str) -> list[str]:
        parts = self._parts
        with parts.writing():
            items = [item for item in found if not self._store.database.filing_of(item)]
            proposals = list(parts.proposer().propose(items, thorough=True))
            reply = Reply("dragged", arrived_as=arrived_as)
            filings = parts.feedback.answer(proposals, folder, reply)
        return [f"Learned from your move of {shorten(f.target)}" for f in filings if f.is_done]


class _Strays:
    """Files that were filed lately, by the sorter or by hand, and are no longer there."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._store = parts.store
        self._modified_ns: dict[str, int] = {}  # Of each folder filed to, when it was last listed.
        self._listed_at_event = -1
        self._not_found: set[Placed] = set()  # Of those with no move that could be given up.
        self._turns: Iterator[str] = iter(())

    def learn(self) -> list[str]:
        recent = self._store.clock() - CORRECTION_DAYS * DAY_SECONDS
        folders = self._next_folders(recent)
        missing = [placed for folder in folders for placed in self._missing(folder, recent)]
        if not missing:
            return []
        with self._parts.writing():
            self._parts.folders.look()  # A renamed folder is no correction, and neither is an undo.
            missing = [p for p in self._standing(missing) if not os.path.lexists(p.path)]
        return self._follow(missing) if missing else []

    def _standing(self, files: Sequence[Placed]) -> list[Placed]:
        return [placed for placed in files if queries.is_standing(self._store.database, placed)]

    def _next_folders(self, recent: float) -> list[str]:
        """All after a change. Otherwise the latest few, and some of the others in turn."""
        if self._listed_at_event != self._store.last_event():
            self._listed_at_event = self._store.last_event()
            folders = queries.folders_filed_to(self._store.database, recent)
            self._modified_ns = {folder: self._modified_ns.get(folder, -1) for folder in folders}
            self._turns = itertools.cycle(folders[_FOLDERS_PER_LOOK:])
            return folders
        groups = self._modified_ns, self._turns
        return [folder for group in groups for folder in itertools.islice(group, _FOLDERS_PER_LOOK)]

    def _missing(self, folder: str, recent: float) -> list[Placed]:
        """If the folder has changed, the files that it lacks."""
        database, known_ns = self._store.database, self._modified_ns[folder]
        try:
            modified_ns = os.stat(folder).st_mtime_ns
            names = set(os.listdir(folder)) if modified_ns != known_ns else set()
        except FileNotFoundError:
            modified_ns, names = 0, set()
        except OSError:
            return []
        if modified_ns == known_ns or drives.absent_drive(folder, database.places("drive")):
            return []
        self._modified_ns[folder] = modified_ns
        files = queries.placed_in(database, folder, recent)
        return [p for name, p in files.items() if name not in names and p not in self._not_found]

    def _follow(self, missing: Sequence[Placed]) -> list[str]:
        since = time.time() - (self._store.clock() - min(placed.time for placed in missing))
        found = locate(self._parts, {placed.path: placed.stamp for placed in missing}, since)
        told: list[str] = []
        batch: list[events.Event] = []
        with self._parts.writing():
            for placed in self._standing(missing):  # Another process may have moved some on.
                item = found.get(placed.path)
                if item and _is_in_inbox(self._parts, item) and not _is_only_renamed(placed, item):
                    batch += self._taken_back(placed, item)
                elif item:
                    with contextlib.suppress(SorterError):
                        told.append(self._correct(placed, item))
                if placed.move:
                    batch.append(events.Lost(placed.move))
                elif not item:
                    self._not_found.add(placed)
            self._store.record(batch)
        return told

    def _correct(self, placed: Placed, item: Item) -> str:
        move = self._store.database.move(placed.move)
        self._parts.feedback.correct(item, os.path.dirname(item.path), Reply("dragged"), move)
        deed = "new name for" if _is_only_renamed(placed, item) else "move of"
        return f"Corrected by your {deed} {shorten(item.path)}"

    def _taken_back(self, placed: Placed, item: Item) -> list[events.Event]:
        """Putting a file back in an inbox counts as an undo."""
        found: list[events.Event] = [events.Retract(placed.lesson)] if placed.lesson else []
        found.append(events.Mark("undone", item.path, item.stamp, birth_ns(item.path)))
        if move := self._store.database.move(placed.move):
            found.append(events.Distrust(os.path.dirname(placed.path), move.cause == "trust"))
        return found


def _is_only_renamed(placed: Placed, item: Item) -> bool:
    return os.path.dirname(item.path) == os.path.dirname(placed.path)


def _is_in_inbox(parts: Parts, item: Item) -> bool:
    folder = os.path.dirname(item.path)
    return any(folder == watched.path for watched in parts.store.settings.watch)
