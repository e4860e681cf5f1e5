"""Hearing of changes in one folder. An event only says to look again; a listing is the truth."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Collection

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from auto_sorter.files.drives import is_network_share
from auto_sorter.files.ready import is_partial
from auto_sorter.sorter.watching import Watched

_WANTED: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileMovedEvent, events.FileDeletedEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent),
    events.FileClosedEvent if sys.platform == "linux" else events.FileModifiedEvent,
    events.EventsLostEvent,
]
_WINDOWS_BATCH_SECONDS = 0.3
_FINISHED_REMEMBERED = 1000


class Watcher(events.FileSystemEventHandler):
    """Its handler runs on watchdog's thread, and only takes notes."""

    def __init__(
        self, watched: Watched, wake: Callable[[], None], only: Collection[str] = ()
    ) -> None:
        self.watched = watched
        self._wake = wake
        self._only = only
        self._observer: BaseObserver | None = None
        self._modified_ns = 0
        self.identity: tuple[int, int] | None = None  # None while the folder is not there.
        self.is_polling = False
        self.is_stale = True
        self.finished: dict[str, None] = {}  # Renamed from a partial download, so known complete.
        self.incident = ""

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        source, target = os.fsdecode(event.src_path), os.fsdecode(event.dest_path)
        if self._only and os.path.basename(target or source) not in self._only:
            return
        if target and is_partial(source) and len(self.finished) < _FINISHED_REMEMBERED:
            self.finished[target] = None
        if not self.is_stale or target:
            self.is_stale = True
            self._wake()

    def check(self) -> None:
        """Mend whatever has made it deaf: watchdog does not tell of most of that."""
        try:
            status = os.stat(self.watched.path)
        except OSError:
            self.is_stale |= self.identity is not None
            self.stop()
            return
        if (status.st_dev, status.st_ino) != self.identity:
            self._attach(status)
        elif not self.is_polling and not self._is_alive():
            self.incident = f"its watcher died and was restarted at {time.strftime('%H:%M')}"
            self._attach(status)
        if self.is_polling or status.st_mtime_ns != self._modified_ns:
            self.is_stale, self._modified_ns = True, status.st_mtime_ns

    def _is_alive(self) -> bool:
        observer = self._observer
        return bool(observer and all(part.is_alive() for part in (observer, *observer.emitters)))

    def _attach(self, status: os.stat_result) -> None:
        self.stop()
        self.identity, self.is_stale = (status.st_dev, status.st_ino), True
        self.is_polling = self.watched.poll or is_network_share(self.watched.path)
        if self.is_polling:
            return
        self._observer = Observer(timeout=_WINDOWS_BATCH_SECONDS) if os.name == "nt" else Observer()
        try:
            self._observer.schedule(
                self, self.watched.path, recursive=self.watched.recursive, event_filter=_WANTED
            )
            self._observer.start()
        except OSError as error:
            self.incident = f"the system gives no events ({error.strerror}), so it is polled"
            self.is_polling = True

    def stop(self) -> None:
        observer, self._observer, self.identity = self._observer, None, None
        if observer:
            with contextlib.suppress(RuntimeError, OSError):  # It never started, or has died.
                observer.stop()
                observer.join(timeout=2)
