"""Word, Excel and PowerPoint files from before 2007: their properties, and a workbook's text."""

from collections.abc import Iterator
from typing import IO

import olefile
import xlrd

from auto_sorter.senses.formats import OPENING_CHARACTERS, Metadata, Reading

_CODE_PAGE = 1
_PROPERTIES = {
    2: "title",
    3: "subject",
    4: "author",
    5: "keywords",
    8: "editor",
    12: "date",
    13: "saved",
    18: "producer",
}
_SUMMARY = "\x05SummaryInformation"
_ENCODINGS = {10000: "mac-roman", 65001: "utf-8"}  # The others are named by their number.


def read(file: IO[bytes], limit: int) -> Reading:
    document = olefile.OleFileIO(file)
    metadata = _properties(document) if document.exists(_SUMMARY) else {}
    text = ""
    is_workbook = document.exists("Workbook") or document.exists("Book")
    with_numbers = limit > OPENING_CHARACTERS
    if is_workbook:
        file.seek(0)
        for cell in _cells(file.read(), with_numbers):
            text += cell + "\n"
            if len(text) >= limit:
                break
    return Reading(text, metadata, is_whole=is_workbook and with_numbers)


def _properties(document: olefile.OleFileIO[str]) -> Metadata:
    found = document.getproperties(_SUMMARY, convert_time=True)
    page = found.get(_CODE_PAGE)
    page = page & 0xFFFF if isinstance(page, int) and page else 1252
    encoding = _ENCODINGS.get(page, f"cp{page}")
    values = {key: found.get(number) for number, key in _PROPERTIES.items()}
    return {
        k: v.decode(encoding, "replace") if isinstance(v, bytes) else v for k, v in values.items()
    }


def _cells(workbook: bytes, with_numbers: bool) -> Iterator[str]:
    for sheet in xlrd.open_workbook(file_contents=workbook, on_demand=True):
        for row in range(sheet.nrows):
            for cell in sheet.row_values(row):
                if isinstance(cell, str) and cell:
                    yield cell
                elif isinstance(cell, float) and with_numbers:
                    yield f"{cell:.15g}"
