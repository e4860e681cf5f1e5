"""Whether some program has a file open for writing."""

import contextlib
import functools
import os
import sys
import time
from collections.abc import Collection

_MANY_FILES = 2000

if sys.platform == "win32":
    import _winapi

    def has_writer(path: str) -> bool:
        share_read_and_delete, sharing_violation = 0x5, 32
        try:
            handle = _winapi.CreateFile(
                path, _winapi.GENERIC_READ, share_read_and_delete, 0, _winapi.OPEN_EXISTING, 0, 0
            )
        except OSError as error:
            return error.winerror == sharing_violation
        _winapi.CloseHandle(handle)
        return False

elif sys.platform == "darwin":

    def has_writer(path: str) -> bool:
        return _is_listed(path)

    @functools.lru_cache(maxsize=1)
    def _files_being_written(second: int) -> set[tuple[int, int]]:
        import subprocess

        command = ["/usr/sbin/lsof", "-wnP", "-u", str(os.getuid()), "-FfaDi"]
        found, writing, device = set(), False, 0
        for line in subprocess.run(command, capture_output=True).stdout.splitlines():
            field, value = line[:1], line[1:]
            if field == b"a":
                writing = value in (b"w", b"u")
            elif field == b"D":
                device = int(value, 16)
            elif field == b"i" and writing:
                found.add((device, int(value)))
        return found

else:
    import fcntl
    import signal

    def has_writer(path: str) -> bool:
        try:
            descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
            try:
                # A writer that comes during the lease raises a signal, and SIGIO would kill us.
                fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
                fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            finally:
                os.close(descriptor)
        except FileNotFoundError:
            return False
        except BlockingIOError:
            # Network shares refuse leases in the same way when nobody writes.
            return not _is_remote(path) or _is_listed(path)
        except OSError:  # Another user's file, or a file system without leases.
            return _is_listed(path)
        return False

    def _is_remote(path: str) -> bool:
        from auto_sorter.files.drives import is_network_share

        return is_network_share(os.path.dirname(path))

    @functools.lru_cache(maxsize=1)
    def _files_being_written(second: int) -> set[tuple[int, int]]:
        import glob

        found = set()
        for link in glob.iglob("/proc/[0-9]*/fd/*"):
            with contextlib.suppress(OSError):
                if os.lstat(link).st_mode & 0o200:
                    status = os.stat(link)
                    found.add((status.st_dev, status.st_ino))
        return found


if sys.platform != "win32":

    def _is_listed(path: str) -> bool:
        """Look through every process. That is slow, so one look serves for a second."""
        with contextlib.suppress(FileNotFoundError):
            status = os.lstat(path)
            return (status.st_dev, status.st_ino) in _files_being_written(int(time.monotonic()))
        return False


def suspects(inodes: Collection[int]) -> Collection[int]:
    """The inodes worth asking `has_writer` about ahead of a move, which asks about each anyway.

    For many files, one look through the processes is quicker. It misses other users' programs.
    """
    if sys.platform != "win32" and len(inodes) > _MANY_FILES:
        return {inode for _, inode in _files_being_written(int(time.monotonic()))}
    return inodes
