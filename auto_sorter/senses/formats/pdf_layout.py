"""Where the text of a PDF page stands. The order in which it is drawn often parts a label from
its value, and puts the footer first."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from auto_sorter.senses.facts.page import Box

_MOST_LINES = 200
_LINE = re.compile(r"\S(?:[^\r\n\ufffe]*[^\s\ufffe])?")
_WORD = re.compile(r"\S+")
# These are shares of the height of the letters.
_WIDEST_AVERAGE_LETTER = 0.56  # A line that is wider may have a gap in it.
_NARROWEST_GAP = 1.3
_ROW_TOLERANCE = 0.4


class Run(NamedTuple):
    text: str
    left: float
    right: float
    middle: float  # Its height on the page.
    size: float


def runs_on_page(characters: pypdfium2.PdfTextPage, text: str, rotation: int) -> list[Run]:
    """Its lines, divided at wide gaps. None at all for a page that is mostly written sideways."""
    handle, rectangle = characters.raw, raw.FS_RECTF()
    is_aligned = len(text) == characters.count_chars()

    def letter(position: int) -> Run:
        index = position if is_aligned else raw.FPDFText_GetCharIndexFromTextIndex(handle, position)
        raw.FPDFText_GetLooseCharBox(handle, index, rectangle)
        top, bottom = rectangle.top, rectangle.bottom
        return Run("", rectangle.left, rectangle.right, (top + bottom) / 2, top - bottom)

    def divided(start: int, end: int) -> Iterator[Run]:
        run = None
        for word in _WORD.finditer(text, start, end):
            first, last = letter(word.start()), letter(word.end() - 1)
            if run and abs(first.left - run.right) < _NARROWEST_GAP * run.size:
                run = run._replace(text=f"{run.text} {word[0]}", right=last.right)
                continue
            if run:
                yield run
            run = first._replace(text=word[0], right=last.right)
        if run:
            yield run

    runs: list[Run] = []
    sideways = 0
    for _, line in zip(range(_MOST_LINES), _LINE.finditer(text), strict=False):
        first, last = letter(line.start()), letter(line.end() - 1)
        width = last.right - first.left
        if abs(first.middle - last.middle) > max(abs(width), first.size):
            sideways += 1
        elif not 0 < width <= _WIDEST_AVERAGE_LETTER * first.size * len(line[0]):
            runs += divided(*line.span())
        else:
            runs.append(Run(line[0], first.left, last.right, first.middle, first.size))
    return runs if sideways <= len(runs) and rotation != 180 else []


def boxes_in_rows(runs: list[Run]) -> list[Box]:
    """From the top of the page down, and from left to right."""
    rows: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: -run.middle):
        first = rows[-1][0] if rows else None
        if first and first.middle - run.middle <= _ROW_TOLERANCE * max(first.size, run.size):
            rows[-1].append(run)
        elif any(map(str.isalnum, run.text)):
            rows.append([run])
    return [
        Box(run.text, number, run.left, run.right, run.size)
        for number, row in enumerate(rows)
        for run in _joined(sorted(row, key=lambda run: run.left))
    ]


def _joined(row: list[Run]) -> list[Run]:
    """Put together what is drawn apart but stands together, such as `4` and a raised `th`."""
    joined = row[:1]
    for run in row[1:]:
        last = joined[-1]
        gap = run.left - last.right
        if -0.5 * last.size < gap < 0.6 * last.size:
            space = " " if gap > 0.1 * last.size else ""
            text, size = last.text + space + run.text, max(last.size, run.size)
            joined[-1] = last._replace(text=text, right=run.right, size=size)
        else:
            joined.append(run)
    return joined
