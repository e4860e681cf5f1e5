"""The folders that can be proposed, followed through renames and deletions."""

import contextlib
import os
import time
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from auto_sorter.files import drives
from auto_sorter.files.item import Stamp
from auto_sorter.files.paths import ancestors
from auto_sorter.files.tree import FolderTree
from auto_sorter.storage import events
from auto_sorter.storage.home import read_bytes
from auto_sorter.storage.store import Store

if TYPE_CHECKING:
    from auto_sorter.learner.learner import Learner

_QUICK_WALK_SECONDS = 0.001
_REST_FACTOR = 30  # A slower walk is repeated at most once in this many times its duration.
_LONGEST_REST_SECONDS = 2.0
_LEAVES_WORTH_SAVING = 10


class Folders:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.existing: set[str] = set()
        self._leaves_file = os.path.join(store.home.snapshot, "leaves.txt")
        self._leaves: set[str] = set()
        self._tree = FolderTree()
        self.rest()

    def rest(self) -> None:
        if len(set(self._tree.leaves.values()) - self._leaves) > _LEAVES_WORTH_SAVING:
            self._store.home.jot(self._leaves_file, " ".join(self._tree.leaves.values()).encode())
        self._tree = FolderTree()
        self._tree_settings: object = None
        self._fresh_until = 0.0
        self._told: Learner | None = None

    def walk(self, roots: Collection[str]) -> dict[str, os.stat_result]:
        """The user's own folders below these: no inboxes, and nothing excluded."""
        settings = self._store.settings
        inboxes = {watched.path for watched in settings.watch} | {self._store.home.path}
        if (inboxes, settings.exclude.patterns) != self._tree_settings:
            with contextlib.suppress(OSError):
                self._leaves = set(os.fsdecode(read_bytes(self._leaves_file)).split())
            self._tree = FolderTree(self._leaves)
            self._tree_settings = inboxes, settings.exclude.patterns
        return self._tree.walk(roots, lambda path: path in inboxes or settings.exclude.match(path))

    def children(self, folder: str) -> list[str]:
        """The visible folders right in this one."""
        try:
            return [e.path for e in os.scandir(folder) if e.is_dir() and not e.name.startswith(".")]
        except OSError:
            return []

    def has_vanished(self, folder: str) -> bool:
        """False for a folder that never existed, such as next year's."""
        if os.path.isdir(folder):
            return False
        return folder in self.existing or self._store.database.place_inode(folder) is not None

    def learner(self, *, look_again: bool = False) -> Learner:
        """The learner, told which folders exist now."""
        before = self.existing
        if look_again or time.monotonic() >= self._fresh_until:
            self.look()
        learner = self._store.learned().learner
        if learner is not self._told or self.existing is not before or look_again:
            learner.set_folders(self.existing)
            self._told = learner
        return learner

    def look(self) -> None:
        started, settings = time.monotonic(), self._store.settings
        found = set(self.walk(settings.learn_from))
        found -= {settings.root, *(watched.path for watched in settings.watch)}
        known = self._store.database.places("folder")
        missing = {path for path in known.keys() - found if not os.path.isdir(path)}
        if missing:
            mounts = self._store.database.places("drive")
            # Files for an unplugged drive should wait, not go to the second-best folder.
            missing = {path for path in missing if not drives.absent_drive(path, mounts)}
            found |= self._follow_renames({path: known[path] for path in missing if known[path]})
        found |= known.keys() - missing
        if found != self.existing:
            self.existing = found
        took = time.monotonic() - started
        rest = (
            0.0 if took < _QUICK_WALK_SECONDS else min(took * _REST_FACTOR, _LONGEST_REST_SECONDS)
        )
        self._fresh_until = time.monotonic() + rest

    def _follow_renames(self, missing: dict[str, int]) -> set[str]:
        if not missing:
            return set()
        nearby = {next(filter(os.path.isdir, ancestors(path)), path) for path in missing}
        tree = self.walk([*self._store.settings.learn_from, *nearby])
        by_inode = {Stamp.of(status).inode: path for path, status in tree.items()}
        with self._store.home.lock.attempt() as is_ours:
            if not is_ours:
                return set()
            self._store.refresh()
            still_known = self._store.database.places("folder")
            renames = {
                old: by_inode[inode]
                for old, inode in missing.items()
                if inode in by_inode and self._holds_same_files(old, by_inode[inode])
            }
            self._store.record(
                [
                    # Without its inode, a deleted folder is not looked for again.
                    events.Rename(old, renames[old])
                    if old in renames
                    else events.Place("folder", old)
                    for old in sorted(missing.keys() & still_known, reverse=True)
                ]
            )
        return set(renames.values())

    def _holds_same_files(self, old: str, new: str) -> bool:
        """An inode alone proves nothing: a new folder often gets that of a deleted one."""
        filed = self._store.database.filed_below(old, 200)
        return any(os.path.lexists(new + sighting.path[len(old) :]) for sighting in filed)


def new_places(store: Store, folders: Iterable[str], *, in_use: bool = True) -> list[events.Event]:
    """Events that note folders by their inodes, and the drives that they are on."""
    found: list[events.Event] = []
    mounts = set(store.database.places("drive"))
    for folder in folders:
        if in_use:
            try:
                inode = Stamp.of(os.stat(folder)).inode
            except OSError:
                continue
            if store.database.place_inode(folder) == inode:
                continue
            found.append(events.Place("folder", folder, inode))
        if (mount := drives.mount_point(folder)) and mount not in mounts:
            mounts.add(mount)
            found.append(events.Place("drive", mount))
    return found
