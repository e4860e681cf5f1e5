"""What lies in an inbox, and which of it is complete."""

import os
import stat
import time
from collections.abc import Sequence

from auto_sorter.files import system
from auto_sorter.files.by_products import held_names, unusual_names
from auto_sorter.files.by_products import is_partial as is_partial
from auto_sorter.files.by_products import is_passed_over as is_passed_over
from auto_sorter.files.companions import ARCHIVE_PART, Set, find_sets
from auto_sorter.files.entries import walk
from auto_sorter.files.item import Item
from auto_sorter.files.projects import holds_installation, is_closed, is_package, is_program_data
from auto_sorter.files.tree import is_hidden
from auto_sorter.senses.placeholders import is_placeholder

QUIET_SECONDS = 2.0
_STALE_SECONDS = 3600  # A partial download that has rested for so long is a leftover.


def list_inbox(
    folder: str, recursive: bool, *, with_partials: bool = False
) -> tuple[list[Item], set[str]]:
    """The items in a folder, each with its companions, and the paths that must wait.

    A path waits while a partial download or an editor's lock marks it or a companion as in use.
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
    unusual = unusual_names(names)
    passed_over = set(filter(is_passed_over, unusual))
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
    sets, held = _sets_and_held(folder, names, unusual)
    for found in sets:
        if members := [items.pop(name) for name in found.names if name in items]:
            items[members[0].name] = _as_set(members, found.keeps_name)
    return list(items.values()), held


def _sets_and_held(folder: str, names: list[str], unusual: list[str]) -> tuple[list[Set], set[str]]:
    """If one member of a set must wait, or is yet to come, all wait."""
    held = held_names(unusual, names)
    if any(_is_nameless_download(folder, name) for name in unusual):
        held.update(filter(ARCHIVE_PART.fullmatch, names))  # It may be the next part.
    sets = find_sets(folder, [*names, *held.difference(names)])
    for found in sets:
        if any(name in held or _is_in_cloud(os.path.join(folder, name)) for name in found.names):
            held.update(found.names)
    return sets, held


def _is_nameless_download(folder: str, name: str) -> bool:
    """Chrome calls a download `Unconfirmed 123.crdownload`, in the user's language."""
    if not (name.endswith(".crdownload") and name.split(".")[-2][-1:].isdigit()):
        return False
    item = Item.find(os.path.join(folder, name))
    return item is not None and time.time() - item.stamp.modified_ns / 1e9 < _STALE_SECONDS


def with_companions(item: Item) -> Item:
    """The whole set that a file belongs to. Given a companion, it returns the set's leader."""
    folder = os.path.dirname(item.path)
    for found in find_sets(folder, _names_in(folder)):
        if item.name in found.names:
            others = (Item.find(os.path.join(folder, name)) for name in found.names)
            members = [other for other in others if other]
            return _as_set(members, found.keeps_name) if members else item
    return item


def _names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _as_set(members: list[Item], keeps_name: bool) -> Item:
    leader, *companions = members
    return leader._replace(companions=tuple(companions), keeps_name=keeps_name and bool(companions))


def _is_in_cloud(path: str) -> bool:
    try:
        return is_placeholder(os.path.basename(path), os.lstat(path))
    except OSError:
        return False


def is_held(item: Item) -> bool:
    """Whether a partial download or a lock holds back this one item, or one of its companions."""
    folder = os.path.dirname(item.path)
    names = _names_in(folder)
    return item.name in _sets_and_held(folder, names, unusual_names(names))[1]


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
            if is_partial(name) and now - status.st_mtime < _STALE_SECONDS:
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
