"""The visible text and the title of HTML and SVG."""

import re
from html.parser import HTMLParser
from typing import IO

from auto_sorter.senses.formats import Reading
from auto_sorter.senses.formats.decoding import decode

_MOST_BYTES = 4 * 2**20
_CHUNK_CHARACTERS = 16384
_HIDDEN = frozenset({"script", "style", "template", "noscript", "metadata", "title"})
_INLINE = frozenset({"a", "b", "i", "u", "em", "strong", "span", "small", "sub", "sup", "font"})
_INLINE |= {"wbr", "mark", "abbr", "code", "time", "tspan"}
_CELLS = frozenset({"td", "th"})


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.visible_characters = 0
        self.title = ""
        self.heading = ""
        self.published = ""
        self._heading_start = 0
        self._hidden_in = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _HIDDEN and not self._hidden_in:
            self._hidden_in = tag
        elif tag == "h1":
            self._heading_start = len(self.pieces)
        elif tag == "meta" and ("property", "article:published_time") in attrs:
            self.published = dict(attrs).get("content") or ""
        self._divide(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag == self._hidden_in:
            self._hidden_in = ""
        elif tag == "h1" and not self.heading:
            self.heading = " ".join("".join(self.pieces[self._heading_start :]).split())
        self._divide(tag)

    def handle_data(self, data: str) -> None:
        if not self._hidden_in:
            self.pieces.append(re.sub(r"\s+", " ", data))
            self.visible_characters += len(data.strip())
        elif self._hidden_in == "title":
            self.title = self.title or data

    def _divide(self, tag: str) -> None:
        if tag not in _INLINE:
            self.pieces.append("\t" if tag in _CELLS else "\n")


def read(file: IO[bytes], limit: int) -> Reading:
    reading = visible_text(decode(file.read(_MOST_BYTES)), limit)
    return reading._replace(is_whole=reading.is_whole and not file.read(1))


def visible_text(markup: str, limit: int) -> Reading:
    page = _Page()
    for start in range(0, len(markup), _CHUNK_CHARACTERS):
        page.feed(markup[start : start + _CHUNK_CHARACTERS])
        if page.visible_characters >= limit:
            break
    page.feed("\n<br>")  # Flushes the last text; `close` would show a cut-off tag as text too.
    text = re.sub(r"\s{2,}", _one_gap, "".join(page.pieces)).strip()
    # The title often ends in the name of the site, and the first heading may be only that name.
    heading = page.heading if page.title.strip().startswith(page.heading) else ""
    metadata = {"title": page.title, "date": page.published}
    return Reading(text, dict(metadata), page.visible_characters < limit, heading or page.title)


def _one_gap(gap: re.Match[str]) -> str:
    return next((character for character in "\n\t" if character in gap[0]), " ")
