"""A folder for each occasion, named by its day or month: `2026-03-17`, `2026-03 Retreat`.

The learner itself follows folders that are no more than a year or a month.
"""

import datetime
import functools
import os

from auto_sorter.learner.groups.analogy.library import Analogy, Library, agreement_of, siblings
from auto_sorter.learner.groups.analogy.sheets import Sheet
from auto_sorter.learner.names.dates import Day, NamedDate, dates_in_name, write_date
from auto_sorter.senses.facts import IN_METADATA, IN_NAME

_DAYS_OF_AN_OCCASION = 5


def dated_sibling(library: Library, sheet: Sheet, parent: str, name: str) -> Analogy | None:
    day, readings = _day_of(sheet), _dates_in(name)
    if not day or not readings or not all(_is_later(day, written) for written in readings):
        return None
    others, votes, model = siblings(library, parent, name), [], None
    for sibling in filter(_dates_in, (name, *others)):
        examples = library.examples(os.path.join(parent, sibling))
        # A date in a name and one in a text need not mean the same, so each has its own record.
        days = [_day_of(e) for e in examples if _is_in_name(e) == _is_in_name(sheet)]
        kept = [w for own in days for w in _dates_in(sibling) if own and w.is_of(own)][: len(days)]
        votes += [len(kept) / len(days)] if days else []
        model = model or next(iter(kept), None)
    if not model or len(model.fields) != len(readings[0].fields):
        return None
    written = write_date(day, dict(trait.split("=", 1) for trait in model.traits()))
    before, after = name[: readings[0].start], name[readings[0].end :]
    # Words beside the date are those of one occasion, unless it has recurred.
    recurs = any(other.startswith(before) and other.endswith(after) for other in others)
    new = before + written + after if recurs else written
    new = next((child for child in library.children(parent) if written in child), new)
    above, year = os.path.split(parent)
    if year.isdigit() and abs(int(year) - day.year) < 10:
        parent = os.path.join(above, str(day.year))
    reason = f"dated {written}, and files like it have a folder for each date"
    return Analogy(os.path.join(parent, new), agreement_of(votes), reason)


def _day_of(sheet: Sheet) -> Day | None:
    date = sheet.facts.date
    if not date or not date.has_day or (date.where == IN_METADATA and sheet.kind != "picture"):
        return None
    return Day.from_iso(date.value)


def _is_in_name(sheet: Sheet) -> bool:
    return sheet.facts.date is not None and sheet.facts.date.where == IN_NAME


def _is_later(day: Day, written: NamedDate) -> bool:
    """Slides are often made before their meeting, so an earlier day says little."""
    for days_before in range(_DAYS_OF_AN_OCCASION):
        earlier = datetime.date(*day) - datetime.timedelta(days_before)
        if written.is_of(Day(earlier.year, earlier.month, earlier.day)):
            return False
    numbers = written.numbers
    return day > (numbers["Y"], numbers.get("m") or numbers.get("B", 0), numbers.get("d", 0))


@functools.lru_cache(1000)
def _dates_in(name: str) -> list[NamedDate]:
    """The readings of the fullest date in a folder's name."""
    for stretch in dates_in_name(name):
        readings = [w for w in stretch if w.is_unmistakable and "Y" in w.fields]
        is_whole_name = readings and readings[0].end == len(name) and len(readings[0].fields) < 3
        if readings:
            return [] if is_whole_name else readings
    return []
