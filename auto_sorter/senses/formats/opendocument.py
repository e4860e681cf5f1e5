"""OpenDocument texts, spreadsheets, presentations and drawings."""

from typing import IO

from auto_sorter.senses.formats import Reading
from auto_sorter.senses.formats.package import Package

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
    return package.text(["content.xml"], limit), metadata
