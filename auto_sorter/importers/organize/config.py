"""organize's YAML, and the several shapes in which it lets a value be written."""

import textwrap
import unicodedata
from typing import Any

import yaml

from auto_sorter.errors import SorterError

MAX_CHARACTERS = 256 * 1024
MAX_VALUES = 100_000  # With every alias written out.
MAX_DEPTH = 40


class Unsupported(ValueError):
    """Why a rule cannot be carried over."""


class _Loader(yaml.SafeLoader):
    def fetch_flow_collection_start(self, TokenClass: Any) -> None:
        # Refused here already, as the scanner's time grows with the square of the depth.
        if self.flow_level > MAX_DEPTH:
            raise RecursionError
        super().fetch_flow_collection_start(TokenClass)


# A value with an unknown `!tag` is of no use to any rule, but does not spoil the others.
_Loader.add_multi_constructor("", lambda *_: object())


def load(text: str) -> list[Any]:
    """The entries under `rules`."""
    if len(text) > MAX_CHARACTERS:
        raise SorterError(f"This is over {MAX_CHARACTERS // 1024} KiB; import the file in parts.")
    try:
        loader = _Loader(textwrap.dedent(unicodedata.normalize("NFC", text)))
        root = loader.get_single_node()
        if root:
            _check_size(root)
        config = root and loader.construct_document(root)
    except RecursionError:
        raise SorterError(f"The YAML nests over {MAX_DEPTH} deep; flatten it.") from None
    except (yaml.YAMLError, ValueError, LookupError, AttributeError, OverflowError) as error:
        # PyYAML lets the errors of a value that does not fit its tag through as they are.
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}" if mark else ""
        raise SorterError(f"The YAML is not valid{place}; mend it and import again.") from None
    if not isinstance(config, dict) or not isinstance(config.get("rules"), list):
        raise SorterError("There is no list of `rules` in this; give organize's config.yaml.")
    return list(config["rules"])


def _check_size(root: yaml.Node) -> None:
    waiting, values, characters = [(root, 0)], 1, 0
    while waiting:
        node, depth = waiting.pop()
        if depth > MAX_DEPTH:
            raise RecursionError
        if isinstance(node, yaml.ScalarNode):
            characters += len(node.value)
        else:
            is_map = isinstance(node, yaml.MappingNode)
            children = [part for pair in node.value for part in pair] if is_map else node.value
            values += len(children)
            waiting += ((child, depth + 1) for child in children)
        if values > MAX_VALUES or characters > 4 * MAX_CHARACTERS:
            raise SorterError("The YAML's aliases expand too far; import the file in parts.")


def flat(value: object) -> list[Any]:
    if isinstance(value, list):
        return [leaf for part in value for leaf in flat(part)]
    return [] if value is None else [value]


def texts(value: object) -> list[str]:
    return [text_of(leaf) for leaf in flat(value)]


def text_of(value: object) -> str:
    if type(value) not in (str, int, float):
        raise Unsupported("something else stands where text is expected")
    return str(value)


def items(value: object) -> list[tuple[str, Any]]:
    """Filters or actions, as the name of each and what follows it."""
    found = []
    for item in flat(value):
        if isinstance(item, dict) and len(item) != 1:
            raise Unsupported("an item has several keys; check its indentation")
        name, argument = next(iter(item.items())) if isinstance(item, dict) else (item, None)
        found.append((text_of(name).lower(), argument))
    return found


def options(argument: object, defaults: dict[str, Any]) -> dict[str, Any]:
    """An argument as a map. A bare value stands for the first option."""
    if argument is None:
        return defaults
    if not isinstance(argument, dict):
        return defaults | {next(iter(defaults)): argument}
    for key in argument:
        if key not in defaults:
            raise Unsupported(f"the key `{key}` is unknown")
    return defaults | argument
