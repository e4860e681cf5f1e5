"""Desktop notifications. They are never the only way to answer, so failing is quiet."""

import logging
import os
import re
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

_ANSWER_SECONDS = 5
_CLOSE_SECONDS = 2
_LONGEST_TEXT = 500
_MOST_WAITING = 100
# Control characters but the newline, overrides of the writing direction, and what is not Unicode.
_UNSHOWABLE = "[\0-\t\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
_APPLESCRIPT = (
    "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"
)

log = logging.getLogger(__name__)


class _Message(NamedTuple):
    title: str
    body: str
    buttons: Mapping[str, Callable[[], None]]


class Notifier:
    """Shows notifications from a thread of its own, which starts with the first of them."""

    def __init__(self) -> None:
        self.problem: str | None = None if _has_desktop() else "there is no desktop session"
        self._lock = threading.Lock()
        self._waiting: dict[object, _Message | None] = {}  # None withdraws.
        self._thread: threading.Thread | None = None
        self._wake: Callable[[], object] | None = None
        self._closed = False

    def send(
        self,
        title: str,
        body: str,
        buttons: Mapping[str, Callable[[], None]] = {},
        key: str | None = None,
    ) -> None:
        """Show plain text, in place of the last one with this key. Buttons call from a thread."""
        message = _Message(_plain(title), _plain(body), dict(buttons))
        self._order(object() if key is None else key, message)

    def withdraw(self, key: str) -> None:
        if self._thread:
            self._order(key, None)

    def close(self) -> None:
        """Show what is waiting, and withdraw what has buttons, since nobody would hear them."""
        with self._lock:
            self._closed = True
            thread = self._thread
            if self._wake:
                self._wake()
        if thread:
            thread.join(_CLOSE_SECONDS)

    def _order(self, key: object, message: _Message | None) -> None:
        with self._lock:
            if self._closed or not _has_desktop():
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

        screen = _MacScreen() if sys.platform == "darwin" else _Screen()
        ordered = asyncio.Event()
        wake = partial(asyncio.get_running_loop().call_soon_threadsafe, ordered.set)
        closed = False
        try:
            while not closed:
                ordered.clear()
                with self._lock:
                    orders, self._waiting = self._waiting, {}
                    closed, self._wake = self._closed, wake
                for key, message in orders.items():
                    await asyncio.wait_for(screen.put(key, message), _ANSWER_SECONDS)
                    self.problem = None
                await (screen.withdraw_buttons() if closed else ordered.wait())
        finally:
            with self._lock:
                self._wake = None


class _Screen:
    """The notifications of Linux and Windows."""

    def __init__(self) -> None:
        from desktop_notifier import DesktopNotifier

        # It logs a traceback for each failure; `put` reports it in a line.
        logging.getLogger("desktop_notifier").setLevel(logging.CRITICAL)
        self._desktop = DesktopNotifier("Auto-Sorter", app_icon=None)
        self._shown: dict[object, tuple[str, _Message]] = {}

    async def put(self, key: object, message: _Message | None) -> None:
        from html import escape

        from desktop_notifier import Button

        current = await self._desktop.get_current_notifications()
        self._shown = {key: shown for key, shown in self._shown.items() if shown[0] in current}
        if key in self._shown:
            with suppress(KeyError):  # A restarted server has given its number to another.
                await self._desktop.clear(self._shown.pop(key)[0])
        if message is None:
            return
        identifier = await self._desktop.send(
            message.title,
            # On Linux the body is markup.
            message.body if sys.platform == "win32" else escape(message.body, quote=False),
            buttons=[
                Button(_plain(label), partial(_press, action))
                for label, action in message.buttons.items()
            ],
        )
        if identifier not in await self._desktop.get_current_notifications():
            raise OSError("no notification service answers")
        self._shown[key] = identifier, message

    async def withdraw_buttons(self) -> None:
        for key, (_, message) in list(self._shown.items()):
            if message.buttons:
                await self.put(key, None)


class _MacScreen:
    """Plain notifications: buttons need a signed application bundle."""

    async def put(self, key: object, message: _Message | None) -> None:
        if message is None:
            return
        # The texts are arguments, never part of the script.
        command = ["osascript", "-e", _APPLESCRIPT, "--", message.title, message.body]
        try:
            subprocess.run(command, capture_output=True, timeout=_ANSWER_SECONDS, check=True)
        except subprocess.SubprocessError:
            raise OSError("osascript failed") from None

    async def withdraw_buttons(self) -> None:
        """There are none."""


def _has_desktop() -> bool:
    return sys.platform in ("darwin", "win32") or any(
        os.environ.get(name) for name in ("DBUS_SESSION_BUS_ADDRESS", "DISPLAY")
    )


def _plain(text: str) -> str:
    return re.sub(_UNSHOWABLE, "\ufffd", text[:_LONGEST_TEXT])


def _press(action: Callable[[], None]) -> None:
    def run() -> None:
        try:
            action()
        except Exception:
            log.exception("A notification's button failed")

    # A move may take long, and notifications must go on meanwhile.
    threading.Thread(target=run, name="button", daemon=False).start()
