"""The JSON schema that gives editors completion in rules.json."""

import functools
import json

from auto_sorter.rules.conditions import TYPES
from auto_sorter.rules.shipped import shipped

FILE_NAME = "rules.schema.json"


@functools.cache
def schema_text() -> bytes:
    """The shipped schema, with the types of condition filled in."""
    schema = json.loads(shipped(FILE_NAME))
    schema["definitions"]["condition"]["properties"]["type"]["enum"] = list(TYPES)
    return json.dumps(schema, indent=2).encode() + b"\n"
