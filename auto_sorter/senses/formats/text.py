"""Plain text and source code."""

from typing import IO

from auto_sorter.senses.formats import Reading

_LONGEST_CHARACTER_BYTES = 4


def read(file: IO[bytes], limit: int) -> Reading:
    data = file.read(limit * _LONGEST_CHARACTER_BYTES)
    if b"\0" in data:
        raise ValueError("not UTF-8 text")
    return data.decode("utf-8-sig", errors="replace"), {}
