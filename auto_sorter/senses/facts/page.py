"""The opening of a document as lines that know what stands beside, above and below them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from auto_sorter.senses.facts.vocabulary import Term, plain, tokens, vocabulary

_MOST_LINES = 250
_OPENING_CHARACTERS = 900
_OPENING_ROWS = 12
_LONGEST_LINE = 300
_MOST_HEADING_WORDS = 12
_CELL = re.compile(r"[^\s|](?:[^\s|]|\s{1,2}(?<!\t)(?=[^\s|]))*")
_LETTER_SPACED = re.compile(r"(?<!\S)(?:[^\W\d_] ){3,}[^\W\d_](?!\S)")
_CENTS = re.compile(r"[.,](?<=\d[.,])(?<!\d\.\d\.)(?<!\.\d\d\.)\d\d(?![.,/-]?\d)")
_TIME = re.compile(r"\d ?: ?\d\d")
_CURRENCY = re.compile(r"[$€£¥₹] ?\d|\d ?[€円元원]")


class Box(NamedTuple):
    """A run of text and its place. Rows count down the page; other units are the format's."""

    text: str
    row: int
    left: float
    right: float
    size: float = 0  # Of its letters, if the format tells.


class Line:
    """A box, with the listed phrases in it."""

    __slots__ = ("index", "left", "plain", "right", "row", "size", "terms", "text", "words")

    def __init__(self, index: int, box: Box) -> None:
        text = box.text[:_LONGEST_LINE]
        if not text.isascii():
            text = unicodedata.normalize("NFKC", text.replace("º", "°"))
        parts = text.split()
        self.text = " ".join(parts)
        if len(self.text) < 3 * len(parts):
            self.text = _LETTER_SPACED.sub(lambda run: run[0].replace(" ", ""), self.text)
        self.index = index
        _, self.row, self.left, self.right, self.size = box
        self.plain = plain(self.text)
        self.words = tokens(self.plain)
        self.terms = vocabulary().terms(self.plain, self.words)
        if len(self.words) <= _MOST_HEADING_WORDS and len(self.plain) > 8:
            self.terms += vocabulary().compounds(self.plain, self.words)

    def find(self, table: str, *keys: str) -> list[Term]:
        """Its terms of a table or of some of its keys, except those inside a longer one."""
        found = [t for t in self.terms if t.table == table and (not keys or t.key in keys)]
        if len(found) < 2:
            return found
        return [term for term in found if not any(_is_inside(term, other) for other in found)]

    def label(self, table: str, *keys: str) -> Term | None:
        """The term that opens the line and is followed by a colon, or by nothing."""
        for term in self.find(table, *keys):
            before, after = self.plain[: term.start], self.plain[term.end :].lstrip(" .*")
            if not tokens(before) and after[:1] in ("", ":"):
                return term
        return None

    def quote(self, term: Term) -> str:
        return self.text[term.start : term.end]

    def words_besides(self, *spans: tuple[int, int]) -> list[str]:
        """Its words outside the spans, without numbers and the letters in codes like `INV-7`."""
        text = self.plain
        for start, end in spans:
            text = text[:start] + " " * (end - start) + text[end:]
        return [word for part in text.split() if not _has_digit(part) for word in tokens(part)]

    @property
    def has_time(self) -> bool:
        return ":" in self.text and _TIME.search(self.text) is not None

    @property
    def has_amount(self) -> bool:
        return _has_amount(self.text)


class Page:
    def __init__(self, boxes: Iterable[Box]) -> None:
        self.lines: list[Line] = []
        boxes = list(islice(boxes, _MOST_LINES))
        characters = 0
        for box in boxes:
            if characters > _OPENING_CHARACTERS and box.row > _OPENING_ROWS:
                break
            self.lines.append(Line(len(self.lines), box))
            characters += len(box.text)
        # Notes, slides and papers tell all in their opening. Letters and bills go on to the footer.
        if any(map(_may_be_addressed, self.lines)) or sum(_has_amount(b.text) for b in boxes) > 1:
            self.lines += [Line(*pair) for pair in islice(enumerate(boxes), len(self.lines), None)]
        self._rows: dict[int, list[Line]] = {}
        for line in self.lines:
            self._rows.setdefault(line.row, []).append(line)
        sizes = sorted(box.size for box in boxes for _ in range(len(box.text) // 20 + 1))
        self.usual_size = sizes[len(sizes) // 2] if sizes else 0

    def row(self, number: int) -> list[Line]:
        return self._rows.get(number, [])

    def before(self, line: Line) -> Line | None:
        """The line to its left."""
        return next((other for other in self.row(line.row) if other.index == line.index - 1), None)

    def after(self, line: Line) -> Line | None:
        return next((other for other in self.row(line.row) if other.index == line.index + 1), None)

    def above(self, line: Line, rows: int = 2) -> Iterator[Line]:
        """The lines of its column in so many rows, nearest first."""
        return self._column(line, range(line.row - 1, line.row - rows - 1, -1))

    def below(self, line: Line, rows: int = 2) -> Iterator[Line]:
        return self._column(line, range(line.row + 1, line.row + rows + 1))

    def _column(self, line: Line, rows: range) -> Iterator[Line]:
        for number in rows:
            for other in self.row(number):
                if other.left < line.right and line.left < other.right:
                    yield other
                    break

    def is_large(self, line: Line) -> bool:
        return line.size > 1.2 * self.usual_size > 0

    def keys(self, table: str) -> dict[str, set[str]]:
        """For each key of the table, the different phrases that the page has of it."""
        found: dict[str, set[str]] = {}
        for line in self.lines:
            for term in line.terms:
                if term.table == table:
                    found.setdefault(term.key, set()).add(line.plain[term.start : term.end])
        return found


def boxes_in_text(text: str) -> Iterator[Box]:
    """For a format without positions. Tabs, bars and wide gaps divide a row into cells."""
    rows = (row for row in text.splitlines() if any(map(str.isalnum, row)))
    for number, row in enumerate(rows):
        is_divided = "\t" in row or "|" in row or "   " in row.strip()
        cells = list(_CELL.finditer(row, 0, 2 * _LONGEST_LINE)) if is_divided else []
        if len(cells) < 2:
            yield Box(row.strip("| \t"), number, 0, _LONGEST_LINE)
        elif "\t" in row or "|" in row:
            yield from (Box(cell[0], number, n, n + 1) for n, cell in enumerate(cells))
        else:
            yield from (Box(cell[0], number, *cell.span()) for cell in cells)


def _is_inside(term: Term, other: Term) -> bool:
    is_shorter = term.end - term.start < other.end - other.start
    return is_shorter and other.start <= term.start and term.end <= other.end


def _has_amount(text: str) -> bool:
    return bool(
        _CENTS.search(text) or (("$" in text or not text.isascii()) and _CURRENCY.search(text))
    )


def _may_be_addressed(line: Line) -> bool:
    """Whether the line hints at a letter or a form."""
    return len(line.words) <= _MOST_HEADING_WORDS and any(
        term.table in ("heading", "hint") or term.key in ("letter", "legal_form", "contact")
        for term in line.terms
        if term.key not in ("minutes", "agenda", "paper")
    )


def _has_digit(text: str) -> bool:
    return not text.isalpha() and text.isascii() and any(map(str.isdigit, text))
