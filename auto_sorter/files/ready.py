"""What lies in an inbox, and which of it is complete."""

import os
import re
import stat
import time
from collections.abc import Collection, Sequence

from auto_sorter.files.item import Item, walk
from auto_sorter.files.tree import is_closed, is_hidden
from auto_sorter.files.writers import has_writer, suspects
from auto_sorter.senses.placeholders import is_placeholder

QUIET_SECONDS = 2.0
_PARTIAL = re.compile(
    r"\.(crdownload|part|partial|download|opdownload|filepart|part-frag\d+|ytdl"
    r"|aria2|aria2__temp|!qb|!ut|tmp)$",
    re.IGNORECASE,
)
_NOT_A_DOWNLOAD = re.compile(r"~\$.*|(thumbs\.db|desktop\.ini|icon\r)|.*(~|\.temp\.\w+)", re.I)
_EDITOR_LOCK = re.compile(r"\.~lock\.(.+)#|\.(.+)\.(?:sw[a-p]|kate-swp)|\.#(.+)|~\$(.+)", re.DOTALL)
_UNMERGED_STREAM = re.compile(r"\.f\d+(?=\.\w+$)")


def is_partial(name: str) -> bool:
    """Whether this is the name of a download in progress."""
    return _PARTIAL.search(name) is not None


def list_inbox(folder: str, recursive: bool) -> tuple[list[Item], set[str]]:
    """The items in a folder, and the paths that a download's or editor's sidecar holds back."""
    items: list[Item] = []
    held: set[str] = set()
    folders = [folder]
    while folders:
        current = folders.pop()
        try:
            names = os.listdir(current)
        except OSError:
            if current == folder:
                raise
            continue
        if recursive and current != folder and is_closed(current, names):
            continue
        prefix = os.path.join(current, "")
        held.update(prefix + name for name in held_names(names))
        for name in names:
            if is_partial(name) or _NOT_A_DOWNLOAD.fullmatch(name):
                continue
            try:
                status = os.lstat(prefix + name)
            except FileNotFoundError:
                continue
            item = Item.of(prefix + name, name, status)
            if item is None or is_hidden(name, status):
                continue
            if item.is_folder and recursive:
                folders.append(item.path)
            else:
                items.append(item)
    return items, held


def held_names(names: Collection[str]) -> set[str]:
    """The names that some other name in the same folder marks as in use."""
    held, word_locks = set(), set()
    for name in names:
        if name[0] in ".~" and (lock := _EDITOR_LOCK.fullmatch(name)):
            held.add(lock[lock.lastindex or 0])
            if lock[4]:
                word_locks.add(lock[4])
        elif partial := _PARTIAL.search(name):
            whole = name[: partial.start()]
            # Firefox writes report.<random>.zip.part beside an empty report.zip.
            held |= {whole, re.sub(r"\.[\w-]{8}(?=\.|$)", "", whole, count=1)}
            if stream := _UNMERGED_STREAM.search(whole):
                video = whole[: stream.start() + 2]
                held.update(other for other in names if other.startswith(video))
    if word_locks:  # Word drops up to two characters from the front of the name.
        held.update(name for name in names if {name[1:], name[2:]} & word_locks)
    return held


def is_held(item: Item) -> bool:
    """Whether a sidecar holds back this one item."""
    try:
        return item.name in held_names(os.listdir(os.path.dirname(item.path)))
    except OSError:
        return False


def is_being_written(item: Item, quiet_seconds: float = 0.0) -> bool:
    """Whether a program is at work on the file, or on anything in the folder."""
    if not item.is_folder:
        return has_writer(item.path)
    now = time.time()
    try:
        for path, status in walk(item.path):
            name, age = os.path.basename(path), now - status.st_ctime
            if 0 <= age < quiet_seconds or is_placeholder(name, status):
                return True
            # Old leftovers with such names are common inside unpacked archives.
            if is_partial(name) and now - status.st_mtime < 3600:
                return True
            if stat.S_ISREG(status.st_mode) and has_writer(path):
                return True
    except OSError as error:
        return isinstance(error, FileNotFoundError)  # Something in it has just changed.
    return False


def is_empty(item: Item) -> bool:
    """Browsers and file managers make the name first and fill it later."""
    if not item.is_folder:
        return item.stamp.size == 0
    try:
        return not os.listdir(item.path)
    except OSError:
        return False


def settle(items: Sequence[Item]) -> list[Item]:
    """Wait once for the whole batch to be quiet, and return the items that were."""
    now = time.time()
    fresh = {item.path for item in items if now - item.touched < QUIET_SECONDS}
    if fresh:
        newest = max(item.touched for item in items)
        time.sleep(min(QUIET_SECONDS, newest + QUIET_SECONDS - now))
    doubtful = suspects({item.stamp.inode for item in items})
    return [
        item
        for item in items
        if (item.path not in fresh or Item.find(item.path) == item)
        and not (
            (item.is_folder or item.stamp.inode in doubtful)
            and is_being_written(item, QUIET_SECONDS)
        )
    ]
