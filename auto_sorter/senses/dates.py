"""Dates in file names."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime

from auto_sorter.senses.facts.vocabulary import plain, vocabulary
from auto_sorter.senses.names import fold

_YEAR = r"(?P<year>19[7-9]\d|20[0-4]\d)"
_SHORT_YEAR = r"(?P<year>[0-4]\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_MONTH = r"(?P<month>\d\d?)"
_MMDD = r"(?P<month>\d\d)(?P<day>\d\d)"
_CLOCK = r"(?:[01]\d|2[0-3])[0-5]\d"
_WORD = r"(?<![^\W\d_])(?P<month>[^\W\d_]{3,10})(?![^\W\d_])"
_GAP = r"[-_., ]{0,2}(?:(?:de|of) )?"
_DAY_FORMS = (
    rf"{_YEAR}(?P<gap>[-_. ]){_MONTH}(?P=gap)(?P<day>\d\d?)",
    rf"{_YEAR}(?P<gap>[-_.])(?P<month>\d\d)(?P=gap)(?P<day>\d\d){_CLOCK}(?:\d\d)?",
    rf"{_YEAR}{_MMDD}(?:{_CLOCK}(?:[0-5]\d\d{{0,9}})?)?",
    rf"{_YEAR}[年년] ?{_MONTH}[月월] ?(?P<day>\d\d?)",
    rf"{_WORD}{_GAP}{_DAY}[-_., ]{{1,2}}{_YEAR}",
    rf"{_DAY}{_GAP}{_WORD}{_GAP}{_YEAR}",
    rf"{_YEAR}{_GAP}{_WORD}{_GAP}{_DAY}",
    rf"doc\d{{6}}{_YEAR}{_MMDD}{_CLOCK}\d\d",  # Kyocera scanners put a counter first.
)
# With a year of two digits, only a time or the name of a month makes a date certain.
_SHORT_DAY_FORMS = (
    rf"{_SHORT_YEAR}{_MMDD}[-_ ]{_CLOCK}(?:[0-5]\d)?",
    rf"skm(?:bt)?_\w{{3,6}}?{_SHORT_YEAR}{_MMDD}{_CLOCK}\d",  # Konica Minolta scanners
    rf"(?<!\d[-_. ]){_DAY}(?P<gap>[- ]?){_WORD}(?P=gap){_SHORT_YEAR}(?![-_.]\d)",
)
_YEAR_LAST = (
    rf"(?P<first>\d\d?)(?P<gap>[-_./ ])(?P<second>\d\d?)(?P=gap){_YEAR}",
    rf"(?P<first>\d\d?)(?P<gap>[-.])(?P<second>\d\d?)(?P=gap){_SHORT_YEAR}"
    r",? (?:(?:at|um|a) )?\d\d?[.:]\d\d",
)
_MONTH_FORMS = (
    rf"{_WORD}{_GAP}{_YEAR}",
    rf"{_YEAR}{_GAP}{_WORD}",
    rf"{_YEAR}[-_.](?P<month>\d\d)",
    rf"{_YEAR}[年년] ?{_MONTH}[月월]",
    rf"(?<!\d[-_./ ])(?P<month>\d\d)[-_.]{_YEAR}",
)
# Numbers that only look like dates: counters, numbers of invoices, picture sizes, hashes.
_NO_DATE = (
    r"(?<![a-z])(?:img|image|dsc[nf]?|dji|gopr|mvi|mov|vid|pict?|scan|no|nr|#)[-_. ]?\d{4}"
    r"(?![-_.]?\d)|\d{3,5} ?[x×] ?\d{3,5}|\d{4}(?:p|px|kbps|dpi)(?![a-z])"
    r"|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?<!do)(?=\d*[a-f])[0-9a-f]{20,}"
)
_UTC_NAME = r"(?:PXL_|GMT)(\d{8})[-_](\d{6})"  # Pixel phones, and recordings from Zoom.
_UNIX_TIME = r"(?<![\d.])(?<!Snapchat-)(1[2-9]\d{8})(\d{3}|\d{6})?(?![\da-f])"


def date_in_name(name: str) -> date | None:
    """The day that a name states. `01-02-2024` could be either of two, so it states none."""
    days = days_in_name(name)
    return days[0] if len(days) == 1 else None


def days_in_name(name: str) -> list[date]:
    """No day, one, or two readings of which the first takes the day to come first."""
    text = _searchable(name)
    for found in _matches(_DAY_FORMS, text, _YEAR):
        if day := _date(found["year"], found["month"], found["day"]):
            return [day]
    for found in _matches(_YEAR_LAST, text, r"\d[-_./ ]\d\d?[-_./ ]\d\d"):
        year, first, second = found.group("year", "first", "second")
        readings = _date(year, second, first), _date(year, first, second)
        if days := list(dict.fromkeys(filter(None, readings))):
            return days[:1] if found["gap"] == "." else days  # With dots, the day comes first.
    for found in _matches(_SHORT_DAY_FORMS, text, r"\d{6}|\d[- ]?[a-z]{3,}[- ]?\d\d"):
        if day := _date(found["year"], found["month"], found["day"]):
            return [day]
    return []


def year_month_in_name(name: str) -> tuple[int, int | None] | None:
    """The year that a name states, with the month if that is certain too."""
    if days := days_in_name(name):
        return days[0].year, days[0].month if len(days) == 1 else None
    text = _searchable(name)
    for found in _matches(_MONTH_FORMS, text, _YEAR):
        if day := _date(found["year"], found["month"], "1"):
            return day.year, day.month
    years = {int(found["year"]) for found in _matches((_YEAR,), text, _YEAR)}
    return (years.pop(), None) if len(years) == 1 else None


def local_day_of_utc_name(name: str) -> date | None:
    """The day here, for the names that are known to give their time in UTC."""
    if match := re.match(_UTC_NAME, name):
        try:
            moment = datetime.strptime(match[1] + match[2], "%Y%m%d%H%M%S")
            return moment.replace(tzinfo=UTC).astimezone().date()
        except ValueError, OverflowError, OSError:
            return None
    return None


def day_of_unix_time(name: str, *, may_be_seconds: bool) -> date | None:
    """For names like `FB_IMG_1718570000123.jpg`. Ten digits are as often an order's number."""
    match = re.search(_UNIX_TIME, name)
    return date.fromtimestamp(int(match[1])) if match and (match[2] or may_be_seconds) else None


def _searchable(name: str) -> str:
    return re.sub(_NO_DATE, "|", plain(fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))))


def _matches(forms: tuple[str, ...], text: str, sign: str) -> Iterator[re.Match[str]]:
    if re.search(sign, text):  # Most names have no date; they need none of the forms compiled.
        for form in forms:
            # A match neither starts nor ends inside a number.
            yield from re.finditer(rf"(?!(?<=\d)\d){form}(?!(?<=\d)\d)", text)


def _date(year: str, month: str, day: str) -> date | None:
    try:
        number = int(month) if month.isdigit() else vocabulary().months.get(month, 0)
        return date(int(year) + (2000 if len(year) == 2 else 0), number, int(day))
    except ValueError:
        return None
