"""The calls of macOS. `interface.System` says what each function does.

It can be imported on Linux, where the tests run it against stand-ins.
"""

import contextlib
import ctypes
import errno
import fcntl
import os
import re
import stat
import sys
from collections.abc import Collection
from typing import NamedTuple

from auto_sorter.errors import NOT_SUPPORTED
from auto_sorter.files.entries import Stamp
from auto_sorter.files.paths import is_within
from auto_sorter.files.system import posix

assert sys.platform != "win32"

_RENAME_EXCL = 0x4
_F_FULLFSYNC = 51
_COPYFILE_XATTR = 1 << 2
_COPYFILE_NOFOLLOW = 1 << 18 | 1 << 19
_XATTR_NOFOLLOW = 1
_ENOATTR = 93
_TAGS = b"com.apple.metadata:_kMDItemUserTags"
_QUARANTINE = b"com.apple.quarantine"
_LONGEST_ATTRIBUTE_BYTES = 1 << 17
_LSOF = "/usr/sbin/lsof"
_MOUNT = "/sbin/mount"
_PROGRAM_SECONDS = 20.0

claim = posix.claim
copy_bytes = posix.copy_bytes
end_program = posix.end_program
last_change = posix.last_change
lock = posix.lock
make_link = posix.make_link
start_program = posix.start_program
sync_folder = posix.sync_folder


def rename_exclusively(source: str, target: str) -> None:
    posix.call("renamex_np", os.fsencode(source), os.fsencode(target), _RENAME_EXCL)


def stamp_and_birth(path: str) -> tuple[Stamp, int]:
    status = os.lstat(path)
    # A file system that keeps no such time gives -1 or 0.
    return Stamp.of(status), max(0, int(getattr(status, "st_birthtime", 0) * 1e9))


def sync(descriptor: int) -> None:
    os.fsync(descriptor)
    try:
        fcntl.fcntl(descriptor, _F_FULLFSYNC)  # fsync stops at the drive's own cache.
    except OSError as error:
        if error.errno not in NOT_SUPPORTED | {errno.ENOTTY}:  # exFAT and WebDAV give ENOTTY.
            raise


def copy_attributes(source: str, target: str) -> bool:
    import shutil

    is_whole = True
    try:  # First, as the permissions that follow may forbid it.
        flags = _COPYFILE_XATTR | _COPYFILE_NOFOLLOW
        posix.call("copyfile", os.fsencode(source), os.fsencode(target), None, flags)
    except OSError:
        is_whole = False
    try:
        shutil.copystat(source, target, follow_symlinks=False)
    except OSError:
        is_whole = False
    return is_whole


def copy_download_mark(source: str, target: str) -> None:
    with contextlib.suppress(OSError):
        if mark := _attribute(source, _QUARANTINE):
            _set_attribute(target, _QUARANTINE, mark)


def _attribute(path: str, name: bytes) -> bytes:
    """Empty if the file has none of that name."""
    value = ctypes.create_string_buffer(_LONGEST_ATTRIBUTE_BYTES)
    room = ctypes.c_size_t(len(value))
    try:
        size = posix.call("getxattr", os.fsencode(path), name, value, room, 0, _XATTR_NOFOLLOW)
    except OSError as error:
        if error.errno != _ENOATTR:
            raise
        return b""
    return value.raw[:size]


def _set_attribute(path: str, name: bytes, value: bytes) -> None:
    size = ctypes.c_size_t(len(value))
    posix.call("setxattr", os.fsencode(path), name, value, size, 0, _XATTR_NOFOLLOW)


def make_removable(path: str, status: os.stat_result) -> None:
    flags = getattr(status, "st_flags", 0)
    if flags & stat.UF_IMMUTABLE:  # "Locked" in the Finder.
        posix.call("lchflags", os.fsencode(path), flags & ~stat.UF_IMMUTABLE)
    posix.make_removable(path, status)


class _OpenFiles(NamedTuple):
    written: set[tuple[int, int]]  # Device and inode.
    used: set[str]  # Working folders and running programs.


def _output_of(*command: str) -> bytes:
    """What the program printed within the time limit."""
    import subprocess

    try:
        return subprocess.run(command, capture_output=True, timeout=_PROGRAM_SECONDS).stdout
    except subprocess.TimeoutExpired as late:
        return late.stdout or b""
    except OSError:
        return b""


def _find_open_files() -> _OpenFiles:
    found = _OpenFiles(set(), set())
    role, access, device = b"", b"", 0
    listing = _output_of(_LSOF, "-wnP", "-u", str(os.getuid()), "-FfaDin")
    for line in listing.split(b"\n")[:-1]:  # What follows the last line break was cut off.
        field, value = line[:1], line[1:]
        if field == b"f":
            role, access = value, b""
        elif field == b"a":
            access = value
        elif field == b"D":
            device = int(value, 16)
        elif field == b"i" and access in (b"w", b"u"):
            found.written.add((device, int(value)))
        elif field == b"n" and role in (b"cwd", b"txt"):
            name = re.sub(rb"\\x([0-9a-f]{2})", lambda code: bytes([int(code[1], 16)]), value)
            found.used.add(os.fsdecode(name))
    return found


def _find_mounts() -> dict[str, str]:
    return dict(re.findall(r" on (/.*) \((\w+)", os.fsdecode(_output_of(_MOUNT))))


_open_files = posix.Survey(_find_open_files)
_mounts = posix.Survey(_find_mounts)


def has_writer(path: str) -> bool:
    with contextlib.suppress(FileNotFoundError):
        status = os.lstat(path)
        return (status.st_dev, status.st_ino) in _open_files.result(after=status.st_mtime).written
    return False


def possibly_written(inodes: Collection[int]) -> Collection[int]:
    return inodes  # `has_writer` shares one look among them anyway.


def is_in_use(folder: str) -> bool:
    return any(is_within(path, folder) for path in _open_files.result().used)


def is_network_share(real_folder: str) -> bool:
    return posix.is_on_network(real_folder, _mounts.result())


def tags(path: str) -> list[str]:
    return [_tag_name(entry) for entry in _tag_entries(path)]


def add_tag(path: str, tag: str) -> None:
    _write_tag_entries(path, [*_tag_entries(path), tag])


def remove_tag(path: str, tag: str) -> None:
    if tag in tags(path):
        _write_tag_entries(path, [entry for entry in _tag_entries(path) if _tag_name(entry) != tag])


def _tag_name(entry: str) -> str:
    return entry.partition("\n")[0]  # The number of a colour may follow.


def _tag_entries(path: str) -> list[str]:
    import plistlib

    value = _attribute(path, _TAGS)
    try:
        return [entry for entry in plistlib.loads(value) if isinstance(entry, str)] if value else []
    except Exception as error:  # plistlib raises many kinds on damaged input.
        raise OSError(errno.EINVAL, "its present tags cannot be read") from error


def _write_tag_entries(path: str, entries: list[str]) -> None:
    import plistlib

    if entries:
        _set_attribute(path, _TAGS, plistlib.dumps(entries, fmt=plistlib.FMT_BINARY))
    else:
        posix.call("removexattr", os.fsencode(path), _TAGS, _XATTR_NOFOLLOW)


def use_releasable_memory() -> None:
    """Nothing to prepare here."""


def release_memory() -> None:
    """The system's allocator does that by itself."""
