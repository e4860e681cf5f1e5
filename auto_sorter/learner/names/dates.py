"""Dates as they are written in names: finding them, and writing another in the same way."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from operator import contains
from typing import NamedTuple

from auto_sorter.learner.words import plain

_LANGUAGES = {
    "en": "January February March April May June July August September October November December",
    "de": "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre"
    " diciembre",
    "pt": "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro"
    " dezembro",
    "it": "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre"
    " dicembre",
    "nl": "januari februari maart april mei juni juli augustus september oktober november december",
    "sv": "januari februari mars april maj juni juli augusti september oktober november december",
    "da": "januar februar marts april maj juni juli august september oktober november december",
    "pl": "styczeń luty marzec kwiecień maj czerwiec lipiec sierpień wrzesień październik listopad"
    " grudzień",
    "ru": "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
}
# "de" writes months in full, and "de3" cuts them to three letters.
MONTH_NAMES = {language: names.lower().split() for language, names in _LANGUAGES.items()}
MONTH_NAMES |= {
    f"{language}3": [name[:3] for name in MONTH_NAMES[language]]
    for language in ("en", "de", "es", "pt", "it", "nl")
}
MONTHS = {plain(name): n for names in MONTH_NAMES.values() for n, name in enumerate(names, 1)}
MONTHS |= {"sept": 9, "maerz": 3}

# The fields of a layout: Y year, y its last two digits, Q quarter, m month, B its name, d day.
# Of two orders that fit, the earlier is the more common.
_ORDERS = {
    3: ("Ymd", "dmY", "mdY", "YBd", "dBY", "BdY", "ymd", "dmy", "mdy", "dBy"),
    2: ("Ym", "mY", "YB", "BY", "YQ", "QY", "md", "dm", "Bd", "dB", "By", "ym", "my"),
    1: ("Y", "B", "Q", "m"),
}
_RUN_TOGETHER = {8: ("Ymd", "dmY", "mdY"), 6: ("Ym", "ymd", "dmy", "mY"), 4: ("ym", "md")}
_ORDINAL = r"[0-9]{1,2}(?:st|nd|rd|th)"
_FIELD = re.compile(
    rf"(?<![^\W\d_])[Qq][1-4](?!\d)|{_ORDINAL}(?![a-z])|[0-9]+|[A-Z][a-zß-ÿ]+|[^\W\d_]+"
)
_GAP = re.compile(r"[-_., ]{0,2}|[年月년월] ?| de ")


class Day(NamedTuple):
    """A date, with 0 for each part that is not known."""

    year: int
    month: int = 0
    day: int = 0

    @classmethod
    def from_iso(cls, text: str) -> Day:
        return cls(*map(int, text[:10].split("-")))

    def months_later(self, months: int) -> Day:
        year, month = divmod(self.year * 12 + self.month - 1 + months, 12)
        return Day(year, month + 1)


class NamedDate(NamedTuple):
    """One way to read a stretch of a name as a date."""

    start: int
    end: int
    layout: str  # Such as "Y-m-d".
    fields: dict[str, str]  # The text of each field of the layout.
    numbers: dict[str, int]

    def is_of(self, day: Day) -> bool:
        return all(_number(field, day) == number for field, number in self.numbers.items())

    @property
    def day(self) -> Day:
        numbers = self.numbers
        month = numbers.get("m") or numbers.get("B", 0)
        return Day(numbers.get("Y", 0), month, numbers.get("d", 0))

    @property
    def is_unmistakable(self) -> bool:
        """Whether it is a date even if the file states no such day."""
        order = "".join(self.fields)
        if "B" in order or "Q" in order:
            return len(order) > 1 and "y" not in order
        if len(order) == 3:
            return "Y" in order and len(set(self.layout) - set(order)) <= 1
        return order in ("Ym", "mY", "md") and len(self.layout) > 2 and not self._is_bare()

    def traits(self) -> list[str]:
        traits = [f"layout={self.layout}"]
        if self._is_bare():
            traits.append("zeros=no")
        elif any(self.fields.get(field, "").startswith("0") for field in "md"):
            traits.append("zeros=yes")
        if "d" in self.fields and "B" in self.fields:
            traits.append("day=plain" if self.fields["d"].isdecimal() else "day=ordinal")
        if word := self.fields.get("B"):
            month = self.numbers["B"] - 1
            traits += (
                f"months={language}"
                for language, names in MONTH_NAMES.items()
                if names[month] == word.lower()
            )
            traits.append(
                "case=" + ("upper" if word.isupper() else "lower" if word.islower() else "title")
            )
        return traits

    def _is_bare(self) -> bool:
        return any(len(self.fields.get(field, "")) == 1 for field in "md")


def dates_in_name(stem: str) -> Iterator[list[NamedDate]]:
    """Each stretch that could be a date, with its readings. Those with more fields come first."""
    found = [f for f in _FIELD.finditer(stem) if not f[0].isalpha() or _month(f[0])]
    for count, orders in _ORDERS.items():
        for index in range(len(found) - count + 1):
            run = found[index : index + count]
            gaps = [stem[a.end() : b.start()] for a, b in pairwise(run)]
            if all(map(_GAP.fullmatch, gaps)):
                texts = [field[0] for field in run]
                roles = list(map(_roles, texts))
                splits = [
                    (order, texts)
                    for order in orders
                    if all(map(contains, roles, order, strict=True))
                ]
                if count == 1 and texts[0].isdecimal():
                    splits += _split_digits(texts[0])
                yield [
                    written
                    for order, parts in splits
                    if (written := _read(run[0].start(), run[-1].end(), order, parts, gaps))
                ]


def write_date(day: Day, style: Mapping[str, str]) -> str:
    """The day in a style that `NamedDate.traits` describes; empty if it lacks a needed part."""
    written = ""
    for field in style["layout"].replace(" de ", "\0"):
        if field not in "YyQmBd":
            written += field
        elif not (number := _number(field, day)):
            return ""
        elif field == "B":
            name = MONTH_NAMES[style.get("months", "en")][number - 1]
            cases = {"upper": name.upper(), "lower": name}
            written += cases.get(style.get("case", ""), name.capitalize())
        elif field == "d" and style.get("day") == "ordinal":
            endings = {} if 10 < number < 20 else {1: "st", 2: "nd", 3: "rd"}
            written += f"{number}{endings.get(number % 10, 'th')}"
        elif field == "Q":
            written += f"Q{number}"
        else:
            written += str(number) if style.get("zeros") == "no" else f"{number:02}"
    return written.replace("\0", " de ")


def _split_digits(digits: str) -> Iterator[tuple[str, list[str]]]:
    for order in _RUN_TOGETHER.get(len(digits), ()):
        pattern = "".join("(....)" if field == "Y" else "(..)" for field in order)
        yield order, re.split(pattern, digits)[1:-1]


def _read(start: int, end: int, order: str, texts: list[str], gaps: list[str]) -> NamedDate | None:
    numbers = {}
    for field, text in zip(order, texts, strict=True):
        if not (number := _parse(field, text)):
            return None
        numbers[field] = number
    layout = "".join(field + gap for field, gap in zip(order, [*gaps, "", "", ""], strict=False))
    return NamedDate(start, end, layout, dict(zip(order, texts, strict=True)), numbers)


@lru_cache(2000)
def _roles(text: str) -> str:
    """The fields that the text could be."""
    return "".join(field for field in "YyQmBd" if _parse(field, text))


def _parse(field: str, text: str) -> int:
    """The number that the text gives as that field, or 0 if it cannot be that field."""
    if not text.isdecimal():
        if re.fullmatch(_ORDINAL, text):
            return _parse(field, text[:-2]) if field == "d" else 0
        if text[-1].isdecimal():
            return int(text[-1]) if field == "Q" else 0
        return _month(text) if field == "B" else 0
    if field == "Y":
        return int(text) if len(text) == 4 and text.startswith(("19", "20")) else 0
    if len(text) > 2 or (field == "y" and len(text) < 2):
        return 0
    return int(text) if int(text) <= {"y": 99, "m": 12, "d": 31}.get(field, 0) else 0


def _number(field: str, day: Day) -> int:
    match field:
        case "Y":
            return day.year
        case "y":
            return day.year % 100
        case "Q":
            return (day.month + 2) // 3
        case "d":
            return day.day
    return day.month


def _month(word: str) -> int:
    return MONTHS.get(plain(word), 0)
