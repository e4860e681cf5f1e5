"""The step that copies an item, with its companions, to a folder."""

import os

from auto_sorter.errors import SorterError
from auto_sorter.files import copying, move
from auto_sorter.files.item import Item
from auto_sorter.files.paths import is_within, shorten
from auto_sorter.files.targets import free_names
from auto_sorter.filing.steps.making import Making
from auto_sorter.filing.steps.step import PlannedStep, Surroundings


class Copy(Making):
    """Its argument is the folder."""

    def plan(self, item: Item, argument: str, promised: set[str]) -> list[PlannedStep]:
        if any(is_within(argument, member.path) for member in item.members):
            raise SorterError("a folder cannot be copied into itself. Choose another folder.")
        names = free_names(argument, item, item.name, promised)
        return [
            PlannedStep("copy", member, os.path.join(argument, name))
            for member, name in zip(item.members, names, strict=True)
        ]

    def describe(self, step: PlannedStep, root: str) -> str:
        return f"copy to {shorten(step.target, root)}"

    def do(self, step: PlannedStep, surroundings: Surroundings) -> None:
        source = step.item.path
        with move.claim(step.item):
            parts = copying.manifest(source)
            if not copying.publish_copy(
                source, parts, step.target, step.tag, surroundings.progress
            ):
                surroundings.warn(
                    f"{shorten(step.target)} is whole, but that drive did not keep all of its"
                    " dates and attributes."
                )

    def recover(self, step: PlannedStep) -> bool:
        if not super().recover(step):
            return False
        # Another program may have taken the name since.
        source = step.item.path
        return not os.path.lexists(source) or copying.holds_all_of(step.target, source)
