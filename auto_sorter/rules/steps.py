"""The `then` of a rule: what is done with a file after its move."""

import json
import os
import re
from collections.abc import Callable, Collection
from typing import Any, NamedTuple, Protocol

from auto_sorter.rules.file_view import FileView
from auto_sorter.rules.jsontext import Mistake, unknown
from auto_sorter.rules.placeholders import Placeholder
from auto_sorter.rules.templates import Destination, Template

MAX_STEPS = 20
MAX_ARGUMENTS = 100
_OPTION_MARKS = ("-", "+", "@", "/") if os.name == "nt" else ("-", "+", "@")


class Argument(Protocol):
    placeholders: list[Placeholder]

    def render(self, file: FileView, root: str) -> str: ...


class StepTemplate(NamedTuple):
    kind: str
    argument: Argument
    text: str  # As it is shown to the user.


class Tag:
    def __init__(self, value: Any, groups: Collection[str]) -> None:
        if not isinstance(value, str) or not value.strip():
            raise Mistake('a tag is text; write it like {"tag": "to read"}')
        self._template = Template(value.strip(), groups)
        self.placeholders = self._template.placeholders
        if re.search(r"[,\x00-\x1f]", self._template.literal):
            raise Mistake("a tag cannot hold a comma or a line break; write one step for each tag")

    def render(self, file: FileView, root: str) -> str:
        return " ".join(self._template.render(file).replace(",", " ").split())


class Command:
    """A program and its arguments, which render as a JSON list."""

    def __init__(self, value: Any, groups: Collection[str]) -> None:
        if not isinstance(value, list) or not value or not all(isinstance(v, str) for v in value):
            raise Mistake('run takes a list of texts and no shell; write it like ["lp", "{path}"]')
        if len(value) > MAX_ARGUMENTS or any("\0" in word for word in value):
            raise Mistake("no program takes these arguments; put the command in a script")
        self.words: list[str] = value
        # Only the step knows where the file has landed, so it fills in {path} itself.
        self._templates = [Template(word, groups, kept=["path"]) for word in value]
        self.placeholders = [p for template in self._templates for p in template.placeholders]
        if not self._templates[0].is_fixed or not value[0].strip():
            raise Mistake("the first entry of run is the program; name it, without placeholders")

    def render(self, file: FileView, root: str) -> str:
        arguments = []
        for word, template in zip(self.words, self._templates, strict=True):
            text = template.render(file).replace("\0", "")
            if "{path}" not in word.lower():
                text = text.replace("{path}", "(path)")  # It came from a name, and is just text.
            if word.startswith(("~/", "~\\")):
                text = os.path.expanduser("~") + text[1:]
            elif word.startswith("{") and text.startswith(_OPTION_MARKS):
                text = "./" + text
            arguments.append(text)
        return json.dumps(arguments)


def _folder(value: Any, groups: Collection[str]) -> Destination:
    if not isinstance(value, str) or not value.strip():
        raise Mistake('this step takes a folder; write it in quotes, like "Backup/{year}"')
    folder = Destination(value, groups)
    if folder.is_trash:
        raise Mistake('only "destination" can be the trash; name a folder')
    return folder


KINDS: dict[str, Callable[[Any, Collection[str]], Argument]] = {
    "copy": _folder,
    "link": _folder,
    "extract": _folder,
    "tag": Tag,
    "run": Command,
}


def parse_step(raw: Any, groups: Collection[str]) -> StepTemplate:
    if not isinstance(raw, dict) or len(raw) != 1:
        raise Mistake('a step has one key; write each like {"copy": "Backup"}')
    ((key, value),) = raw.items()
    kind = key.strip().lower()
    if kind == "move":
        raise Mistake('the move is no step; write its folder as "destination"')
    if kind not in KINDS:
        raise unknown("step", key, KINDS)
    argument = KINDS[kind](value, groups)
    shown = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return StepTemplate(kind, argument, f"{kind} {shown}")
