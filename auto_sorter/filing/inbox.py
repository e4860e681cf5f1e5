"""The inbox is the queue: a file that lies there waits, unless the history says to leave it."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from auto_sorter.errors import SorterError
from auto_sorter.files import ready
from auto_sorter.files.item import Item
from auto_sorter.files.paths import is_within, shorten
from auto_sorter.rules.document import Document
from auto_sorter.rules.quantities import DAY_SECONDS
from auto_sorter.rules.settings import Watched
from auto_sorter.storage.database.core import Database, Marks, below


class Waiting(NamedTuple):
    items: list[Item]
    held: set[str]  # Paths that a download's or an editor's sidecar holds back.


class Inboxes:
    def __init__(self, home: str, document: Document, database: Database) -> None:
        self._home = home
        self._document = document
        self._database = database

    def waiting(self, inbox: Watched) -> Waiting:
        if inbox.path == self._home:
            raise SorterError(
                f"{shorten(inbox.path)} is the sorter's own home. Name another folder."
            )
        try:
            items, held = ready.list_inbox(inbox.path, inbox.recursive)
        except OSError as error:
            raise SorterError.from_os(f"Cannot read {shorten(inbox.path)}", error) from error
        if not items:
            return Waiting([], held)
        ignore, marks = self._document.settings.ignore, Marks(self._database, items)
        filed = self._database.filed("path BETWEEN ? AND ?", *below(inbox.path))
        placed = {sighting.path: sighting for sighting in filed}
        items = [
            item
            for item in items
            if not ready.is_empty(item)
            and not ignore.match(item.path)
            and "left" not in marks.of(item)
            and not (item.path in placed and placed[item.path].is_of(item))
        ]
        if inbox.recursive or any(item.is_folder for item in items):
            items = self._outside_destinations(items, inbox.path, placed)
        return Waiting(items, held)

    def count(self) -> tuple[int, list[str]]:
        """How many files wait in all inboxes, and why some inboxes cannot be read."""
        paths: set[str] = set()
        problems = []
        for watched in self._document.settings.watch:
            try:
                paths.update(item.path for item in self.waiting(watched).items)
            except SorterError as error:
                problems.append(str(error))
        return len(paths), problems

    def _outside_destinations(
        self, items: list[Item], inbox: str, placed: Iterable[str]
    ) -> list[Item]:
        """A folder that things are sorted into is not itself sorted, nor is what it holds."""
        settings = self._document.settings
        destinations = [rule.destination for rule in self._document.rules if rule.mode != "never"]
        places = {d.fixed(settings.root) for d in (*destinations, settings.fallback) if d}
        places |= {self._home, settings.root, *settings.learn_from, *map(os.path.dirname, placed)}
        places |= {watched.path for watched in settings.watch} | set(
            self._database.places("folder")
        )
        inside = {place for place in places if place != inbox and is_within(place, inbox)}
        prefixes = tuple(os.path.join(place, "") for place in inside)
        return [
            item
            for item in items
            if not item.path.startswith(prefixes)
            and not (item.is_folder and any(is_within(place, item.path) for place in inside))
        ]

    def split_by_age(self, items: Sequence[Item], now: float) -> tuple[list[Item], list[Item]]:
        """Today's arrivals, newest first, and the backlog."""
        watched, marks = self._database.places("inbox"), Marks(self._database, items)
        fresh: list[tuple[float, Item]] = []
        old: list[tuple[float, Item]] = []
        for item in items:
            arrived = item.stamp.modified_ns / 1e9
            # Downloaders backdate files, but one that came under watch is known to be new.
            if os.path.dirname(item.path) in watched and "backlog" not in marks.of(item):
                arrived = max(arrived, item.touched)
            (fresh if now - arrived < DAY_SECONDS else old).append((-arrived, item))
        return [item for _, item in sorted(fresh)], [item for _, item in sorted(old)]
