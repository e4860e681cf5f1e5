"""All that is known of a file, read when first needed and remembered for the last files."""

import contextlib
import datetime
import functools
import os
import time
from collections.abc import Generator, Sequence
from typing import TYPE_CHECKING

import msgspec

from auto_sorter.errors import SorterError
from auto_sorter.files.item import Item
from auto_sorter.files.paths import shorten
from auto_sorter.filing.duplicates import Duplicates
from auto_sorter.filing.folders import Folders
from auto_sorter.senses.content import Content
from auto_sorter.senses.facts import FILE_TIME, Fact, Facts
from auto_sorter.senses.formats import DATED_ENDINGS
from auto_sorter.senses.kinds import PACKAGE_ENDINGS
from auto_sorter.senses.names import ending_of
from auto_sorter.senses.opening import open_regular
from auto_sorter.senses.optional.ocr import ocr_problem, wants_ocr
from auto_sorter.senses.origin import origin_host
from auto_sorter.senses.truncation import is_cut_short
from auto_sorter.storage.database.lessons import has_lessons
from auto_sorter.storage.store import Store

# These are imported when first needed: sorting by name alone has no use for them.
if TYPE_CHECKING:
    from auto_sorter.senses.facts.senders import Senders
    from auto_sorter.senses.readers import Readers

FILES_REMEMBERED = 200
_FOLDERS_NEAR_IN_MEANING = 10


class _Recent[T]:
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
    def __init__(self, store: Store, folders: Folders) -> None:
        self._store = store
        self._folders = folders
        self._told: set[str] = set()
        self._forget()

    def _forget(self) -> None:
        self._duplicates = Duplicates(self._store.database)
        self._contents = {deep: _Recent[Content]() for deep in (False, True)}
        self._scanned = _Recent[Content]()
        self._origins = _Recent[str]()
        # Each with what it was worked out from.
        self._facts = _Recent[tuple[Content, object, Facts]]()
        self._named: tuple[set[str], Senders] | None = None

    @functools.cached_property
    def readers(self) -> Readers:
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

    def is_cut_short(self, item: Item) -> bool:
        """Starts no worker, so it is cheap enough for every file of a burst."""
        try:
            with open_regular(item.path) as file:
                return is_cut_short(file)
        except OSError:
            return False

    def facts(self, item: Item) -> Facts:
        """Those from inside the file, weighed against its name and the user's folders."""
        content = self.content(item)
        senders = self._senders() if content.facts.issuer or content.facts.doctype else None
        known = self._facts.get(item)
        if known and known[0] is content and known[1] is senders:
            return known[2]
        readings = iter(self._dates(item, content.facts))
        facts = content.facts._replace(date=next(readings, None), other_date=next(readings, None))
        if senders:
            issuer = senders.issuer(facts, content.text, self.marked_origin(item))
            facts = facts._replace(issuer=issuer)
        return self._facts.put(item, (content, senders, facts))[2]

    def date(self, item: Item) -> Fact:
        """The day that the document is from or, failing that, the day the file was changed."""
        if found := self._own_dates(item):
            return found[0]
        day = datetime.date.fromtimestamp(self._store.clock())
        with contextlib.suppress(ValueError, OverflowError, OSError):
            modified = datetime.date.fromtimestamp(item.stamp.modified_ns / 1e9)
            day = modified if datetime.date(1980, 1, 1) < modified <= self._today() else day
        return Fact(day.isoformat(), FILE_TIME)

    def other_date(self, item: Item) -> Fact | None:
        """The second reading of `date`, if its day and month cannot be told apart."""
        return next(iter(self._own_dates(item)[1:]), None)

    def date_needs_content(self, item: Item) -> bool:
        """Whether `date` would open the file."""
        ending = ending_of(item.name)
        return not item.is_folder and (not ending or ending in DATED_ENDINGS)

    def _own_dates(self, item: Item) -> list[Fact]:
        if not self.date_needs_content(item):
            return self._dates(item, Facts())
        content = self.content(item)
        if "camera" not in content.metadata:
            content = self._with_ocr(item, content)
        return self._dates(item, content.facts)

    def _dates(self, item: Item, inside: Facts) -> list[Fact]:
        from auto_sorter.senses.facts.dating import readings

        return readings(item.name, inside, self._today())

    def _today(self) -> datetime.date:
        """The sorter's clock may be set back, to replay a history."""
        return datetime.date.fromtimestamp(max(self._store.clock(), time.time()))

    def _senders(self) -> Senders:
        from auto_sorter.senses.facts.senders import Senders

        if self._named is None and not self._folders.existing:
            self._folders.look()
        folders = self._folders.existing
        if self._named is None or self._named[0] is not folders:
            self._named = folders, Senders(map(os.path.basename, folders))
        return self._named[1]

    def expect(self, item: Item) -> None:
        """Have a first worker start while the learner loads."""
        if "readers" not in vars(self):
            # With lessons, a few filed files are likely to be read too, for analogies.
            self.readers.warm(item.path, even_if_unread=has_lessons(self._store.database))

    def read_each(self, items: Sequence[Item], *, deep: bool = False) -> Generator[Item]:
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
        return self._duplicates.original_of(item)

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
        if scanned := self._scanned.get(item):
            return scanned
        if not wants_ocr(item.name, content):
            return content
        if problem := ocr_problem():
            scanned = msgspec.structs.replace(content, problem=problem)
        else:
            scanned = self.readers.ocr(item.path)
        if scanned.problem and not scanned.is_private:
            self._tell_once(f"No OCR: {scanned.problem}")
        return self._scanned.put(item, scanned)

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
