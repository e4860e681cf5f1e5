"""The senses, as the settings have them, with a memory of the last files read."""

import contextlib
import datetime
import functools
from collections.abc import Generator, Sequence
from typing import TYPE_CHECKING, Generic, TypeVar

from auto_sorter.errors import SorterError
from auto_sorter.files.item import Item
from auto_sorter.files.paths import shorten
from auto_sorter.filing.duplicates import find_original
from auto_sorter.senses.content import Content
from auto_sorter.senses.dates import date_in_name, year_month_in_name
from auto_sorter.senses.facts import FILE_TIME, IN_METADATA, IN_NAME, MONTH_IN_NAME, Fact, Facts
from auto_sorter.senses.kinds import PACKAGE_ENDINGS
from auto_sorter.senses.names import ending_of
from auto_sorter.senses.origin import origin_host
from auto_sorter.storage.store import Store

if TYPE_CHECKING:
    from auto_sorter.senses.readers import Readers

FILES_REMEMBERED = 200
_FOLDERS_NEAR_IN_MEANING = 10

T = TypeVar("T")


class _Recent(Generic[T]):
    """By stamp and name, so that what was read in the inbox still serves after the move."""

    def __init__(self) -> None:
        self._values: dict[tuple[object, str], T] = {}

    def get(self, item: Item) -> T | None:
        return self._values.get((item.stamp, item.name))

    def put(self, item: Item, value: T) -> T:
        self._values.pop((item.stamp, item.name), None)
        self._values[item.stamp, item.name] = value
        if len(self._values) > FILES_REMEMBERED:
            del self._values[next(iter(self._values))]
        return value


class FileReader:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._told: set[str] = set()
        self._forget()

    def _forget(self) -> None:
        self._contents = {deep: _Recent[Content]() for deep in (False, True)}
        self._scanned = _Recent[Content]()
        self._origins = _Recent[str]()

    @functools.cached_property
    def readers(self) -> "Readers":
        from auto_sorter.senses.readers import Readers

        return Readers()

    def rest(self) -> None:
        """Stop the workers and free the memory."""
        self._forget()
        if "readers" in vars(self):
            self.readers.close()

    def content(self, item: Item, *, deep: bool = False) -> Content:
        known = self._contents[deep]
        content = known.get(item) or known.put(item, self.readers.read(item.path, deep=deep))
        return self._with_ocr(item, content) if deep else self._scanned.get(item) or content

    def extension(self, item: Item) -> str:
        """Without its dot. A file with no ending has its real type; of folders, only packages."""
        ending = ending_of(item.name)
        if item.is_folder:
            return ending if ending in PACKAGE_ENDINGS else ""
        return ending or self.content(item).extension

    def is_private(self, item: Item) -> bool:
        return self.content(item).is_private

    def facts(self, item: Item) -> Facts:
        content = self.content(item)
        date = None
        year, month = year_month_in_name(item.name) or (None, None)
        if day := date_in_name(item.name):
            date = Fact(day.isoformat(), IN_NAME)
        elif year and month:
            date = Fact(f"{year}-{month:02}-01", MONTH_IN_NAME)
        elif "date" in content.metadata:
            date = Fact(content.metadata["date"], IN_METADATA)
        title = content.metadata.get("title") or content.text.partition("\n")[0][:80].strip()
        return Facts(date, title=Fact(title, "the heading") if title else None)

    def date(self, item: Item) -> Fact:
        """The day that the document is from or, failing that, the day the file was changed."""
        if date := self.facts(item).date:
            return date
        day = datetime.date.fromtimestamp(self._store.clock())
        with contextlib.suppress(ValueError, OverflowError, OSError):
            day = datetime.date.fromtimestamp(item.stamp.modified_ns / 1e9)
        return Fact(day.isoformat(), FILE_TIME)

    def expect(self, item: Item) -> None:
        """Have a first worker start while the learner loads."""
        if "readers" not in vars(self):
            self.readers.warm(item.path)

    def read_each(
        self, items: Sequence[Item], *, deep: bool = False
    ) -> Generator[Item, None, None]:
        """Each item once it has been read. All cores read on while the caller works."""
        contents = self.readers.read_many([item.path for item in items], deep=deep)
        for item, content in zip(items, contents, strict=True):
            self._contents[deep].put(item, content)
            yield item

    def read_ahead(self, items: Sequence[Item], *, deep: bool = False) -> None:
        """Read up to FILES_REMEMBERED files."""
        unread = [item for item in items if self._contents[deep].get(item) is None]
        if len(unread) > 1:
            list(self.read_each(unread, deep=deep))

    def origin(self, item: Item) -> str | None:
        host = self.marked_origin(item)
        if host is None and self._store.settings.browser_history:
            from auto_sorter.senses.optional.browsers import history_host

            try:
                if host := history_host(item.path, self._store.home.running):
                    self._origins.put(item, host)
            except SorterError as error:
                self._tell_once(str(error))
        return host

    def marked_origin(self, item: Item) -> str | None:
        """The origin, as far as it is known without opening a browser's history."""
        return self._origins.get(item) or origin_host(item.path)

    def duplicate_of(self, item: Item) -> str | None:
        return find_original(item, self._store.database)

    def features(self, item: Item, arrived: float, name: str | None = None) -> list[str]:
        from auto_sorter.learner.features import extract

        content, origin = self.content(item), self.marked_origin(item)
        return extract(name or item.name, item.stamp.size, arrived, content, origin)

    def look_closer(self, item: Item) -> bool:
        """Consult the slow senses that are on; tell whether they found something."""
        content, origin = self.content(item), self.marked_origin(item)
        return (self._with_ocr(item, content), self.origin(item)) != (content, origin)

    def _with_ocr(self, item: Item, content: Content) -> Content:
        if not self._store.settings.ocr:
            return content
        from auto_sorter.senses.optional.ocr import ocr_problem, wants_ocr

        if scanned := self._scanned.get(item):
            return scanned
        if not wants_ocr(item.name, content):
            return content
        seen = Content(problem=ocr_problem() or "")
        seen = seen if seen.problem else self.readers.ocr(item.path)
        if seen.problem:
            self._tell_once(f"No OCR: {seen.problem}")
        found = Content(
            seen.text or content.text, content.metadata, content.extension, seen.problem
        )
        return self._scanned.put(item, found)

    def meaning(self, item: Item, folders: Sequence[str]) -> dict[str, float] | None:
        """The folders whose names are nearest in meaning to the file, if that sense is on."""
        settings = self._store.settings
        if not settings.meaning or not folders:
            return None
        from auto_sorter.senses.optional.meaning import describe

        model = settings.meaning_model
        labels = [shorten(folder, settings.root) for folder in folders]
        try:
            scores = self.readers.similarities(
                model, describe(item.name, self.content(item)), labels
            )
        except SorterError as error:
            self._tell_once(str(error))
            return None
        nearest = sorted(zip(scores, folders, strict=True))[-_FOLDERS_NEAR_IN_MEANING:]
        return {folder: round(score, 3) for score, folder in nearest}

    def _tell_once(self, problem: str) -> None:
        if problem not in self._told:
            self._told.add(problem)
            self._store.warn(problem)
