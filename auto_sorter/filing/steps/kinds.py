"""The kinds of step. A new one is a module beside this, and a line here."""

import functools
from importlib import import_module

from auto_sorter.filing.steps.step import StepKind

# A class is in the module of its kind's name. Most runs need none but the move.
CLASSES = {
    "move": "Move",
    "trash": "Trash",
    "copy": "Copy",
    "link": "Link",
    "extract": "Extract",
    "tag": "Tag",
    "run": "Run",
}


@functools.cache
def kind_named(name: str) -> StepKind:
    kind: StepKind = getattr(import_module(f"{__package__}.{name}"), CLASSES[name])()
    return kind
