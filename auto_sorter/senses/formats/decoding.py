"""From bytes to text."""

from typing import IO

import chardet

_LONGEST_CHARACTER_BYTES = 4


def decode(data: bytes) -> str:
    found = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True)
    if found["encoding"] is None:
        raise ValueError("not text")
    return data.decode(found["encoding"], errors="replace")


def opening_text(file: IO[bytes], limit: int) -> str:
    """At least `limit` characters, if the file has so many."""
    return decode(file.read(limit * _LONGEST_CHARACTER_BYTES + _LONGEST_CHARACTER_BYTES))
