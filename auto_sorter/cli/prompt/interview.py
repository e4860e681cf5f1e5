"""Drives the question queue from a keyboard: single questions, piles and undo."""

from auto_sorter.cli.prompt.dialogue import Dialogue, WantsUndo
from auto_sorter.cli.prompt.folder_picker import FolderPicker
from auto_sorter.cli.prompt.keyboard import Interrupted, Keyboard
from auto_sorter.cli.prompt.undoing import finish_undo
from auto_sorter.cli.render import output
from auto_sorter.cli.render.moves import MoveReport
from auto_sorter.sorter.core import Sorter
from auto_sorter.sorter.questions import Question
from auto_sorter.sorter.records import Action

# How many of today's files at once are a pile. A script answers one line for each file.
_PILE_FOR_A_PERSON = 11
_PILE_FOR_A_SCRIPT = 201


class Interview:
    """With `files_unasked`, it files what an answer has made automatic, as a watcher would.

    `tidying` is for files that the user named, which are asked about wherever they lie.
    """

    def __init__(
        self,
        sorter: Sorter,
        keyboard: Keyboard,
        report: MoveReport,
        *,
        files_unasked: bool = False,
        tidying: bool = False,
    ) -> None:
        self._tidying = tidying
        self._sorter = sorter
        self._keyboard = keyboard
        self._report = report
        self._files_unasked = files_unasked
        pile_from = _PILE_FOR_A_PERSON if keyboard.is_person else _PILE_FOR_A_SCRIPT
        self.questions = sorter.questions(pile_from=pile_from)
        self._picker = FolderPicker(sorter, self.questions, keyboard)

    def run(self) -> None:
        """Until nothing is left to ask. Raises Quit, or EOFError at the end of input."""
        while self.questions.has_more():
            if not self.questions.count():
                self._review_pile()
                continue
            with output.progress("Reading"):
                question = self.questions.next(tidying=self._tidying)
            self.show_count()
            if question:
                self._ask(question)

    def show_count(self) -> None:
        """From any thread, whenever the queue has changed."""
        count = self.questions.count()
        self._keyboard.nudge(f" {count:,} more waiting" if count else "")

    def _ask(self, question: Question) -> None:
        needs_no_answer = question.first.verdict.action in (Action.FILE_NOW, Action.FILE_LATER)
        if self._files_unasked and needs_no_answer:
            with self._report.moving(len(question.proposals), "Filed") as on_each:
                filings = self._sorter.sorting.file(question.proposals, on_each)
            self.questions.note_filed(filings, follows_answer=True)
            self._report.add(filings, "Filed")
            return
        try:
            Dialogue(
                self._sorter, self.questions, self._keyboard, self._picker, self._report, question
            ).run()
        except Interrupted:
            output.say("That one has been dealt with elsewhere.", dim=True)
        except WantsUndo:
            self.questions.ask_next(question.items, grouped=True)
            self.undo()

    def _review_pile(self) -> None:
        from auto_sorter.cli.prompt.pile.session import PileSession  # It loads the grouping.

        PileSession(self._sorter, self.questions, self._keyboard, self._report).run()

    def undo(self) -> None:
        """Take back the last answer given here."""
        report = MoveReport(self._sorter)
        with output.progress("Moving"):
            undone = self.questions.undo()
        if undone is None:
            output.warn("  No answer was given yet. `auto-sorter undo` takes back earlier moves.")
            return
        if undone.unmoved:
            names = output.some_of([item.name for item in undone.unmoved])
            output.say(f"Took back your answer about {names}", fg="green")
        replaced = finish_undo(self._sorter, self._keyboard, report, undone.filings)
        self.questions.note_put_back(replaced)
        self._report.take_back(report.done)
