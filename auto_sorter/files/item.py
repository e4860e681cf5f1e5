"""A file or folder as seen at one moment."""

import os
import stat
from collections.abc import Iterator
from typing import NamedTuple

from auto_sorter.errors import SorterError
from auto_sorter.files.paths import shorten
from auto_sorter.senses.placeholders import is_placeholder

_INODE_BITS = (1 << 63) - 1  # Stored as a signed 64-bit number; some systems have wider ones.


class Stamp(NamedTuple):
    """Stays the same through a rename, and changes with any edit."""

    inode: int
    size: int
    modified_ns: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Stamp":
        return cls.of_parts(status.st_mode, status.st_ino, status.st_size, status.st_mtime_ns)

    @classmethod
    def of_parts(cls, mode: int, inode: int, size: int, modified_ns: int) -> "Stamp":
        return cls(inode & _INODE_BITS, 0 if stat.S_ISDIR(mode) else size, modified_ns)


class Item(NamedTuple):
    path: str
    name: str
    stamp: Stamp
    is_folder: bool
    touched: float  # The last change of any sort. Downloaders backdate the modification time.

    @classmethod
    def of(cls, path: str, name: str, status: os.stat_result) -> "Item | None":
        """None for what is never opened or moved: links, devices and cloud placeholders."""
        is_folder = stat.S_ISDIR(status.st_mode)
        if not (is_folder or stat.S_ISREG(status.st_mode)) or is_placeholder(name, status):
            return None
        touched = max(status.st_ctime, status.st_mtime) if os.name == "nt" else status.st_ctime
        return cls(path, name, Stamp.of(status), is_folder, touched)

    @classmethod
    def at(cls, path: str) -> "Item":
        try:
            item = cls.of(path, os.path.basename(path), os.lstat(path))
        except FileNotFoundError:
            raise Gone(path) from None
        except OSError as error:
            raise SorterError.from_os(f"Cannot read {shorten(path)}", error) from error
        if item is None:
            raise SorterError(
                f"{shorten(path)} is a link, a device or a cloud placeholder, so it stays."
                " Give the real file, or download it first."
            )
        return item

    @classmethod
    def find(cls, path: str) -> "Item | None":
        try:
            return cls.at(path)
        except SorterError:
            return None


class Gone(SorterError):
    def __init__(self, path: str) -> None:
        super().__init__(
            f"{shorten(path)} is not there. Check the name; it may have been moved or deleted."
        )


def walk(path: str) -> Iterator[tuple[str, os.stat_result]]:
    """The path and all below it, parents first, without following links."""
    waiting = [path]
    while waiting:
        current = waiting.pop()
        status = os.lstat(current)
        yield current, status
        if stat.S_ISDIR(status.st_mode):
            waiting += (os.path.join(current, name) for name in os.listdir(current))
