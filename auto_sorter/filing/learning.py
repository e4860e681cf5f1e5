"""`learn`: reading the folders that the user has filed already."""

import itertools
import os
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from auto_sorter.errors import SorterError
from auto_sorter.files.item import Item
from auto_sorter.files.paths import shorten
from auto_sorter.files.ready import is_partial
from auto_sorter.files.tree import files_in
from auto_sorter.filing.duplicates import sample_crowded
from auto_sorter.filing.folders import Folders, new_places
from auto_sorter.filing.reading import FileReader
from auto_sorter.senses.kinds import kind_of
from auto_sorter.senses.names import split_name
from auto_sorter.senses.secrets import is_secret_path
from auto_sorter.storage import events
from auto_sorter.storage.store import Store

FILES_PER_FOLDER = 200
MEDIA_PER_FOLDER = 30  # Photos, videos and music in one folder are much alike.
MEDIA_AT_LEAST = 2000  # Beyond this many, they get no more room than the other files.
SCANS_PER_FOLDER = 3
TRAINED_FILES = 1000  # The newest ones also step the trust weights, which is the slow part.
QUICK_READING_SECONDS = 12.0
QUICK_FILES = 10_000
_FILES_PER_SYNC = 100


class LearningResult(NamedTuple):
    learned: int
    folders: int
    remaining: int  # Left for a later run by a quick one.
    tested: int  # The last files, each proposed for before it was learned.
    right: int


class _Pick(NamedTuple):
    rank: int  # 0 for the newest file of its sort in its folder
    item: Item


class Learning:
    def __init__(self, store: Store, senses: FileReader, folders: Folders) -> None:
        self._store = store
        self._reader = senses
        self._folders = folders

    def run(
        self, roots: Sequence[str], quick: bool, progress: Callable[[int, int], None]
    ) -> LearningResult:
        """Each batch is durable, so an interrupted run goes on where it stopped."""
        for root in roots:
            try:
                os.scandir(root).close()
            except OSError as error:
                raise SorterError.from_os(f"Cannot learn from {shorten(root)}", error) from error
        # What the sorter filed unconfirmed is passed over too: only the user teaches.
        has_filed = self._store.database.has_filed
        wanted = [p for p in self._sample(roots) if not has_filed(p.item.path, p.item.stamp)]
        read = self._read_in_time(wanted, progress) if quick else {}
        picks = list(read) if quick else wanted
        # A copied tree has its dates in folder order, which would flatter the backtest.
        picks.sort(key=lambda p: (_modified(p) // 3600, zlib.crc32(os.fsencode(p.item.path))))
        times = sorted(min(_modified(pick), self._store.clock()) for pick in picks)
        features = map(read.pop, picks) if quick else self._read(picks)
        examples = (
            events.Example(
                path=item.path,
                stamp=item.stamp,
                features=self._store.learned().learner.seal(found),
                folder=os.path.dirname(item.path),
                filed=times[number],
                train=len(picks) - number <= TRAINED_FILES,
            )
            for number, ((_, item), found) in enumerate(zip(picks, features, strict=True))
        )
        learned = trained = 0
        folders: set[str] = set()
        while batch := list(itertools.islice(examples, _FILES_PER_SYNC)):
            with self._store.locked():  # Another run may have got there first.
                new = [e for e in batch if not self._store.database.has_filed(e.path, e.stamp)]
                places = new_places(self._store, sorted({e.folder for e in new} - folders))
                self._store.record([*places, *new])
            self._store.learned()
            sample_crowded(self._store.database, {example.stamp.size for example in new})
            folders.update(example.folder for example in new)
            learned += len(new)
            trained += sum(example.train for example in new)
            progress(learned + len(picks) * quick, len(picks) * (1 + quick))
        backtest = list(self._store.learned().backtest)[-trained:] if trained else []
        return LearningResult(
            learned, len(folders), len(wanted) - len(picks), len(backtest), sum(backtest)
        )

    def _sample(self, roots: Sequence[str]) -> list[_Pick]:
        """The newest files of each folder."""
        settings = self._store.settings
        inboxes = {watched.path for watched in settings.watch}
        media: list[_Pick] = []
        others: list[_Pick] = []
        for folder in self._folders.walk(roots).keys() - inboxes:
            items = [
                item
                for item in files_in(folder)
                if not (is_partial(item.name) or is_secret_path(item.path))
                and not (settings.exclude.match(item.path) or settings.ignore.match(item.path))
            ]
            items.sort(key=lambda item: (-item.stamp.modified_ns, item.name))
            for picks, most in ((media, MEDIA_PER_FOLDER), (others, FILES_PER_FOLDER)):
                same_sort = (item for item in items if _is_media(item) == (picks is media))
                picks += map(_Pick, range(most), same_sort)
        return sorted(others + sorted(media)[: max(MEDIA_AT_LEAST, len(others))])

    def _read_in_time(
        self, picks: list[_Pick], progress: Callable[[int, int], None]
    ) -> dict[_Pick, list[str]]:
        """Every folder's newest file, then every folder's next, until the time is up."""
        picks, read = picks[:QUICK_FILES], {}
        deadline = time.monotonic() + QUICK_READING_SECONDS
        for pick, features in zip(picks, self._read(picks), strict=True):
            read[pick] = features
            progress(len(read), 2 * len(picks))
            if time.monotonic() > deadline:
                break
        return read

    def _read(self, picks: Sequence[_Pick]) -> Iterator[list[str]]:
        items = self._reader.read_each([pick.item for pick in picks])
        for pick, item in zip(picks, items, strict=True):
            if pick.rank < SCANS_PER_FOLDER and self._store.settings.ocr:
                self._reader.look_closer(item)
            yield self._reader.features(item, _modified(pick))


def _modified(pick: _Pick) -> float:
    return max(0.0, pick.item.stamp.modified_ns / 1e9)


def _is_media(item: Item) -> bool:
    return kind_of(split_name(item.name)[1][1:].lower()) in ("picture", "video", "audio")
