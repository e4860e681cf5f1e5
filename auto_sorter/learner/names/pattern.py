"""Explaining a name: which stretches of it are facts of its file, and how they are written."""

import base64
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import msgspec

from auto_sorter.learner.names.clues import BRAND, Clues, brand
from auto_sorter.learner.names.dates import Day, NamedDate, dates_in_name
from auto_sorter.learner.names.sketch import SKETCH_BITS
from auto_sorter.learner.names.spelling import all_letters, letters, spelling_traits

Kind = Literal["date", "words", "number"]

_MOST_OPTIONAL_SLOTS = 5  # Each doubles the ways to read a name.
_PIECE = re.compile(r"[0-9]+|[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+")


class Slot(NamedTuple):
    """A stretch of a name that may differ from file to file."""

    start: int
    end: int
    kind: Kind
    is_optional: bool  # It could as well be fixed text.
    sources: tuple[str, ...]  # The clues that agree with it.
    traits: tuple[str, ...]  # Each choice of style that fits it, such as "case=lower".

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end


class Pattern(NamedTuple):
    """What is kept of a naming. It points into the name, and holds no text of its own."""

    length: int  # Of the stem; a number that is added to avoid a clash is no part of it.
    checksum: int
    slots: tuple[Slot, ...]
    quoted: tuple[int, ...]  # Where the name's words start that the file mentions too.
    sketch: str

    def encode(self) -> str:
        return msgspec.json.encode(self).decode()

    @classmethod
    def decode(cls, text: str, name: str) -> Pattern | None:
        """None if there is no pattern, or it is not of that name."""
        try:
            pattern = _DECODER.decode(text)
        except msgspec.DecodeError:
            return None
        return pattern if pattern.checksum == _checksum(name[: pattern.length]) else None

    @property
    def is_one_fact(self) -> bool:
        """As when an invoice is named by its number alone."""
        return any(slot.sources and slot.end - slot.start == self.length for slot in self.slots)

    @property
    def sketch_bits(self) -> int:
        return int.from_bytes(base64.b64decode(self.sketch))


_DECODER = msgspec.json.Decoder(Pattern)


def pieces(text: str) -> Iterator[re.Match[str]]:
    """The words and numbers of a name. `camelCase` is two words."""
    return _PIECE.finditer(text)


def explain(stem: str, clues: Clues, folders: Sequence[str]) -> Pattern:
    found = list(pieces(stem))
    finder = _Finder(stem, found)
    dates = list(_date_slots(stem, clues, folders))
    firm = [slot for slot in dates if not slot.is_optional]
    phrases = clues.phrases(folders) if any(piece[0].isalpha() for piece in found) else {}
    phrases |= dict(_trimmed_headings(stem, firm, clues, phrases)) | _firms(stem, phrases)
    others = [*finder.word_slots(phrases)]
    loose = [
        piece
        for piece in found
        if piece[0].isdecimal() and not any(date.overlaps(*piece.span()) for date in firm)
    ]
    if loose or (firm and clues.facts.number):
        others += finder.number_slots(clues.codes, loose)
    others = [slot for slot in others if not any(_cuts(slot, date) for date in firm)]
    others += (slot for slot in dates if slot.is_optional)
    others += _free_words(stem, firm, others)
    others.sort(key=lambda slot: (not slot.sources, slot.start - slot.end))
    sketch = clues.sketch.to_bytes(SKETCH_BITS // 8) if clues.sketch else b""
    return Pattern(
        len(stem),
        _checksum(stem),
        tuple(sorted(firm + others[:_MOST_OPTIONAL_SLOTS])),
        tuple(piece.start() for piece in found if len(piece[0]) > 2 and clues.mentions(piece[0])),
        base64.b64encode(sketch).decode(),
    )


def _checksum(stem: str) -> int:
    return zlib.crc32(stem.encode(errors="replace")) % 1000


def _cuts(slot: Slot, date: Slot) -> bool:
    """Whether the slot takes a part of the date, or stands in for it with a mere line of text."""
    if not slot.overlaps(date.start, date.end):
        return False
    if (slot.start, slot.end) == (date.start, date.end):
        return "number" not in slot.sources
    return slot.start > date.start or slot.end < date.end


def _trimmed_headings(
    stem: str, dates: Sequence[Slot], clues: Clues, phrases: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    """For a name that, dates aside, is how a heading starts or ends: `Pie` of `Recipe: Pie`."""
    for date in sorted(dates, reverse=True):
        stem = stem[: date.start] + stem[date.end :]
    wanted = letters(stem)
    for source in ("title", "line1"):
        heading = phrases.get(source, "")
        whole = letters(heading)
        if len(wanted) < 2 or whole == wanted or wanted not in whole:
            continue
        places = [place for place, character in enumerate(heading) if character.isalnum()]
        if len(places) == len(whole):
            if whole.startswith(wanted):
                yield clues.trimmed(source, places[len(wanted) - 1] + 1 - len(heading))
            elif whole.endswith(wanted):
                yield clues.trimmed(source, places[-len(wanted)])


def _firms(stem: str, phrases: Mapping[str, str]) -> dict[str, str]:
    """For a name that has `Globex` of `Bill to: Globex Ltd`."""
    return {
        source + BRAND: brand(text)
        for source, text in phrases.items()
        if source.startswith(("@", "line")) and text[0].isupper() and " " in text
        if text.split()[0].lower() in stem.lower()
    }


def _free_words(stem: str, dates: Sequence[Slot], others: Sequence[Slot]) -> list[Slot]:
    """What the owner wrote beside the date, as `Dentist` in `2026-11-07 Dentist`."""
    masked = stem
    for start, end, kind, *_ in (*dates, *others):
        if kind == "date" or (kind == "number" and stem[start].isdecimal()):
            masked = masked[:start] + "\0" * (end - start) + masked[end:]
    stretches = list(re.finditer(r"[^\W_](?:[^\0]*[^\W_])?", masked))
    if len(stretches) != 1 or not re.search(r"[^\W\d_]{2}", words := stretches[0][0]):
        return []
    if any((slot.start, slot.end) == stretches[0].span() for slot in others):
        return []
    gaps = [gap for gap in " _-" if gap in words]
    traits = (*(f"gap={gap}" for gap in gaps[:1]), "case=lower" if words.islower() else "case=keep")
    return [Slot(*stretches[0].span(), "words", True, (), traits)]


def _date_slots(stem: str, clues: Clues, folders: Sequence[str]) -> Iterator[Slot]:
    taken: list[Slot] = []
    dates: Mapping[str, Day] | None = None
    for readings in dates_in_name(stem):
        if not readings or any(slot.overlaps(*readings[0][:2]) for slot in taken):
            continue
        if readings[0].layout == "m" and len(readings[0].fields["m"]) < 2:
            continue
        dates = dates or clues.dates(folders)
        agreeing = [
            (written, sources) for written in readings if (sources := _sources_of(written, dates))
        ]
        if len(agreeing) > 1:  # `01-02-2026` is read in the order that the best source bears out.
            best = min((sources[0] for _, sources in agreeing), key=list(dates).index)
            agreeing = [(written, sources) for written, sources in agreeing if best in sources]
        fitting = agreeing or [(written, []) for written in readings if written.is_unmistakable]
        if fitting:
            first = fitting[0][0]
            sources = [source for _, some in fitting for source in some]
            traits = [trait for written, _ in fitting for trait in written.traits()]
            is_optional = first.layout in ("m", "ym", "md")  # Just as likely a plain number.
            taken.append(
                Slot(*first[:2], "date", is_optional, _distinct(sources), _distinct(traits))
            )
            yield taken[-1]


def _sources_of(written: NamedDate, dates: Mapping[str, Day]) -> list[str]:
    sources = [source for source, day in dates.items() if written.is_of(day)]
    return [source for source in sources if "d" in written.fields or "weekday" not in source]


class _Finder:
    """Finds texts in a name however they are spelt there, from the start of a word to its end."""

    def __init__(self, stem: str, found: Sequence[re.Match[str]]) -> None:
        self._stem = stem
        self._letters = ""
        self._starts: dict[int, int] = {}
        self._ends: dict[int, int] = {}
        for piece in found:
            self._starts[len(self._letters)] = piece.start()
            self._letters += letters(piece[0])
            self._ends[len(self._letters)] = piece.end()

    def _find(self, text: str) -> tuple[int, int] | None:
        start = text[:3].lower()
        if text.isascii() and start.isalnum() and start not in self._letters:  # As most texts are.
            return None
        for wanted in all_letters(text):
            at = self._letters.find(wanted) if wanted else -1
            while at >= 0:
                if at in self._starts and at + len(wanted) in self._ends:
                    if text in self._stem and not text.isalnum():  # With its outer brackets.
                        return self._stem.index(text), self._stem.index(text) + len(text)
                    return self._starts[at], self._ends[at + len(wanted)]
                at = self._letters.find(wanted, at + 1)
        return None

    def word_slots(self, phrases: Mapping[str, str]) -> Iterator[Slot]:
        places: dict[tuple[int, int], dict[str, str]] = {}
        for source, text in phrases.items():
            place = self._find(text)
            while not place and source == "issuer" and " " in text:  # The owner may shorten it.
                text = text.rpartition(" ")[0]
                place = self._find(text)
            if place and not letters(text).isdecimal():
                places.setdefault(place, {})[source] = text
        for (start, end), texts in places.items():
            if "issuer" in texts:  # In another sender's papers, the same line says something else.
                texts = {s: t for s, t in texts.items() if s.startswith(("issuer", "title"))}
            traits = spelling_traits(next(iter(texts.values())), self._stem[start:end])
            yield Slot(start, end, "words", True, tuple(texts), tuple(traits))

    def number_slots(
        self, codes: Mapping[str, str], numbers: Sequence[re.Match[str]]
    ) -> Iterator[Slot]:
        places: dict[tuple[int, int], dict[str, str]] = {number.span(): {} for number in numbers}
        by_value = {number[0].lstrip("0"): number.span() for number in numbers}
        for source, code in codes.items():
            if place := (by_value.get(code.lstrip("0")) or self._find(code)):
                places.setdefault(place, {})[source] = code
        for (start, end), texts in places.items():
            written = self._stem[start:end]
            code = next(iter(texts.values()), written)
            if written.isdecimal() and code.isdecimal():
                is_padded = written.startswith("0")
                traits = [f"digits={len(written)}"] * is_padded
                traits += ["digits=1"] * (len(written) < len(code) or len(written) == 1)
            else:
                traits = spelling_traits(code, written)
            yield Slot(start, end, "number", True, tuple(texts), tuple(traits))


def _distinct(texts: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))
