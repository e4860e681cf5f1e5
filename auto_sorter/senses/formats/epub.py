"""EPUB books, in reading order."""

import posixpath
from typing import IO
from urllib.parse import unquote

from auto_sorter.senses.formats import Reading
from auto_sorter.senses.formats.package import Package
from auto_sorter.senses.formats.web import visible_text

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
        markup = b"".join(package.chunks(posixpath.normpath(member))).decode(errors="replace")
        text += visible_text(markup, limit).text + "\n"
        if len(text) >= limit:
            break
    title = str(metadata.get("title", ""))
    return Reading(text, metadata, package.is_within_budget, heading=title, boxes=())


def _attributes(package: Package, member: str, name: str) -> list[dict[str, str]]:
    return [attributes for element, attributes, _ in package.elements(member) if element == name]
