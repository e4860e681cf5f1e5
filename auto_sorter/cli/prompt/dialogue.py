"""One question, from showing it to acting on its answer."""

import json
import os
import time
from collections.abc import Callable, Sequence

from auto_sorter.cli.prompt.folder_finder import FolderFinder
from auto_sorter.cli.prompt.keyboard import Keyboard, Quit, keyword
from auto_sorter.cli.render import output
from auto_sorter.cli.render import question as card
from auto_sorter.cli.render.tally import Tally
from auto_sorter.errors import SorterError
from auto_sorter.files.item import Item
from auto_sorter.files.paths import shorten
from auto_sorter.filing.feedback import Reply
from auto_sorter.filing.mover import Filing
from auto_sorter.filing.proposal import Option, Proposal
from auto_sorter.rules.rule import Raw
from auto_sorter.sorter.core import Sorter


class FolderPicker:
    """Turns what was typed into a folder. A typo makes none."""

    def __init__(self, sorter: Sorter, keyboard: Keyboard) -> None:
        self._sorter = sorter
        self._keyboard = keyboard
        self._known: tuple[set[str], FolderFinder] | None = None

    def finder(self) -> FolderFinder:
        folders, root = self._sorter.folders, self._sorter.store.settings.root
        if self._known is None or self._known[0] is not folders.existing:
            found = folders.existing.union(folders.children(root))
            self._known = folders.existing, FolderFinder(shorten(path, root) for path in found)
        return self._known[1]

    def pick(self, typed: str) -> str | None:
        folder = self._sorter.resolve(typed.strip("\"'"))
        if os.path.isdir(folder) or not self._keyboard.is_person:
            return folder
        label = shorten(folder, self._sorter.store.settings.root)
        alike = dict(enumerate(self.finder().alike(label, 3), 1))
        output.say(f"  There is no folder {label}." + " Did you mean:" * bool(alike))
        output.say(*(f"  {number}  {other}" for number, other in alike.items()))
        answer = self._keyboard.ask(f"Create it?  y yes{' · 1 pick' * bool(alike)} · n no ▸ ")
        if answer.isdecimal():
            return self._sorter.resolve(alike[int(answer)]) if int(answer) in alike else None
        return folder if keyword(answer) == "y" else None


class Dialogue:
    """About one file, or a group that takes one answer."""

    def __init__(
        self,
        sorter: Sorter,
        keyboard: Keyboard,
        picker: FolderPicker,
        tally: Tally,
        group: Sequence[Proposal],
    ) -> None:
        self._sorter = sorter
        self._keyboard = keyboard
        self._picker = picker
        self._tally = tally
        self._group = group
        self._root = sorter.store.settings.root
        self._started = time.monotonic()
        self.orders: list[Filing] = []

    def run(self, is_withdrawn: Callable[[], bool]) -> str:
        """Returns what is left to the caller: u to undo, e to ask about each, or nothing."""
        card.show_question(self._group, self._root)
        while True:
            line = card.question_line(self._group)
            answer = self._keyboard.ask(line, folders=self._picker.finder, unless=is_withdrawn)
            word = keyword(answer)
            if word == "q":
                raise Quit
            if word == "u" or (word == "e" and len(self._group) > 1):
                return word
            try:
                if self._settles(word, answer):
                    return ""
            except SorterError as error:
                output.complain(error)

    def _settles(self, word: str, answer: str) -> bool:
        first = self._group[0]
        picks = dict(zip("y2345", first.options, strict=False))
        if word in picks:
            self._choose(picks[word])
        elif word == "n":
            return self._refuse()
        elif word == "a" and first.options:
            return self._pin()
        elif word == "t":
            self._trash()
        elif word == "l":
            self._sorter.leave([item for item in self._items() if os.path.lexists(item.path)])
            output.say("Left for good. `auto-sorter sort FILE` still offers it.", dim=True)
        elif word == "s" or (not word and not self._keyboard.is_person):
            pass
        elif len(word) > 1:
            return self._move_to(self._picker.pick(answer))
        else:
            self._explain(word)
            return word not in ("?", "w", "p") and not self._keyboard.is_person
        return True

    def _explain(self, word: str) -> None:
        first = self._group[0]
        if word == "?":
            output.say(*card.HELP, *["  e  ask about each of these files"] * (len(self._group) > 1))
        elif word == "w":
            output.say(*card.describe_options(first, self._root))
        elif word == "p":
            card.show_preview(self._sorter.reader.content(first.item))
        elif word:
            output.warn(f"  {word} is no answer here. ? lists them; ./{word} names a folder.")

    def _items(self) -> list[Item]:
        return [proposal.item for proposal in self._group]

    def _reply(self, pinned: Raw | None = None) -> Reply:
        seconds = round(time.monotonic() - self._started, 1) if self._keyboard.is_person else None
        return Reply("asked", seconds, pinned)

    def _choose(self, option: Option) -> None:
        if option.is_trash:
            self._trash()
        else:
            self._move_to(option.place)

    def _trash(self) -> None:
        self.orders = self._sorter.trash(self._items())
        self._tally.add(self.orders)

    def _move_to(self, folder: str | None, pinned: Raw | None = None) -> bool:
        if folder is not None:
            with self._tally.moving(len(self._group)) as on_each:
                self.orders = self._sorter.answer(self._group, folder, self._reply(pinned), on_each)
            self._tally.add(self.orders)
        return folder is not None

    def _refuse(self) -> bool:
        try:
            typed = self._keyboard.ask(
                "Which folder? (Enter leaves the file) ▸ ", folders=self._picker.finder
            )
        except EOFError:
            typed = ""
        picks = dict(zip("12345", self._group[0].options, strict=False))
        if typed in picks:
            self._choose(picks[typed])
        elif typed:
            return self._move_to(self._picker.pick(typed))
        elif self._group[0].options:
            self._sorter.refuse(self._group[0], self._reply())
        return True

    def _pin(self) -> bool:
        from auto_sorter.filing.always_rules import rules_to_pin

        first = self._group[0]
        choices = rules_to_pin(first, self._sorter.store, self._sorter.reader)
        if not choices or first.options[0].is_trash:
            raise SorterError(
                "No safe rule can be made from this file. Write one with `rules edit`."
            )
        shown = dict(zip("y23", choices if self._keyboard.is_person else choices[:1], strict=False))
        output.say("  This rule will file without asking:")
        for number, raw in enumerate(shown.values(), 1):
            output.say(f"  {number}  {json.dumps(raw, ensure_ascii=False)}", dim=number > 1)
        answer = "y"
        if self._keyboard.is_person:
            answer = keyword(
                self._keyboard.ask(f"Write 1?  y yes{' · 2 pick' * (len(shown) > 1)} · n no ▸ ")
            )
        return answer in shown and self._move_to(first.options[0].place, shown[answer])
