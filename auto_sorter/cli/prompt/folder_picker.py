"""From what was typed to a folder. A typo makes none."""

import os

from auto_sorter.cli.prompt.folder_finder import FolderFinder
from auto_sorter.cli.prompt.keyboard import Keyboard, keyword
from auto_sorter.cli.render import output
from auto_sorter.files.item import Item
from auto_sorter.files.paths import shorten
from auto_sorter.sorter.core import Sorter
from auto_sorter.sorter.questions import Questions


class FolderPicker:
    def __init__(self, sorter: Sorter, questions: Questions, keyboard: Keyboard) -> None:
        self._sorter = sorter
        self._questions = questions
        self._keyboard = keyboard
        self._folders: list[str] = []
        self._finder = FolderFinder(())

    def finder(self) -> FolderFinder:
        """It is asked for at each key, and made anew only when the folders have changed."""
        folders = self._questions.folders()
        if folders is not self._folders:
            self._folders, self._finder = folders, FolderFinder(folders)
        return self._finder

    def pick(self, typed: str, item: Item | None = None) -> str | None:
        """None if the user thinks better of it. Placeholders are filled in for the item."""
        folder = self._sorter.resolve(typed.strip("\"'"), item)
        if os.path.isdir(folder) or not self._keyboard.is_person:
            return folder
        label = shorten(folder, self._sorter.root)
        alike = dict(zip("123", self.finder().alike(label, 3), strict=False))
        output.say(f"  There is no folder {label}." + (" Did you mean:" if alike else ""))
        output.say(*(f"  {number}  {other}" for number, other in alike.items()))
        keys = "y yes · 1 pick · n no" if alike else "y yes · n no"
        answer = self._keyboard.ask(f"Create it?  {keys} ▸ ")
        if answer.isdecimal():
            return self._sorter.resolve(alike[answer]) if answer in alike else None
        return folder if keyword(answer) == "y" else None
