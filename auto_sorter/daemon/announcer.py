"""What the daemon says: everything to the log, and to the desktop what deserves a look."""

import logging
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from auto_sorter.daemon import wording
from auto_sorter.daemon.control import Control
from auto_sorter.daemon.notifications.message import Action, Message
from auto_sorter.daemon.notifications.notifier import Notifier
from auto_sorter.daemon.timer import Timer
from auto_sorter.errors import SorterError
from auto_sorter.files.item import Item
from auto_sorter.files.paths import shorten
from auto_sorter.files.ready import is_unchanged
from auto_sorter.sorter.core import Sorter
from auto_sorter.sorter.records import Filing, Proposal, Reply

BURST_FILES = 3  # More than this many, close together, get one summary.
MOST_IN_TURN = 50  # More are better answered in a terminal.
_BURST_GAP_SECONDS = 10.0
_LONGEST_HOLD_SECONDS = 30.0

log = logging.getLogger("auto_sorter")


@dataclass
class _Burst:
    """What has been announced with no long gap between."""

    questions: int = 0
    first_items: list[Item] = field(default_factory=list)  # Of those questions.
    moves: array[int] = field(default_factory=lambda: array("q"))
    folders: dict[str, None] = field(default_factory=dict)


class Announcer:
    """`submit` has a task run on the sorter's thread."""

    def __init__(
        self, sorter: Sorter, notifier: Notifier, submit: Callable[[Action], None]
    ) -> None:
        self._sorter = sorter
        self._notifier = notifier
        self._submit = submit
        self._control = Control(sorter.home)
        self._held_questions: dict[str, Item] = {}
        self._held_filings: list[Filing] = []
        self._shown: set[str] = set()  # The paths that have a question of their own on screen.
        self._burst = _Burst()
        self._gap = Timer(sorter.watching.clock, _BURST_GAP_SECONDS)
        self._hold: Timer | None = None

    @property
    def _is_heard(self) -> bool:
        return self._sorter.watching.wants_notifications and self._notifier.has_desktop

    def ask(self, items: Sequence[Item], *, is_backlog: bool) -> None:
        if is_backlog:
            return
        for item in items:
            log.info("Waits for an answer: %s", shorten(item.path))
        if self._is_heard:
            self._held_questions |= {i.path: i for i in self._sorter.watching.news_among(items)}

    def withdraw(self, items: Sequence[Item]) -> None:
        for item in items:
            self._held_questions.pop(item.path, None)
            if item.path in self._shown:
                self._shown.remove(item.path)
                self._notifier.withdraw(item.path)

    def scheduled(self, proposals: Sequence[Proposal], seconds: float) -> None:
        self.withdraw([proposal.item for proposal in proposals])
        for proposal in proposals if seconds else ():
            log.info("To be filed after %.0f s: %s", seconds, shorten(proposal.item.path))

    def filed(self, filings: Sequence[Filing]) -> None:
        for filing in filings:
            log.info("Filed %s as %s", shorten(filing.item.path), shorten(filing.target))
        if self._is_heard:
            self._burst.moves.extend(filing.move for filing in filings)
            self._burst.folders |= dict.fromkeys(filing.folder for filing in filings)
            self._held_filings = [*self._held_filings, *filings][-BURST_FILES:]

    def note(self, message: str) -> None:
        log.info("%s", message)

    def problem(self, message: str) -> None:
        log.warning("%s", message)
        if self._is_heard:
            self._notifier.send(Message("Auto-Sorter needs you", message), "problem")

    @property
    def is_holding(self) -> bool:
        return bool(self._held_questions or self._held_filings)

    def flush(self, is_more_to_come: Callable[[], bool]) -> None:
        """Announce what has gathered, unless a burst is under way."""
        if not self.is_holding:
            self._hold = None
            if self._gap.is_due:
                self._burst = _Burst()
            return
        if self._hold is None:
            self._hold = Timer(self._sorter.watching.clock, _LONGEST_HOLD_SECONDS)
            self._hold.start()
        if not self._hold.is_due and is_more_to_come():
            return
        questions, filings = list(self._held_questions.values()), self._held_filings
        self._held_questions, self._held_filings, self._hold = {}, [], None
        self._gap.start()
        if questions and not self._control.terminal.is_taken():
            self._announce_questions(questions)
        if filings:
            self._announce_filings(filings)

    def _announce_questions(self, items: list[Item]) -> None:
        burst = self._burst
        burst.questions += len(items)
        burst.first_items = [*burst.first_items, *items][:MOST_IN_TURN]
        if burst.questions <= BURST_FILES:
            for item in items:
                self._ask_in_turn([item])
            return
        while self._shown:
            self._notifier.withdraw(self._shown.pop())
        in_turn = partial(self._submit, partial(self._ask_in_turn, burst.first_items))
        buttons = {wording.IN_TURN: in_turn} if burst.questions <= MOST_IN_TURN else {}
        title = f"{burst.questions:,} new files wait"
        self._notifier.send(Message(title, wording.ANSWER_THERE, buttons), "questions")

    def _ask_in_turn(self, items: Sequence[Item]) -> None:
        """About the first that still waits. Each of its buttons brings up the next."""
        waiting = self._sorter.watching.news_among(list(filter(is_unchanged, items)))
        if not waiting:
            return
        item, *rest = waiting
        proposal = self._sorter.watching.propose(item)
        answers = self._answers_to(proposal)
        if rest or (answers and not proposal.duplicate_of):
            answers["Skip"] = lambda: ()
        go_on = partial(self._ask_in_turn, rest)
        message = Message(
            wording.title(item) + (f" ({len(rest)} more to come)" if rest else ""),
            wording.question(proposal, self._sorter.root),
            {label: self._button(answer, then=go_on) for label, answer in answers.items()},
            instead_of_buttons=wording.ANSWER_THERE if answers else "",
        )
        self._shown.add(item.path)
        self._show(message, item.path, item.path)

    def _answers_to(self, proposal: Proposal) -> dict[str, Callable[[], Sequence[Filing]]]:
        """By the label of their button."""
        answers, options = self._sorter.answers, proposal.shown_options[:2]
        found: dict[str, Callable[[], Sequence[Filing]]] = {}
        if proposal.duplicate_of:
            found[wording.TRASH] = partial(answers.trash, [proposal.item])
        for label, option in zip(wording.labels(options, self._sorter.root), options, strict=True):
            found[label] = partial(answers.move, [proposal], option.place, Reply("asked"))
        return found

    def _announce_filings(self, filings: list[Filing]) -> None:
        moves, root = self._burst.moves[:], self._sorter.root
        if len(moves) <= BURST_FILES:
            for filing in filings:
                texts = wording.filed(filing, self._sorter.watching.summary(filing.target), root)
                message = self._with_undo(*texts, [filing.move])
                self._show(message, f"move {filing.move}", filing.target)
            return
        for move in moves[1:BURST_FILES]:
            self._notifier.withdraw(f"move {move}")
        # One notification for the whole burst, which grows as it goes on.
        where = wording.folders(list(self._burst.folders), root)
        message = self._with_undo(f"Filed {len(moves):,} files", where, moves)
        self._notifier.send(message, f"move {moves[0]}")

    def _with_undo(self, title: str, body: str, moves: Sequence[int]) -> Message:
        undo = self._button(lambda: self._sorter.moves.undo(list(moves)))
        return Message(title, body, {"Undo": undo}, None, "`auto-sorter undo` takes it back.")

    def _show(self, message: Message, key: str, path: str) -> None:
        """A click opens the file. As that closes the notification, it is then shown again."""

        def open_file() -> None:
            try:
                self._notifier.open_path(self._sorter.watching.safe_to_open(path))
            except OSError as error:
                self.problem(str(SorterError.from_os(f"Cannot open {shorten(path)}", error)))
            if key in self._shown:
                self._show(message, key, path)

        self._notifier.send(message._replace(on_click=partial(self._submit, open_file)), key)

    def _button(
        self, action: Callable[[], Sequence[Filing]], then: Action = lambda: None
    ) -> Action:
        def act() -> None:
            if not self.is_holding:
                self._burst = _Burst()
            try:
                filings = action()
            except SorterError as error:
                self.problem(str(error))
                filings = ()
            for filing in filings:
                if filing.is_done:
                    source, target = shorten(filing.item.path), shorten(filing.target)
                    log.info("Moved %s to %s on your word", source, target)
            if error_seen := next((filing.error for filing in filings if filing.error), None):
                self.problem(str(error_seen))
            then()

        return partial(self._submit, act)
