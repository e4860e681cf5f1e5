"""The dates that a name could bear, by their source. The more trusted come first."""

import datetime
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import islice

from auto_sorter.learner.names.dates import MONTHS, Day, dates_in_name
from auto_sorter.senses.facts import IN_METADATA, YEAR_IN_NAME, Fact
from auto_sorter.senses.facts.vocabulary import plain
from auto_sorter.senses.facts.written_dates import written_dates, written_month

_DATED_LINES = 12
_DATES = 4
_YEAR = re.compile(r"\b20\d\d\b")
_DIGIT = re.compile(r"\d")
_MONTH_BESIDE_A_DAY = re.compile(
    r"(?<![\w.:/])(\d\d?)(?:st|nd|rd|th|er|\.)?(?: of | de |[ -])([a-z]{3,10})\b"
    r"|\b(?=([a-z]{3,10})\.? (\d\d?)(?:st|nd|rd|th)?\b(?![:.]\d))"
)


def stated_dates(date: Fact | None, opening: str) -> dict[str, Day]:
    """The document's date, then those of its opening in their order: `day2us` is month first."""
    dates = {}
    if date and date.where != IN_METADATA:
        dates["date"] = _day_of(date)
    lines = list(map(plain, islice(filter(_DIGIT.search, opening.split("\n")), _DATED_LINES)))
    days = (found for line in lines for found in _days_in(line))
    for number, readings in enumerate(islice(days, _DATES), 1):
        dates[f"day{number}"], dates[f"day{number}us"] = readings[0], readings[-1]
    if month := next(filter(None, (written_month(line) for line in lines if "20" in line)), None):
        dates["month"] = Day(month.readings[0].year, month.readings[0].month)
    if year := _YEAR.search(opening):
        dates["year"] = Day(int(year[0]))
    # A statement is often named after the period that it covers.
    if (day := dates.get("date")) and day.month:
        dates["month-1"], dates["month+1"] = day.months_later(-1), day.months_later(1)
        dates["quarter-1"], dates["year-1"] = day.months_later(-3), Day(day.year - 1)
    return dates


def file_dates(metadata: Mapping[str, str], file_day: Day) -> dict[str, Day]:
    fields = {"made": "date", "saved": "saved"}
    dates = {name: Day.from_iso(metadata[key]) for name, key in fields.items() if key in metadata}
    dates["file"] = file_day
    for days in range(-3, 4):  # The notes of a Tuesday may be saved on a Wednesday.
        near = datetime.date(*file_day) + datetime.timedelta(days)
        dates[f"weekday{near.weekday()}"] = Day(near.year, near.month, near.day)
    return dates


def in_folder(dates: Mapping[str, Day], folders: Sequence[str]) -> dict[str, Day]:
    """With the folder's own period. It also gives its year to a date that has none."""
    period = next(filter(None, map(period_in, folders)), None)
    saved, completed = dates["file"], dict(dates)
    for source, day in dates.items():
        if not day.year:
            is_last_year = day.month > saved.month + 2
            completed[source] = day._replace(
                year=period.year if period else saved.year - is_last_year
            )
    return completed | ({"folder": period} if period else {})


def _day_of(date: Fact) -> Day:
    day = Day.from_iso(date.value)
    return day if date.has_day else Day(day.year, 0 if date.where == YEAR_IN_NAME else day.month)


def _days_in(line: str) -> list[list[Day]]:
    """The readings of each date in a line. Failing whole dates, those without a year."""
    if whole := written_dates(line):
        return [[Day(day.year, day.month, day.day) for day in found.readings] for found in whole]
    days = []
    for found in _MONTH_BESIDE_A_DAY.finditer(line):
        day, month = int(found[1] or found[4]), MONTHS.get(found[2] or found[3])
        if month and 1 <= day <= 31:
            days.append([Day(0, month, day)])
    return days


@lru_cache(200)  # The same folders come up for file after file.
def period_in(name: str) -> Day | None:
    if "19" not in name and "20" not in name:
        return None
    for readings in dates_in_name(name):
        for written in readings:
            if written.day.year and (written.is_unmistakable or written.layout == "Y"):
                return written.day
    return None
