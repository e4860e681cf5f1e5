"""The ways in which people write a date, and the days that each can mean."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from auto_sorter.senses.facts.vocabulary import vocabulary

_YEAR = r"(?P<year>19[7-9]\d|20\d\d)"
_ANY_YEAR = r"(?P<year>19[7-9]\d|20\d\d|\d\d(?![:.,]\d))"
_DAY = r"(?P<day>\d\d?)(?: ?(?:st|nd|rd|th)|er|°)?"
_WORD = r"(?<![a-z])(?P<word>[a-z]{3,10})(?![a-z])"
_GAP = r"[-_.,/' ]{0,3}(?:(?:del?|of|day of) )?"
_START = r"(?<!\d)(?<!\d[.,])"
_CLOCK = r" \d\d:\d\d:\d\d(?: [a-z]{3,4})?"  # Before the year, as the command `date` has it.
_ERAS = {"令和": 2018, "平成": 1988, "民國": 1911, "民国": 1911}

_ANY_DATE = re.compile(r"\d\d(?:\d\d|(?<=[-/.' a-z]\d\d))|[年년]")  # A quick look for a year.
_YEAR_FIRST = re.compile(
    rf"{_START}{_YEAR}(?P<gap>[-/.]) ?(?P<month>\d\d?)(?P=gap) ?(?P<day>\d\d?)(?!\d)"
)
_UNSPACED = re.compile(
    rf"(?:(?P<era>{'|'.join(_ERAS)}) ?)?(?<!\d)(?P<year>\d{{1,4}}) ?[年년]"
    r" ?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?)(?!\d)"
)
_YEAR_LAST = re.compile(
    rf"{_START}(?<!\d/)(?P<first>\d\d?) ?(?P<gap>[-/.]) ?(?P<second>\d\d?) ?(?P=gap) ?{_ANY_YEAR}"
    r"(?:(?!\d)(?!(?P=gap)\d{1,2}(?![\d./:]))|(?=\d\d:\d\d))"
)
_WITH_WORD = (
    re.compile(rf"{_START}(?<!\d:){_DAY}{_GAP}{_WORD}{_GAP}{_YEAR}(?!\d)"),
    re.compile(
        rf"{_WORD}[-_./ ]{{0,2}}(?:the )?{_DAY}(?: ?- ?\d\d?(?:th)?(?=,? ))?"
        rf"[-_.,/ ]{{1,3}}{_YEAR}(?!\d)"
    ),
    re.compile(rf"{_START}{_DAY} {_WORD}{_CLOCK} {_YEAR}"),
    re.compile(rf"{_WORD} {_DAY}{_CLOCK} {_YEAR}"),
    re.compile(rf"{_START}{_YEAR}[-_./, ]{{0,2}}{_WORD}[-_./ ]?{_DAY}(?![\d:])"),
    re.compile(rf"{_START}(?<!\d:){_DAY}[-/ ]?{_WORD}[-/' ]{{0,2}}(?P<year>\d\d)(?![:.,]?\d)"),
    re.compile(rf"{_WORD}\.? ?{_DAY}(?:, ?'?| ')(?P<year>\d\d)(?![:.,]?\d)"),
)
_COMPACT = re.compile(r"(?<![\w/.-])(?P<year>20\d\d)(?P<month>\d\d)(?P<day>\d\d)(?![\w/-])")
_MONTH_FORMS = (
    re.compile(rf"{_WORD}{_GAP}{_YEAR}(?!\d)"),
    re.compile(rf"{_YEAR} ?[年년] ?(?P<month>\d\d?) ?[月월]"),
    re.compile(rf"(?<![\d/.-])(?P<month>\d\d)[/.]{_YEAR}(?!\d)"),
)


class WrittenDate(NamedTuple):
    start: int
    end: int
    readings: tuple[date, ...]  # If there are two, the first takes the day to come first.
    gap: str = ""  # What stands between the numbers, if the year comes last.
    is_terse: bool = False  # It could also be a code or a version, as `2.10.15` could.
    is_month_first: bool = False  # Its numbers leave no other reading.


def written_dates(plain_text: str) -> list[WrittenDate]:
    """The whole dates in a line, from left to right."""
    if not _ANY_DATE.search(plain_text):
        return []
    found: list[WrittenDate] = []
    for written in _in_every_form(plain_text):
        if written.readings and all(
            written.end <= w.start or w.end <= written.start for w in found
        ):
            found.append(written)
    return sorted(found)


def written_month(plain_text: str) -> WrittenDate | None:
    """A month with its year, as its first day."""
    for form in _MONTH_FORMS if _ANY_DATE.search(plain_text) else ():
        for match in form.finditer(plain_text):
            word = match.groupdict().get("word")
            month = vocabulary().months.get(word, 0) if word else int(match["month"])
            if days := _days(match["year"], (month, 1)):
                return WrittenDate(*match.span(), days)
    return None


def _in_every_form(text: str) -> Iterator[WrittenDate]:
    for match in _YEAR_FIRST.finditer(text):
        yield WrittenDate(*match.span(), _days(match["year"], _month_and_day(match)))
    if not text.isascii():
        for match in _UNSPACED.finditer(text):
            year = str(int(match["year"]) + _ERAS.get(match["era"], 0))
            yield WrittenDate(*match.span(), _days(year, _month_and_day(match)))
    for match in _YEAR_LAST.finditer(text):
        first, second = int(match["first"]), int(match["second"])
        days = _days(match["year"], (second, first), (first, second))
        is_terse = len(match["year"]) == 2 and match["gap"] != "/" and len(match[0]) < 8
        yield WrittenDate(*match.span(), days, match["gap"], is_terse, second > 12)
    for form in _WITH_WORD if _has_month(text) else ():
        for match in form.finditer(text):
            month = _month(match["word"], may_be_misspelled=len(match["year"]) == 4)
            yield WrittenDate(*match.span(), _days(match["year"], (month, int(match["day"]))))
    for match in _COMPACT.finditer(text):
        days = _days(match["year"], _month_and_day(match))
        yield WrittenDate(*match.span(), days, is_terse=True)


def _has_month(text: str) -> bool:
    return any(word[:3] in vocabulary().month_starts for word in re.findall("[a-z]{3,}", text))


def _month_and_day(match: re.Match[str]) -> tuple[int, int]:
    return int(match["month"]), int(match["day"])


def _month(word: str, *, may_be_misspelled: bool) -> int:
    months = vocabulary().months
    if known := months.get(word) or vocabulary().short_months.get(word):
        return known
    if may_be_misspelled and len(word) > 5:
        import difflib  # Rarely needed, and the daemon would keep it in memory.

        alike = [name for name in months if name[:3] == word[:3]]
        for name in difflib.get_close_matches(word, alike, n=1, cutoff=0.8):
            return months[name]
    return 0


def _days(year: str, *months_and_days: tuple[int, int]) -> tuple[date, ...]:
    number = int(year)
    if number < 100:
        number += 2000 if number < 70 else 1900
    days = []
    for month, day in dict.fromkeys(months_and_days):
        try:
            days.append(date(number, month, day))
        except ValueError:
            continue
    return tuple(days) if number >= 1970 else ()
