"""A file as rules see it. What is costly is fetched only when something asks for it."""

import copy
import datetime
import enum
import functools
import time
from typing import TYPE_CHECKING, Protocol

from auto_sorter.files.item import Item
from auto_sorter.senses.facts import Fact, Facts
from auto_sorter.senses.kinds import kind_of
from auto_sorter.senses.names import fold

if TYPE_CHECKING:
    from auto_sorter.senses.content import Content

METADATA = (
    *("sender", "subject", "author", "title", "producer"),
    *("camera", "artist", "album", "genre"),
)


class Reads(enum.IntEnum):
    """How much of a file something needs. Cheap tests go first."""

    NAME = 0
    OPENING = 1
    WHOLE = 2


class Reader(Protocol):
    def content(self, item: Item, *, deep: bool = False) -> Content: ...
    def extension(self, item: Item) -> str: ...
    def facts(self, item: Item) -> Facts: ...
    def date(self, item: Item) -> Fact: ...
    def date_needs_content(self, item: Item) -> bool: ...
    def other_date(self, item: Item) -> Fact | None: ...
    def origin(self, item: Item) -> str | None: ...
    def duplicate_of(self, item: Item) -> str | None: ...


class Undecided(Exception):
    """A condition could not be checked. The message says why."""


class Textless(Undecided):
    """Undecided on a picture, an archive or a folder, in which few expect text."""


class FileView:
    def __init__(self, item: Item, reader: Reader, now: float) -> None:
        self.item = item
        self.now = now
        self.name = fold(item.name)
        self.captures: dict[str, str] = {}  # What the named groups of regex conditions matched.
        self._reader = reader

    @property
    def content(self) -> Content:
        return self._reader.content(self.item)

    @property
    def whole_content(self) -> Content:
        return self._reader.content(self.item, deep=True)

    @functools.cached_property
    def facts(self) -> Facts:
        return self._reader.facts(self.item)

    @functools.cached_property
    def origin(self) -> str | None:
        return self._reader.origin(self.item)

    @functools.cached_property
    def duplicate_of(self) -> str | None:
        return self._reader.duplicate_of(self.item)

    @functools.cached_property
    def extension(self) -> str:
        """Without its dot; for a file with no ending, the real type."""
        return self._reader.extension(self.item)

    @functools.cached_property
    def kind(self) -> str | None:
        """A package, such as `Pages.app`, has the kind of its ending."""
        by_ending = kind_of(self.extension) or kind_of(self.extension.rpartition(".")[2])
        return by_ending or ("folder" if self.item.is_folder else None)

    @property
    def modified(self) -> float:
        return self.item.stamp.modified_ns / 1e9

    @property
    def arrived(self) -> float:
        """On the sorter's clock, which need not be the file system's."""
        return self.now - max(0.0, time.time() - self.item.touched)

    @functools.cached_property
    def is_dated_inside(self) -> bool:
        """Whether finding its date means reading it."""
        return self._reader.date_needs_content(self.item)

    @functools.cached_property
    def date_fact(self) -> Fact:
        return self._reader.date(self.item)

    @property
    def date(self) -> datetime.date:
        return datetime.date.fromisoformat(self.date_fact.value)

    def with_other_date(self) -> FileView | None:
        """The same file with day and month swapped, if they cannot be told apart."""
        other = self._reader.other_date(self.item)
        if other is None:
            return None
        view = copy.copy(self)
        view.date_fact = other
        return view
