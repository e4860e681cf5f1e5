"""The step that moves a file or folder to the trash."""

import os

from auto_sorter.files import trash
from auto_sorter.files.item import Item
from auto_sorter.filing.steps.move import Move
from auto_sorter.filing.steps.step import PlannedStep, Surroundings


class Trash(Move):
    """Its argument is the trash folder."""

    def plan(self, item: Item, argument: str, promised: set[str]) -> list[PlannedStep]:
        steps = []
        for member in item.members:
            target = trash.free_trash_path(argument, member.name, promised)
            promised.add(target)
            steps.append(PlannedStep("trash", member, target))
        return steps

    def describe(self, step: PlannedStep, root: str) -> str:
        return f"move {step.item.name} to the trash"

    def do(self, step: PlannedStep, surroundings: Surroundings) -> None:
        folder = os.path.dirname(step.target)
        for private in (os.path.dirname(folder), folder):
            os.makedirs(private, mode=0o700, exist_ok=True)
        trash.label(step.target, step.item.path)
        super().do(step, surroundings)

    def clear_up(self, step: PlannedStep) -> None:
        trash.unlabel(step.target)
