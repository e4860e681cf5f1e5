"""Sizes, ages, hours and weekdays as people write them."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from auto_sorter.rules.jsontext import Mistake

DAY_SECONDS = 86_400
BYTES = {"b": 1, "byte": 1} | {
    letter + suffix: base**power
    for power, letter in enumerate("kmgt", 1)
    for suffix, base in (("", 1000), ("b", 1000), ("ib", 1024))
}
SECONDS = {
    name: seconds
    for names, seconds in (
        ("s sec second", 1),
        ("min minute", 60),
        ("h hr hour", 3600),
        ("d day", DAY_SECONDS),
        ("w week", 7 * DAY_SECONDS),
        ("month", 30 * DAY_SECONDS),
        ("y year", 365 * DAY_SECONDS),
    )
    for name in names.split()
}
_COMPARISONS = {
    word: compare
    for words, compare in (
        ("> over above bigger larger greater more older", operator.gt),
        ("< under below smaller less newer younger within", operator.lt),
        (">= ≥ atleast", operator.ge),
        ("<= ≤ atmost upto", operator.le),
        ("= == exactly", operator.eq),
    )
    for word in words.split()
}
_AMOUNT = r"(\d{1,18}(?:\.\d{1,9})?)([a-z]*?)"
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


class Limit(NamedTuple):
    compare: Callable[[float, float], bool]
    amount: float


def limits(text: str, units: Mapping[str, int], example: str) -> list[Limit]:
    """From `> 5 MB`, `older than 2 weeks`, `>= 1 kB, < 1 MB` or `1-5 MB`. All must hold."""
    unclear = Mistake(f"{text[:60]!r} is unclear; write a comparison and a unit, like {example}")

    def limit(word: str, number: str, unit: str) -> Limit:
        scale = units.get(unit) or units.get(unit.removesuffix("s"))
        if word not in _COMPARISONS or scale is None:
            raise unclear
        return Limit(_COMPARISONS[word], float(number) * scale)

    packed = "".join(text.lower().split()).replace("than", "").removesuffix("ago")
    if span := re.fullmatch(rf"(?:between)?{_AMOUNT}(?:-|–|to|and){_AMOUNT}", packed):
        return [limit(">=", span[1], span[2] or span[4]), limit("<=", span[3], span[4])]
    parts = [re.fullmatch(rf"(\D*){_AMOUNT}", part) for part in re.split(",|and", packed)]
    if not all(parts):
        raise unclear
    return [limit(*part.groups()) for part in parts if part]


def fits(value: float, wanted: Iterable[Limit]) -> bool:
    return all(compare(value, amount) for compare, amount in wanted)


def minutes_of_day(text: str) -> set[int]:
    """From `09:00-17:30` or `22-6`; the end is left out."""
    minutes: set[int] = set()
    clock = r"\s*([01]?\d|2[0-4])(?::([0-5]\d))?\s*"
    for part in text.split(","):
        span = re.fullmatch(f"{clock}[-–]{clock}", part)
        if not span:
            raise Mistake(f'{part[:60]!r} is no span of hours; write one like "09:00-17:30"')
        start, end = (int(span[n]) * 60 + int(span[n + 1] or 0) for n in (1, 3))
        minutes.update(m % 1440 for m in range(start, end if end > start else end + 1440))
    return minutes


def weekdays(text: str) -> set[int]:
    """From `sat, sun` or `Monday-Friday`; Monday is 0."""

    def number(word: str) -> int:
        for index, day in enumerate(_WEEKDAYS):
            if len(word) > 1 and day.startswith(word):
                return index
        raise Mistake(f'{word[:60]!r} is no weekday; write them like "sat, sun" or "mon-fri"')

    days: set[int] = set()
    for part in text.lower().split(","):
        start, _, end = (word.strip() for word in part.partition("-"))
        first, last = number(start), number(end or start)
        days.update((first + step) % 7 for step in range((last - first) % 7 + 1))
    return days
