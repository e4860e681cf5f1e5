"""An XML parser that expands no entities."""

from collections.abc import Callable
from functools import lru_cache
from xml.parsers import expat


def xml_parser(
    on_start: Callable[[str, dict[str, str]], object],
    on_text: Callable[[str], object],
    on_end: Callable[[str], object],
) -> expat.XMLParserType:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = on_start
    parser.CharacterDataHandler = on_text
    parser.EndElementHandler = on_end
    parser.EntityDeclHandler = _refuse_entity
    return parser


@lru_cache(1000)
def local_name(name: str) -> str:
    return name.rpartition(":")[2]


def _refuse_entity(*_: object) -> None:
    raise ValueError("XML entities are not expanded")
