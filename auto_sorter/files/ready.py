"""What lies in an inbox, and which of it is complete."""

import os
import re
import stat
import time
from collections.abc import Collection, Sequence

from auto_sorter.files import system
from auto_sorter.files.companions import find_sets
from auto_sorter.files.entries import walk
from auto_sorter.files.item import Item
from auto_sorter.files.projects import holds_installation, is_closed, is_package, is_program_data
from auto_sorter.files.tree import is_hidden
from auto_sorter.senses.placeholders import is_placeholder

QUIET_SECONDS = 2.0
_PARTIAL = re.compile(
    r"\.(crdownload|part|partial|download|opdownload|filepart|part-frag\d+|ytdl"
    r"|aria2|aria2__temp|!qb|!ut|tmp)$",
    re.IGNORECASE,
)
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "icon\r")
_ICLOUD_STUB = re.compile(r"\.(.+)\.icloud", re.DOTALL)
_UNMERGED_VIDEO = re.compile(r"\.temp\.\w+$")
_EDITOR_LOCK = re.compile(r"\.~lock\.(.+)#|\.(.+)\.(?:sw[a-p]|kate-swp)|\.#(.+)|~\$(.+)", re.DOTALL)
_UNMERGED_STREAM = re.compile(r"\.f\d+(?=\.\w+$)")


def is_partial(name: str) -> bool:
    """Whether this is the name of a download in progress."""
    return _PARTIAL.search(name) is not None


def is_passed_over(name: str) -> bool:
    """Whether a file of this name is never listed: it is hidden, or some program's by-product."""
    return name.startswith(".") or _is_no_download(name)


def list_inbox(
    folder: str, recursive: bool, *, with_partials: bool = False
) -> tuple[list[Item], set[str]]:
    """The items in a folder, each with its companions, and the paths that must wait.

    A path waits while a download's or an editor's sidecar marks it or a companion as in use.
    """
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
        if current != folder and is_closed(current, names):
            continue
        found, held_here = _list_folder(current, names, with_partials)
        held.update(os.path.join(current, name) for name in held_here)
        for item in found:
            if not item.is_folder:
                items.append(item)
            elif holds_installation(item.path):
                continue
            elif not recursive or is_package(item.name):
                items.append(item)
            elif not is_program_data(item.name):
                folders.append(item.path)
    return items, held


def _list_folder(folder: str, names: list[str], with_partials: bool) -> tuple[list[Item], set[str]]:
    prefix = os.path.join(folder, "")
    unusual = _unusual_names(names)
    passed_over = {name for name in unusual if _is_no_download(name)}
    if not with_partials:
        passed_over.update(filter(is_partial, unusual))
    items: dict[str, Item] = {}
    for name in names:
        if name in passed_over:
            continue
        try:
            status = os.lstat(path := prefix + name)
        except FileNotFoundError:
            continue
        if not is_hidden(name, status) and (item := Item.of(path, name, status)):
            items[name] = item
    held = _held_names(unusual, names)
    for found in find_sets(folder, [*names, *held.difference(names)]):
        members = [items.pop(name) for name in found.names if name in items]
        if not held.isdisjoint(found.names) or any(
            _is_in_cloud(prefix + name) for name in found.names
        ):
            held.update(found.names)
        if members:
            items[members[0].name] = _as_set(members, found.keeps_name)
    return list(items.values()), held


def with_companions(item: Item) -> Item:
    """The whole set that a file belongs to. Given a companion, it returns the set's leader."""
    folder = os.path.dirname(item.path)
    try:
        names = os.listdir(folder)
    except OSError:
        return item
    for found in find_sets(folder, names):
        if item.name in found.names:
            others = (Item.find(os.path.join(folder, name)) for name in found.names)
            members = [other for other in others if other]
            return _as_set(members, found.keeps_name) if members else item
    return item


def _as_set(members: list[Item], keeps_name: bool) -> Item:
    leader, *companions = members
    return leader._replace(companions=tuple(companions), keeps_name=keeps_name and bool(companions))


def _unusual_names(names: list[str]) -> list[str]:
    """Those that may be a sidecar or no download. It spares all others the slower patterns."""
    partial = {
        ending for ending in {name.rpartition(".")[2] for name in names} if is_partial("." + ending)
    }
    return [
        name
        for name in names
        if name[0] in ".~"
        or name[-1] == "~"
        or ".temp." in name
        or name.lower() in _SYSTEM_FILES
        or (partial and name.rpartition(".")[2] in partial)
    ]


def _is_no_download(name: str) -> bool:
    return (
        name.startswith("~$")
        or name.endswith("~")
        or name.lower() in _SYSTEM_FILES
        or _UNMERGED_VIDEO.search(name) is not None
    )


def _is_in_cloud(path: str) -> bool:
    try:
        return is_placeholder(os.path.basename(path), os.lstat(path))
    except OSError:
        return False


def _held_names(sidecars: Collection[str], names: Collection[str]) -> set[str]:
    """The names that sidecars in the same folder mark as in use, or as yet to come."""
    held, word_locks = set(), set()
    for name in sidecars:
        if stub := _ICLOUD_STUB.fullmatch(name):
            held.add(stub[1])
        elif lock := _EDITOR_LOCK.fullmatch(name):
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
    """Whether a sidecar holds back this one item, or one of its companions."""
    folder = os.path.dirname(item.path)
    try:
        return item.name in _list_folder(folder, os.listdir(folder), with_partials=False)[1]
    except OSError:
        return False


def is_unchanged(item: Item) -> bool:
    """Whether the item and its companions are still as they were seen."""
    return all(Item.find(member.path) == member for member in item.members)


def is_being_written(item: Item, quiet_seconds: float = 0.0) -> bool:
    """Whether a program is at work on the file, on a companion or on anything in the folder."""
    if item.companions:
        return any(is_being_written(member, quiet_seconds) for member in item.members)
    if not item.is_folder:
        return system.native.has_writer(item.path)
    now = time.time()
    try:
        for path, status in walk(item.path):
            name, age = os.path.basename(path), now - status.st_ctime
            if 0 <= age < quiet_seconds or is_placeholder(name, status):
                return True
            # Old leftovers with such names are common inside unpacked archives.
            if is_partial(name) and now - status.st_mtime < 3600:
                return True
            if stat.S_ISREG(status.st_mode) and system.native.has_writer(path):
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
    members = [member for item in items for member in item.members]
    now = time.time()
    fresh = [member for member in members if now - member.touched < QUIET_SECONDS]
    if fresh:
        newest = max(member.touched for member in fresh)
        time.sleep(min(QUIET_SECONDS, newest + QUIET_SECONDS - now))
    busy = {member.path for member in fresh if not is_unchanged(member)}
    doubtful = system.native.possibly_written({member.stamp.inode for member in members})
    busy.update(
        member.path
        for member in members
        if (member.is_folder or member.stamp.inode in doubtful)
        and is_being_written(member, QUIET_SECONDS)
    )
    if not busy:
        return list(items)
    return [item for item in items if busy.isdisjoint(member.path for member in item.members)]
