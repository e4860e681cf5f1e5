"""What the daemon says: everything to the log, and to the desktop what deserves a glance."""

import logging
import math
import os
import time
from array import array
from collections.abc import Callable, Sequence

from auto_sorter.daemon.control import Control
from auto_sorter.daemon.notifications.message import Message
from auto_sorter.daemon.notifications.notifier import Notifier
from auto_sorter.errors import SorterError
from auto_sorter.files.item import Item
from auto_sorter.files.paths import shorten
from auto_sorter.filing.feedback import Reply
from auto_sorter.filing.mover import Filing
from auto_sorter.filing.proposal import Proposal
from auto_sorter.sorter.core import Sorter
from auto_sorter.storage.database.core import Marks

BURST_FILES = 3  # More than this many, close together, get one summary.
_BURST_GAP_SECONDS = 10.0
_ANSWER_THERE = "Run `auto-sorter sort` to answer."

log = logging.getLogger("auto_sorter")


class Announcer:
    def __init__(
        self, sorter: Sorter, notifier: Notifier, submit: Callable[[Callable[[], None]], None]
    ) -> None:
        self._sorter = sorter
        self._notifier = notifier
        self._submit = submit
        self._control = Control(sorter.store.home.path)
        self._questions: dict[str, Item] = {}  # Not announced yet
        self._moves: list[tuple[int, str]] = []
        self._shown: list[str] = []  # The paths that have a question of their own on screen.
        self._last_said = 0.0
        self._held_since = math.inf
        self._end_burst()

    def _end_burst(self) -> None:
        self._burst_questions = 0
        self._burst_moves = array("q")
        self._burst_folders: dict[str, None] = {}

    def ask(self, items: Sequence[Item], *, is_backlog: bool) -> None:
        marks = Marks(self._sorter.store.database, items)
        for item in () if is_backlog else items:
            log.info("Waits for an answer: %s", shorten(item.path))
            if not marks.of(item):  # The user knows of a file that they took back.
                self._questions[item.path] = item

    def withdraw(self, items: Sequence[Item]) -> None:
        for item in items:
            self._questions.pop(item.path, None)
            if item.path in self._shown:
                self._shown.remove(item.path)
                self._notifier.withdraw(item.path)

    def scheduled(self, proposals: Sequence[Proposal], seconds: float) -> None:
        self.withdraw([proposal.item for proposal in proposals])
        log.info("To be filed after %.0f s: %d", seconds, len(proposals))

    def filed(self, orders: Sequence[Filing]) -> None:
        for order in orders:
            log.info("Filed %s as %s", shorten(order.item.path), shorten(order.target))
        self._moves += ((order.move, order.target) for order in orders)

    def note(self, message: str) -> None:
        log.info("%s", message)

    def problem(self, message: str) -> None:
        log.warning("%s", message)
        self._send("Auto-Sorter needs you", message, {}, "problem")

    @property
    def is_holding(self) -> bool:
        return bool(self._questions or self._moves)

    def flush(self, is_more_to_come: Callable[[], bool]) -> None:
        """Announce what has gathered, unless a burst is under way."""
        now = time.monotonic()
        if not self.is_holding:
            if now - self._last_said > _BURST_GAP_SECONDS:
                self._end_burst()
            return
        self._held_since = min(self._held_since, now)
        if now - self._held_since < 3 * _BURST_GAP_SECONDS and is_more_to_come():
            return
        questions, moves = list(self._questions.values()), self._moves
        self._questions, self._moves, self._held_since, self._last_said = {}, [], math.inf, now
        if (
            questions
            and self._sorter.store.settings.notifications
            and not self._control.terminal.is_taken()
        ):
            self._announce_questions(questions)
        if moves:
            self._announce_moves(moves)

    def _announce_questions(self, items: list[Item]) -> None:
        self._burst_questions += len(items)
        if self._burst_questions > BURST_FILES:
            while self._shown:
                self._notifier.withdraw(self._shown.pop())
            self._send(f"{self._burst_questions:,} new files wait", _ANSWER_THERE, {}, "questions")
            return
        for proposal in self._sorter.proposer().propose(items, thorough=True):
            self._announce_question(proposal)

    def _announce_question(self, proposal: Proposal) -> None:
        item, root = proposal.item, self._sorter.store.settings.root
        body, buttons = f"No guess for this one. {_ANSWER_THERE}", {}
        if proposal.duplicate_of:
            body = f"The same as {shorten(proposal.duplicate_of, root)}. {_ANSWER_THERE}"
        elif proposal.options and proposal.options[0].is_trash:
            body = f"A rule suggests the trash. {_ANSWER_THERE}"
        elif proposal.options:
            first = proposal.options[0]
            body = f"Move to {shorten(first.place, root)}? ({first.probability:.0%})"
            buttons = {
                "Move": self._button(
                    lambda: self._sorter.answer([proposal], first.place, Reply("asked"))
                ),
                "Skip": self._button(list),
            }
        self._shown.append(item.path)
        self._send(item.name, body, buttons, item.path)

    def _announce_moves(self, new: list[tuple[int, str]]) -> None:
        self._burst_moves.extend(number for number, _ in new)
        self._burst_folders |= dict.fromkeys(os.path.dirname(target) for _, target in new)
        numbers, root = self._burst_moves[:], self._sorter.store.settings.root
        what = os.path.basename(new[0][1]) if len(numbers) == 1 else f"{len(numbers):,} files"
        folders = [shorten(folder, root) for folder in self._burst_folders]
        where = ", ".join(folders[:3]) + "…" * (len(folders) > 3)
        undo = self._button(
            lambda: self._sorter.undo_moves(self._sorter.store.database.moves_among(numbers, "1"))
        )
        # One notification for the whole burst, which grows as it goes on.
        self._send(f"Filed {what}", f"In {where}", {"Undo": undo}, f"moves {numbers[0]}")

    def _button(self, action: Callable[[], Sequence[Filing]]) -> Callable[[], None]:
        def act() -> None:
            self._end_burst()
            try:
                orders = action()
            except SorterError as error:
                self.problem(str(error))
                return
            for order in orders:
                if order.is_done:
                    log.info(
                        "Moved %s to %s on your word",
                        shorten(order.item.path),
                        shorten(order.target),
                    )
            for failure in [order.error for order in orders if not order.is_done][:1]:
                self.problem(str(failure))

        return lambda: self._submit(act)

    def _send(
        self, title: str, body: str, buttons: dict[str, Callable[[], None]], key: str
    ) -> None:
        if self._sorter.store.settings.notifications:
            self._notifier.send(Message(title, body, buttons), key)
