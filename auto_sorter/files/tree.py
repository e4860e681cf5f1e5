"""The user's own folders: which exist, and which are none of the sorter's business."""

import os
import stat
import time
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from auto_sorter.files.entries import is_real_folder
from auto_sorter.files.item import Item
from auto_sorter.files.projects import is_closed
from auto_sorter.senses.placeholders import is_placeholder

MAX_FOLDERS = 50_000
_MAX_DEPTH = 16
_CLOCK_TICK_NS = 2 * 10**9  # FAT's: a folder changed this lately may change again unnoticed.


def is_hidden(name: str, status: os.stat_result) -> bool:
    return name.startswith(".") or bool(
        getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
        or getattr(status, "st_flags", 0) & stat.UF_HIDDEN
    )


def files_in(folder: str) -> list[Item]:
    """The visible files right in a folder; none if it cannot be read."""
    items = []
    try:
        for name in os.listdir(folder):
            path = os.path.join(folder, name)
            status = os.lstat(path)
            item = Item.of(path, name, status)
            if item and not item.is_folder and not is_hidden(name, status):
                items.append(item)
    except OSError:
        pass
    return items


class _Listing(NamedTuple):
    modified_ns: int
    closed: bool
    subfolders: list[str]


class FolderTree:
    """Walks folders again and again, listing only those that changed.

    `leaves` marks the folders that hold only files. It names none, and saves the next process
    from listing most of a tree.
    """

    def __init__(self, leaves: Iterable[str] = ()) -> None:
        self._listings: dict[str, _Listing] = {}
        self._known_leaves = set(leaves)
        self.leaves: dict[str, str] = {}

    def walk(
        self, roots: Collection[str], skip: Callable[[str], bool]
    ) -> dict[str, os.stat_result]:
        """The roots and the open folders below them, shallow ones first."""
        found: dict[str, os.stat_result] = {}
        level = list(roots)
        for depth in range(_MAX_DEPTH):
            below: list[str] = []
            for folder in level[: MAX_FOLDERS - len(found)]:
                try:
                    status = os.stat(folder)
                    listing = self._list(folder, status, skip)
                except OSError:
                    continue
                if folder not in found and not (depth and listing.closed):
                    found[folder] = status
                    below += listing.subfolders
            level = below
        return found

    def _list(self, folder: str, status: os.stat_result, skip: Callable[[str], bool]) -> _Listing:
        listing = self._listings.get(folder)
        if listing and listing.modified_ns == status.st_mtime_ns:
            return listing
        mark, entries = f"{status.st_ino}:{status.st_mtime_ns}:{status.st_ctime_ns}", []
        if mark not in self._known_leaves:
            with os.scandir(folder) as scan:
                entries = list(scan)
        inner = [entry for entry in entries if entry.is_dir(follow_symlinks=False)]
        subfolders = [
            entry.path
            for entry in inner
            if is_real_folder(own_status := entry.stat(follow_symlinks=False))
            and not is_hidden(entry.name, own_status)
            and not is_placeholder(entry.name, own_status)
            and not is_closed(entry.path)  # By its name, so that it is not even listed.
            and not skip(entry.path)
        ]
        closed = is_closed(folder, (entry.name for entry in entries))
        is_recent = abs(time.time_ns() - status.st_mtime_ns) < _CLOCK_TICK_NS
        listing = _Listing(-1 if is_recent else status.st_mtime_ns, closed, sorted(subfolders))
        self._listings[folder] = listing
        if not (inner or closed or is_recent):
            self.leaves[folder] = mark
        return listing
