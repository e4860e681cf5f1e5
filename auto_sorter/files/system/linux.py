"""Linux's own calls. `interface.System` says what each function does."""

import contextlib
import ctypes
import errno
import fcntl
import os
import signal
import struct
import sys
from collections.abc import Collection

from auto_sorter.files.entries import Stamp, stamp_of_parts
from auto_sorter.files.mounts import read_mount_table
from auto_sorter.files.paths import is_within
from auto_sorter.files.system import posix

assert sys.platform == "linux"

_AT_FDCWD = -100
_AT_SYMLINK_NOFOLLOW = 0x100
_RENAME_NOREPLACE = 1
_STATX_BASIC_STATS = 0x7FF
_STATX_BTIME = 0x800
_STATX_WANTED = _STATX_BASIC_STATS | _STATX_BTIME
_STATX = struct.Struct("=I24xH2xQQ32xqI20xqI")  # Mask, mode, inode, size, birth, modification.
_StatxBuffer = ctypes.c_char * 256
_NAME_ENCODING = sys.getfilesystemencoding(), sys.getfilesystemencodeerrors()
_OPEN_TO_LOOK = os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW
_HARMLESS_SIGNAL = int(signal.SIGURG)
_MANY_FILES = 2000
_TAGS = "user.xdg.tags"

claim = posix.claim
copy_bytes = posix.copy_bytes
end_program = posix.end_program
last_change = posix.last_change
make_removable = posix.make_removable
lock = posix.lock
make_link = posix.make_link
start_program = posix.start_program
sync_folder = posix.sync_folder


def rename_exclusively(source: str, target: str) -> None:
    old, new = source.encode(*_NAME_ENCODING), target.encode(*_NAME_ENCODING)
    posix.call("renameat2", _AT_FDCWD, old, _AT_FDCWD, new, _RENAME_NOREPLACE)


def stamp_and_birth(path: str) -> tuple[Stamp, int]:
    name, answer = path.encode(*_NAME_ENCODING), _StatxBuffer()
    try:
        posix.call("statx", _AT_FDCWD, name, _AT_SYMLINK_NOFOLLOW, _STATX_WANTED, answer)
    except OSError:  # An old kernel or C library.
        return Stamp.of(os.lstat(path)), 0
    known, mode, inode, size, born, born_ns, edited, edited_ns = _STATX.unpack_from(answer)
    stamp = stamp_of_parts(mode, inode, size, edited * 10**9 + edited_ns)
    return stamp, born * 10**9 + born_ns if known & _STATX_BTIME else 0


def sync(descriptor: int) -> None:
    os.fsync(descriptor)


def copy_attributes(source: str, target: str) -> bool:
    import shutil

    try:
        shutil.copystat(source, target, follow_symlinks=False)
    except OSError:
        return False
    return _attribute_names(source) <= _attribute_names(target)


def _attribute_names(path: str) -> set[str]:
    try:
        names = os.listxattr(path, follow_symlinks=False)
    except OSError:
        return set()
    return {name for name in names if name.startswith("user.")}


def copy_download_mark(source: str, target: str) -> None:
    """Linux has none."""


def has_writer(path: str) -> bool:
    try:
        descriptor = os.open(path, _OPEN_TO_LOOK)
        try:
            # A writer that comes during the lease raises a signal, and SIGIO would kill us.
            fcntl.fcntl(descriptor, fcntl.F_SETSIG, _HARMLESS_SIGNAL)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        finally:
            os.close(descriptor)
    except FileNotFoundError:
        return False
    except BlockingIOError:
        # Network shares refuse leases in the same way when nobody writes.
        return not is_network_share(os.path.realpath(path)) or _is_open_for_writing(path)
    except OSError:  # Another user's file, or a file system without leases.
        return _is_open_for_writing(path)
    return False


def _is_open_for_writing(path: str) -> bool:
    try:
        status = os.lstat(path)
    except FileNotFoundError:
        return False
    return (status.st_dev, status.st_ino) in _written.result(after=status.st_mtime)


def possibly_written(inodes: Collection[int]) -> Collection[int]:
    if len(inodes) > _MANY_FILES:  # Then one look through the processes beats a lease on each.
        return {inode for _, inode in _find_written_files()}
    return inodes


def _processes() -> list[str]:
    return [f"/proc/{name}" for name in os.listdir("/proc") if name.isdigit()]


def _find_written_files() -> set[tuple[int, int]]:
    found = set()
    for process in _processes():
        with contextlib.suppress(OSError):
            for number in os.listdir(f"{process}/fd"):
                with contextlib.suppress(OSError):
                    if os.lstat(link := f"{process}/fd/{number}").st_mode & 0o200:
                        status = os.stat(link)
                        found.add((status.st_dev, status.st_ino))
    return found


def _find_used_paths() -> set[str]:
    found = set()
    for process in _processes():
        with contextlib.suppress(OSError):
            found.add(os.readlink(f"{process}/cwd"))
            found.add(os.readlink(f"{process}/exe"))
    return found


_written = posix.Survey(_find_written_files)
_used = posix.Survey(_find_used_paths)


def is_in_use(folder: str) -> bool:
    return any(is_within(path, folder) for path in _used.result())


def is_network_share(real_folder: str) -> bool:
    return posix.is_on_network(real_folder, read_mount_table("/proc/self/mounts"))


def tags(path: str) -> list[str]:
    try:
        listed = os.fsdecode(os.getxattr(path, _TAGS, follow_symlinks=False))
    except OSError as error:
        if error.errno != errno.ENODATA:
            raise
        return []
    return [tag for tag in listed.split(",") if tag]


def add_tag(path: str, tag: str) -> None:
    _write_tags(path, [*tags(path), tag])


def remove_tag(path: str, tag: str) -> None:
    if tag in (present := tags(path)):
        _write_tags(path, [other for other in present if other != tag])


def _write_tags(path: str, wanted: list[str]) -> None:
    if wanted:
        os.setxattr(path, _TAGS, os.fsencode(",".join(wanted)), follow_symlinks=False)
    else:
        os.removexattr(path, _TAGS, follow_symlinks=False)


def use_releasable_memory() -> None:
    """Start again on glibc's allocator. Python's own keeps the memory of a burst."""
    tunables = ("arena_max=1", "tcache_count=0", "mmap_threshold=65536")  # For one compact heap.
    settings = {
        "PYTHONMALLOC": "malloc",
        "GLIBC_TUNABLES": ":".join(f"glibc.malloc.{tunable}" for tunable in tunables),
    }
    option = "no_debug_ranges"  # It saves a megabyte, and shows that this is the second start.
    if option not in sys._xoptions:
        command = [sys.executable, "-X", option, *sys.orig_argv[1:]]
        os.execve(sys.executable, command, os.environ | settings)
    for name in settings:  # They are not meant for the programs that this one starts.
        os.environ.pop(name, None)


def release_memory() -> None:
    if hasattr(posix.libc, "malloc_trim"):
        posix.libc.malloc_trim(0)
