"""The step that puts a link to the filed file in a folder."""

import os

from auto_sorter.files import system
from auto_sorter.files.item import Item
from auto_sorter.files.paths import free_path, shorten
from auto_sorter.filing.steps.step import PlannedStep, StepKind, Surroundings


class Link(StepKind):
    """Its argument is the folder. As an undo, it removes the link, which holds no data."""

    def plan(self, item: Item, argument: str, promised: set[str]) -> list[PlannedStep]:
        return [PlannedStep("link", item.alone(), free_path(argument, item.name, promised))]

    def describe(self, step: PlannedStep, root: str) -> str:
        return f"{'remove the link' if step.undoes else 'link from'} {shorten(step.target, root)}"

    def do(self, step: PlannedStep, surroundings: Surroundings) -> None:
        if not step.undoes:
            system.native.make_link(step.item.path, step.target)
        elif _is_our_link(step):
            os.unlink(step.target)

    def recover(self, step: PlannedStep) -> bool:
        return not os.path.lexists(step.target) if step.undoes else _is_our_link(step)

    def undo(
        self, done: PlannedStep, result: Item | None, trash: str, promised: set[str]
    ) -> list[PlannedStep]:
        return [PlannedStep("link", done.item, done.target)] if _is_our_link(done) else []


def _is_our_link(step: PlannedStep) -> bool:
    """It leads to the file or, since the file has moved on, nowhere."""
    if not os.path.exists(step.target):
        return os.path.islink(step.target)
    if os.path.realpath(step.item.path) == step.target:
        return False  # The file itself has taken the link's place.
    return os.path.exists(step.item.path) and os.path.samefile(step.target, step.item.path)
