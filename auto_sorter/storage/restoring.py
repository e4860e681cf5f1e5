"""Knowing files again after a restore from a backup, which gives each a new inode."""

import contextlib
import os

from auto_sorter.files.item import Stamp
from auto_sorter.files.system import stamp_and_birth
from auto_sorter.storage import events
from auto_sorter.storage.database.core import Database
from auto_sorter.storage.database.restoring import known_files
from auto_sorter.storage.home import read_bytes
from auto_sorter.storage.recorder import Recorder


def follow_restore(recorder: Recorder) -> None:
    """The key is never rewritten, so a new inode of its file shows that the home is a copy."""
    home = recorder.home
    note, status = os.path.join(home.running, "key.inode"), os.stat(home.key_file)
    identity = f"{status.st_ino} {status.st_ctime_ns}".encode()
    with contextlib.suppress(FileNotFoundError):
        if read_bytes(note) == identity:
            return
    with home.lock:
        recorder.catch_up()
        if restamps := _restored_files(recorder.database):
            recorder.record([*restamps, *_restored_folders(recorder.database)])
        home.jot(note, identity)


def _restored_files(database: Database) -> list[events.Restamp]:
    """Files with their old path and size. Not every backup keeps dates."""
    restamps, kept = [], 0
    for path, old in known_files(database).items():
        with contextlib.suppress(OSError):
            stamp, born_ns = stamp_and_birth(path)
            if stamp == old:
                kept += 1
            elif stamp.size == old.size:
                restamps.append(events.Restamp(path, stamp, born_ns))
    # If most are as they were, only the home was copied, and the others are different files.
    return restamps if len(restamps) > kept else []


def _restored_folders(database: Database) -> list[events.Place]:
    """A folder is followed through a rename by its inode."""
    places = []
    for folder in database.places("folder"):
        with contextlib.suppress(OSError):
            places.append(events.Place("folder", folder, Stamp.of(os.stat(folder)).inode))
    return places
