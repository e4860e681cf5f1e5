"""A run of questions: new arrivals first, similar files together, the backlog last."""

import re
import threading
from collections.abc import Sequence

from auto_sorter.cli.prompt.backlog import Backlog
from auto_sorter.cli.prompt.dialogue import Dialogue, FolderPicker
from auto_sorter.cli.prompt.keyboard import Interrupted, Keyboard
from auto_sorter.cli.render import output
from auto_sorter.cli.render.tally import Tally
from auto_sorter.files import ready
from auto_sorter.files.item import Item
from auto_sorter.files.move import Busy
from auto_sorter.filing.mover import Filing
from auto_sorter.filing.proposal import Proposal
from auto_sorter.senses.names import fold
from auto_sorter.sorter.core import Sorter, filing_for

SMALLEST_GROUP = 3
OLD_FILES_ASKED_SINGLY = 10  # More than this many make a preview.
NEW_FILES_ASKED_SINGLY = 200


class Interview:
    """`add` and `withdraw` may be called from another thread."""

    def __init__(
        self, sorter: Sorter, keyboard: Keyboard, tally: Tally, *, files_unasked: bool
    ) -> None:
        self._sorter = sorter
        self._keyboard = keyboard
        self._tally = tally
        self._files_unasked = files_unasked  # Whether to file what an answer has made automatic.
        self._picker = FolderPicker(sorter, keyboard)
        self._backlog = Backlog(sorter, keyboard, tally)
        self._lock = threading.RLock()
        self._queue: dict[str, Item] = {}  # The next question is the last.
        self._in_hand: set[str] = set()
        self._singly: set[str] = set()
        self._returned: set[tuple[str, object]] = set()  # Undone here, and so queued already.
        self.arrived = threading.Event()

    def add(self, fresh: Sequence[Item], old: Sequence[Item] = ()) -> None:
        """Both newest first."""
        if len(fresh) > NEW_FILES_ASKED_SINGLY:
            fresh, old = fresh[:OLD_FILES_ASKED_SINGLY], [*fresh[OLD_FILES_ASKED_SINGLY:], *old]
        with self._lock:
            if len(old) > OLD_FILES_ASKED_SINGLY:
                self._backlog.unseen += old
            else:
                self._queue = {item.path: item for item in reversed(old)} | self._queue
            for item in reversed(fresh):
                if (item.path, item.stamp) in self._returned:
                    self._returned.remove((item.path, item.stamp))
                elif item.path not in self._in_hand:
                    self._queue[item.path] = item
        self._nudge()
        self.arrived.set()

    def withdraw(self, items: Sequence[Item]) -> None:
        with self._lock:
            for item in items:
                self._queue.pop(item.path, None)
                self._in_hand.discard(item.path)
        self._nudge()

    def has_more(self) -> bool:
        return bool(self._queue or self._backlog)

    def run(self) -> None:
        """Until nothing is left to ask. Raises Quit, or EOFError at the end of input."""
        while self.has_more():
            try:
                if self._queue:
                    self._ask_next()
                else:
                    self._ask_again(self._backlog.offer(lambda: bool(self._queue)))
            except Interrupted:
                continue
            finally:
                self._in_hand = set()

    def _nudge(self) -> None:
        count = len(self._queue)
        self._keyboard.nudge(f" {count:,} more waiting" if count else "")

    def _ask_again(self, items: Sequence[Item]) -> None:
        with self._lock:
            self._queue |= {item.path: item for item in reversed(items)}
        self._singly.update(item.path for item in items)

    def _ask_next(self) -> None:
        group = self._next_group()
        self._nudge()
        if not group or group[0].is_in_place:
            return
        if group[0].automatic and self._files_unasked:
            orders = [filing_for(proposal) for proposal in group]
            self._sorter.carry_out(orders)
            self._tally.add(orders, "Filed")
            return
        dialogue = Dialogue(self._sorter, self._keyboard, self._picker, self._tally, group)
        try:
            left = dialogue.run(is_withdrawn=lambda: not self._in_hand)
        except Interrupted:
            output.say("That one has been dealt with elsewhere.", dim=True)
            raise
        if left:
            self._ask_again([proposal.item for proposal in group])
        if left == "u":
            self.undo()
        self._ask_about_changed(dialogue.orders)

    def _next_group(self) -> list[Proposal]:
        """Proposals are made at the last moment, so that each answer informs the next."""
        with self._lock:
            if not self._queue:
                return []
            path, first = self._queue.popitem()
            self._in_hand = {path}
            shape = None if path in self._singly else _shape(first)
            alike = [
                other
                for other in reversed(self._queue.values())
                if shape and _shape(other) == shape
            ]
        self._sorter.refresh()
        paths = [path, *(other.path for other in alike if len(alike) + 1 >= SMALLEST_GROUP)]
        items = [item for item in map(Item.find, paths) if item]
        proposals = list(self._sorter.proposer().propose(items, thorough=True))
        group = [
            p for p in proposals if _verdict(p) == _verdict(proposals[0]) and not p.duplicate_of
        ]
        if len(group) < SMALLEST_GROUP or group[0] is not proposals[0]:
            group = proposals[:1]
        with self._lock:
            for proposal in group:
                self._queue.pop(proposal.item.path, None)
                self._in_hand.add(proposal.item.path)
        return group

    def _ask_about_changed(self, orders: Sequence[Filing]) -> None:
        """The answer was about the file as it was then."""
        paths = (order.item.path for order in orders if isinstance(order.error, Busy))
        if changed := [item for item in map(Item.find, paths) if item]:
            settled = ready.settle(changed)
            if self._keyboard.is_person:
                self._ask_again(settled)

    def undo(self) -> None:
        """Take back the last answer given here."""
        if not self._tally.done:
            output.warn(
                "  Nothing was moved here yet. `auto-sorter undo` takes back earlier moves."
            )
            return
        moves = self._sorter.store.database.moves(
            "batch = (SELECT batch FROM moves WHERE id = ?)", self._tally.done[-1].move
        )
        orders = self._sorter.undo_moves(moves)
        self._tally.take_back({self._tally.done[-1].move, *(move.id for move in moves)})
        Tally(self._sorter.store.settings.root).add(orders, "Put back")
        back = [item for order in orders if order.is_done and (item := Item.find(order.target))]
        self._returned.update((item.path, item.stamp) for item in back)
        self._ask_again(back)


def _shape(item: Item) -> str:
    return re.sub(r"\d+", "#", fold(item.name))


def _verdict(proposal: Proposal) -> tuple[bool, list[str]]:
    return proposal.automatic, [option.place for option in proposal.options[:1]]
