"""What `lstat` tells of a file or folder, and a walk that follows no link."""

import os
import stat
from collections.abc import Iterator
from typing import NamedTuple

_INODE_BITS = (1 << 63) - 1  # Stored as a signed 64-bit number; some systems have wider ones.
_NAMES_ANOTHER_PATH = 0x20000000  # In a Windows reparse tag. Cloud folders have tags without it.


class Stamp(NamedTuple):
    """Stays the same through a rename, and changes with any edit."""

    inode: int
    size: int
    modified_ns: int

    @staticmethod
    def of(status: os.stat_result) -> Stamp:
        return stamp_of_parts(status.st_mode, status.st_ino, status.st_size, status.st_mtime_ns)


def stamp_of_parts(mode: int, inode: int, size: int, modified_ns: int) -> Stamp:
    parts = inode & _INODE_BITS, 0 if stat.S_ISDIR(mode) else size, modified_ns
    return tuple.__new__(Stamp, parts)  # Twice as fast as `Stamp(*parts)`.


def is_real_folder(status: os.stat_result) -> bool:
    """False for a Windows junction too, which `lstat` calls a folder although it is a link."""
    is_junction = getattr(status, "st_reparse_tag", 0) & _NAMES_ANOTHER_PATH
    return stat.S_ISDIR(status.st_mode) and not is_junction


def is_locked(status: os.stat_result) -> bool:
    """Whether it is "Locked" in the Finder. It can then be neither renamed nor removed."""
    return bool(getattr(status, "st_flags", 0) & stat.UF_IMMUTABLE)


def walk(path: str) -> Iterator[tuple[str, os.stat_result]]:
    """The path and all below it, parents first, without following links."""
    waiting = [path]
    while waiting:
        current = waiting.pop()
        status = os.lstat(current)
        yield current, status
        if is_real_folder(status):
            waiting += (os.path.join(current, name) for name in os.listdir(current))
