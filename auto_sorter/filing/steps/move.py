"""The step that moves or renames a file or folder."""

import errno
import os

from auto_sorter.errors import SorterError
from auto_sorter.files import move
from auto_sorter.files.item import Gone, Item
from auto_sorter.files.paths import safe_name, shorten
from auto_sorter.files.targets import free_names
from auto_sorter.filing.steps.step import PlannedStep, StepKind, Surroundings

_BAD_NAME_ERRORS = (errno.ENOENT, errno.EINVAL)  # What FAT and Windows shares say of `a:b`.


class Move(StepKind):
    """Its argument is the path that the main file should get."""

    def plan(self, item: Item, argument: str, promised: set[str]) -> list[PlannedStep]:
        if argument == item.path:
            return [PlannedStep("move", item, item.path)]  # It stays, for its further steps.
        folder, name = os.path.split(argument)
        names = free_names(folder, item, name, promised)
        return [
            PlannedStep("move", member, os.path.join(folder, new_name))
            for member, new_name in zip(item.members, names, strict=True)
        ]

    def describe(self, step: PlannedStep, root: str) -> str:
        return f"move {step.item.name} to {shorten(step.target, root)}"

    def do(self, step: PlannedStep, surroundings: Surroundings) -> None:
        source = step.item.path
        if source == step.target:
            return
        try:
            kept_metadata = move.move(step.item, step.target, step.tag, surroundings.progress)
        except OSError as error:
            if not os.path.lexists(source):
                if self.recover(step):  # Only the clearing up had failed.
                    return
                raise Gone(source) from error
            folder, name = os.path.split(step.target)
            if error.errno in _BAD_NAME_ERRORS and name != safe_name(name):
                raise SorterError(
                    f"Cannot move {shorten(source)} to {shorten(folder)}: that drive refuses its"
                    f" name. Rename the file, such as to {safe_name(name)}."
                ) from error
            raise
        if not kept_metadata:
            surroundings.warn(
                f"{shorten(step.target)} is whole, but that drive did not keep all of its"
                " dates and attributes."
            )

    def recover(self, step: PlannedStep) -> bool:
        if step.item.path == step.target:
            return True
        return move.recover(step.item.path, step.item.stamp, step.target, step.tag)
