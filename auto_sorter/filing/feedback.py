"""The user's word: it moves the file, and becomes a lesson."""

import itertools
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from auto_sorter.files.item import Gone, Item
from auto_sorter.files.move import Busy
from auto_sorter.files.ready import is_being_written
from auto_sorter.files.system import birth_ns
from auto_sorter.files.trash import trash_folder
from auto_sorter.filing.duplicates import unnumbered
from auto_sorter.filing.filing import Filing, OnEach
from auto_sorter.filing.folders import new_places
from auto_sorter.filing.proposal import Proposal
from auto_sorter.filing.typed_names import checked_name
from auto_sorter.filing.undo import digest_of
from auto_sorter.rules.rule import Raw
from auto_sorter.storage import events
from auto_sorter.storage.database.core import MoveRecord
from auto_sorter.storage.database.lessons import lesson

if TYPE_CHECKING:
    from auto_sorter.filing.parts import Parts

UNCONFIRMED = ("rule", "trust", "unconfirmed")
_EXAMPLES_AT_ONCE = 200  # Of a plan: so many are read, then moved.
Group = tuple[str, Sequence[tuple[Proposal, str]]]  # A folder, and each file with its name there.


class Reply(Struct):
    """How an answer came about."""

    channel: events.Channel = "taught"
    seconds: float | None = None
    pinned: Raw | None = None
    arrived_as: str = ""  # The name that the file had, if the user has changed it by hand.


class Feedback:
    """Each method is the only writer while it runs, so that no answer is learned twice."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._store = parts.store

    def answer(
        self,
        proposals: Sequence[Proposal],
        folder: str,
        reply: Reply,
        on_each: OnEach = None,
        name: str | None = None,
        keep_names: bool = False,
    ) -> list[Filing]:
        """One answer for one or more files. It counts once; the rest of a group are examples.

        `name` is for the first file, as it was typed. Without it, each gets the offered one.
        """
        with self._parts.writing():
            names = [proposal.item.name if keep_names else "" for proposal in proposals]
            if name and names:
                names[0] = checked_name(name, proposals[0].item)
            filings = [
                self._filing(proposal, folder, reply, new_name)
                for proposal, new_name in zip(proposals, names, strict=True)
            ]
            present = [pair for pair in zip(filings, proposals, strict=True) if not pair[0].error]
            for filing, proposal in present[:1]:
                filing.lesson = self._about(proposal, filing, reply)
            self._add_examples([filing for filing, _ in present[1:]])
            batch = self._trash_stubs([proposal for _, proposal in present], folder)
            self._settle([filing for filing, _ in present], on_each, batch)
            return filings

    def answer_groups(
        self, groups: Sequence[Group], trash: Sequence[Item] = (), on_each: OnEach = None
    ) -> list[Filing]:
        """A whole plan, as one batch. Its files are examples, which earn no trust."""
        with self._parts.writing():
            filings = [
                self._filing(proposal, folder, Reply("asked"), name)
                for folder, files in groups
                for proposal, name in files
            ]
            present = [filing for filing in filings if not filing.error]
            batch = 0
            for start in range(0, len(present), _EXAMPLES_AT_ONCE):
                self._add_examples(some := present[start : start + _EXAMPLES_AT_ONCE])
                batch = self._settle(some, on_each, batch)
            return filings + self.trash(trash, on_each, batch)

    def correct(
        self,
        item: Item,
        folder: str,
        reply: Reply,
        move: MoveRecord | None = None,
        name: str | None = None,
    ) -> Filing:
        """Teach about any file, whether it waits, was filed by the sorter or was learned from."""
        database, new_name = self._store.database, name or item.name
        with self._parts.writing():
            if is_being_written(item):
                raise Busy(item.path)
            filed = database.filing_of(item)
            earlier = lesson(database, filed.lesson) if filed and filed.lesson else None
            filing = Filing(item, folder, new_name, "answer", digest=digest_of(item))
            if earlier and filed and filed.path == item.path == os.path.join(folder, new_name):
                filing.target, filing.is_done = item.path, True  # It is known already.
                return filing
            move = move or (database.move(filed.move) if filed else None)
            if move and move.cause in UNCONFIRMED:
                answer = self._judgement(move, filing, reply)
            else:
                proposal = self._parts.propose(item)
                if (chosen := proposal.option_for(folder)) and not filed:
                    filing.then = () if reply.channel == "dragged" else chosen.steps
                arrived_as = reply.arrived_as or (earlier.arrived_as if earlier else "")
                answer = self._about(proposal, filing, reply, arrived_as)
                if earlier and earlier.folder == folder:  # Only its name is news.
                    answer.offered, answer.guess = earlier.offered, ""
                elif name is None:  # No name was put to the user.
                    answer.offered = ""
            answer.replaces = filed.lesson if filed else 0
            filing.lesson = answer
            self._settle([filing], None)
            return filing

    def refuse(self, proposal: Proposal, reply: Reply) -> int:
        """A bare no, against the first option. Returns the lesson, for `retract`."""
        with self._parts.writing():
            nowhere = Filing(proposal.item, "", proposal.item.name, "answer")
            answer = self._about(proposal, nowhere, reply)
            self._store.record([answer])
            self._tell_of_suspension(answer)
            return answer.id

    def retract(self, number: int) -> None:
        with self._parts.writing():
            self._store.record([events.Retract(number)])

    def trash(self, items: Sequence[Item], on_each: OnEach = None, batch: int = 0) -> list[Filing]:
        filings = [self._to_trash(item) for item in items]
        with self._parts.writing():
            self._parts.runner.carry_out(filings, on_each, batch)
        return filings

    def leave(self, items: Sequence[Item]) -> None:
        with self._parts.writing():
            marks = [events.Mark("left", i.path, i.stamp, birth_ns(i.path)) for i in items]
            self._store.record(marks)

    def unleave(self, items: Sequence[Item]) -> None:
        with self._parts.writing():
            self._store.record([events.Unmark("left", item.path) for item in items])

    def _filing(self, proposal: Proposal, folder: str, reply: Reply, name: str = "") -> Filing:
        """It has its error if the file is no longer what the answer was about."""
        item, chosen = proposal.item, proposal.option_for(folder)
        filing = Filing(item, folder, item.name, "answer")
        found = [Item.find(member.path) for member in item.members]
        stamps = [now.stamp for now in found if now]
        if found[0] is None:
            filing.error = Gone(item.path)
        elif stamps != [member.stamp for member in item.members] or is_being_written(item):
            filing.error = Busy(item.path)
        elif reply.channel != "dragged":
            filing.name = name or self._parts.name_for(proposal, folder)
            filing.then = chosen.steps if chosen else ()
            filing.is_trash = chosen is not None and chosen.is_trash
            filing.digest = digest_of(item)
        return filing

    def _to_trash(self, item: Item) -> Filing:
        return Filing(item, trash_folder(self._store.home.path), item.name, "answer", is_trash=True)

    def _trash_stubs(self, proposals: Sequence[Proposal], folder: str) -> int:
        options = (proposal.option_for(folder) for proposal in proposals)
        stubs = [self._to_trash(option.stub) for option in options if option and option.stub]
        return self._parts.runner.carry_out(stubs)

    def _add_examples(self, filings: Sequence[Filing]) -> None:
        read = self._parts.reader.read_each([filing.item for filing in filings])
        for filing, item in zip(filings, read, strict=False):
            filed = self._store.database.filing_of(item)
            filing.lesson = self._parts.lessons.example(item, filing.folder, filing.name)
            filing.lesson.replaces = filed.lesson if filed else 0

    def _about(
        self, proposal: Proposal, filing: Filing, reply: Reply, arrived_as: str = ""
    ) -> events.Answer:
        """The lesson from an answer to a proposal."""
        item, folder = proposal.item, filing.folder
        self._parts.reader.origin(item)  # By now, the browser may have noted it.
        answer = self._parts.lessons.answer(
            item, folder, reply.channel, filing.name, arrived_as or reply.arrived_as
        )
        answer.pinned, answer.meaning, answer.seconds = (
            reply.pinned,
            proposal.meaning,
            reply.seconds,
        )
        if folder and (filed := self._store.database.filing_of(item)):
            answer.replaces = filed.lesson
        chosen = proposal.option_for(folder)
        if reply.channel != "dragged":
            if proposal.guess:
                answer.guess, answer.probability = proposal.guess.folder, proposal.guess.probability
            if chosen and chosen.name_reason:
                answer.offered = chosen.name
            elif folder and not chosen and (offer := self._parts.name_offer(item, folder)):
                answer.offered = offer.name
        answer.right_rules = [rule.key for rule in chosen.rules] if chosen else []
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
            if rule.key not in answer.right_rules and rule.destination
        ]
        return answer

    def _judgement(self, move: MoveRecord, filing: Filing, reply: Reply) -> events.Answer:
        """The lesson from confirming or correcting a move that the user had not vouched for."""
        (chosen, given), arrived_as = os.path.split(move.target), os.path.basename(move.source)
        answer = self._parts.lessons.answer(
            filing.item, filing.folder, reply.channel, filing.name, arrived_as, move.time
        )
        answer.proposed, answer.judges = chosen, move.id
        # Left to themselves, people report only the wrong moves. A review hears of both sorts.
        if move.probability and reply.channel == "reviewed":
            answer.guess, answer.probability = chosen, move.probability
        if filing.folder == chosen:
            answer.right_rules = move.rules.split()
            answer.offered = given if unnumbered(given) != unnumbered(arrived_as) else ""
        else:
            answer.wrong_rules, answer.distrusts = move.rules.split(), chosen
            answer.overrules_trust = move.cause == "trust"
        return answer

    def _settle(self, filings: Sequence[Filing], on_each: OnEach, batch: int = 0) -> int:
        """Move the files with their lessons. One that is there already only teaches."""
        staying: list[events.Event] = []
        for filing in filings:
            if filing.is_trash:  # The trash is no folder to learn.
                filing.lesson = None
            elif os.path.join(filing.folder, filing.name) == filing.item.path and not filing.then:
                filing.target, filing.is_done = filing.item.path, True
                if filing.lesson and filing.lesson.replaces:
                    staying.append(events.Retract(filing.lesson.replaces))
                staying += [filing.lesson] if filing.lesson else []
        folders = sorted({filing.folder for filing in filings if filing.is_done})
        self._store.record([*new_places(self._store, folders), *staying] if staying else [])
        moving = [filing for filing in filings if not filing.is_done]
        batch = self._parts.runner.carry_out(moving, on_each, batch)
        for filing in filings:
            if filing.is_done and isinstance(filing.lesson, events.Answer):
                self._tell_of_suspension(filing.lesson)
        return batch

    def _tell_of_suspension(self, answer: events.Answer) -> None:
        for rule in self._store.rules_file.document.rules:
            if rule.mode == "always" and rule.key in answer.wrong_rules:
                self._store.warn(
                    f"The always rule for {rule.text} is suspended, and now only suggests. Set its"
                    ' "mode" back to "always" in rules.json to restore it.'
                )
