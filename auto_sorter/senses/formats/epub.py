"""EPUB books, in reading order."""

import posixpath
from typing import IO
from urllib.parse import unquote

from auto_sorter.senses.formats import Reading
from auto_sorter.senses.formats.package import Package
from auto_sorter.senses.formats.web import read_chunks

_PROPERTIES = {
    "title": "title",
    "creator": "author",
    "subject": "subject",
    "publisher": "producer",
    "date": "date",
}


def read(file: IO[bytes], limit: int) -> Reading:
    package = Package(file)
    index = _attributes(package, "META-INF/container.xml", "rootfile")[0]["full-path"]
    metadata = package.properties(index, _PROPERTIES)
    links = {item["id"]: unquote(item["href"]) for item in _attributes(package, index, "item")}
    text = ""
    for chapter in _attributes(package, index, "itemref"):
        member = posixpath.join(posixpath.dirname(index), links.get(chapter["idref"], ""))
        text += read_chunks(package.chunks(posixpath.normpath(member)), limit)[0] + "\n"
        if len(text) >= limit:
            break
    return text, metadata


def _attributes(package: Package, member: str, name: str) -> list[dict[str, str]]:
    return [tag.attributes for tag in package.tags(member) if tag.opens and tag.name == name]
