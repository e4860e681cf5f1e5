"""What the steps that make a new file or folder have in common."""

import os

from auto_sorter.errors import SorterError
from auto_sorter.files import copying
from auto_sorter.files.item import Item
from auto_sorter.files.paths import shorten
from auto_sorter.filing.steps.step import PlannedStep, StepKind
from auto_sorter.filing.steps.trash import Trash


class Making(StepKind):
    """The result is built under a hidden name, so what bears the target's name is whole."""

    def recover(self, step: PlannedStep) -> bool:
        draft = copying.hidden_path(step.target, step.tag, "copy")
        if not os.path.lexists(draft):
            return os.path.lexists(step.target)
        if copying.is_blank(step.target):
            copying.remove(step.target)  # It only claimed the name.
        is_done = copying.holds_all_of(step.target, draft)
        copying.remove(draft)
        return is_done

    def undo(
        self, done: PlannedStep, result: Item | None, trash: str, promised: set[str]
    ) -> list[PlannedStep]:
        if result:
            return Trash().plan(result, trash, promised)
        if os.path.lexists(done.target):
            raise SorterError(f"{shorten(done.target)} has been replaced since, so it stays.")
        return []
