"""A queue of notifications, and the thread that shows them."""

import logging
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import Protocol

from auto_sorter.daemon.notifications import linux, macos, windows
from auto_sorter.daemon.notifications.message import ANSWER_SECONDS, Message, Screen

_CLOSE_SECONDS = 2
_MOST_WAITING = 100

log = logging.getLogger(__name__)


class _System(Protocol):
    def has_desktop(self) -> bool: ...
    def screen(self) -> Screen: ...
    def open_path(self, path: str) -> None: ...
    def remark(self) -> str | None:
        """Why the user may see no notification, even though none has failed."""


class Notifier:
    """Its thread starts with the first notification."""

    def __init__(self) -> None:
        others: dict[str, _System] = {"darwin": macos, "win32": windows}
        self._system = others.get(sys.platform, linux)
        self.problem = self._system.remark()
        self._lock = threading.Lock()
        self._waiting: dict[object, Message | None] = {}  # None withdraws.
        self._thread: threading.Thread | None = None
        self._wake: Callable[[], object] | None = None
        self._closed = False

    @property
    def has_desktop(self) -> bool:
        return self._system.has_desktop()

    def send(self, message: Message, key: str | None = None) -> None:
        """Show it, in place of the last one with this key."""
        self._queue(object() if key is None else key, message)

    def withdraw(self, key: str) -> None:
        if self._thread:
            self._queue(key, None)

    def open_path(self, path: str) -> None:
        """Open a file or folder in the desktop's program for it."""
        self._system.open_path(path)

    def close(self) -> None:
        """Show what is waiting, and withdraw what has buttons, since nobody would hear them."""
        with self._lock:
            self._closed = True
            thread = self._thread
            if self._wake:
                self._wake()
        if thread:
            thread.join(_CLOSE_SECONDS)

    def _queue(self, key: object, message: Message | None) -> None:
        with self._lock:
            if self._closed or not self.has_desktop:
                return
            if message is None or len(self._waiting) < _MOST_WAITING:
                self._waiting[key] = message
            if self._wake:
                self._wake()
            elif self._thread is None:
                self._thread = threading.Thread(target=self._run, name="notifier", daemon=True)
                self._thread.start()

    def _run(self) -> None:
        import asyncio

        try:
            asyncio.run(self._serve())
        except Exception as error:
            # The connection is dropped. The next message tries anew: the desktop may be back.
            problem = f"the desktop did not take a notification ({str(error) or 'no answer'})"
            if self.problem != problem:
                log.warning("Notifications: %s", problem)
            with self._lock:
                self._waiting.clear()
                self._thread = None
                self.problem = problem

    async def _serve(self) -> None:
        import asyncio

        screen = self._system.screen()
        queued = asyncio.Event()
        wake = partial(asyncio.get_running_loop().call_soon_threadsafe, queued.set)
        closed = False
        try:
            while not closed:
                queued.clear()
                with self._lock:
                    messages, self._waiting = self._waiting, {}
                    closed, self._wake = self._closed, wake
                for key, message in messages.items():
                    change = screen.show(key, message) if message else screen.withdraw(key)
                    await asyncio.wait_for(change, ANSWER_SECONDS)
                    self.problem = self._system.remark()
                await (screen.withdraw_buttons() if closed else queued.wait())
        finally:
            with self._lock:
                self._wake = None
