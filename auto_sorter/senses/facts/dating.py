"""A document's date, from its name and from what its inside says."""

from datetime import date, timedelta

from auto_sorter.senses import dates
from auto_sorter.senses.facts import (
    END_OF_PERIOD,
    IN_METADATA,
    IN_NAME,
    IN_TEXT,
    MONTH_IN_NAME,
    MONTH_IN_TEXT,
    YEAR_IN_NAME,
    Fact,
    Facts,
)
from auto_sorter.senses.facts.day_order import locale_is_day_first, words_are_day_first
from auto_sorter.senses.facts.vocabulary import plain, tokens
from auto_sorter.senses.kinds import kind_of
from auto_sorter.senses.names import ending_of, split_name

# A name or a heading may be that of a coming event. A clock can only be off by its time zone.
_FARTHEST_WRITTEN = timedelta(days=366)
_FARTHEST_CLOCKED = timedelta(days=2)
_UNLABELLED = (IN_TEXT, MONTH_IN_TEXT, END_OF_PERIOD, IN_METADATA)


def readings(name: str, inside: Facts, today: date) -> list[Fact]:
    """No date, one, or its two readings, the likelier first."""
    is_media = kind_of(ending_of(name)) in ("picture", "video", "audio")
    is_clocked = inside.date is not None and inside.date.where == IN_METADATA
    latest = today + (_FARTHEST_CLOCKED if is_media or is_clocked else _FARTHEST_WRITTEN)
    found = [f for f in (inside.date, inside.other_date) if f and f.value <= latest.isoformat()]
    named = _in_name(name, today)
    if agreed := [fact for fact in named if any(f.value == fact.value for f in found)]:
        return _by_locale(agreed)
    if found and found[0].where not in _UNLABELLED:
        return _by_locale(found)
    if named:
        return _by_locale(named)
    year, month = dates.year_month_in_name(name) or (0, None)
    if year and date(year, month or 1, 1) > today + _FARTHEST_WRITTEN:
        year, month = 0, None
    if year and month:
        within = [fact for fact in found if fact.value.startswith(f"{year}-{month:02}")]
        return within[:1] or [Fact(f"{year}-{month:02}-01", MONTH_IN_NAME)]
    # A scan or a copy is made long after the year that its name gives.
    if found and not (is_clocked and year and not found[0].value.startswith(str(year))):
        return _by_locale(found)
    day = dates.day_of_unix_time(split_name(name)[0], may_be_seconds=is_media)
    if day and day <= today + _FARTHEST_CLOCKED:
        return [Fact(day.isoformat(), IN_NAME)]
    return [Fact(f"{year}-01-01", YEAR_IN_NAME)] if 0 < year <= today.year else []


def _in_name(name: str, today: date) -> list[Fact]:
    local_day = dates.local_day_of_utc_name(name)
    days = [local_day] if local_day else dates.days_in_name(name)
    if len(days) == 2:
        days = [day for day in days if day <= today + _FARTHEST_CLOCKED] or days
    if len(days) == 2 and words_are_day_first(set(tokens(plain(name)))):
        days = days[:1]
    return [Fact(day.isoformat(), IN_NAME) for day in days if day <= today + _FARTHEST_WRITTEN]


def _by_locale(found: list[Fact]) -> list[Fact]:
    is_day_first = locale_is_day_first() if len(found) == 2 else None
    return found if is_day_first is None else [found[0 if is_day_first else 1]]
