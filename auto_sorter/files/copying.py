"""Copying a file or folder so that it is whole before it bears its name, and removing one."""

import contextlib
import os
import stat
from collections.abc import Callable

from auto_sorter.errors import SorterError
from auto_sorter.files import system
from auto_sorter.files.entries import Stamp, is_locked, is_real_folder, walk
from auto_sorter.files.paths import shorten
from auto_sorter.files.system.interface import OnBytes

_CHUNK_BYTES = 1 << 20

Manifest = dict[str, Stamp]
Progress = Callable[[int, int], None]  # Told the bytes done, and the bytes in all.


class Busy(SorterError):
    def __init__(self, path: str) -> None:
        super().__init__(
            f"{shorten(path)} has changed or is still being written, so it stays."
            " Try again when it is complete."
        )


def hidden_path(beside: str, tag: str, role: str) -> str:
    """A temporary name. It follows from the journal's tag, so that recovery finds it."""
    return os.path.join(os.path.dirname(beside), f".auto-sorter-{tag}.{role}")


def manifest(top: str) -> Manifest:
    """Everything in a file or folder, parents first, by what follows `top` in its path."""
    return {path[len(top) :]: Stamp.of(status) for path, status in walk(top)}


def publish_copy(
    source: str, parts: Manifest, target: str, tag: str, progress: Progress | None = None
) -> bool:
    """Copy to a hidden name, sync, compare, and rename; tell whether all metadata arrived."""
    total, handled = sum(stamp.size for stamp in parts.values()), 0

    def on_bytes(count: int) -> None:
        nonlocal handled
        handled += count
        if progress:
            progress(min(handled // 2, total), total)  # Each byte is copied, then compared.

    draft = hidden_path(target, tag, "copy")
    try:
        is_metadata_kept = _copy(source, draft, parts, on_bytes)
        if not holds_all_of(draft, source, on_bytes):
            raise Busy(source)
        if was_locked := is_locked(os.lstat(draft)):
            system.native.make_removable(draft, os.lstat(draft))
        system.rename_no_replace(draft, target)
    finally:
        remove(draft)
    if was_locked:
        system.native.copy_attributes(source, target)
    return is_metadata_kept


def _copy(source: str, copy: str, parts: Manifest, on_bytes: OnBytes) -> bool:
    folders = []
    for part in parts:
        path = source + part
        status = os.lstat(path)
        if stat.S_ISLNK(status.st_mode):
            os.symlink(os.readlink(path), copy + part, os.path.isdir(path))
        elif stat.S_ISREG(status.st_mode):
            system.native.copy_bytes(path, copy + part, on_bytes)
            with open(copy + part, "ab") as file:
                system.sync(file.fileno())
        elif is_real_folder(status) and not os.path.ismount(path):
            os.mkdir(copy + part, 0o700)
            folders.append(copy + part)
        else:
            raise SorterError(
                f"{shorten(path)} is a junction, pipe, device or mounted drive, which cannot be"
                " copied. Take it out of the folder first."
            )
    for folder in folders:
        system.sync_folder(folder)
    kept = [system.native.copy_attributes(source + part, copy + part) for part in reversed(parts)]
    return all(kept)


def same_bytes(first: str, second: str, on_bytes: OnBytes | None = None) -> bool:
    if os.path.getsize(first) != os.path.getsize(second):
        return False
    with open(first, "rb") as one, open(second, "rb") as other:
        while chunk := one.read(_CHUNK_BYTES):
            if chunk != other.read(_CHUNK_BYTES):
                return False
            if on_bytes:
                on_bytes(len(chunk))
        return not other.read(1)


def holds_all_of(copy: str, original: str, on_bytes: OnBytes | None = None) -> bool:
    """Whether nothing would be lost with the original."""
    try:
        for path, status in walk(original):
            twin = copy + path[len(original) :]
            if stat.S_IFMT(os.lstat(twin).st_mode) != stat.S_IFMT(status.st_mode):
                return False
            if stat.S_ISLNK(status.st_mode) and os.readlink(path) != os.readlink(twin):
                return False
            if stat.S_ISREG(status.st_mode) and not same_bytes(path, twin, on_bytes):
                return False
    except FileNotFoundError:
        return False
    return True


def is_blank(path: str) -> bool:
    """Whether it is an empty file or folder, as one that only claims a name is."""
    if os.path.islink(path) or not os.path.lexists(path):
        return False
    return not os.listdir(path) if os.path.isdir(path) else os.path.getsize(path) == 0


def remove(top: str) -> None:
    """Remove a file or folder for good, if it is there. No link is followed."""
    if not os.path.lexists(top):
        return
    entries = list(walk(top))
    for path, status in entries:
        system.native.make_removable(path, status)
    for path, status in reversed(entries):
        # On FAT, macOS keeps the attributes of `x` in `._x`, and removes the two together.
        with contextlib.suppress(FileNotFoundError):
            (os.rmdir if is_real_folder(status) else os.unlink)(path)


def withdraw(path: str, tag: str) -> None:
    """Remove what this program made. It is hidden first, so no half of it bears the name."""
    draft = hidden_path(path, tag, "copy")
    system.native.make_removable(path, os.lstat(path))
    os.rename(path, draft)
    remove(draft)
