"""Where a file states the name of its folder: as its sender, or at a spot in its name or text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from auto_sorter.learner.groups.analogy.sheets import HEADING_LINES, WORD, Sheet, letters
from auto_sorter.learner.groups.phrases import can_name, course_in
from auto_sorter.learner.names.clues import brand

_GAP = r"[\W_]+"
_FURTHER_WORD = r"(?:(?:[ _.-]| & )[^\W_]+)"
_MOST_WORDS = 5
_COUNTED = re.compile(r"(\D+?)(\d{1,3})")


class SenderSlot(NamedTuple):
    doctype: str
    where: str = "its sender"

    def read(self, sheet: Sheet) -> str:
        issuer, doctype = sheet.facts.issuer, sheet.facts.doctype
        return brand(issuer.value) if issuer and doctype and doctype.value == self.doctype else ""

    def is_for(self, value: str, name: str) -> bool:
        shorter, longer = sorted((letters(value), letters(name)), key=len)
        return len(shorter) > 1 and longer.startswith(shorter)

    def folder_name(self, value: str, model: str, stated: str) -> str:
        """`Delta` for `Delta Consulting`, if `Alpha Consulting` has the folder `Alpha`."""
        dropped = stated[len(model) :] if stated.lower().startswith(model.lower()) else ""
        return _in_case_of(model, value.removesuffix(dropped))


class CourseSlot(NamedTuple):
    where: str = "its heading"

    def read(self, sheet: Sheet) -> str:
        return " ".join(filter(None, course_in(sheet.lines)))

    def is_for(self, value: str, name: str) -> bool:
        code, title = map(letters, course_in([value]))
        return bool(code) and (
            letters(name).startswith(code) or letters(name).endswith(title or "/")
        )

    def folder_name(self, value: str, model: str, stated: str) -> str:
        (code, title), (model_code, model_title) = course_in([value]), course_in([model])
        return value if model_code and model_title else code if model_code else title or code


class CountSlot(NamedTuple):
    """The number after a word of its name, as in `lab3.pdf` for the folder `Lab 03`."""

    word: str
    stem: str  # The letters of such a folder's name.
    where: str = "its name"

    def read(self, sheet: Sheet) -> str:
        found = re.search(rf"{self.word}[\W_]*(\d{{1,3}})(?![^\W_])", sheet.lines[0], re.IGNORECASE)
        return found[1] if found else ""

    def is_for(self, value: str, name: str) -> bool:
        found = _COUNTED.fullmatch(name)
        return bool(
            found and value and (letters(found[1]), int(found[2])) == (self.stem, int(value))
        )

    def folder_name(self, value: str, model: str, stated: str) -> str:
        start = model.rstrip("0123456789")
        is_padded = model[len(start)] == "0"
        return start + str(int(value)).zfill(len(model) - len(start) if is_padded else 1)


class TextSlot(NamedTuple):
    pattern: re.Pattern[str]
    start: int  # Of the lines that it may be on.
    end: int
    where: str

    def read(self, sheet: Sheet) -> str:
        for line in sheet.lines[self.start : self.end]:
            if (found := self.pattern.search(line)) and can_name(found[1]):
                return found[1]
        return ""

    def is_for(self, value: str, name: str) -> bool:
        return letters(value) == letters(name) != ""

    def folder_name(self, value: str, model: str, stated: str) -> str:
        """Empty if the value is of another sort, such as a plain word where a code was."""
        if self.pattern.pattern.count(_GAP) == 0 and _sort_of(value) != _sort_of(stated):
            return ""
        name = value if "_" in model else value.replace("_", " ")
        return name.capitalize() if name.islower() and model.istitle() else _in_case_of(model, name)


Slot = SenderSlot | CourseSlot | CountSlot | TextSlot


def slots_with(name: str, sheet: Sheet) -> Iterator[Slot]:
    """Those of this file that hold the name of a folder, the most particular first."""
    doctype = sheet.facts.doctype
    slots: list[Slot] = [SenderSlot(doctype.value if doctype else ""), CourseSlot()]
    if counted := _COUNTED.fullmatch(name):
        words = re.findall(r"([^\W\d_]+)[\W_]*\d", sheet.lines[0])
        slots += (CountSlot(word.lower(), letters(counted[1])) for word in words)
    yield from (slot for slot in slots if slot.is_for(slot.read(sheet), name))
    if (wanted := letters(name)) in sheet.letters:
        for number, line in enumerate(sheet.lines):
            if wanted in letters(line):
                yield from _text_slots(wanted, WORD.findall(line), number)


def _text_slots(wanted: str, words: list[str], line: int) -> Iterator[TextSlot]:
    """Between the same two words; then with as many words, and beside one of the two."""
    spans = ((a, b) for a in range(len(words)) for b in range(a + 1, a + _MOST_WORDS + 1))
    for start, end in spans:
        if end <= len(words) and letters("".join(words[start:end])) == wanted:
            before = _like(words[start - 1]) + _GAP if start else r"^[\W_]*"
            after = _GAP + _like(words[end]) if words[end:] else r"[\W_]*$"
            any_count = rf"([^\W_]+{_FURTHER_WORD}{{0,{end - start + 1}}}?)"
            same_count = rf"([^\W_]+{_FURTHER_WORD}{{{end - start - 1}}})"
            for pattern in (before + any_count + after, before + same_count, same_count + after):
                is_beside_a_word = line > 0 and _GAP in pattern
                lines = (1, HEADING_LINES + 1) if is_beside_a_word else (line, line + 1)
                compiled = re.compile(rf"(?<![^\W_]){pattern}(?![^\W_])", re.IGNORECASE)
                yield TextSlot(compiled, *lines, "its heading" if line else "its name")
            return


def _like(word: str) -> str:
    return re.sub(r"\d+", r"\\d+", re.escape(word))


def _sort_of(text: str) -> tuple[bool, bool, bool]:
    return text.islower(), text.isupper(), any(map(str.isdigit, text))


def _in_case_of(model: str, name: str) -> str:
    return name.lower() if model.islower() else name
