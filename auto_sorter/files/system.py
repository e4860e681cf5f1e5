"""Operating-system calls that the standard library lacks."""

import ctypes
import errno
import gc
import os
import shutil
import struct
import sys

from auto_sorter.files.item import Stamp

_UNSUPPORTED = {errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP}
_NO_HARD_LINKS = _UNSUPPORTED | {errno.EPERM, errno.EMLINK}
_CURRENT_FOLDER = -100  # AT_FDCWD
_STATX = struct.Struct("=I24xH2xQQ32xqI20xqI")  # Mask, mode, inode, size, birth, modification.
_StatxBuffer = ctypes.c_char * 256

if sys.platform != "win32":
    import fcntl

    _libc = ctypes.CDLL(None, use_errno=True)

    def _call(function: str, *arguments: object) -> None:
        if not hasattr(_libc, function):
            raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))
        if getattr(_libc, function)(*arguments) != 0:
            number = ctypes.get_errno()
            raise OSError(number, os.strerror(number))


def rename_no_replace(source: str, target: str) -> None:
    """Rename, but raise FileExistsError rather than replace anything."""
    try:
        _rename_exclusively(source, target)
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise
        _rename_in_two_steps(source, target)


def _rename_exclusively(source: str, target: str) -> None:
    if sys.platform == "win32":
        os.rename(source, target)
    elif sys.platform == "darwin":
        _call("renamex_np", os.fsencode(source), os.fsencode(target), 0x4)  # RENAME_EXCL
    else:
        old, new = os.fsencode(source), os.fsencode(target)
        _call("renameat2", _CURRENT_FOLDER, old, _CURRENT_FOLDER, new, 1)  # RENAME_NOREPLACE


def _rename_in_two_steps(source: str, target: str) -> None:
    """For NFS and FUSE: claim the name with a link, or else with an empty placeholder."""
    is_folder = os.path.isdir(source)
    try:
        os.link(source, target)
    except OSError as error:
        if error.errno not in _NO_HARD_LINKS:
            raise
        linked = False
        if is_folder:
            os.mkdir(target)
        else:
            os.close(os.open(target, os.O_CREAT | os.O_EXCL | os.O_WRONLY))
    else:
        linked = True
    try:
        if linked:
            os.unlink(source)
        else:
            os.replace(source, target)
    except OSError:
        (os.rmdir if is_folder else os.unlink)(target)
        raise


def birth_ns(path: str) -> int:
    """When the file was created, or 0 if unknown. It tells a reused inode from the first use."""
    try:
        return stamp_and_birth(path)[1]
    except OSError:
        return 0


def stamp_and_birth(path: str) -> tuple[Stamp, int]:
    """Both from one look, so that they are of the same file."""
    if sys.platform == "linux":
        no_follow, birth, basics = 0x100, 0x800, 0x7FF
        answer = _StatxBuffer()
        try:
            _call("statx", _CURRENT_FOLDER, os.fsencode(path), no_follow, birth | basics, answer)
        except OSError:  # An old kernel or C library.
            return Stamp.of(os.lstat(path)), 0
        known, mode, inode, size, born, born_ns, edited, edited_ns = _STATX.unpack_from(answer)
        stamp = Stamp.of_parts(mode, inode, size, edited * 10**9 + edited_ns)
        return stamp, born * 10**9 + born_ns if known & birth else 0
    elif sys.platform == "win32":  # noqa: RET505  (mypy follows platforms through else only)
        status = os.lstat(path)
        return Stamp.of(status), status.st_ctime_ns
    else:
        status = os.lstat(path)
        return Stamp.of(status), int(status.st_birthtime * 1e9)


def sync(descriptor: int) -> None:
    """Return once the file's bytes are on the medium."""
    os.fsync(descriptor)
    if sys.platform == "darwin":  # There, fsync stops at the drive's own cache.
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        except OSError as error:
            if error.errno not in _UNSUPPORTED:
                raise


def sync_folder(folder: str) -> None:
    """Make the folder's list of names durable, where the system can."""
    if sys.platform == "win32":
        return
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except (PermissionError, FileNotFoundError):
        return
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise
    finally:
        os.close(descriptor)


def copy_bytes(source: str, target: str) -> None:
    """Copy to a name that must be free, durably."""
    if sys.platform == "win32":  # CopyFile brings the streams along, the download mark too.
        if not ctypes.windll.kernel32.CopyFileW(source, target, True):
            raise ctypes.WinError()
        os.chmod(target, 0o666)
        with open(target, "ab") as copy:
            sync(copy.fileno())
    else:
        with open(source, "rb") as original, open(target, "xb", opener=open_private) as copy:
            shutil.copyfileobj(original, copy, 1 << 20)
            copy.flush()
            sync(copy.fileno())


def copy_metadata(source: str, target: str) -> bool:
    """Copy dates, permissions and extended attributes; tell whether all of them arrived."""
    try:
        shutil.copystat(source, target, follow_symlinks=False)
        if sys.platform == "darwin":
            attributes_of_link = 1 << 2 | 1 << 18 | 1 << 19  # COPYFILE_XATTR | COPYFILE_NOFOLLOW
            _call("copyfile", os.fsencode(source), os.fsencode(target), None, attributes_of_link)
    except OSError:
        return False
    return _attribute_names(source) <= _attribute_names(target)


def _attribute_names(path: str) -> set[str]:
    if sys.platform == "linux":
        try:
            names = os.listxattr(path, follow_symlinks=False)
        except OSError:
            names = []
        return {name for name in names if name.startswith("user.")}
    return set()


def open_private(path: str, flags: int) -> int:
    """An `opener` for files that only their owner may read."""
    return os.open(path, flags, 0o600)


def use_releasable_memory() -> None:
    """Start this process again on glibc's allocator. Python's own keeps a burst's memory."""
    if sys.platform == "linux" and "PYTHONMALLOC" not in os.environ:
        settings = {"PYTHONMALLOC": "malloc", "MALLOC_ARENA_MAX": "1"}
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | settings)


def release_memory() -> None:
    """Hand freed memory back to the system."""
    gc.collect()  # It also empties Python's lists of spare objects, which pin pages.
    if sys.platform == "linux" and hasattr(_libc, "malloc_trim"):
        _libc.malloc_trim(0)
