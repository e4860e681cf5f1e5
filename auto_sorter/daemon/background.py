"""The daemon's life: one for each home, until it is told to stop."""

import contextlib
import logging
import logging.handlers
import math
import os
from typing import Any

from auto_sorter.daemon.announcer import Announcer, log
from auto_sorter.daemon.control import STOP, Control
from auto_sorter.daemon.monitor import Monitor
from auto_sorter.daemon.notifications.notifier import Notifier
from auto_sorter.errors import SorterError
from auto_sorter.files.paths import printable
from auto_sorter.files.system import open_private
from auto_sorter.sorter.core import Sorter

LOG_BYTES = 2**20
LOG_BACKUPS = 3


class _Log(logging.handlers.RotatingFileHandler):
    def _open(self) -> Any:
        return open(self.baseFilename, "a", encoding="utf-8", opener=open_private)

    def format(self, record: logging.LogRecord) -> str:
        record.msg, record.args = printable(record.getMessage()), None
        return super().format(record)


def run(home: str) -> bool:
    """Returns False if a daemon runs already."""
    control = Control(home)
    handler = _Log(control.log, maxBytes=LOG_BYTES, backupCount=LOG_BACKUPS, delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    warnings: list[str] = []
    try:
        # The sorter comes first, since an upgrade of the home stops whoever holds the lock.
        with (
            Sorter(home, warn=warnings.append, last_good_rules=True) as sorter,
            control.daemon.attempt(wait_seconds=0.5) as is_ours,
        ):
            if is_ours:
                _Daemon(sorter, control, warnings).serve()
            return is_ours
    except SorterError as error:
        log.error("%s", error)
        raise


class _Daemon:
    """`warnings` is where the sorter puts its own."""

    def __init__(self, sorter: Sorter, control: Control, warnings: list[str]) -> None:
        self._control = control
        self._warnings = warnings
        self._notifier = Notifier()
        self._announcer = Announcer(sorter, self._notifier, lambda task: self._monitor.submit(task))
        self._monitor: Monitor = Monitor(sorter, self._announcer, acts=lambda: True)
        self._error = ""
        self._report: dict[str, Any] = {}

    def serve(self) -> None:
        self._control.clear(STOP)
        log.info("Started")
        try:
            with contextlib.closing(self._notifier), contextlib.closing(self._monitor):
                while not self._control.is_told_to_stop():
                    self._step()
                    self._tell()
                    self._monitor.wait(0.2 if self._announcer.is_holding else math.inf)
        except KeyboardInterrupt:
            pass
        finally:
            self._control.tell(None)
            log.info("Stopped")

    def _step(self) -> None:
        error = self._monitor.step_safely(lambda: self._announcer.flush(self._is_more_to_come))
        if error not in ("", self._error):
            self._warnings.append(error)
        self._error = error
        while self._warnings:
            self._announcer.problem(self._warnings.pop(0))

    def _is_more_to_come(self) -> bool:
        return any(inbox.is_filling() for inbox in self._monitor.inboxes.values())

    def _tell(self) -> None:
        report = {
            "pid": os.getpid(),
            "watching": {
                watched.path: {
                    "polling": inbox.watcher.is_polling,
                    "incident": inbox.watcher.incident,
                }
                for watched, inbox in self._monitor.inboxes.items()
            },
            "problems": [*filter(None, [self._error]), *self._monitor.problems()],
            "notifications": self._notifier.problem,
        }
        if report != self._report:
            self._report = report
            self._control.tell(report)
