"""The calls of Windows. `interface.System` says what each function does."""

import _winapi
import contextlib
import ctypes
import errno
import msvcrt
import os
import stat
import sys
import zlib
from collections.abc import Collection, Iterator
from ctypes import wintypes
from typing import TYPE_CHECKING

from auto_sorter.errors import SorterError
from auto_sorter.files.entries import Stamp, is_real_folder, walk
from auto_sorter.files.system.interface import OnBytes

if TYPE_CHECKING:
    from subprocess import Popen

assert sys.platform == "win32"

_DELETE = 0x10000
_READ_ATTRIBUTES = 0x80
_SHARE_READ, _SHARE_WRITE, _SHARE_DELETE = 1, 2, 4
_SHARE_ALL = _SHARE_READ | _SHARE_WRITE | _SHARE_DELETE
_FOLDER_OR_LINK_ITSELF = 0x02000000 | 0x00200000  # BACKUP_SEMANTICS and OPEN_REPARSE_POINT.
_COPY_FILE_FAIL_IF_EXISTS = 1
_PROGRESS_CONTINUE, _PROGRESS_CANCEL = 0, 1
_ERROR_SHARING_VIOLATION = 32
_ERROR_ALREADY_EXISTS = 183
_FILE_BASIC_INFO = 0
_ERROR_PRIVILEGE_NOT_HELD = 1314
_DOWNLOAD_MARK = ":Zone.Identifier"
_SECONDS_FROM_1601_TO_1970 = 11_644_473_600

_BasicInfo = ctypes.c_int64 * 5  # Created, read, written, changed; attributes.
_CopyProgress = ctypes.WINFUNCTYPE(
    wintypes.DWORD,
    *[ctypes.c_int64] * 4,  # Size and bytes copied: of the file, and of the current stream.
    *[wintypes.DWORD] * 2,
    *[wintypes.HANDLE] * 3,
)
_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateEventW.restype = wintypes.HANDLE


@contextlib.contextmanager
def _opened(path: str, access: int, sharing: int) -> Iterator[wintypes.HANDLE]:
    handle = _winapi.CreateFile(
        path,
        access,
        sharing,
        _winapi.NULL,
        _winapi.OPEN_EXISTING,
        _FOLDER_OR_LINK_ITSELF,
        _winapi.NULL,
    )
    try:
        yield wintypes.HANDLE(handle)
    finally:
        _winapi.CloseHandle(handle)


def _is_held_against(path: str, access: int, sharing: int) -> bool:
    """Whether another program's handle keeps us from opening the path in this way."""
    try:
        with _opened(path, access, sharing):
            return False
    except OSError as error:
        return error.winerror == _ERROR_SHARING_VIOLATION


def rename_exclusively(source: str, target: str) -> None:
    os.rename(source, target)


def stamp_and_birth(path: str) -> tuple[Stamp, int]:
    status = os.lstat(path)
    return Stamp.of(status), status.st_birthtime_ns


def last_change(path: str, status: os.stat_result) -> float:
    """`lstat` has only the times of creation and writing, which a move keeps. NTFS has more."""
    times = _BasicInfo()
    with contextlib.suppress(OSError), _opened(path, _READ_ATTRIBUTES, _SHARE_ALL) as handle:
        _kernel.GetFileInformationByHandleEx(handle, _FILE_BASIC_INFO, times, ctypes.sizeof(times))
    changed: float = times[3] / 10**7 - _SECONDS_FROM_1601_TO_1970
    return max(status.st_birthtime, changed if times[3] else status.st_mtime)


def sync(descriptor: int) -> None:
    os.fsync(descriptor)


def sync_folder(folder: str) -> None:
    """Windows has no such call."""


def copy_bytes(source: str, target: str, on_bytes: OnBytes) -> None:
    """CopyFile brings the streams along, and with them the mark of a download."""
    reported = 0
    raised: list[BaseException] = []

    def report(size: int, copied: int, *others: object) -> int:
        nonlocal reported
        try:
            on_bytes(copied - reported)
        except BaseException as error:  # Such as Ctrl-C. It cannot pass through Windows' code.
            raised.append(error)
            return _PROGRESS_CANCEL
        reported = copied
        return _PROGRESS_CONTINUE

    progress = _CopyProgress(report)
    if not _kernel.CopyFileExW(source, target, progress, None, None, _COPY_FILE_FAIL_IF_EXISTS):
        raise raised[0] if raised else ctypes.WinError(ctypes.get_last_error())
    on_bytes(os.path.getsize(target) - reported)
    os.chmod(target, 0o666)  # So that it can be synced.


def copy_attributes(source: str, target: str) -> bool:
    import shutil

    try:
        shutil.copystat(source, target, follow_symlinks=False)
    except OSError:
        return False
    return True


def copy_download_mark(source: str, target: str) -> None:
    with (
        contextlib.suppress(OSError),
        open(source + _DOWNLOAD_MARK, "rb") as mark,
        open(target + _DOWNLOAD_MARK, "wb") as copy,
    ):
        copy.write(mark.read())


def make_link(target: str, link: str) -> None:
    """Without Developer Mode there are no symbolic links: then a hard link, or a junction."""
    is_folder = os.path.isdir(target)
    try:
        os.symlink(target, link, is_folder)
    except OSError as error:
        if error.winerror != _ERROR_PRIVILEGE_NOT_HELD:
            raise
    if not os.path.islink(link):
        (_winapi.CreateJunction if is_folder else os.link)(target, link)


def make_removable(path: str, status: os.stat_result) -> None:
    is_link = not (is_real_folder(status) or stat.S_ISREG(status.st_mode))
    if not is_link and not status.st_mode & stat.S_IWUSR:
        os.chmod(path, status.st_mode | stat.S_IWUSR)


def lock(descriptor: int) -> None:
    msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)


@contextlib.contextmanager
def claim(path: str) -> Iterator[bool]:
    """A named object, as a lock on the file itself would keep it from being copied."""
    checksum = zlib.crc32(os.fsencode(os.path.normcase(path)))
    name = f"Local\\auto-sorter-{os.lstat(path).st_ino}-{checksum}"
    handle = _kernel.CreateEventW(None, False, False, name)
    is_ours = ctypes.get_last_error() != _ERROR_ALREADY_EXISTS
    try:
        yield is_ours
    finally:
        if handle:
            _winapi.CloseHandle(handle)


def has_writer(path: str) -> bool:
    return _is_held_against(path, _winapi.GENERIC_READ, _SHARE_READ | _SHARE_DELETE)


def possibly_written(inodes: Collection[int]) -> Collection[int]:
    return inodes


def is_in_use(folder: str) -> bool:
    """Nobody may delete a working folder, or write to a running program."""
    with contextlib.suppress(OSError):
        for path, status in walk(folder):
            if is_real_folder(status) and _is_held_against(path, _DELETE, _SHARE_ALL):
                return True
            is_program = path.lower().endswith(".exe")
            if is_program and _is_held_against(path, _winapi.GENERIC_WRITE, _SHARE_ALL):
                return True
    return False


def is_network_share(real_folder: str) -> bool:
    return real_folder.startswith("\\\\")  # realpath turns a mapped letter into its UNC path.


def tags(path: str) -> list[str]:
    raise OSError(errno.ENOTSUP, "Windows has no tags that every kind of file can bear")


def add_tag(path: str, tag: str) -> None:
    tags(path)


def remove_tag(path: str, tag: str) -> None:
    """There is none to remove."""


def start_program(command: list[str], folder: str, output: int) -> Popen[bytes]:
    from subprocess import CREATE_NO_WINDOW, DEVNULL, Popen

    is_batch_file = command[0].lower().endswith((".bat", ".cmd"))
    return Popen(
        _batch_command_line(command) if is_batch_file else command,
        cwd=folder,
        # Or a download in that folder could pose as a program that this one starts.
        env=os.environ | {"NoDefaultCurrentDirectoryInExePath": "1"},
        stdin=DEVNULL,
        stdout=output,
        stderr=output,
        creationflags=CREATE_NO_WINDOW,
    )


def _batch_command_line(command: list[str]) -> str:
    """cmd.exe reads a batch file's arguments as code. Quotes disarm all but these characters."""
    for word in command:
        if not set(word).isdisjoint('"%!\r\n'):
            raise SorterError(
                f'Cannot run {command[0]}: a batch file would read the %, ! or " in {word} as'
                " code. Rename the file, or run a program that is no batch file."
            )
    quoted = " ".join(f'"{word}"' for word in command)
    return f'"{_system_program("cmd.exe")}" /d /s /c "{quoted}"'


def end_program(process: Popen[bytes]) -> None:
    from subprocess import CREATE_NO_WINDOW, run

    with contextlib.suppress(OSError):
        command = [_system_program("taskkill.exe"), "/f", "/t", "/pid", str(process.pid)]
        run(command, capture_output=True, creationflags=CREATE_NO_WINDOW)
    process.kill()


def _system_program(name: str) -> str:
    return os.path.join(os.environ["SYSTEMROOT"], "System32", name)


def use_releasable_memory() -> None:
    """Nothing to prepare here."""


def release_memory() -> None:
    """The system's allocator does that by itself."""
