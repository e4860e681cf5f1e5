"""One question at the line prompt, from showing it to acting on its answer."""

import re
import time
from collections.abc import Callable
from typing import Any

from auto_sorter.cli.prompt.folder_picker import FolderPicker
from auto_sorter.cli.prompt.keyboard import Keyboard, Quit, keyword
from auto_sorter.cli.render import output
from auto_sorter.cli.render import question as card
from auto_sorter.cli.render.moves import MoveReport
from auto_sorter.errors import SorterError
from auto_sorter.files import ready
from auto_sorter.files.item import Item
from auto_sorter.files.move import Busy
from auto_sorter.sorter.core import Sorter
from auto_sorter.sorter.questions import Question, Questions
from auto_sorter.sorter.records import Option, Reply
from auto_sorter.sorter.rules import AlwaysOffer

_WITH_NUMBER = re.compile(r"([rk]) ?([1-5])")  # Such as `r 2`


class WantsUndo(Exception):
    """The answer was `u`."""


class Dialogue:
    """Each method that acts on an answer tells whether that settled the question."""

    def __init__(
        self,
        sorter: Sorter,
        questions: Questions,
        keyboard: Keyboard,
        picker: FolderPicker,
        report: MoveReport,
        question: Question,
    ) -> None:
        self._sorter = sorter
        self._questions = questions
        self._keyboard = keyboard
        self._picker = picker
        self._report = report
        self._question = question
        self._options = dict(zip("12345", question.first.shown_options, strict=False))
        self._started = time.monotonic()

    def run(self) -> None:
        group = self._question.proposals
        card.show_question(group, self._sorter.root)
        output.say(card.keys_line(group), dim=True)
        while True:
            answer = self._keyboard.ask(
                card.prompt_line(group),
                folders=self._picker.finder,
                unless=self._questions.is_withdrawn,
            )
            try:
                if self._act(answer):
                    return
            except SorterError as error:
                output.complain(error)

    def _act(self, answer: str) -> bool:
        word, number = keyword(answer), "1"
        if numbered := _WITH_NUMBER.fullmatch(word):
            word, number = numbered.groups()
        elif word in self._options:
            word, number = "y", word
        if word == "q":
            raise Quit
        if word == "u":
            raise WantsUndo
        if action := self._actions(self._options.get(number)).get(word):
            return action()
        if len(word) > 1:
            return self._move_to_typed(answer)
        if word:
            output.warn(f"  {word} is no answer here. ? lists them; ./{word} names a folder.")
        # A script cannot think again: its next line is for the next question.
        return not self._keyboard.is_person and self._skip()

    def _actions(self, option: Option | None) -> dict[str, Callable[[], bool]]:
        first, root = self._question.first, self._sorter.root
        actions = {
            "n": self._refuse,
            "s": self._skip,
            "l": self._leave,
            "t": self._trash,
            "r": lambda: self._rename(option),
            "?": lambda: _show(*card.HELP),
            "w": lambda: _show(*card.explanation(first, root)),
            "p": self._preview,
        }
        if option:
            actions["y"] = lambda: self._move(option.place)
            actions["k"] = lambda: self._move(option.place, keep_names=True)
            actions["a"] = lambda: self._always(option)
        if len(self._question.proposals) > 1:
            actions["e"] = self._ask_about_each
        return actions

    def _preview(self) -> bool:
        card.show_preview(self._questions.preview(self._question.first.item))
        return False

    def _ask_about_each(self) -> bool:
        self._questions.ask_next(self._question.items)
        return True

    def _skip(self) -> bool:
        self._questions.skip(self._question)
        return True

    def _leave(self) -> bool:
        self._questions.leave(self._question)
        output.say("Left for good. `auto-sorter sort FILE` still offers it.", dim=True)
        return True

    def _trash(self) -> bool:
        with output.progress("Moving"):
            filings = self._questions.trash(self._question)
        self._report.add(filings)
        return True

    def _reply(self, rule: dict[str, Any] | None = None) -> Reply:
        seconds = round(time.monotonic() - self._started, 1) if self._keyboard.is_person else None
        return Reply("asked", seconds, rule)

    def _move(
        self,
        folder: str,
        *,
        name: str | None = None,
        keep_names: bool = False,
        rule: dict[str, Any] | None = None,
    ) -> bool:
        with self._report.moving(len(self._question.proposals)) as on_each:
            filings = self._questions.move(
                self._question, folder, self._reply(rule), on_each, name=name, keep_names=keep_names
            )
        self._report.add(filings)
        # The answer was about the file as it was then, so one that has changed is asked about anew.
        paths = [filing.item.path for filing in filings if isinstance(filing.error, Busy)]
        if paths and self._keyboard.is_person:
            self._questions.ask_next(ready.settle([*filter(None, map(Item.find, paths))]))
        return True

    def _move_to_typed(self, typed: str) -> bool:
        """No file gets a name that the user has not seen."""
        first = self._question.first
        if "{" in typed and len(self._question.proposals) > 1:
            return self._move_each_to(typed)
        folder = self._picker.pick(typed, first.item)
        if folder is None:
            return False
        if any(option.place == folder for option in self._options.values()):
            return self._move(folder)
        name = self._questions.name_in(first, folder)
        if name == first.item.name or not self._keyboard.is_person:
            return self._move(folder, keep_names=True)
        output.say(f"     as {name}", fg="green")
        answer = keyword(self._keyboard.ask("Name it so?  y yes · r rename · k keep name ▸ "))
        if answer == "r":
            return self._edit_name(folder, name)
        return answer in ("y", "", "k", "n") and self._move(folder, keep_names=answer in ("k", "n"))

    def _move_each_to(self, template: str) -> bool:
        """Files of one group may be of different years."""
        with self._report.moving(len(self._question.proposals)) as on_each:
            filings = self._questions.move_each(self._question, template, self._reply(), on_each)
        self._report.add(filings)
        return True

    def _rename(self, option: Option | None) -> bool:
        first = self._question.first
        if option:
            return self._edit_name(option.place, option.name)
        typed = self._keyboard.ask("Which folder? ▸ ", folders=self._picker.finder)
        folder = self._picker.pick(typed, first.item) if typed else None
        return folder is not None and self._edit_name(
            folder, self._questions.name_in(first, folder)
        )

    def _edit_name(self, folder: str, offered: str) -> bool:
        if len(self._question.proposals) > 1:
            raise SorterError("Each file needs a name of its own. e asks about them one by one.")
        name = self._keyboard.edit_name("Name ▸ ", offered)
        return bool(name) and self._move(folder, name=name)

    def _refuse(self) -> bool:
        question = "Which folder? (Enter leaves it) ▸ "
        try:
            typed = self._keyboard.ask(question, folders=self._picker.finder)
        except EOFError:
            typed = ""
        if typed in self._options:
            return self._move(self._options[typed].place)
        if typed:
            return self._move_to_typed(typed)
        self._questions.refuse(self._question, self._reply())
        return True

    def _always(self, option: Option) -> bool:
        if option.is_trash:
            raise SorterError("A rule that trashes must be written by hand: `rules edit`.")
        others = [*self._question.items[1:], *self._questions.waiting()]
        with output.progress("Trying rules on your files"):
            offers = self._sorter.rules.always_offers(self._question.first, others)
        if not offers:
            output.warn("  Nothing sets this file apart from files that you keep elsewhere,")
            output.warn("  so no rule is offered. `auto-sorter rules edit` lets you write one.")
            return False
        offer = self._choose_offer(offers if self._keyboard.is_person else offers[:1])
        if offer is None:
            return False
        self._move(option.place, rule=offer.rule)
        with self._report.moving(len(offer.waiting), "Filed") as on_each:
            sorting = self._sorter.sorting
            filings = sorting.file(sorting.decide(sorting.still_waiting(offer.waiting)), on_each)
        self._questions.note_filed(filings, follows_answer=True)
        self._questions.withdraw([filing.item for filing in filings if filing.is_done])
        self._report.add(filings, "Filed")
        return True

    def _choose_offer(self, offers: list[AlwaysOffer]) -> AlwaysOffer | None:
        output.say(f"  From now on, file to {offers[0].rule['destination']} without asking:")
        for number, offer in enumerate(offers, 1):
            filed = f"{'at least ' if offer.is_sampled else ''}{offer.filed:,} filed"
            output.say(f"  {number}  {offer.words}")
            output.say(f"     catches {filed} and {len(offer.waiting):,} more waiting", dim=True)
        if not self._keyboard.is_person:
            return offers[0]
        keys = "y yes · 2 pick · n no" if len(offers) > 1 else "y yes · n no"
        answer = keyword(self._keyboard.ask(f"Write rule 1?  {keys} ▸ "))
        return dict(zip("y2345", offers, strict=False)).get(answer)


def _show(*lines: str) -> bool:
    output.say(*lines)
    return False
