"""Opening a file that somebody else controls."""

import os
import stat
from typing import IO


def open_regular(path: str) -> IO[bytes]:
    """Open a file, even if a link or a pipe has taken its place since it was looked at."""
    flags = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
    file = open(path, "rb", opener=lambda name, mode: os.open(name, mode | flags))  # noqa: SIM115
    if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        file.close()
        raise OSError("not a regular file")
    return file
