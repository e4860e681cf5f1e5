"""Documents that are zip files of XML, unpacked bit by bit within a budget."""

import zipfile
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple
from xml.parsers import expat

UNPACKED_LIMIT_BYTES = 32 * 2**20
_CHUNK_BYTES = 16384
_BREAKS = frozenset({"p", "h", "br", "tab", "s", "line-break", "si", "is", "c"})
_NOT_PROSE = frozenset({"instrText", "delText", "posOffset", "align", "attrName", "f", "v"})


class Element(NamedTuple):
    name: str  # Without its namespace.
    attributes: dict[str, str]
    text: str  # What stands between the previous tag and this one.
    opens: bool


class Package:
    def __init__(self, file: IO[bytes]) -> None:
        self._zip = zipfile.ZipFile(file)
        self._bytes_left = UNPACKED_LIMIT_BYTES
        self.names = set(self._zip.namelist())

    def chunks(self, member: str) -> Iterator[bytes]:
        """The bytes of a member, until the budget is spent. A missing member has none."""
        if member not in self.names:
            return
        # zipfile bounds its output for these two methods only, and documents use no other.
        if self._zip.getinfo(member).compress_type not in (
            zipfile.ZIP_STORED,
            zipfile.ZIP_DEFLATED,
        ):
            raise ValueError("unusual compression")
        with self._zip.open(member) as stream:
            while self._bytes_left > 0 and (chunk := stream.read(_CHUNK_BYTES)):
                self._bytes_left -= len(chunk)
                yield chunk

    def tags(self, member: str) -> Iterator[Element]:
        found: list[Element] = []
        pieces: list[str] = []

        def note(name: str, attributes: dict[str, str] | None = None) -> None:
            local_name = name.rpartition(":")[2]
            opens = attributes is not None
            found.append(Element(local_name, attributes or {}, "".join(pieces), opens))
            pieces.clear()

        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = parser.EndElementHandler = note
        parser.CharacterDataHandler = pieces.append
        parser.EntityDeclHandler = _refuse_entity
        for chunk in self.chunks(member):
            parser.Parse(chunk)
            yield from found
            found.clear()

    def text(self, members: Iterable[str], limit: int) -> str:
        """The prose of the members, a line for each paragraph or cell."""
        text = ""
        for member in members:
            for tag in self.tags(member):
                if tag.opens or tag.name not in _NOT_PROSE:
                    text += tag.text
                if tag.name in _BREAKS and text and not text[-1].isspace():
                    text += "\n"
                if len(text) >= limit:
                    return text
        return text

    def properties(self, member: str, keys: dict[str, str]) -> dict[str, object]:
        """The text of the first element of each name in `keys`, under the key given there."""
        values: dict[str, object] = {}
        for tag in self.tags(member):
            if not tag.opens and tag.name in keys:
                values.setdefault(keys[tag.name], tag.text)
        return values


def _refuse_entity(*_: object) -> None:
    raise ValueError("XML entities are not expanded")
