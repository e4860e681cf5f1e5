"""What Linux and macOS do in the same way."""

import contextlib
import ctypes
import errno
import fcntl
import os
import signal
import stat
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING

from auto_sorter.errors import NOT_SUPPORTED
from auto_sorter.files.paths import is_within
from auto_sorter.files.system.interface import OnBytes

if TYPE_CHECKING:
    from subprocess import Popen

assert sys.platform != "win32"

_CHUNK_BYTES = 1 << 20
_NETWORK_TYPES = ("nfs", "cifs", "smb", "afp", "webdav", "9p", "fuse.", "vboxsf", "virtiofs")

libc = ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: object) -> int:
    """Call the C library, and raise its error."""
    try:
        result: int = getattr(libc, function)(*arguments)
    except AttributeError:
        raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS)) from None
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, os.strerror(number))
    return result


class Survey[Found]:
    """A slow look at all processes. Its result is reused for ten times as long as it took."""

    _LONGEST_REUSE_SECONDS = 30.0

    def __init__(self, look: Callable[[], Found]) -> None:
        self._look = look
        self._began = 0.0
        self._expires = 0.0

    def result(self, after: float = 0.0) -> Found:
        """`after` is a time of day before which a look is too old, such as a file's last write."""
        if time.monotonic() >= self._expires or self._began < after <= time.time():
            self._began, start = time.time(), time.monotonic()
            self._found = self._look()
            end = time.monotonic()
            self._expires = end + min(10 * (end - start), self._LONGEST_REUSE_SECONDS)
        return self._found


def last_change(path: str, status: os.stat_result) -> float:
    return status.st_ctime


def sync_folder(folder: str) -> None:
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except PermissionError, FileNotFoundError:
        return
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in NOT_SUPPORTED:
            raise
    finally:
        os.close(descriptor)


def copy_bytes(source: str, target: str, on_bytes: OnBytes) -> None:
    with open(source, "rb") as original:
        descriptor = os.open(target, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        with open(descriptor, "wb") as copy:
            while chunk := original.read(_CHUNK_BYTES):
                copy.write(chunk)
                on_bytes(len(chunk))


def make_removable(path: str, status: os.stat_result) -> None:
    if stat.S_ISDIR(status.st_mode) and not status.st_mode & stat.S_IWUSR:
        os.chmod(path, status.st_mode | stat.S_IWUSR)


def make_link(target: str, link: str) -> None:
    os.symlink(target, link)


def lock(descriptor: int) -> None:
    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextlib.contextmanager
def claim(path: str) -> Iterator[bool]:
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
    try:
        is_ours = True  # Also on a file system that has no locks.
        try:
            lock(descriptor)
        except OSError as error:
            is_ours = not isinstance(error, BlockingIOError)
        yield is_ours
    finally:
        os.close(descriptor)


def start_program(command: list[str], folder: str, output: int) -> Popen[bytes]:
    from subprocess import DEVNULL, Popen

    return Popen(
        command, cwd=folder, stdin=DEVNULL, stdout=output, stderr=output, start_new_session=True
    )


def end_program(process: Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


def is_on_network(folder: str, types_by_mount: Mapping[str, str]) -> bool:
    above = (point for point in types_by_mount if is_within(folder, point))
    nearest = max(above, key=len, default="")
    return types_by_mount.get(nearest, "").startswith(_NETWORK_TYPES)
