"""What each placeholder stands for, and the styles that may follow its colon."""

import datetime
import functools
import re
from collections.abc import Callable
from typing import NamedTuple

from auto_sorter.rules.file_view import METADATA, FileView, Reads
from auto_sorter.rules.jsontext import Mistake, unknown
from auto_sorter.senses.names import split_name

_CASES: dict[str, Callable[[str], str]] = {
    "": str,
    "upper": str.upper,
    "lower": str.lower,
    "title": str.title,
}
_DATE_CODE = r"%(-?)(.?)"
_DATE_LETTERS = "YymdBbAajGVUWuF"


class Placeholder(NamedTuple):
    value: Callable[[FileView], str | None]
    reads: Reads = Reads.NAME
    is_dated: bool = False  # How much the date takes to find depends on the file.


def stem_and_ending(file: FileView) -> tuple[str, str]:
    """A folder's name has no ending, unless it is a package."""
    if file.item.is_folder and not file.extension:
        return file.item.name, ""
    return split_name(file.item.name)


def _fact(key: str, file: FileView) -> str | None:
    fact = getattr(file.facts, key)
    return str(fact.value) if fact else None


def _metadata(key: str, file: FileView) -> str | None:
    return file.content.metadata.get(key)


PLACEHOLDERS = {
    "name": Placeholder(lambda file: stem_and_ending(file)[0]),
    "extension": Placeholder(lambda file: file.extension),
    "kind": Placeholder(lambda file: file.kind),
    "origin": Placeholder(lambda file: file.origin),
    "date": Placeholder(lambda file: file.date_fact.value, is_dated=True),
    "year": Placeholder(lambda file: f"{file.date.year}", is_dated=True),
    "month": Placeholder(lambda file: f"{file.date.month:02}", is_dated=True),
    "day": Placeholder(lambda file: f"{file.date.day:02}", is_dated=True),
    **{
        key: Placeholder(functools.partial(_fact, key), Reads.OPENING)
        for key in ("issuer", "doctype", "number")
    },
    **{key: Placeholder(functools.partial(_metadata, key), Reads.OPENING) for key in METADATA},
    "title": Placeholder(
        lambda file: _metadata("title", file) or _fact("title", file), Reads.OPENING
    ),
}


def parse_style(field: str, style: str) -> Callable[[str], str]:
    if style in _CASES:
        return _CASES[style]
    if "%" not in style:
        raise unknown("style", style, filter(None, _CASES))
    if field.lower() != "date":
        raise Mistake(f"only the date takes a format; write {{date:{style[:40]}}}")
    for code in re.finditer(_DATE_CODE, style):
        if not code[2] or code[2] not in _DATE_LETTERS:
            raise Mistake(f"{code[0]} is no part of a date; use %Y, %m, %d, %B, %b, %y or %V")
    return functools.partial(_format_date, style)


def _format_date(layout: str, text: str) -> str:
    try:
        day = datetime.date.fromisoformat(text)
    except ValueError:  # A regex group named `date` may hold anything.
        return text

    def part(code: re.Match[str]) -> str:
        value = day.strftime("%" + code[2])
        return (value.lstrip("0") or "0") if code[1] else value

    return re.sub(_DATE_CODE, part, layout)
