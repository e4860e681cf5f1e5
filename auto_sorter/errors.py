"""The errors that users see."""

import contextlib
import errno
from collections.abc import Iterator
from typing import Self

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
        return cls(f"{attempt}: {error.strerror or error}. {remedy}, then try again.")


@contextlib.contextmanager
def plain_errors() -> Iterator[None]:
    """Tell of any failure of the file system as a SorterError."""
    try:
        yield
    except OSError as error:
        raise SorterError.from_os(f"Cannot use {error.filename or 'a file'}", error) from error
