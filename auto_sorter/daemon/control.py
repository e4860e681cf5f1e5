"""How commands and the daemon reach each other: through files in the home, and locks."""

import contextlib
import json
import math
import os
import sys
import time
from typing import Any

from auto_sorter.errors import SorterError
from auto_sorter.files.lock import Lock
from auto_sorter.files.paths import shorten
from auto_sorter.files.system import open_private

STOP, PAUSED = "stop", "paused"
_START_SECONDS = 120
_STOP_SECONDS = 120


class Control:
    def __init__(self, home: str) -> None:
        self._home = home
        running = os.path.join(home, "running")
        try:
            for folder in (home, running):
                os.makedirs(folder, mode=0o700, exist_ok=True)
        except OSError as error:
            raise SorterError.from_os(f"Cannot use {shorten(home)}", error) from error
        self._report = os.path.join(running, "daemon.json")
        self.log = os.path.join(home, "daemon.log")
        self.daemon = Lock(os.path.join(running, "daemon.lock"))
        self.terminal = Lock(os.path.join(running, "terminal.lock"))  # Held while one asks.

    def report(self) -> dict[str, Any] | None:
        """What the running daemon last said of itself; None if none runs."""
        if not self.daemon.is_taken():
            return None
        try:
            return dict(json.loads(_read(self._report)))
        except OSError, ValueError:
            return {}

    def tell(self, report: dict[str, Any] | None) -> None:
        with contextlib.suppress(OSError):  # A full disk must not stop the daemon.
            if report is None:
                os.unlink(self._report)
            else:
                _write(self._report + ".new", json.dumps(report))
                os.replace(self._report + ".new", self._report)

    def start(self) -> int:
        """Start the daemon, detached; return its process id once it is watching."""
        import subprocess

        command = [sys.executable, "-P", "-m", "auto_sorter", "--home", self._home]
        detached: dict[str, Any] = {"start_new_session": True}
        if sys.platform == "win32":
            detached = {
                "creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
            }
        silent: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        with self.daemon.attempt() as is_free:
            if is_free:
                self.tell(None)  # A killed daemon's last words.
        command += ["start", "--foreground"]
        process = (
            subprocess.Popen(command, cwd=self._home, **silent, **detached) if is_free else None
        )
        deadline = time.monotonic() + _START_SECONDS
        while time.monotonic() < deadline and not (process and process.poll()):
            if os.path.exists(self._report) and (report := self.report()):
                return int(report["pid"])
            time.sleep(0.02)
        raise SorterError(f"The daemon did not start. See why in {shorten(self.log)}.")

    def stop(self) -> None:
        """Ask the daemon to finish the move in hand and end, and wait for that."""
        _write(self._file(STOP), "")
        with self.daemon.attempt(_STOP_SECONDS) as has_ended:
            if not has_ended:
                raise SorterError("The daemon is still busy with a move, and will stop after it.")
            self.clear(STOP)

    def is_told_to_stop(self) -> bool:
        return os.path.exists(self._file(STOP))

    def pause(self, minutes: float | None) -> None:
        until = math.inf if minutes is None else time.time() + minutes * 60
        _write(self._file(PAUSED), str(until))

    def paused_until(self) -> float | None:
        with contextlib.suppress(OSError, ValueError):
            until = float(_read(self._file(PAUSED)))
            return until if until > time.time() else None
        return None

    def clear(self, name: str) -> None:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(self._file(name))

    def _file(self, name: str) -> str:
        return os.path.join(self._home, name)


def _read(path: str) -> str:
    with open(path, encoding="ascii") as file:
        return file.read()


def _write(path: str, text: str) -> None:
    with open(path, "w", encoding="ascii", opener=open_private) as file:
        file.write(text)
