"""`watch`: the monitor on a thread of its own, and questions in this terminal."""

import contextlib
import threading
import time
from collections.abc import Sequence

from auto_sorter.cli.prompt.interview import Interview
from auto_sorter.cli.prompt.keyboard import Interrupted, Keyboard, Quit, keyword
from auto_sorter.cli.render import output
from auto_sorter.cli.render.moves import MoveReport
from auto_sorter.cli.render.question import destination
from auto_sorter.daemon.control import Control
from auto_sorter.daemon.monitor import Monitor
from auto_sorter.errors import SorterError
from auto_sorter.files.item import Item
from auto_sorter.files.paths import shorten
from auto_sorter.sorter.core import Sorter
from auto_sorter.sorter.records import Filing, Proposal


class Watch:
    def __init__(self, sorter: Sorter, keyboard: Keyboard) -> None:
        self._sorter = sorter
        self._keyboard = keyboard
        self._root = sorter.root
        self._control = Control(sorter.home)
        self.report = MoveReport(sorter)
        self._interview = Interview(sorter, keyboard, self.report)
        self._questions = self._interview.questions
        self._arrived = threading.Event()
        self._stopping = threading.Event()
        # It has a sorter of its own, so that neither thread waits for the other.
        self._watching = Sorter(sorter.home, warn=output.warn, last_good_rules=True)
        self._monitor = Monitor(
            self._watching, self, acts=lambda: not self._control.daemon.is_taken()
        )

    def run(self) -> None:
        with contextlib.ExitStack() as stack:
            stack.enter_context(self._watching)
            if not stack.enter_context(self._control.terminal.attempt(wait_seconds=0.2)):
                raise SorterError("Another terminal is asking already. Answer there, or quit it.")
            self._require_an_inbox()
            stack.enter_context(contextlib.closing(self._monitor))
            with output.progress("Looking at what waits"):
                self._questions.prepare()
                self._monitor.step()
            folders = ", ".join(shorten(watched.path) for watched in self._monitor.inboxes)
            output.say(f"Watching {folders}. Ctrl-C stops.", bold=True)
            if self._control.paused_until():
                output.warn("Sorting is paused. `auto-sorter pause 0` resumes it.")
            thread = threading.Thread(target=self._monitor_until_stopped, daemon=True)
            thread.start()
            try:
                self._ask_until_quit()
            finally:
                self._stopping.set()
                self._monitor.wake()
                thread.join()

    def _require_an_inbox(self) -> None:
        problems = self._sorter.sorting.count_waiting()[1]
        if len(problems) == len(self._sorter.sorting.inboxes()):
            raise SorterError(
                problems[0] if problems else 'No folder is watched. Add one to "watch".'
            )

    def _monitor_until_stopped(self) -> None:
        told = ""
        while not self._stopping.is_set():
            problem = self._monitor.step_safely()
            if problem not in ("", told):
                output.complain(problem)
            told = problem
            if not self._stopping.is_set():
                self._monitor.wait()

    def _ask_until_quit(self) -> None:
        try:
            while True:
                self._arrived.clear()
                self._interview.run()
                self._idle()
        except EOFError:
            # Piped answers have run out, but automatic moves go on.
            while not self._keyboard.is_person:
                time.sleep(60)
        except Quit:
            return

    def _idle(self) -> None:
        if not self._keyboard.is_person:
            self._arrived.wait(1)  # Windows hears no Ctrl-C in an endless wait.
            return
        # A prompt, so that a stray y is used up here and cannot answer the next question.
        with contextlib.suppress(Interrupted):
            question = "Waiting for files.  u undo · q quit ▸ "
            word = keyword(self._keyboard.ask(question, unless=self._questions.has_more))
            if word == "q":
                raise Quit
            if word == "u":
                self._interview.undo()

    # What the monitor tells, on its thread.

    def ask(self, items: Sequence[Item], *, is_backlog: bool) -> None:
        self._questions.add(*self._watching.sorting.split_by_age(items))
        self._interview.show_count()
        self._arrived.set()

    def withdraw(self, items: Sequence[Item]) -> None:
        self._questions.withdraw(items)
        self._interview.show_count()

    def scheduled(self, proposals: Sequence[Proposal], seconds: float) -> None:
        self.withdraw([proposal.item for proposal in proposals])
        first = proposals[0]
        what = f"{first.item.name} goes to {destination(first, self._root)}"
        what = what if len(proposals) == 1 else f"{output.counted(len(proposals))} will be filed"
        when = f"{seconds / 60:.0f} minutes" if seconds >= 120 else f"{seconds:.0f} seconds"
        output.say(f"{what} in {when}.", dim=True)

    def filed(self, filings: Sequence[Filing]) -> None:
        self._questions.note_filed(filings)
        self.report.add(filings, "Filed")

    def note(self, message: str) -> None:
        output.say(message, dim=True)

    def problem(self, message: str) -> None:
        output.warn(message)
