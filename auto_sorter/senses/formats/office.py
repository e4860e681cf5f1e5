"""Word, Excel and PowerPoint files."""

import re
from typing import IO

from auto_sorter.senses.formats import Reading
from auto_sorter.senses.formats.package import Package

_PARTS = re.compile(
    r"word/(?:document|header|footer|footnotes)\d*\.xml|ppt/slides/slide\d+\.xml"
    r"|xl/sharedStrings\.xml|xl/worksheets/sheet\d+\.xml"
)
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
    # Shorter names first, so that slide 2 comes before slide 10.
    parts = sorted(filter(_PARTS.fullmatch, package.names), key=lambda name: (len(name), name))
    parts.sort(key=lambda name: not name.startswith("word/document"))
    if "xl/sharedStrings.xml" in parts:  # Then the sheets hold only numbers.
        parts = ["xl/sharedStrings.xml"]
    return package.text(parts, limit), metadata
