"""All that a name could be made of, each under the name of its source, such as `issuer`.

A source names a place in a document, never its text, so that it can be stored.
"""

import re
from collections.abc import Sequence
from functools import cached_property

from auto_sorter.learner.names.date_sources import file_dates, in_folder, period_in, stated_dates
from auto_sorter.learner.names.dates import Day
from auto_sorter.learner.names.sketch import keyed_hash, sketch_of
from auto_sorter.learner.names.spelling import letters
from auto_sorter.senses.content import Content
from auto_sorter.senses.facts import FIRST_LINE, Facts
from auto_sorter.senses.facts.issuer import core_words
from auto_sorter.senses.facts.vocabulary import plain

BRAND = ".brand"  # After a source, for its text as a firm's short name.
_OPENING_CHARACTERS = 1500
_LINES = 4
_LABELLED_LINES = 30
_CODES = 40
_LONGEST_PHRASE = 100
_WRITTEN_BY_PEOPLE = ("letter", "cv", "manual", "minutes", "agenda", "paper", "exam")
_NAMING_METADATA = ("title", "author", "subject", "artist", "album")

# Besides its legal form, these are in a firm's registered name but not in what people call it.
_REGISTER_WORDS = """deutschland emea eu europe germany group holding holdings international
    ireland labs online operations payments software systems technologies uk"""
_NO_PART_OF_A_BRAND = frozenset(_REGISTER_WORDS.split())

_CODE = re.compile(r"[^\W_]+(?:[-/_.,][^\W_]+)*")
_FRONT_MATTER = re.compile(r"\A---\r?\n.*?\n---", re.DOTALL)
_AMOUNT = re.compile(r"[0-9]{1,3}(?:[.,]?[0-9]{3}){0,2}[.,][0-9][0-9]")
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
        self._file_day = file_day
        self._own_stem = own_stem
        self._mentioned: dict[str, bool] = {}
        self._key = key

    @cached_property
    def sender(self) -> str:
        """A keyed hash of the issuer; empty if there is none."""
        issuer = self._printed_issuer
        return keyed_hash(letters(brand(issuer.value)), self._key).hex() if issuer else ""

    @property
    def is_paperwork(self) -> bool:
        """Whether it is what a firm's computer makes, such as an invoice."""
        doctype = self.facts.doctype
        return doctype.value not in _WRITTEN_BY_PEOPLE if doctype else bool(self.facts.issuer)

    @property
    def main_source(self) -> str:
        """The source that says best what the file is; empty if none can be trusted to."""
        if self.is_paperwork and self.facts.issuer:
            return "issuer"
        return "title" if self.facts.title and self.facts.title.where != FIRST_LINE else ""

    @cached_property
    def sketch(self) -> int:
        return sketch_of(self._opening, self._key)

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
        return in_folder(self._own_dates, folders)

    @cached_property
    def _own_dates(self) -> dict[str, Day]:
        dates = stated_dates(self.facts.date, self._opening)
        if named := period_in(self._own_stem):
            dates["name"] = named
        return dates | file_dates(self._metadata, self._file_day)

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
        if source.endswith(BRAND):
            return brand(self.phrase(source.removesuffix(BRAND), folders))
        if ":" not in source:
            return self.phrases(folders).get(source, "")
        heading, count, _ = source.split(":")
        found, text = self.trimmed(heading, int(count))
        return text if found == source else ""

    def phrases(self, folders: Sequence[str]) -> dict[str, str]:
        undated = [name for name in folders if not period_in(name)]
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
        return "@" + keyed_hash(label.lower(), self._key)[:2].hex()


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
