"""`learn`: reading the folders that the user has filed already."""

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
from auto_sorter.filing.folders import Folders, new_places
from auto_sorter.filing.perception import FILES_REMEMBERED, Perception
from auto_sorter.knowledge import events
from auto_sorter.knowledge.store import Store
from auto_sorter.senses.kinds import kind_of
from auto_sorter.senses.names import split_name
from auto_sorter.senses.secrets import is_secret_path

FILES_PER_FOLDER = 200
MEDIA_PER_FOLDER = 30  # Photos, videos and music in one folder are much alike.
MEDIA_AT_LEAST = 2000  # Beyond this many, they get no more room than the other files.
SCANS_PER_FOLDER = 3
TRAINED_FILES = 1000  # The newest ones also step the trust weights, which is the slow part.
QUICK_READING_SECONDS = 15.0
QUICK_FILES = 10_000


class Studied(NamedTuple):
    learned: int
    folders: int
    remaining: int  # Left for a later run by a quick one.
    tested: int  # The last files, each proposed for before it was learned.
    right: int


class _Pick(NamedTuple):
    rank: int  # 0 for the newest file of its sort in its folder
    item: Item


class Study:
    def __init__(self, store: Store, senses: Perception, folders: Folders) -> None:
        self._store = store
        self._senses = senses
        self._folders = folders

    def run(
        self, roots: Sequence[str], quick: bool, progress: Callable[[int, int], None]
    ) -> Studied:
        """Each batch is durable, so an interrupted run goes on where it stopped."""
        for root in roots:
            try:
                os.scandir(root).close()
            except OSError as error:
                raise SorterError.from_os(f"Cannot learn from {shorten(root)}", error) from error
        wanted = self._unlearned(self._sample(roots))
        features: dict[str, list[str]] = {}
        picks = self._read_in_time(wanted, features, progress) if quick else wanted
        # A copied tree has its dates in folder order, which would flatter the backtest.
        picks.sort(
            key=lambda pick: (_modified(pick) // 3600, zlib.crc32(os.fsencode(pick.item.name)))
        )
        times = sorted(min(_modified(pick), self._store.clock()) for pick in picks)
        learned = trained = 0
        folders: set[str] = set()
        for start, chunk in _chunks(picks):
            self._read([pick for pick in chunk if pick.item.path not in features], features)
            examples = {
                item.path: events.Example(
                    *(item.path, item.stamp, features.pop(item.path), os.path.dirname(item.path)),
                    filed=times[number],
                    train=len(picks) - number <= TRAINED_FILES,
                )
                for number, (_, item) in enumerate(chunk, start)
            }
            with self._store.locked():
                new = [examples[pick.item.path] for pick in self._unlearned(chunk)]
                places = new_places(self._store, sorted({e.folder for e in new} - folders))
                self._store.record([*places, *new])
            self._store.mind()
            folders.update(example.folder for example in new)
            learned += len(new)
            trained += sum(example.train for example in new)
            progress(
                len(features) + learned * (2 if quick else 1), len(picks) * (2 if quick else 1)
            )
        backtest = list(self._store.mind().backtest)[-trained:] if trained else []
        return Studied(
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

    def _unlearned(self, picks: Sequence[_Pick]) -> list[_Pick]:
        """Not learned before, and not filed by the sorter: only the user teaches."""
        ledger = self._store.ledger
        return [pick for pick in picks if not ledger.has_filed(pick.item)]

    def _read_in_time(
        self,
        picks: list[_Pick],
        features: dict[str, list[str]],
        progress: Callable[[int, int], None],
    ) -> list[_Pick]:
        """Every folder's newest file, then every folder's next, until the time is up."""
        picks = picks[:QUICK_FILES]
        deadline = time.monotonic() + QUICK_READING_SECONDS
        for _, chunk in _chunks(picks, size=50):
            self._read(chunk, features)
            progress(len(features), 2 * len(picks))
            if time.monotonic() > deadline:
                break
        return picks[: len(features)]

    def _read(self, picks: Sequence[_Pick], features: dict[str, list[str]]) -> None:
        self._senses.read_ahead([pick.item for pick in picks])
        for pick in picks:
            if pick.rank < SCANS_PER_FOLDER and self._store.settings.ocr:
                self._senses.look_closer(pick.item)
            features[pick.item.path] = self._senses.features(pick.item, _modified(pick))


def _chunks(picks: list[_Pick], size: int = FILES_REMEMBERED) -> Iterator[tuple[int, list[_Pick]]]:
    return ((start, picks[start : start + size]) for start in range(0, len(picks), size))


def _modified(pick: _Pick) -> float:
    return max(0.0, pick.item.stamp.modified_ns / 1e9)


def _is_media(item: Item) -> bool:
    return kind_of(split_name(item.name)[1][1:].lower()) in ("picture", "video", "audio")
