"""The inbox is the queue: a file that lies there waits, unless the history says to leave it."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from auto_sorter.errors import SorterError
from auto_sorter.files import projects, ready
from auto_sorter.files.item import Item
from auto_sorter.files.paths import disk_spelling, is_within, real_path, shorten
from auto_sorter.rules.document import Document
from auto_sorter.rules.quantities import DAY_SECONDS
from auto_sorter.rules.settings import Watched, user_home
from auto_sorter.storage.database.core import Database, Marks


class Waiting(NamedTuple):
    items: list[Item]
    held: set[str]  # Paths that a download's or an editor's sidecar holds back.


class Inboxes:
    def __init__(
        self,
        home: str,
        document: Document,
        database: Database,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._clock = clock
        self._home = home
        self._document = document
        self._database = database

    def waiting_at(self, path: str) -> Waiting:
        """What a person means by naming this path: a file, or a folder to tidy."""
        real = real_path(path)
        for watched in self._document.settings.watch:
            if watched.path == real:
                return self.waiting(watched)
        if is_within(user_home(), real):
            raise SorterError(f"{real} holds your whole home folder. Name one such as ~/Downloads.")
        if os.path.isdir(real) and not _is_whole(real):
            items, held = self.waiting(Watched(real), with_filed=True)
            if any(is_within(real, top) for top in self._document.settings.learn_from):
                items = [item for item in items if not item.is_folder]  # Those are the tree.
            return Waiting(items, held)
        item = item_at(path)
        is_held = ready.is_partial(item.name) or ready.is_held(item)
        return Waiting([item], {item.path} if is_held else set())

    def waiting(self, inbox: Watched, *, with_filed: bool = False) -> Waiting:
        if inbox.path == self._home:
            raise SorterError(
                f"{shorten(inbox.path)} is the sorter's own home. Name another folder."
            )
        has_leftover_rules = bool(self._document.leftover_rules)
        try:
            items, held = ready.list_inbox(
                inbox.path, inbox.recursive, with_partials=has_leftover_rules
            )
        except OSError as error:
            raise SorterError.from_os(f"Cannot read {shorten(inbox.path)}", error) from error
        if has_leftover_rules:
            items = list(filter(self._is_whole_or_wanted, items))
        else:
            items = [item for item in items if not ready.is_empty(item)]
        if not items:
            return Waiting([], held)
        ignore, marks = self._document.settings.ignore, Marks(self._database, items)
        filed = self._database.filed_below(inbox.path)
        placed = {sighting.path: sighting for sighting in filed}
        items = [
            item
            for item in items
            if not ignore.match(item.path)
            and "left" not in marks.of(item)
            and (with_filed or not (item.path in placed and placed[item.path].is_of(item)))
        ]
        if inbox.recursive or any(item.is_folder for item in items):
            items = self._outside_destinations(items, inbox.path, placed)
        return Waiting(items, held)

    def _is_whole_or_wanted(self, item: Item) -> bool:
        """An empty file or a broken-off download waits only if a rule names such files."""
        if ready.is_empty(item) or ready.is_partial(item.name):
            return self._document.wants_leftovers(item, self._clock())
        return True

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
        places = set(self._document.folders())
        places |= {settings.fallback.fixed(settings.root)} if settings.fallback else set()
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


def item_at(path: str | os.PathLike[str]) -> Item:
    """With its companions. Links on the way to it are resolved, so that one file has one path."""
    folder, name = os.path.split(os.path.abspath(path))
    return ready.with_companions(
        Item.at(disk_spelling(os.path.join(os.path.realpath(folder), name)))
    )


def _is_whole(folder: str) -> bool:
    """A project or a package is never taken apart."""
    try:
        return projects.is_closed(folder, os.listdir(folder))
    except OSError:
        return False
