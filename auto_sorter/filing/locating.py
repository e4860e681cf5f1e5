"""Finding files that the user has moved or renamed by hand."""

import contextlib
import os
from collections.abc import Iterator, Mapping

from auto_sorter.files.item import Item, Stamp
from auto_sorter.files.paths import is_within
from auto_sorter.files.system import birth_ns
from auto_sorter.files.tree import files_in
from auto_sorter.filing.parts import Parts

_COARSEST_TICK_SECONDS = 2  # FAT's


def locate(parts: Parts, wanted: Mapping[str, Stamp], since: float) -> dict[str, Item]:
    """Where the files that left these paths are now. `since` is in the file system's time.

    A file is known by its inode or, on another drive, by its name, size and date.
    """
    since -= _COARSEST_TICK_SECONDS
    by_inode = {stamp.inode: path for path, stamp in wanted.items()}
    by_name = {(os.path.basename(path), stamp.size): path for path, stamp in wanted.items()}
    found: dict[str, Item] = {}
    for item in _candidates(parts, since):
        path = by_inode.get(item.stamp.inode) or by_name.get((item.name, item.stamp.size))
        if path and item.path != path and _is_same(parts, item, wanted[path], since):
            found.setdefault(path, item)
            if len(found) == len(wanted):
                break
    return found


def _candidates(parts: Parts, since: float) -> Iterator[Item]:
    """Every folder that is searched, and the files of those that have changed."""
    for folder, status in _folders(parts):
        if item := Item.of(folder, os.path.basename(folder), status):
            yield item
        if status.st_mtime >= since:
            yield from files_in(folder)


def _folders(parts: Parts) -> Iterator[tuple[str, os.stat_result]]:
    """The folders that the sorter knows, with all below them, and then the rest of the root.

    The user's folder is never walked as a whole: that is slow, and makes macOS ask for access to
    one folder after another.
    """
    settings, user_folder = parts.store.settings, os.path.realpath(os.path.expanduser("~"))
    used = [*parts.store.database.places("folder"), *parts.store.rules_file.document.folders()]
    known = [*settings.learn_from, *(watched.path for watched in settings.watch)]
    known += (folder for folder in used if not is_within(user_folder, folder))
    walked = parts.folders.walk(known)
    yield from walked.items()
    if not is_within(user_folder, settings.root):
        yield from parts.folders.walk([settings.root]).items()
        return
    for folder in parts.folders.children(settings.root):
        if folder not in walked and not settings.exclude.match(folder):
            with contextlib.suppress(OSError):
                yield folder, os.stat(folder)


def _is_same(parts: Parts, item: Item, stamp: Stamp, since: float) -> bool:
    if item.stamp.inode == stamp.inode:
        # Perhaps edited since. A new file that reuses the inode was born later.
        return item.stamp == stamp or 0 < birth_ns(item.path) < stamp.modified_ns
    apart_seconds = abs(item.stamp.modified_ns - stamp.modified_ns) / 1e9
    return (
        not item.is_folder
        and apart_seconds <= _COARSEST_TICK_SECONDS
        and item.touched >= since
        and not parts.store.database.has_filed(item.path, item.stamp)
    )
