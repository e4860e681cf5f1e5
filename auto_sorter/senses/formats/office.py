"""Word, Excel and PowerPoint files."""

import re
from typing import IO

from auto_sorter.senses.facts.page import boxes_in_text
from auto_sorter.senses.formats import OPENING_CHARACTERS, Reading
from auto_sorter.senses.formats.package import Package, Prose

_BODY = re.compile(r"word/document\d*\.xml|ppt/slides/slide\d+\.xml|xl/sharedStrings\.xml")
_SHEET = re.compile(r"xl/worksheets/sheet\d+\.xml")
_LETTERHEAD = re.compile(r"word/(?:header|footer)\d*\.xml")
_ASIDE = re.compile(
    r"word/(?:footnotes|endnotes|comments)\.xml|xl/(?:comments|drawings/drawing)\d+\.xml"
    r"|ppt/notesSlides/notesSlide\d+\.xml|(?:word|ppt)/diagrams/data\d+\.xml"
)
_OPENING_SLIDES = 5
_PROPERTIES = {
    "title": "title",
    "creator": "author",
    "subject": "subject",
    "keywords": "keywords",
    "lastModifiedBy": "editor",
    "created": "date",
    "modified": "saved",
}


def read(file: IO[bytes], limit: int) -> Reading:
    package = Package(file)
    metadata = package.properties("docProps/core.xml", _PROPERTIES)
    metadata |= package.properties(
        "docProps/app.xml", {"Application": "producer", "Pages": "pages", "Slides": "pages"}
    )
    body, sheets, letterhead, asides = (
        _members(package, pattern) for pattern in (_BODY, _SHEET, _LETTERHEAD, _ASIDE)
    )
    is_deep = limit > OPENING_CHARACTERS
    left_out = [] if is_deep else sheets + asides + body[_OPENING_SLIDES:]
    body = body if is_deep else body[:_OPENING_SLIDES]
    if is_deep or not body:  # Beside a table of shared strings, sheets hold little but numbers.
        body += sheets
    prose = package.read_prose(body, limit, Prose(with_numbers=is_deep))
    margins = package.read_prose(letterhead, limit, Prose()).text
    notes = package.read_prose(asides, limit, Prose()).text if is_deep else ""
    return Reading(
        prose.text + margins + notes,
        metadata,
        is_whole=package.is_within_budget and not left_out,
        heading=prose.title,
        boxes=boxes_in_text(f"{prose.text[:OPENING_CHARACTERS]}\n{margins}"),
    )


def _members(package: Package, pattern: re.Pattern[str]) -> list[str]:
    """Shorter names first, so that slide 2 comes before slide 10."""
    return sorted(filter(pattern.fullmatch, package.names), key=lambda name: (len(name), name))
