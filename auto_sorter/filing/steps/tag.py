"""The step that gives a file a tag which the file manager shows."""

import contextlib
import os

from auto_sorter.errors import NOT_SUPPORTED, SorterError
from auto_sorter.files import system
from auto_sorter.files.item import Item
from auto_sorter.files.paths import shorten
from auto_sorter.filing.steps.step import PlannedStep, StepKind, Surroundings


class Tag(StepKind):
    """Its argument is the tag. As an undo, it removes the tag."""

    def argument_for(self, unmoved: Item, argument: str) -> str | None:
        # A tag that the file had before must outlast an undo.
        return argument if argument and not _has_tag(unmoved.path, argument) else None

    def plan(self, item: Item, argument: str, promised: set[str]) -> list[PlannedStep]:
        return [PlannedStep("tag", item.alone(), argument=argument)]

    def describe(self, step: PlannedStep, root: str) -> str:
        return f'{"remove the tag" if step.undoes else "tag as"} "{step.argument}"'

    def do(self, step: PlannedStep, surroundings: Surroundings) -> None:
        path, tag = step.item.path, step.argument
        try:
            if step.undoes:
                system.native.remove_tag(path, tag)
            elif not _has_tag(path, tag):
                system.native.add_tag(path, tag)
        except OSError as error:
            if error.errno not in NOT_SUPPORTED:
                raise
            keeper = "Windows" if os.name == "nt" else "its drive"
            raise SorterError(
                f"Cannot tag {shorten(path)}: {keeper} keeps no tags. Remove that step."
            ) from error

    def recover(self, step: PlannedStep) -> bool:
        return _has_tag(step.item.path, step.argument) != bool(step.undoes)

    def undo(
        self, done: PlannedStep, result: Item | None, trash: str, promised: set[str]
    ) -> list[PlannedStep]:
        return self.plan(done.item, done.argument, promised)


def _has_tag(path: str, tag: str) -> bool:
    with contextlib.suppress(OSError):
        return tag in system.native.tags(path)
    return False
