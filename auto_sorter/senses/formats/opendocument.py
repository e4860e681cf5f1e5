"""OpenDocument texts, spreadsheets, presentations and drawings."""

from typing import IO

from auto_sorter.senses.formats import OPENING_CHARACTERS, Reading
from auto_sorter.senses.formats.package import Package, Prose

_PROPERTIES = {
    "title": "title",
    "initial-creator": "author",
    "creator": "author",
    "subject": "subject",
    "keyword": "keywords",
    "generator": "producer",
    "creation-date": "date",
    "date": "saved",
}


def read(file: IO[bytes], limit: int) -> Reading:
    package = Package(file)
    metadata = package.properties("meta.xml", _PROPERTIES)
    prose = package.read_prose(["content.xml"], limit, Prose())
    if limit > OPENING_CHARACTERS:
        package.read_prose(["styles.xml"], limit, prose)  # It holds the headers and footers.
    is_whole = package.is_within_budget and limit > OPENING_CHARACTERS
    return Reading(prose.text, metadata, is_whole, prose.title)
