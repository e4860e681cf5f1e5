"""Dates in file names. Only what is certain is given."""

import re
from collections.abc import Iterator
from datetime import date

from auto_sorter.senses.names import fold

_MONTH_NAMES = (  # English, German, French, Spanish, Portuguese, Italian and Dutch
    "january jan januar jänner janvier enero janeiro gennaio januari",
    "february feb februar février fevrier febrero fevereiro febbraio februari",
    "march mar märz maerz mars marzo março maart",
    "april apr avril abril aprile",
    "may mai mayo maio maggio mei",
    "june jun juni juin junio junho giugno",
    "july jul juli juillet julio julho luglio",
    "august aug août aout agosto augustus",
    "september sep sept septembre septiembre setembro settembre",
    "october oct oktober okt octobre octubre outubro ottobre",
    "november nov novembre noviembre novembro",
    "december dec dezember dez décembre decembre diciembre dezembro dicembre",
)
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_YEAR = r"(?P<year>19[7-9]\d|20[0-4]\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_MONTH = r"(?P<month>\d\d?)"
_WORD = r"(?<![^\W\d_])(?P<month>[^\W\d_]{3,10})(?![^\W\d_])"
_GAP = r"[-_., ]{0,2}(?:(?:de|of) )?"
_DAY_FORMS = (
    rf"{_YEAR}(?P<gap>[-_. ]){_MONTH}(?P=gap)(?P<day>\d\d?)",
    rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:\d{{4}}|\d{{6}}|\d{{9}})?",  # The time may follow.
    rf"{_YEAR}[年년] ?{_MONTH}[月월] ?(?P<day>\d\d?)",
    rf"{_WORD}{_GAP}{_DAY}[-_., ]{{1,2}}{_YEAR}",
    rf"{_DAY}{_GAP}{_WORD}{_GAP}{_YEAR}",
    rf"{_YEAR}{_GAP}{_WORD}{_GAP}{_DAY}",
)
_YEAR_LAST = rf"(?P<first>\d\d?)(?P<gap>[-_./ ])(?P<second>\d\d?)(?P=gap){_YEAR}"
_MONTH_FORMS = (
    rf"{_WORD}{_GAP}{_YEAR}",
    rf"{_YEAR}{_GAP}{_WORD}",
    rf"{_YEAR}[-_.](?P<month>\d\d)",
    rf"{_YEAR}[年년] ?{_MONTH}[月월]",
    rf"(?<!\d[-_./ ])(?P<month>\d\d)[-_.]{_YEAR}",
)
# Numbers that only look like dates: counters of cameras and scanners, picture sizes, hashes.
_NO_DATE = (
    r"(?<![a-z])(?:img|image|dsc[nf]?|dji|gopr|mvi|mov|vid|pict?|scan|no|nr|#)[-_. ]?\d{4}"
    r"(?![-_.]?\d)|\d{3,5} ?[x×] ?\d{3,5}|\d{4}(?:p|px|kbps|dpi)(?![a-z])"
    r"|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=\d*[a-f])[0-9a-f]{20,}"
)


def date_in_name(name: str) -> date | None:
    """The day that a name states. `01-02-2024` could be either of two, so it states none."""
    text = _searchable(name)
    for found in _matches(_DAY_FORMS, text):
        if day := _date(found["year"], found["month"], found["day"]):
            return day
    for found in _matches((_YEAR_LAST,), text):
        year, first, second = found.group("year", "first", "second")
        readings = {_date(year, first, second), _date(year, second, first)} - {None}
        if len(readings) == 1:
            return readings.pop()
    return None


def year_month_in_name(name: str) -> tuple[int, int | None] | None:
    """The year that a name states, with the month if that is certain too."""
    if day := date_in_name(name):
        return day.year, day.month
    text = _searchable(name)
    for found in _matches(_MONTH_FORMS, text):
        if day := _date(found["year"], found["month"], "1"):
            return day.year, day.month
    years = {int(found["year"]) for found in _matches((_YEAR,), text)}
    return (years.pop(), None) if len(years) == 1 else None


def _searchable(name: str) -> str:
    return re.sub(_NO_DATE, "|", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


def _matches(forms: tuple[str, ...], text: str) -> Iterator[re.Match[str]]:
    if re.search(_YEAR, text):  # Most names have no year; they need none of the forms compiled.
        for form in forms:
            # A match neither starts nor ends inside a number.
            yield from re.finditer(rf"(?!(?<=\d)\d){form}(?!(?<=\d)\d)", text)


def _date(year: str, month: str, day: str) -> date | None:
    try:
        return date(int(year), MONTHS.get(month) or int(month), int(day))
    except ValueError:
        return None
