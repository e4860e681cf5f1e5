"""All that a name could be made of, each under the name of its source, such as `issuer`.

A source names a place in a document, never its text, so that it can be stored.
"""

import hashlib
import re
from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property, lru_cache
from itertools import islice

from auto_sorter.learner.names.dates import MONTHS, Day, dates_in_name
from auto_sorter.learner.names.spelling import letters
from auto_sorter.senses.content import Content
from auto_sorter.senses.facts import FIRST_LINE, IN_METADATA, YEAR_IN_NAME, Fact, Facts
from auto_sorter.senses.facts.issuer import core_words
from auto_sorter.senses.facts.vocabulary import plain
from auto_sorter.senses.facts.written_dates import written_dates, written_month

SKETCH_BITS = 768
_SKETCHED_WORDS = 100
_OPENING_CHARACTERS = 1500
_LINES = 4
_LABELLED_LINES = 30
_DATED_LINES = 15
_DATES = 4
_CODES = 40
_LONGEST_PHRASE = 100
_WRITTEN_BY_PEOPLE = ("letter", "cv", "manual", "minutes", "agenda", "paper", "exam")
_NAMING_METADATA = ("title", "author", "subject", "artist", "album")

# Besides its legal form, these are in a firm's registered name but not in what people call it.
_REGISTER_WORDS = """deutschland emea eu europe germany group holding holdings international
    ireland labs online operations payments software systems technologies uk"""
_NO_PART_OF_A_BRAND = frozenset(_REGISTER_WORDS.split())

_MONTH_BESIDE_A_DAY = re.compile(
    r"(?<![\w.:/])(\d\d?)(?:st|nd|rd|th|er|\.)?(?: of | de |[ -])([a-z]{3,10})\b"
    r"|\b(?=([a-z]{3,10})\.? (\d\d?)(?:st|nd|rd|th)?\b(?![:.]\d))"
)
_CODE = re.compile(r"[^\W_]+(?:[-/_.,][^\W_]+)*")
_FRONT_MATTER = re.compile(r"\A---\r?\n.*?\n---", re.DOTALL)
_AMOUNT = re.compile(r"[0-9]{1,3}(?:[.,]?[0-9]{3}){0,2}[.,][0-9][0-9]")
_YEAR = re.compile(r"\b20\d\d\b")
_DIGIT = re.compile(r"\d")


class Clues:
    """Those of one file. Each group is worked out when first asked for."""

    def __init__(
        self, content: Content, facts: Facts, *, file_day: Day, own_stem: str, key: bytes
    ) -> None:
        """`own_stem` is the name that the file came with, if that can be part of a new one."""
        self.facts = facts
        self._printed_issuer = content.facts.issuer
        self._text = content.text
        self._opening = content.text[:_OPENING_CHARACTERS]
        self._metadata = content.metadata
        self.file_day = file_day
        self._own_stem = own_stem
        self._mentioned: dict[str, bool] = {}
        self._hasher = hashlib.blake2s(key=key[:32], digest_size=4, person=b"names")

    def _hash(self, text: str) -> bytes:
        hasher = self._hasher.copy()
        hasher.update(text.encode(errors="replace"))
        return hasher.digest()

    @cached_property
    def sender(self) -> str:
        """A keyed hash of the issuer; empty if there is none."""
        issuer = self._printed_issuer or self.facts.issuer
        return self._hash(letters(brand(issuer.value))).hex() if issuer else ""

    @property
    def is_paperwork(self) -> bool:
        """Whether it is of a type that a firm's computer makes, such as an invoice."""
        doctype = self.facts.doctype
        return doctype is not None and doctype.value not in _WRITTEN_BY_PEOPLE

    @property
    def main_source(self) -> str:
        """The source that says best what the file is; empty if none can be trusted to."""
        if self.is_paperwork and self.facts.issuer:
            return "issuer"
        return "title" if self.facts.title and self.facts.title.where != FIRST_LINE else ""

    @cached_property
    def sketch(self) -> int:
        """A bit for each opening word. Alike files share bits, and no word can be read back."""
        sketch = 0
        for word in islice(dict.fromkeys(self._opening.lower().split()), _SKETCHED_WORDS):
            if not word.isalpha() and _YEAR.search(word):  # Dates would set a sender's files apart.
                continue
            hashed = int.from_bytes(self._hash(word))
            sketch |= 1 << hashed % SKETCH_BITS
            if word[-4:].isdecimal():  # It may be all that tells two accounts apart.
                sketch |= 1 << hashed // SKETCH_BITS % SKETCH_BITS
        return sketch

    @cached_property
    def _searchable(self) -> str:
        return plain(self._text)

    def mentions(self, word: str) -> bool:
        """Whether the file has the word, or one that starts or ends with it."""
        if word not in self._mentioned:
            self._mentioned[word] = self._find(plain(word))
        return self._mentioned[word]

    def _find(self, word: str) -> bool:
        text = self._searchable
        if not word.isascii():
            return word in text
        at = text.find(word)
        while at >= 0:
            neighbours = text[at - 1 : at].isalnum() + text[at + len(word) :][:1].isalnum()
            if neighbours < (2 if len(word) > 4 else 1):
                return True
            at = text.find(word, at + 1)
        return False

    def dates(self, folders: Sequence[str]) -> dict[str, Day]:
        """`folders` are the names of the folder and its parents, nearest first."""
        period = next(filter(None, map(_period_in, folders)), None)
        year = period.year if period else 0
        dates = {
            source: day if day.year else self._with_year(day, year)
            for source, day in self._own_dates.items()
        }
        return dates | ({"folder": period} if period else {})

    def _with_year(self, day: Day, year: int) -> Day:
        """Failing the folder's year, a day is at most two months later than the file."""
        is_last_year = day.month > self.file_day.month + 2
        return day._replace(year=year or self.file_day.year - is_last_year)

    @cached_property
    def _own_dates(self) -> dict[str, Day]:
        dates = {}
        if self.facts.date and self.facts.date.where != IN_METADATA:
            dates["date"] = _day_of(self.facts.date)
        lines = [line for line in plain(self._opening).split("\n") if _DIGIT.search(line)]
        days = (found for line in lines[:_DATED_LINES] for found in _days_in(line))
        for number, readings in enumerate(islice(days, _DATES), 1):
            dates[f"day{number}"], dates[f"day{number}us"] = readings[0], readings[-1]
        months = (written_month(line) for line in lines[:_DATED_LINES] if "20" in line)
        if month := next(filter(None, months), None):
            dates["month"] = Day(month.readings[0].year, month.readings[0].month)
        if year := _YEAR.search(self._opening):
            dates["year"] = Day(int(year[0]))
        if named := _period_in(self._own_stem):
            dates["name"] = named
        for source, field in (("made", "date"), ("saved", "saved")):
            if field in self._metadata:
                dates[source] = Day.from_iso(self._metadata[field])
        dates["file"] = self.file_day
        if saved := self.file_day.to_date():  # Notes of a Tuesday may be saved on a Wednesday.
            near = (saved + timedelta(days) for days in range(-3, 4))
            dates |= {f"weekday{day.weekday()}": Day(day.year, day.month, day.day) for day in near}
        # A statement is often named after the period that it covers.
        if (day := dates.get("date")) and day.month:
            dates["month-1"], dates["month+1"] = day.months_later(-1), day.months_later(1)
            dates["quarter-1"], dates["year-1"] = day.months_later(-3), Day(day.year - 1)
        return dates

    def trimmed(self, source: str, count: int) -> tuple[str, str]:
        """A heading without its first `count` characters, or its last if that is negative.

        Its source holds a hash of what was cut, so it is found again only in like headings.
        """
        heading = self._own_phrases.get(source, "")
        first, second = heading[:count], heading[count:]
        cut, kept = (first, second) if count > 0 else (second, first)
        return f"{source}:{count}:{self._after(_DIGIT.sub('0', cut))}", kept

    def phrase(self, source: str, folders: Sequence[str]) -> str:
        """The text for a source of `phrases` or `trimmed`; empty if this file has none."""
        if ":" not in source:
            return self.phrases(folders).get(source, "")
        heading, count, _ = source.split(":")
        found, text = self.trimmed(heading, int(count))
        return text if found == source else ""

    def phrases(self, folders: Sequence[str]) -> dict[str, str]:
        undated = [name for name in folders if not _period_in(name)]
        return self._own_phrases | dict(zip(("folder", "parent"), undated, strict=False))

    @cached_property
    def _own_phrases(self) -> dict[str, str]:
        facts = self.facts
        phrases = {
            "issuer": brand(facts.issuer.value) if facts.issuer else "",
            "issuer.whole": facts.issuer.value if facts.issuer else "",
            "doctype": facts.doctype.value if facts.doctype else "",
            "name": self._own_stem,
            "title": facts.title.value if facts.title else "",
        }
        phrases |= {f"meta.{key}": self._metadata.get(key, "") for key in _NAMING_METADATA}
        body = _FRONT_MATTER.sub("", self._opening)
        stripped = (line.strip("#*=-_~`>| \t\r") for line in body.split("\n"))
        lines = [line for line in stripped if line and not line.startswith(("![", "<", "http"))]
        for number, line in enumerate(lines[:_LINES], 1):
            phrases[f"line{number}"] = line
        for source in ("meta.author", *(f"line{n}" for n in range(1, _LINES + 1))):
            words = phrases.get(source, "").split()
            if 1 < len(words) <= 3 and all(word[0].isupper() for word in words):  # A person's name.
                phrases[f"{source}.first"], phrases[f"{source}.last"] = words[0], words[-1]
        for line, following in zip(lines[:_LABELLED_LINES], [*lines[1:], ""], strict=False):
            label, colon, value = line.partition(":")
            if label.count(" ") < (3 if colon else 2):
                phrases.setdefault(self._after(label), value.strip("* ") or following)
        return {source: text for source, text in phrases.items() if 0 < len(text) < _LONGEST_PHRASE}

    @cached_property
    def codes(self) -> dict[str, str]:
        """Numbers, amounts and references, most of them known by the word before them."""
        codes = {}
        if number := self.facts.number:
            codes["number"] = number.value
            if digits := re.findall(r"\d+", number.value):
                codes["number.last"] = digits[-1]
        own_numbers = re.findall(r"\d+", self._own_stem)
        codes |= {f"name{place}": text for place, text in enumerate(own_numbers, 1)}
        words = _CODE.findall(self._opening)
        if amounts := list(filter(_AMOUNT.fullmatch, words)):
            codes["amount"] = max(amounts, key=lambda amount: int(letters(amount)))
        label, place = "", 0
        for word in words:
            if word.isalpha() or not _DIGIT.search(word):
                label = word if len(word) > 3 or not label else f"{label} {word}"[-20:]
                continue
            place += 1
            if place <= 2:
                codes[f"code{place}"] = word
            if label:
                codes.setdefault(self._after(label), word)
            label = ""
            if place == _CODES:
                break
        return codes

    def _after(self, label: str) -> str:
        return "@" + self._hash(label.lower())[:2].hex()


def brand(issuer: str) -> str:
    """The issuer as people call it: `Hetzner` for `HETZNER Online GmbH`."""
    without_legal_form = letters("".join(core_words(issuer)))
    words: list[str] = []
    for word in issuer.replace(",", " ").split():
        is_complete = len(letters("".join(words))) >= len(without_legal_form)
        if words and (is_complete or letters(word) in _NO_PART_OF_A_BRAND):
            break
        words.append(word)
    name = " ".join(words).removesuffix(".com").strip("&+- ")
    return name.title() if name.isupper() and len(name) > 4 else name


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
def _period_in(name: str) -> Day | None:
    if "19" not in name and "20" not in name:
        return None
    for readings in dates_in_name(name):
        for written in readings:
            if written.day.year and (written.is_unmistakable or written.layout == "Y"):
                return written.day
    return None
