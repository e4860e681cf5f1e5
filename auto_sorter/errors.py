"""The errors that users see."""

import contextlib
import errno
from collections.abc import Iterator
from typing import Self

NOT_SUPPORTED = frozenset({errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP})
_CLOSE_IT = "Close the program that has it open"
_CHANGE_THE_NAME = "Choose a name that Windows allows"
# Windows' own codes tell apart what Python gives one errno.
_WINDOWS_REMEDIES = {
    5: "Close any program that has it open, or check the permissions",  # ERROR_ACCESS_DENIED
    32: _CLOSE_IT,  # ERROR_SHARING_VIOLATION
    33: _CLOSE_IT,  # ERROR_LOCK_VIOLATION
    123: _CHANGE_THE_NAME,  # ERROR_INVALID_NAME
    206: "Use a shorter path",  # ERROR_FILENAME_EXCED_RANGE
    267: _CHANGE_THE_NAME,  # ERROR_DIRECTORY
    1224: _CLOSE_IT,  # ERROR_USER_MAPPED_FILE
    1314: "Turn on Developer Mode, which allows links",  # ERROR_PRIVILEGE_NOT_HELD
}
_REMEDIES = {
    errno.EACCES: "Check the permissions",
    errno.EPERM: "Check the permissions",
    errno.EROFS: "Make the drive writable, or choose another folder",
    errno.ENOSPC: "Free some space",
    errno.EDQUOT: "Free some space",
    errno.ENOENT: "Check that it exists and that its drive is plugged in",
    errno.ENOTDIR: "A file has the name of a folder in that path; rename it",
    errno.ENAMETOOLONG: "Use a shorter name",
}


class SorterError(Exception):
    """Something went wrong. The message is one line, with the cause and the remedy."""

    @classmethod
    def from_os(cls, attempt: str, error: OSError) -> Self:
        remedy = _REMEDIES.get(error.errno or 0, "Check the drive")
        remedy = _WINDOWS_REMEDIES.get(getattr(error, "winerror", 0), remedy)
        cause = str(error.strerror or error).rstrip(". ")
        return cls(f"{attempt}: {cause}. {remedy}, then try again.")


@contextlib.contextmanager
def plain_errors() -> Iterator[None]:
    """Tell of any failure of the file system as a SorterError."""
    try:
        yield
    except OSError as error:
        raise SorterError.from_os(f"Cannot use {error.filename or 'a file'}", error) from error
