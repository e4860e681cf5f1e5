"""Series of dated folders, such as Pay/2026 and Pay/2027, or Photos/2026/2026-12."""

import os
import re
from collections.abc import Mapping, Sequence

from auto_sorter.policy.arrays import Ints

# Kind of feature -> where its date is from; the first that a file has is its own date.
DATE_KINDS = {"named": "name", "made": "document", "came": "arrival"}
# With no example to go by, how likely each source of date is to decide the folder.
_HUNCH = {"name": 0.7, "document": 0.3, "arrival": 0.1}
DATE_MARKS = 2 * len(_HUNCH)
_YEAR = r"(?:19|20)\d\d"
_MONTH = r"(?:0[1-9]|1[0-2])"
_SEP = re.escape(os.sep)
# A year, or a year and month, that ends a part of the path and is alone there or follows a word.
_PERIOD = re.compile(
    rf"(?:(?<={_SEP})|(?<=[^\W\d][ _-])){_YEAR}(?:((?:[-_.]|{_SEP})?){_MONTH})?(?={_SEP}|$)"
)


def dates(values: Mapping[str, Sequence[str]]) -> list[str]:
    """For each of `DATE_KINDS`, the year or year and month; empty if the file has none."""
    return [max(values.get(kind, ()), key=len, default="")[:7] for kind in DATE_KINDS]


class OwnDate:
    """A file's date, and where in a series it puts the file."""

    def __init__(self, values: Mapping[str, Sequence[str]], root: str) -> None:
        found = zip(DATE_KINDS.values(), dates(values), strict=True)
        self.source, self.date = next((pair for pair in found if pair[1]), ("", ""))
        self._root = root

    def member(self, folder: str) -> str | None:
        """The member of the folder's series for this date; None if there is no such series."""
        start = len(self._root) if folder.startswith(os.path.join(self._root, "")) else 0
        periods = list(_PERIOD.finditer(folder, start)) if "20" in folder or "19" in folder else []
        needed = 4 if all(period[1] is None for period in periods) else 7
        if not periods or len(self.date) < needed:
            return None
        return folder[:start] + _PERIOD.sub(self._redated, folder[start:])

    def _redated(self, period: re.Match[str]) -> str:
        return self.date[:4] if period[1] is None else self.date[:4] + period[1] + self.date[5:]

    def marks(self, folder: str) -> list[bool]:
        """For each source of dates: whether this one agrees with the folder, and whether not."""
        member = self.member(folder)
        outcomes = member == folder, member not in (None, folder)
        return [s == self.source and outcome for s in _HUNCH for outcome in outcomes]

    def agreement(self, mark_counts: Ints) -> float:
        """How surely a folder holds only files that bear its date, going by dates like this."""
        place = 2 * list(_HUNCH).index(self.source)
        agreed, clashed = map(int, mark_counts[place : place + 2])
        return (agreed + _HUNCH[self.source] / 5) / (agreed + clashed + 0.2)
