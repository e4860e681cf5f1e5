"""The move that cannot overwrite or lose, and its recovery from any point of failure.

On one device it is a rename that refuses to replace. Across two it is: copy to a hidden name,
sync, compare, publish; then hide the source, check that it has not changed, and remove it.
The hidden names follow from the move's tag, so that recovery finds them.
"""

import contextlib
import errno
import os
from collections.abc import Iterator

from auto_sorter.errors import SorterError
from auto_sorter.files import copying, system
from auto_sorter.files.copying import Busy, Manifest, Progress, hidden_path
from auto_sorter.files.entries import Stamp, is_locked, is_real_folder, walk
from auto_sorter.files.item import Gone, Item
from auto_sorter.files.paths import disk_spelling, free_path, is_respelling, shorten
from auto_sorter.files.ready import is_being_written

__all__ = ["Busy", "claim", "move", "recover"]


def move(item: Item, target: str, tag: str, progress: Progress | None = None) -> bool:
    """Move one file or folder that is still as it was seen; tell whether all metadata arrived.

    On an error the source is whole and nothing is left at the target. `progress` hears only of
    a move to another device.
    """
    _require_unchanged(item)
    try:
        if is_respelling(item.path, target):
            _respell(item.path, target, tag)
        else:
            system.rename_no_replace(item.path, target)
    except OSError as error:
        if error.errno == errno.EXDEV:
            return _move_across(item, target, tag, progress)
        _explain(item.path)
        raise
    return True


@contextlib.contextmanager
def claim(item: Item) -> Iterator[None]:
    """Keep the sorters of other homes from copying this file or folder at the same time."""
    try:
        with system.native.claim(item.path) as is_ours:
            if not is_ours:
                raise Busy(item.path)
            _require_unchanged(item)
            yield
    except FileNotFoundError:
        _explain(item.path)
        raise


def _require_unchanged(item: Item) -> None:
    try:
        stamp = Stamp.of(os.lstat(item.path))
    except FileNotFoundError:
        raise Gone(item.path) from None
    if stamp != item.stamp or is_being_written(item.alone() if item.companions else item):
        raise Busy(item.path)


def _explain(source: str) -> None:
    """Raise a clearer error than the system's, if the source is the cause."""
    if not os.path.lexists(source):
        raise Gone(source)
    if is_locked(os.lstat(source)):
        raise _locked(source)


def _locked(path: str) -> SorterError:
    return SorterError(
        f"{shorten(path)} is locked, so it stays. Unlock it in the Finder's Get Info."
    )


def _respell(source: str, target: str, tag: str) -> None:
    """Change only the letter case, on a disk to which both names are the same."""
    aside = hidden_path(source, tag, "old")
    os.rename(source, aside)
    try:
        system.rename_no_replace(aside, target)
    except OSError:
        _bring_back(aside, source)
        raise


def _move_across(item: Item, target: str, tag: str, progress: Progress | None) -> bool:
    with claim(item):
        _require_removable(item.path)
        parts = copying.manifest(item.path)
        is_metadata_kept = copying.publish_copy(item.path, parts, target, tag, progress)
        _retire(item.path, target, tag, parts)
    return is_metadata_kept


def _require_removable(source: str) -> None:
    for path, status in walk(source):
        if path == source and is_locked(status):
            raise _locked(path)
        if is_real_folder(status) and not os.access(path, os.W_OK):
            os.chmod(path, status.st_mode)  # Raises unless it is ours, and so can be emptied.


def recover(source: str, stamp: Stamp, target: str, tag: str) -> bool:
    """Finish or roll back an interrupted move; tell whether the file is now at the target."""
    copying.remove(hidden_path(target, tag, "copy"))
    aside = hidden_path(source, tag, "old")
    if os.path.lexists(aside):
        if copying.holds_all_of(target, aside):
            copying.remove(aside)
            return True
        if is_respelling(source, target) and copying.is_blank(target):
            copying.remove(target)  # The placeholder that claimed the name.
        _bring_back(aside, source)
        return False
    if is_respelling(source, target):  # One file, which must not be taken for its own copy.
        return disk_spelling(target) == target
    original, arrived = Item.find(source), Item.find(target)
    if arrived is None:
        return False
    if original is None or original.stamp.inode != stamp.inode:
        return arrived.stamp.inode == stamp.inode or arrived.stamp.size == stamp.size
    if copying.holds_all_of(target, source):
        try:
            _retire(source, target, tag, copying.manifest(source))
        except OSError, Busy:
            return False
        return True
    if copying.is_blank(target):
        copying.remove(target)  # The placeholder that claimed the name.
    return False


def _retire(source: str, target: str, tag: str, copied: Manifest) -> None:
    """Remove the source of a published copy or, if that is unsafe, the copy."""
    aside = hidden_path(source, tag, "old")
    try:
        system.sync_folder(os.path.dirname(target))
        # Under a hidden name, no program can open or replace it between the check and the removal.
        os.rename(source, aside)
        if copying.manifest(aside) != copied or is_being_written(Item.at(aside)):
            raise Busy(source)
    except OSError, Busy:
        if os.path.lexists(aside):
            _bring_back(aside, source)
        # If the source is gone, someone else has moved or deleted it, and their word stands.
        copying.withdraw(target, tag)
        raise
    copying.remove(aside)


def _bring_back(aside: str, source: str) -> None:
    try:
        system.rename_no_replace(aside, source)
    except FileExistsError:
        system.rename_no_replace(aside, free_path(*os.path.split(source)))
