"""`learn`: reading the folders that the user has filed already."""

import itertools
import os
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from auto_sorter.errors import SorterError
from auto_sorter.files.paths import shorten
from auto_sorter.filing.duplicates import sample_crowded
from auto_sorter.filing.folders import new_places
from auto_sorter.filing.learning_sample import Pick, sample
from auto_sorter.learner.features import FEATURES_VERSION, extract
from auto_sorter.learner.recurring import RecurringInBatch
from auto_sorter.learner.sealing import Sealer
from auto_sorter.senses.content import Content
from auto_sorter.storage import events
from auto_sorter.storage.database import learning as queries
from auto_sorter.storage.database.learning import EarlierLesson
from auto_sorter.storage.database.lessons import has_lessons

if TYPE_CHECKING:
    from auto_sorter.filing.parts import Parts

SCANS_PER_FOLDER = 3
TRAINED_FILES = 600  # The newest ones also adapt the weights, which is the slow part.
QUICK_READING_SECONDS = 12.0
QUICK_FILES = 10_000
_FILES_PER_SYNC = 100
_NAME_ONLY = 0  # As a version of features: the file is read once it is back from the cloud.


class LearningResult(NamedTuple):
    learned: int
    folders: int
    remaining: int  # Left for a later run by a quick one.
    tested: int  # The last files, each proposed for before it was learned.
    right: int


class Learning:
    """One run. Each batch is durable, so an interrupted run goes on where it stopped."""

    def __init__(self, parts: Parts) -> None:
        self._parts, self._store, self._reader = parts, parts.store, parts.reader
        self._sealer, self._recurring = Sealer(parts.store.home.key), RecurringInBatch()
        # By the path of their file.
        self._outdated: dict[str, EarlierLesson] = {}
        self._moved: dict[str, EarlierLesson] = {}

    def run(
        self, roots: Sequence[str], quick: bool, progress: Callable[[int, int], None]
    ) -> LearningResult:
        wanted = self._wanted(roots)
        if quick:
            read = self._read_in_time(wanted[:QUICK_FILES], progress)
            picks = _in_order_of_time(list(read))
            examples: Iterator[events.Example | None] = map(read.pop, picks)
        else:
            picks = _in_order_of_time(wanted)
            examples = self._read(picks)
        learned = trained = handled = 0
        folders: set[str] = set()
        for batch in self._batches(picks, examples):
            new = self._record([example for example in batch if example], folders)
            folders.update(example.folder for example in new)
            learned += len(new)
            trained += sum(example.train for example in new)
            handled += len(batch)
            progress(handled + len(picks) * quick, len(picks) * (1 + quick))
        backtest = list(self._store.learned().backtest)[-trained:] if trained else []
        remaining = len(wanted) - len(picks)
        return LearningResult(learned, len(folders), remaining, len(backtest), sum(backtest))

    def _wanted(self, roots: Sequence[str]) -> list[Pick]:
        """New files, those moved or renamed by hand, and those read before the senses improved."""
        for root in roots:
            try:
                os.scandir(root).close()
            except OSError as error:
                raise SorterError.from_os(f"Cannot learn from {shorten(root)}", error) from error
        settings, database = self._store.settings, self._store.database
        if has_lessons(database):
            self._parts.folders.look()  # The files of a renamed folder have not been moved.
        folders = self._parts.folders.walk(roots).keys() - {inbox.path for inbox in settings.watch}
        self._outdated = queries.outdated_lessons(database, FEATURES_VERSION)
        wanted = []
        for pick in sample(folders, settings):
            path = pick.item.path
            # What the sorter filed unconfirmed is passed over too: only the user teaches.
            if not database.has_filed(path, pick.item.stamp):
                wanted.append(pick)
            elif not pick.is_evicted:
                if earlier := queries.lesson_from_elsewhere(database, pick.item):
                    self._moved[path] = earlier
                if earlier or path in self._outdated:
                    wanted.append(pick)
        return wanted

    def _batches(
        self, picks: list[Pick], examples: Iterator[events.Example | None]
    ) -> Iterator[list[events.Example | None]]:
        now = self._store.clock()
        times = sorted(min(pick.modified, now) for pick in picks)
        for first in range(0, len(picks), _FILES_PER_SYNC):
            batch = list(itertools.islice(examples, _FILES_PER_SYNC))
            for place, example in enumerate(batch, first):
                if example:
                    example.filed = times[place]
                    # One that is read again would be tested on files that came after it.
                    example.train = len(picks) - place <= TRAINED_FILES and not example.replaces
            yield batch

    def _record(self, batch: list[events.Example], noted: set[str]) -> list[events.Example]:
        """Gives those that no other run has recorded meanwhile."""
        store = self._store
        with store.locked():
            new = [example for example in batch if self._is_still_wanted(example)]
            places = new_places(store, sorted({example.folder for example in new} - noted))
            stale = [events.Retract(self._moved[e.path].id) for e in new if e.path in self._moved]
            store.record([*places, *stale, *new])
        store.learned()
        sample_crowded(store.database, {example.stamp.size for example in new})
        return new

    def _is_still_wanted(self, example: events.Example) -> bool:
        database = self._store.database
        if example.path in self._moved:
            return queries.version_of(database, self._moved[example.path].id) is not None
        if example.replaces:
            version = queries.version_of(database, example.replaces)
            return version is not None and version < FEATURES_VERSION
        return not database.has_filed(example.path, example.stamp)

    def _read_in_time(
        self, picks: list[Pick], progress: Callable[[int, int], None]
    ) -> dict[Pick, events.Example | None]:
        read, deadline = {}, time.monotonic() + QUICK_READING_SECONDS
        for pick, example in zip(picks, self._read(picks), strict=True):
            read[pick] = example
            progress(len(read), 2 * len(picks))
            if time.monotonic() > deadline:
                break
        return read

    def _read(self, picks: Sequence[Pick]) -> Iterator[events.Example | None]:
        """None for a file that turns out to be private."""
        reading = self._reader.read_each([pick.item for pick in picks if not pick.is_evicted])
        for pick in picks:
            if not pick.is_evicted:
                next(reading)
                if pick.rank < SCANS_PER_FOLDER and self._store.settings.ocr:
                    self._reader.look_closer(pick.item)
            is_private = not pick.is_evicted and self._reader.is_private(pick.item)
            yield None if is_private else self._example(pick)

    def _example(self, pick: Pick) -> events.Example:
        item, folder = pick.item, os.path.dirname(pick.item.path)
        outdated = self._outdated.get(item.path)
        earlier = outdated or self._moved.get(item.path) or EarlierLesson(0, item.name, "")
        if pick.is_evicted:
            features = extract(item.name, item.stamp.size, pick.modified, Content(), None)
            pattern = sender = ""
        else:
            features = self._reader.features(item, pick.modified, earlier.arrived_as)
            pattern, sender = self._parts.namer.explain(item, folder, item.name)
        return events.Example(
            path=item.path,
            stamp=item.stamp,
            features=self._sealer.seal(features, self._recurring.add(features, folder)),
            version=_NAME_ONLY if pick.is_evicted else FEATURES_VERSION,
            folder=folder,
            arrived_as="" if earlier.arrived_as == item.name else earlier.arrived_as,
            offered=earlier.offered,
            pattern=pattern,
            sender=sender,
            replaces=outdated.id if outdated else 0,
            filed=pick.modified,
        )


def _in_order_of_time(picks: list[Pick]) -> list[Pick]:
    """Mixed within each hour, as a copied tree is in folder order and would flatter a backtest."""
    return sorted(picks, key=lambda p: (p.modified // 3600, zlib.crc32(os.fsencode(p.item.path))))
