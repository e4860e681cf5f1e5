"""Series of dated folders, such as Pay/2026 and Pay/2027, or Photos/2026/2026-12."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from auto_sorter.policy.memory import Memory


class _Source(NamedTuple):
    wording: str
    prior: float  # With no example to go by, how likely it is to decide the folder.
    preference: float  # Between sources that have agreed with a series equally often.


# By kind of feature: where a file's date can come from.
SOURCES = {
    "dated": _Source("dated", 0.7, 1.0),
    "named": _Source("name dated", 0.7, 0.98),
    "made": _Source("made", 0.3, 0.9),
    "came": _Source("arrived", 0.1, 0.8),
}
FLAGS = 2 * len(SOURCES)  # For each source: it agreed with the folder, and it did not.
_PRIOR_WEIGHT = 0.2  # In examples.
_SERIES_WEIGHT = 2  # What the whole series' record counts for, beside a member's own.
_GOES_BY = 0.8  # A series goes by a source once this share of its files agreed with that.
_YEAR = r"(?:19|20)\d\d"
_MONTH = r"(?:0[1-9]|1[0-2])"
_SEP = re.escape(os.sep)
# A year, or a year and month, that ends a part of the path and is alone there or follows a word.
_PERIOD = re.compile(
    rf"(?:(?<={_SEP})|(?<=[^\W\d][ _-])){_YEAR}(?:((?:[-_.]|{_SEP})?){_MONTH})?(?={_SEP}|$)"
)
_YEAR_GAP, _MONTH_GAP = "\0y", "\0m"  # No path holds these.


def dates(values: Mapping[str, Sequence[str]]) -> list[str]:
    """For each of `SOURCES`, the year or year and month; empty if the file has none."""
    return [max(values.get(kind, ()), key=len, default="")[:7] for kind in SOURCES]


class Member(NamedTuple):
    """The folder of a series that is for a file's date."""

    folder: str
    agreement: float  # How surely the series goes by such dates.
    reason: str


class Series:
    def __init__(self, root: str) -> None:
        self._prefix = os.path.join(root, "")
        self._patterns: dict[str, str] = {}
        self._actions: list[str] = []
        self._members: dict[str, list[int]] = {}
        self._spellings: dict[str, str] = {}

    def pattern(self, folder: str) -> str:
        """The folder with gaps for its year and month: the same for all members of a series."""
        if folder not in self._patterns:
            start = len(self._prefix) - 1 if folder.startswith(self._prefix) else 0
            self._patterns[folder] = folder[:start] + _PERIOD.sub(_gaps, folder[start:])
        return self._patterns[folder]

    def members(self, folder: str, memory: Memory) -> list[int]:
        """The numbers of the known folders in this one's series."""
        if memory.actions != self._actions:
            self._actions, self._members = list(memory.actions), defaultdict(list)
            for number, action in enumerate(self._actions):
                self._members[self.pattern(action)].append(number)
            self._spellings = {action.casefold(): action for action in self._actions}
        return self._members.get(self.pattern(folder), [])

    def _filled(self, folder: str, date: str) -> str | None:
        pattern = self.pattern(folder)
        if pattern == folder or not date or (_MONTH_GAP in pattern and not date[5:]):
            return None
        return pattern.replace(_YEAR_GAP, date[:4]).replace(_MONTH_GAP, date[5:])

    def flags(self, folder: str, file_dates: Sequence[str]) -> list[bool]:
        filled = (self._filled(folder, date) for date in file_dates)
        return [flag for one in filled for flag in (one == folder, one not in (None, folder))]

    def members_for(
        self, folders: Sequence[str], file_dates: Sequence[str], memory: Memory
    ) -> dict[str, Member]:
        """For each dated folder, by the one of the file's dates that it has followed best."""
        counts = memory.totals().flags[:, :FLAGS]
        by_series: dict[str, list[tuple[int, float, Member]]] = {}
        found = {}
        for folder in folders:
            pattern = self.pattern(folder)
            if pattern == folder:
                continue
            if pattern not in by_series:
                pooled = counts[self.members(folder, memory)].sum(axis=0).reshape(-1, 2).tolist()
                by_series[pattern] = list(self._by_each_date(folder, file_dates, pooled))
            own, best = counts[memory.number(folder)].reshape(-1, 2).tolist(), 0.0
            for place, preference, member in by_series[pattern]:
                agreement = _share(own[place], member.agreement, _SERIES_WEIGHT)
                if agreement * preference > best:
                    best = agreement * preference
                    spelled = self._spellings.get(member.folder.casefold(), member.folder)
                    found[folder] = Member(spelled, agreement, member.reason)
        return found

    def is_undated_for(self, folder: str, file_dates: Sequence[str], memory: Memory) -> bool:
        """Whether this is a past member of a series, and the file lacks the dates it goes by."""
        members = self.members(folder, memory)
        if all(memory.actions[number] <= folder for number in members):
            return False
        record = memory.totals().flags[members, :FLAGS].sum(axis=0).reshape(-1, 2).tolist()
        followed = [place for place, one in enumerate(record) if _share(one, 0, 1) >= _GOES_BY]
        return bool(followed) and not any(self._filled(folder, file_dates[p]) for p in followed)

    def _by_each_date(
        self, folder: str, file_dates: Sequence[str], record: Sequence[Sequence[int]]
    ) -> Iterator[tuple[int, float, Member]]:
        """The place and preference of each source, and its member by the whole series' record."""
        # A series that follows any date probably follows the printed one, too.
        followed = max(_share(one, 0, _PRIOR_WEIGHT) for one in record)
        for place, (kind, source) in enumerate(SOURCES.items()):
            if member := self._filled(folder, file_dates[place]):
                prior = max(source.prior, 0.94 * followed) if kind == "dated" else source.prior
                agreement = _share(record[place], prior, _PRIOR_WEIGHT)
                reason = f"{source.wording} {file_dates[place]}"
                yield place, source.preference, Member(member, agreement, reason)


def _gaps(period: re.Match[str]) -> str:
    return _YEAR_GAP if period[1] is None else _YEAR_GAP + period[1] + _MONTH_GAP


def _share(record: Sequence[int], prior: float, weight: float) -> float:
    agreed, clashed = record
    return (agreed + prior * weight) / (agreed + clashed + weight)
