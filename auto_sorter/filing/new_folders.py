"""A new folder for one file, by analogy with the folders that exist."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from auto_sorter.files.item import Item

if TYPE_CHECKING:
    from auto_sorter.learner.learner import Guess


class NewFolders:
    def __init__(self, parts: object) -> None:
        self._parts = parts

    def options(self, item: Item, guesses: Sequence["Guess"]) -> list["Guess"]:
        """The guesses, with any new folders among them."""
        return list(guesses)
