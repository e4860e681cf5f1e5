"""Documents that are zip files of XML, unpacked bit by bit within a budget."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import IO

from auto_sorter.senses.formats.xml_parser import local_name, xml_parser

UNPACKED_LIMIT_BYTES = 32 * 2**20
_CHUNK_BYTES = 8192
_BREAKS = frozenset({"p", "h", "br", "tab", "s", "line-break", "si", "is", "c"})
_NOT_PROSE = frozenset({"instrText", "delText", "posOffset", "align", "attrName", "f", "v"})
_TITLE_STYLE = re.compile(
    r"(?:ctr)?t[ií]?t(?:le|el|re|ulo|olo)|heading1|berschrift1", re.IGNORECASE
)
# The elements that can mark a title: the attribute that does, and the element that ends the title.
_TITLE_MARKS = {
    "p:ph": ("type", "sp"),
    "w:pStyle": ("w:val", "p"),
    "draw:frame": ("presentation:class", "frame"),
    "text:p": ("text:style-name", "p"),
}
_MOST_CHARACTERS_BEFORE_TITLE = 200


class Prose:
    """Collects the text of XML, a line for each paragraph or cell."""

    def __init__(self, *, with_numbers: bool = False) -> None:
        self.length = 0
        self.title = ""
        self.may_find_title = True
        self._pieces: list[str] = []
        self._with_numbers = with_numbers
        self._element = ""
        self._is_number = False
        self._title_start = 0
        self._title_element = ""

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self._element = element = local_name(name)
        if element in _BREAKS:
            self._break()
            self._is_number = self._with_numbers and attributes.get("t") != "s"
        elif element == "noBreakHyphen":
            self.add("-")
        if self.may_find_title and name in _TITLE_MARKS:
            attribute, closing = _TITLE_MARKS[name]
            if _TITLE_STYLE.fullmatch(attributes.get(attribute, "")):
                self._title_start, self._title_element = self.length, closing

    def add(self, text: str) -> None:
        if self._element not in _NOT_PROSE or (self._is_number and self._element == "v"):
            self._pieces.append(text)
            self.length += len(text)

    def end(self, name: str) -> None:
        element, self._element = local_name(name), ""
        if element in _BREAKS:
            self._break()
        if element == self._title_element:
            self.title, self._title_element = self.text[self._title_start :].strip(), ""
            self.may_find_title = not self.title

    def _break(self) -> None:
        if self._pieces and not self._pieces[-1][-1:].isspace():
            self._pieces.append("\n")
            self.length += 1
        if self.length > _MOST_CHARACTERS_BEFORE_TITLE:
            self.may_find_title = False


class Package:
    def __init__(self, file: IO[bytes]) -> None:
        self._zip = zipfile.ZipFile(file)
        self._bytes_left = UNPACKED_LIMIT_BYTES
        self.names = set(self._zip.namelist())

    @property
    def is_within_budget(self) -> bool:
        return self._bytes_left > 0

    def chunks(self, member: str) -> Iterator[bytes]:
        """The bytes of a member, until the budget is spent. A missing member has none."""
        if member not in self.names:
            return
        # zipfile bounds its output for these two methods only, and documents use no other.
        method = self._zip.getinfo(member).compress_type
        if method not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("unusual compression")
        with self._zip.open(member) as stream:
            while self._bytes_left > 0 and (chunk := stream.read(_CHUNK_BYTES)):
                self._bytes_left -= len(chunk)
                yield chunk

    def read_prose(self, members: Iterable[str], limit: int, prose: Prose) -> Prose:
        for member in members:
            parser = xml_parser(prose.start, prose.add, prose.end)
            for chunk in self.chunks(member):
                parser.Parse(chunk)
                if prose.length >= limit:
                    return prose
            prose.may_find_title = False  # The title of a later slide is not the talk's.
        return prose

    def elements(self, member: str) -> list[tuple[str, dict[str, str], list[str]]]:
        """The name, the attributes and the opening text of each element."""
        found: list[tuple[str, dict[str, str], list[str]]] = []
        parser = xml_parser(
            lambda name, attributes: found.append((local_name(name), attributes, [])),
            lambda text: found[-1][2].append(text),
            lambda name: None,
        )
        for chunk in self.chunks(member):
            parser.Parse(chunk)
        return found

    def properties(self, member: str, keys: dict[str, str]) -> dict[str, object]:
        """The text of the first element of each name in `keys`, under the key given there."""
        values: dict[str, object] = {}
        for name, _, pieces in self.elements(member):
            if name in keys:
                values.setdefault(keys[name], "".join(pieces))
        return values
