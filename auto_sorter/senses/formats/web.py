"""The visible text and the title of HTML and SVG."""

import codecs
from collections.abc import Iterable
from html.parser import HTMLParser
from typing import IO

from auto_sorter.senses.formats import Reading

_CHUNK_BYTES = 65536
_MOST_CHUNKS = 64
_HIDDEN = frozenset({"script", "style", "template", "noscript", "metadata", "title"})
_INLINE = frozenset({"a", "b", "i", "u", "em", "strong", "span", "small", "sub", "sup", "font"})


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.visible_characters = 0
        self.title = ""
        self._hidden_in = ""

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _HIDDEN and not self._hidden_in:
            self._hidden_in = tag
        if tag not in _INLINE:
            self.pieces.append(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._hidden_in:
            self._hidden_in = ""
        if tag not in _INLINE:
            self.pieces.append(" ")

    def handle_data(self, data: str) -> None:
        if not self._hidden_in:
            self.pieces.append(data)
            self.visible_characters += len(data.strip())
        elif self._hidden_in == "title":
            self.title = self.title or data


def read(file: IO[bytes], limit: int) -> Reading:
    return read_chunks((file.read(_CHUNK_BYTES) for _ in range(_MOST_CHUNKS)), limit)


def read_chunks(chunks: Iterable[bytes], limit: int) -> Reading:
    page = _Page()
    for markup in codecs.iterdecode(chunks, "utf-8-sig", errors="replace"):
        page.feed(markup)
        if page.visible_characters >= limit:
            break
    page.feed("\n<br>")  # Flushes the last text; `close` would show a cut-off tag as text too.
    return " ".join("".join(page.pieces).split()), {"title": page.title}
