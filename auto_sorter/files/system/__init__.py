"""Operating-system calls that the standard library lacks. `native` is this system's module."""

import errno
import os
import sys

from auto_sorter.errors import NOT_SUPPORTED
from auto_sorter.files.entries import Stamp
from auto_sorter.files.system.interface import System

if sys.platform == "win32":
    from auto_sorter.files.system import windows as _module
elif sys.platform == "darwin":
    from auto_sorter.files.system import macos as _module
else:
    from auto_sorter.files.system import linux as _module

native: System = _module

_NO_HARD_LINKS = NOT_SUPPORTED | {errno.EPERM, errno.EMLINK}


def rename_no_replace(source: str, target: str) -> None:
    """Rename, but raise FileExistsError rather than replace anything."""
    try:
        native.rename_exclusively(source, target)
    except OSError as error:
        if error.errno not in NOT_SUPPORTED or sys.platform == "win32":
            raise
        _rename_in_two_steps(source, target)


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


def stamp_and_birth(path: str) -> tuple[Stamp, int]:
    """Both from one look, so that they are of the same file."""
    return native.stamp_and_birth(path)


def birth_ns(path: str) -> int:
    """When the file was created, or 0 if unknown. It tells a reused inode from the first use."""
    try:
        return native.stamp_and_birth(path)[1]
    except OSError:
        return 0


def sync(descriptor: int) -> None:
    """Return once the file's bytes are on the medium."""
    native.sync(descriptor)


def sync_folder(folder: str) -> None:
    """Make the folder's list of names durable, where the system can."""
    native.sync_folder(folder)


def open_private(path: str, flags: int) -> int:
    """An `opener` for files that only their owner may read."""
    return os.open(path, flags, 0o600)
