"""The move that cannot overwrite or lose, and its recovery from any point of failure.

On one device it is a rename that refuses to replace. Across two it is: copy to a hidden name,
sync, compare, publish; then hide the source, check that it has not changed, and remove it.
The hidden names follow from the move's tag, so that recovery finds them.
"""

import errno
import filecmp
import os
import stat

from auto_sorter.errors import SorterError
from auto_sorter.files import system
from auto_sorter.files.item import Gone, Item, Stamp, walk
from auto_sorter.files.paths import free_path, shorten
from auto_sorter.files.ready import is_being_written


class Busy(SorterError):
    def __init__(self, path: str) -> None:
        super().__init__(
            f"{shorten(path)} has changed or is still being written, so it stays."
            " Try again when it is complete."
        )


def move(item: Item, target: str, tag: str) -> bool:
    """Move a file or folder that is still as it was seen; tell whether its metadata all arrived.

    On an error the source is whole and nothing is left at the target.
    """
    source = item.path
    try:
        stamp = Stamp.of(os.lstat(source))
    except FileNotFoundError:
        raise Gone(source) from None
    if stamp != item.stamp or is_being_written(item):
        raise Busy(source)
    try:
        system.rename_no_replace(source, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
    else:
        return True
    copy, before = _hidden(target, tag, "copy"), _manifest(source)
    try:
        metadata_kept = _copy(source, copy, before)
        if not _holds_all_of(copy, source):
            raise Busy(source)
        system.rename_no_replace(copy, target)
    finally:
        _remove(copy)
    _retire(source, target, tag, before)
    return metadata_kept


def recover(source: str, stamp: Stamp, target: str, tag: str) -> bool:
    """Finish or roll back an interrupted move; tell whether the file is now at the target."""
    _remove(_hidden(target, tag, "copy"))
    aside = _hidden(source, tag, "old")
    if os.path.lexists(aside):
        if _holds_all_of(target, aside):
            _remove(aside)
            return True
        _bring_back(aside, source)
        return False
    original, arrived = Item.find(source), Item.find(target)
    if arrived is None:
        return False
    if original is None or original.stamp.inode != stamp.inode:
        return arrived.stamp.inode == stamp.inode or arrived.stamp.size == stamp.size
    if _holds_all_of(target, source):
        try:
            _retire(source, target, tag, _manifest(source))
        except (OSError, Busy):
            return False
        return True
    if arrived.stamp.size == 0 and not (arrived.is_folder and os.listdir(target)):
        _remove(target)  # The placeholder that claimed the name.
    return False


def same_bytes(first: str, second: str) -> bool:
    filecmp.clear_cache()  # Its cache trusts sizes and dates.
    return filecmp.cmp(first, second, shallow=False)


def _hidden(beside: str, tag: str, role: str) -> str:
    return os.path.join(os.path.dirname(beside), f".auto-sorter-{tag}.{role}")


def _manifest(top: str) -> dict[str, Stamp]:
    """Everything in a file or folder, parents first, by what follows `top` in its path."""
    return {path[len(top) :]: Stamp.of(status) for path, status in walk(top)}


def _copy(source: str, copy: str, parts: dict[str, Stamp]) -> bool:
    folders = []
    for part in parts:
        path = source + part
        mode = os.lstat(path).st_mode
        if stat.S_ISDIR(mode) and not os.access(path, os.W_OK):
            os.chmod(path, mode)  # Raises unless it is ours, and so can be emptied afterwards.
        if stat.S_ISLNK(mode):
            os.symlink(os.readlink(path), copy + part)
        elif stat.S_ISREG(mode):
            system.copy_bytes(path, copy + part)
        elif stat.S_ISDIR(mode) and not os.path.ismount(path):
            os.mkdir(copy + part, 0o700)
            folders.append(copy + part)
        else:
            raise SorterError(
                f"{shorten(path)} is a pipe, device or mounted drive, which cannot be copied to"
                " another drive. Take it out of the folder first."
            )
    for folder in folders:
        system.sync_folder(folder)
    kept = [system.copy_metadata(source + part, copy + part) for part in reversed(parts)]
    return all(kept)


def _holds_all_of(copy: str, original: str) -> bool:
    try:
        for path, status in walk(original):
            twin = copy + path[len(original) :]
            if stat.S_IFMT(os.lstat(twin).st_mode) != stat.S_IFMT(status.st_mode):
                return False
            if stat.S_ISLNK(status.st_mode) and os.readlink(path) != os.readlink(twin):
                return False
            if stat.S_ISREG(status.st_mode) and not same_bytes(path, twin):
                return False
    except FileNotFoundError:
        return False
    return True


def _retire(source: str, target: str, tag: str, copied: dict[str, Stamp]) -> None:
    """Remove the source of a published copy or, if that is unsafe, the copy."""
    aside = _hidden(source, tag, "old")
    try:
        system.sync_folder(os.path.dirname(target))
        # Under a hidden name, no program can open or replace it between the check and the removal.
        os.rename(source, aside)
        if _manifest(aside) != copied or is_being_written(Item.at(aside)):
            raise Busy(source)
    except (OSError, Busy):
        if os.path.lexists(aside):
            _bring_back(aside, source)
        if os.path.lexists(source):
            withdrawn = _hidden(target, tag, "copy")  # No half-removed folder bears the name.
            os.rename(target, withdrawn)
            _remove(withdrawn)
        raise
    _remove(aside)


def _bring_back(aside: str, source: str) -> None:
    system.rename_no_replace(aside, free_path(*os.path.split(source)))


def _remove(top: str) -> None:
    if not os.path.lexists(top):
        return
    entries = list(walk(top))
    for path, status in entries:
        locks_removal = stat.S_ISDIR(status.st_mode) or os.name == "nt"
        if locks_removal and not status.st_mode & stat.S_IWUSR:
            os.chmod(path, status.st_mode | stat.S_IWUSR)
    for path, status in reversed(entries):
        (os.rmdir if stat.S_ISDIR(status.st_mode) else os.unlink)(path)
