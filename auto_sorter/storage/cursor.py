"""A place in the history."""

from typing import NamedTuple


class Cursor(NamedTuple):
    epoch: str = ""  # Changes when past events are erased.
    prunes: int = 0  # How often events had been moved to the archive.
    offset: int = 0
    event: int = 0
    check: int = 0  # A checksum of the bytes before `offset`, which shows an edit by hand.
