"""Where a plan puts a file."""

from typing import NamedTuple

MOST_LEVELS = 3
# A folder that is given, such as the user's Documents, then the names of those below it.
Place = tuple[str, ...]


class Placing(NamedTuple):
    place: Place
    reason: str  # Empty if only the kind of the file speaks for it.
    proper_names: tuple[str, ...] = ()  # Parts that a folder elsewhere may have already.
