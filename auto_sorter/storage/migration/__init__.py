"""Upgrading a home of format version 1. Nothing outside this package knows that version.

The new archives are written to a staging folder, and then the history is replaced. A kill before
that replacement leaves the old home whole; after it, the next start finishes the rest.
"""

import contextlib
import os
from collections.abc import Callable

from auto_sorter.files import system
from auto_sorter.files.lock import Lock
from auto_sorter.storage.history import archives_in
from auto_sorter.storage.history_lines import read_header
from auto_sorter.storage.home import Home
from auto_sorter.storage.recorder import Progress

_DAEMON_STOP_SECONDS = 60


def upgrade(home: Home, warn: Callable[[str], None], progress: Progress) -> None:
    """Does nothing to a home of today's version."""
    staging = home.file("upgrade")
    if _is_version_1(home, staging):
        _stop_old_daemon(home, warn)
    elif not os.path.isdir(staging):
        return
    with home.lock:
        if _is_version_1(home, staging):
            from auto_sorter.storage.migration.conversion import convert  # It imports numpy.

            os.makedirs(staging, mode=0o700, exist_ok=True)
            system.sync_folder(home.path)
            convert(home, staging, warn, progress)
        if os.path.isdir(staging):
            _finish(home, staging)


def _is_version_1(home: Home, staging: str) -> bool:
    try:
        with open(home.history, "rb") as file:
            if header := read_header(file):
                return header.version == 1
    except FileNotFoundError:
        if not archives_in(home.archive):
            return False
    # With the header gone, the key tells: version 1 had none.
    return os.path.isdir(staging) or not os.path.exists(home.key_file)


def _stop_old_daemon(home: Home, warn: Callable[[str], None]) -> None:
    """It cannot read the new history, and would write its snapshot again."""
    daemon, stop = Lock(os.path.join(home.running, "daemon.lock")), home.file("stop")
    if daemon.is_taken():
        os.close(system.open_private(stop, os.O_CREAT | os.O_WRONLY))
        with daemon.attempt(_DAEMON_STOP_SECONDS):
            warn("The daemon of the earlier release was stopped. `auto-sorter start` starts anew.")
        with contextlib.suppress(FileNotFoundError):
            os.unlink(stop)


def _finish(home: Home, staging: str) -> None:
    """Put the staged files in place, and remove all else that may hold a document's text."""
    import shutil  # Every start loads this module, and hardly any needs that one.

    home.discard_snapshot()
    home.demand_scrub()
    for archive in archives_in(staging):
        os.replace(archive.path, os.path.join(home.archive, os.path.basename(archive.path)))
    system.sync_folder(home.archive)
    home.discard_notes()
    with contextlib.suppress(FileNotFoundError):
        shutil.copyfile(os.path.join(staging, "losses"), home.damaged)
    home.sweep()
    shutil.rmtree(staging)
