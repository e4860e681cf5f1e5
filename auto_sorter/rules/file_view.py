"""A file as rules see it. Costly facts are fetched only when something asks for them."""

import contextlib
import datetime
import functools
import time
from typing import TYPE_CHECKING, Protocol

from auto_sorter.files.item import Item
from auto_sorter.senses.names import fold, split_name

if TYPE_CHECKING:
    from auto_sorter.senses.content import Content


class Senses(Protocol):
    def content(self, item: Item, *, deep: bool = False) -> "Content": ...
    def origin(self, item: Item) -> str | None: ...
    def duplicate_of(self, item: Item) -> str | None: ...


class Undecided(Exception):
    """A condition could not be checked. The message says why."""


class FileView:
    def __init__(self, item: Item, senses: Senses, now: float) -> None:
        self.item = item
        self.senses = senses
        self.now = now
        self.name = fold(item.name)
        self.captures: dict[str, str] = {}  # What the named groups of regex conditions matched.

    @property
    def content(self) -> "Content":
        return self.senses.content(self.item)

    @functools.cached_property
    def origin(self) -> str | None:
        return self.senses.origin(self.item)

    @functools.cached_property
    def duplicate_of(self) -> str | None:
        return self.senses.duplicate_of(self.item)

    @functools.cached_property
    def extension(self) -> str:
        """Without its dot; for a file with no ending, the real type."""
        if self.item.is_folder:
            return ""
        return split_name(self.name)[1][1:] or self.content.extension

    @property
    def kind(self) -> str | None:
        from auto_sorter.senses.kinds import kind_of

        if self.item.is_folder:
            return "folder"
        return kind_of(self.extension) or kind_of(self.extension.rpartition(".")[2])

    @property
    def modified(self) -> float:
        return self.item.stamp.modified_ns / 1e9

    @property
    def arrived(self) -> float:
        """On the sorter's clock, which need not be the file system's."""
        return self.now - max(0.0, time.time() - self.item.touched)

    @functools.cached_property
    def _named_date(self) -> tuple[int | None, int | None]:
        from auto_sorter.senses.dates import year_month_in_name

        return year_month_in_name(self.item.name) or (None, None)

    @property
    def is_dated_inside(self) -> bool:
        """Whether its date has to be looked for in its metadata."""
        from auto_sorter.senses.formats import DATED_ENDINGS

        return self._named_date[1] is None and self.extension in DATED_ENDINGS

    @functools.cached_property
    def date(self) -> datetime.date:
        """The document's own date: from its name, else its metadata, else the file's."""
        from auto_sorter.senses.dates import date_in_name

        year, month = self._named_date
        if year and month:
            return date_in_name(self.item.name) or datetime.date(year, month, 1)
        known = datetime.date.fromtimestamp(self.now)
        with contextlib.suppress(ValueError, OverflowError, OSError):
            known = datetime.date.fromtimestamp(self.modified)
        if self.is_dated_inside:
            with contextlib.suppress(ValueError):
                known = datetime.date.fromisoformat(self.content.metadata.get("date", "")[:10])
        return datetime.date(year, 1, 1) if year and year != known.year else known
