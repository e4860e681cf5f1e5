"""The step that unpacks a zip or tar archive into a new folder."""

import os
import re

from auto_sorter.files import archives, copying, system
from auto_sorter.files.item import Item
from auto_sorter.files.paths import free_path, is_within, safe_name, shorten
from auto_sorter.filing.steps.making import Making
from auto_sorter.filing.steps.step import PlannedStep, Surroundings
from auto_sorter.senses.names import fold, split_name


class Extract(Making):
    """Its argument is a folder. Nothing is merged into one that exists, so undo can take it all."""

    def argument_for(self, unmoved: Item, argument: str) -> str | None:
        """In a folder that is not named after the archive, each archive gets a subfolder."""
        stem = split_name(unmoved.name)[0]
        if _words(stem) in _words(os.path.basename(argument)):
            return argument
        return os.path.join(argument, safe_name(stem))

    def plan(self, item: Item, argument: str, promised: set[str]) -> list[PlannedStep]:
        if is_within(item.path, argument):  # The archive itself goes there, so it will exist.
            argument = os.path.join(argument, os.path.basename(argument))
        target = free_path(*os.path.split(argument), promised)
        return [PlannedStep("extract", item.alone(), target)]

    def describe(self, step: PlannedStep, root: str) -> str:
        return f"extract to {shorten(step.target, root)}"

    def do(self, step: PlannedStep, surroundings: Surroundings) -> None:
        draft = copying.hidden_path(step.target, step.tag, "copy")
        try:
            archives.unpack(step.item.path, draft)
            system.rename_no_replace(draft, step.target)
        finally:
            copying.remove(draft)


def _words(name: str) -> str:
    words = re.findall(r"[^\W_]+", fold(name))
    return f" {' '.join(words) or name} "
