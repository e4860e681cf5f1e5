"""The user's word: it moves the file, and becomes a lesson."""

import itertools
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from auto_sorter.files.item import Item
from auto_sorter.files.system import birth_ns
from auto_sorter.files.trash import trash_folder
from auto_sorter.filing.folders import new_places
from auto_sorter.filing.mover import Filing, Mover
from auto_sorter.filing.proposal import Option, Proposal
from auto_sorter.filing.reading import FileReader
from auto_sorter.filing.undo import digest_of
from auto_sorter.rules.file_view import FileView
from auto_sorter.rules.rule import Raw
from auto_sorter.storage import events
from auto_sorter.storage.database.core import MoveRecord
from auto_sorter.storage.store import Store

UNCONFIRMED = ("rule", "trust", "unconfirmed")


@dataclass
class Reply:
    """How an answer came about."""

    channel: events.Channel = "taught"
    seconds: float | None = None
    pinned: Raw | None = None


class Feedback:
    """Its callers hold the mover's transaction, so that no answer is learned twice."""

    def __init__(self, store: Store, senses: FileReader, mover: Mover) -> None:
        self._store = store
        self._reader = senses
        self._mover = mover

    def answer(
        self,
        proposals: Sequence[Proposal],
        folder: str,
        reply: Reply,
        *,
        replaces: int = 0,
        on_each: Callable[[Filing], None] | None = None,
    ) -> list[Filing]:
        """One answer for one or more files. It counts once; the rest of a group are examples."""
        first = self._order(proposals[0], folder)
        first.lesson = answer = self._about(proposals[0], folder, reply)
        answer.replaces = replaces
        first.digest = digest_of(first.item)
        orders = [first]
        orders += (self._order(proposal, folder) for proposal in proposals[1:])
        read = self._reader.read_each([order.item for order in orders[1:]])
        for order, item in zip(orders[1:], read, strict=False):
            order.lesson = self.example(item, folder)
        if reply.channel == "dragged":
            for order in orders:
                order.name = order.item.name
        self._settle(orders, on_each)
        if first.is_done:
            self._tell_of_suspension(answer)
        return orders

    def refuse(self, proposal: Proposal, reply: Reply) -> None:
        """A bare no: a step against the first option."""
        answer = self._about(proposal, "", reply)
        self._store.record([answer])
        self._tell_of_suspension(answer)

    def judge(
        self, move: MoveRecord, item: Item, folder: str, reply: Reply, replaces: int = 0
    ) -> Filing:
        """Confirm or correct a move that the user had not vouched for."""
        chosen, name = os.path.dirname(move.target), os.path.basename(move.source)
        answer = events.Answer(
            item.path,
            item.stamp,
            self._reader.features(item, move.time, name),
            folder,
            reply.channel,
            proposed=chosen,
            judges=move.id,
            replaces=replaces,
        )
        # Left to themselves, people report only the wrong moves. A review hears of both sorts.
        if move.probability and reply.channel == "reviewed":
            answer.guess, answer.probability = chosen, move.probability
        if folder == chosen:
            answer.right_rules = move.rules.split()
        else:
            answer.wrong_rules, answer.distrusts = move.rules.split(), chosen
            answer.overrules_trust = move.cause == "trust"
        order = Filing(item, folder, item.name, "answer", digest=digest_of(item), lesson=answer)
        self._settle([order], None)
        if order.is_done:
            self._tell_of_suspension(answer)
        return order

    def trash(self, items: Sequence[Item]) -> list[Filing]:
        folder = trash_folder(self._store.home.path)
        orders = [Filing(item, folder, item.name, "answer", is_trash=True) for item in items]
        self._mover.carry_out(orders)
        return orders

    def leave(self, items: Sequence[Item]) -> None:
        self._store.record([events.Mark("left", i.path, i.stamp, birth_ns(i.path)) for i in items])

    def example(self, item: Item, folder: str) -> events.Example:
        return events.Example(
            item.path, item.stamp, self._features(item), folder, self._store.clock()
        )

    def _features(self, item: Item) -> list[str]:
        return self._reader.features(
            item, FileView(item, self._reader, self._store.clock()).arrived
        )

    def _order(self, proposal: Proposal, folder: str) -> Filing:
        chosen, item = _option_for(proposal, folder), proposal.item
        return Filing(item, folder, chosen.name if chosen else item.name, "answer")

    def _about(self, proposal: Proposal, folder: str, reply: Reply) -> events.Answer:
        item = proposal.item
        self._reader.origin(item)  # By now, the browser may have noted it.
        answer = events.Answer(
            item.path,
            item.stamp,
            self._features(item),
            folder,
            reply.channel,
            pinned=reply.pinned,
            meaning=proposal.meaning,
            seconds=reply.seconds,
        )
        if reply.channel != "dragged":
            answer.guess, answer.probability = proposal.guess, proposal.guess_probability
        if chosen := _option_for(proposal, folder):
            answer.right_rules = [rule.key for rule in chosen.rules]
        answer.proposed = proposal.options[0].place if proposal.options else ""
        if proposal.is_trusted and answer.proposed != folder:
            answer.distrusts = answer.proposed
        passed_over = itertools.takewhile(lambda option: option is not chosen, proposal.options)
        # A hint is only a guess, and pays for being passed over even when it did not lead.
        answer.wrong_rules = [
            rule.key
            for option in passed_over
            for rule in option.rules
            if option.place == answer.proposed or (rule.is_hint and folder)
        ]
        return answer

    def _settle(self, orders: list[Filing], on_each: Callable[[Filing], None] | None) -> None:
        """Move the files with their lessons. One that is there already only teaches."""
        lessons: list[events.Event] = []
        for order in orders:
            if os.path.join(order.folder, order.name) == order.item.path and order.lesson:
                order.target, order.is_done = order.item.path, True
                lessons.append(order.lesson)
        if lessons:
            self._store.record([*new_places(self._store, [orders[0].folder]), *lessons])
        self._mover.carry_out([order for order in orders if not order.is_done], on_each)

    def _tell_of_suspension(self, answer: events.Answer) -> None:
        for rule in self._store.rules_file.document.rules:
            if rule.mode == "always" and rule.key in answer.wrong_rules:
                self._store.warn(
                    f"The always rule for {rule.text} is suspended, and now only suggests. Set its"
                    ' "mode" back to "always" in rules.json to restore it.'
                )


def _option_for(proposal: Proposal, folder: str) -> Option | None:
    return next((option for option in proposal.options if option.place == folder), None)
