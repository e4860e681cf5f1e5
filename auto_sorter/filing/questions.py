"""The queue of questions: what to ask next, acting on each answer, and taking answers back."""

import contextlib
import os
import re
import threading
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from auto_sorter.errors import plain_errors
from auto_sorter.files import ready
from auto_sorter.files.item import Item, Stamp
from auto_sorter.files.paths import shorten
from auto_sorter.filing import piles
from auto_sorter.filing.feedback import Reply
from auto_sorter.filing.filing import Filing, OnEach
from auto_sorter.filing.parts import Parts
from auto_sorter.filing.proposal import Action, Proposal
from auto_sorter.senses.kinds import kind_of
from auto_sorter.senses.names import ending_of, fold, is_meaningless

SMALLEST_GROUP = 3
OLD_FILES_ASKED_SINGLY = 10  # More than this many are a pile.
_GROUP_SAMPLE = 20  # If too few of this many alike names make a group, the rest are not read.
_CAMERA_NAME = re.compile(r"(?!SCAN)[A-Z_]{1,4}[_-]?\d")  # IMG_4821, DSC01234, PXL_2026…
_SHOT_KINDS = ("picture", "video")


class Question(NamedTuple):
    """About one item, or about several that take one answer."""

    proposals: list[Proposal]

    @property
    def first(self) -> Proposal:
        return self.proposals[0]

    @property
    def items(self) -> list[Item]:
        return [proposal.item for proposal in self.proposals]


class Undone(NamedTuple):
    filings: list[Filing]  # The moves back
    unmoved: list[Item]  # What had been left, skipped or refused


class _Answer(Struct):
    """What it takes to undo one answer."""

    moves: list[int] = []
    unmoved: list[Item] = []
    is_left: bool = False
    refusal: int = 0  # The lesson of a bare no


class _Entry(NamedTuple):
    item: Item
    shape: str  # What it shares with the names that it may be grouped with; empty for none


class Questions:
    """New arrivals come first, alike files together, and a pile last. It prints nothing.

    `add`, `withdraw` and `note_filed` may be called from another thread. As many as `pile_from`
    of today's files at once count as a pile too.
    """

    def __init__(self, parts: Parts, pile_from: int) -> None:
        self._parts = parts
        self._pile_from = pile_from
        self._lock = threading.RLock()
        self._queue: dict[str, _Entry] = {}  # The next question is the last.
        self._pile: dict[str, Item] = {}
        self._in_hand: set[str] = set()
        self._put_back: set[tuple[str, Stamp]] = set()  # Queued already when a watcher sees them
        self._answers: list[_Answer] = []
        self._folders: tuple[set[str], list[str]] | None = None

    def prepare(self) -> None:
        """Load what was learned now, so that the first question is quick."""
        self._parts.folders.learner()

    # The queue.

    def divide(self, fresh: Sequence[Item], old: Sequence[Item]) -> tuple[list[Item], list[Item]]:
        """Today's files and the older ones, as those to ask about singly and those of a pile."""
        if len(fresh) >= self._pile_from and len(fresh) + len(old) >= piles.LEAST_FILES:
            return [], [*fresh, *old]
        if len(old) > OLD_FILES_ASKED_SINGLY:
            return list(fresh), list(old)
        return [*fresh, *old], []

    def add(self, fresh: Sequence[Item], old: Sequence[Item] = ()) -> None:
        """Both newest first."""
        singly, pile = self.divide(fresh, old)
        with self._lock:
            self.add_pile(pile)
            for item in reversed(singly):
                if (item.path, item.stamp) in self._put_back:
                    self._put_back.remove((item.path, item.stamp))
                elif item.path not in self._in_hand:
                    self._queue[item.path] = _Entry(item, _shape(item))

    def add_pile(self, items: Sequence[Item]) -> None:
        with self._lock:
            self._pile |= {item.path: item for item in items}

    def ask_next(self, items: Sequence[Item], *, grouped: bool = False) -> None:
        """Put these at the head of the queue, however many they are."""
        with self._lock:
            for item in reversed(items):
                self._queue.pop(item.path, None)
                self._queue[item.path] = _Entry(item, _shape(item) if grouped else "")

    def withdraw(self, items: Sequence[Item]) -> None:
        with self._lock:
            for item in items:
                self._queue.pop(item.path, None)
                self._pile.pop(item.path, None)
                self._in_hand.discard(item.path)

    def count(self) -> int:
        """How many items are still to be asked about singly."""
        return len(self._queue)

    def has_more(self) -> bool:
        return bool(self._queue or self._pile)

    def waiting(self) -> list[Item]:
        with self._lock:
            return [*(entry.item for entry in self._queue.values()), *self._pile.values()]

    def is_withdrawn(self) -> bool:
        """Whether the files of the latest question have been dealt with elsewhere."""
        return not self._in_hand

    def take_pile(self) -> list[Item]:
        with self._lock:
            items, self._pile, self._in_hand = list(self._pile.values()), {}, set()
        return items

    def next(self, *, tidying: bool = False) -> Question | None:
        """Its proposals are made now, so that each answer informs the next.

        Their verdict may be to file them, if an answer has made that automatic. When
        `tidying`, a file is asked about even if it seems to be where it belongs.
        """
        while paths := self._pop_alike():
            with plain_errors():
                proposals = self._group(paths)
            with self._lock:
                self._in_hand = {proposal.item.path for proposal in proposals}
                for path in self._in_hand:
                    self._queue.pop(path, None)
            if proposals and is_open(proposals[0], tidying=tidying):
                return Question(proposals)
        return None

    def _pop_alike(self) -> list[str]:
        """The next path, and those of queued names that differ from it only in digits."""
        with self._lock:
            self._in_hand = set()
            if not self._queue:
                return []
            path, (_, shape) = self._queue.popitem()
            self._in_hand = {path}
            others = reversed(self._queue.items()) if shape else ()
            alike = [path, *(other for other, entry in others if entry.shape == shape)]
        return alike if len(alike) >= SMALLEST_GROUP else [path]

    def _group(self, paths: list[str]) -> list[Proposal]:
        """For the first path, and for the others that would get the same question."""
        self._parts.refresh()
        sample = self._propose(paths[:_GROUP_SAMPLE])
        if not sample or sample[0].item.path != paths[0]:
            return []
        first = sample[0]
        group = [proposal for proposal in sample if _asks_the_same(first, proposal)]
        if len(group) < SMALLEST_GROUP:
            return [first]
        return group + [p for p in self._propose(paths[_GROUP_SAMPLE:]) if _asks_the_same(first, p)]

    def _propose(self, paths: list[str]) -> list[Proposal]:
        items = _as_they_are_now(paths)
        return list(self._parts.proposer().propose(items, thorough=True)) if items else []

    # What an answer may need.

    def folders(self) -> list[str]:
        """The user's folders, as they would be typed. The same list while none has changed."""
        folders, root = self._parts.folders, self._parts.store.settings.root
        if self._folders is None or self._folders[0] is not folders.existing:
            if not folders.existing:
                folders.look()
            found = folders.existing.union(folders.children(root))
            self._folders = folders.existing, [shorten(path, root) for path in found]
        return self._folders[1]

    def name_in(self, proposal: Proposal, folder: str) -> str:
        return self._parts.name_for(proposal, folder)

    def preview(self, item: Item) -> list[str]:
        """The file's metadata and opening text."""
        content = self._parts.reader.content(item)
        lines = [f"{key}: {value}" for key, value in content.metadata.items()]
        lines += (line for line in content.text.splitlines() if line.strip())
        return lines or [content.problem or "Nothing to show."]

    # Answers.

    def move(
        self,
        question: Question,
        folder: str,
        reply: Reply,
        on_each: OnEach = None,
        *,
        name: str | None = None,
        keep_names: bool = False,
    ) -> list[Filing]:
        """`name` is for a single file. Otherwise each gets the name offered, or keeps its own."""
        feedback = self._parts.feedback
        filings = feedback.answer(question.proposals, folder, reply, on_each, name, keep_names)
        self.note_filed(filings)
        return filings

    def move_each(
        self, question: Question, template: str, reply: Reply, on_each: OnEach = None
    ) -> list[Filing]:
        """File each under its own name, in the folder that a template gives for it."""
        by_folder: dict[str, list[Proposal]] = {}
        for proposal in question.proposals:
            by_folder.setdefault(self._parts.resolve(template, proposal.item), []).append(proposal)
        filings = []
        for folder, proposals in by_folder.items():
            filings += self._parts.feedback.answer(
                proposals, folder, reply, on_each, keep_names=True
            )
        self.note_filed(filings)
        return filings

    def trash(self, question: Question) -> list[Filing]:
        filings = self._parts.feedback.trash(question.items)
        self.note_filed(filings)
        return filings

    def refuse(self, question: Question, reply: Reply) -> None:
        """A bare no, which counts against the first option."""
        has_option = bool(question.first.shown_options)
        lesson = self._parts.feedback.refuse(question.first, reply) if has_option else 0
        self._answers.append(_Answer(unmoved=question.items, refusal=lesson))

    def leave(self, question: Question) -> None:
        items = _as_they_are_now([item.path for item in question.items])
        self._parts.feedback.leave(items)
        self._answers.append(_Answer(unmoved=items, is_left=True))

    def skip(self, question: Question) -> None:
        self._answers.append(_Answer(unmoved=question.items))

    def note_filed(self, filings: Sequence[Filing], *, follows_answer: bool = False) -> None:
        """Let `undo` take these back: by themselves, or with the answer that they follow from."""
        moves = [filing.move for filing in filings if filing.is_done and filing.move]
        with self._lock:
            if follows_answer and self._answers:
                self._answers[-1].moves += moves
            elif moves:
                self._answers.append(_Answer(moves))

    def undo(self, on_each: OnEach = None) -> Undone | None:
        """Take back the last answer of any sort, and queue its files again."""
        with self._lock:
            if not self._answers:
                return None
            answer = self._answers.pop()
        with self._parts.writing():
            filings = self._parts.undo.take_back(answer.moves, on_each)
            if answer.is_left:
                self._parts.feedback.unleave(answer.unmoved)
            if answer.refusal:
                self._parts.feedback.retract(answer.refusal)
        self.note_put_back(filings)
        self.ask_next(answer.unmoved, grouped=True)
        return Undone(filings, answer.unmoved)

    def note_put_back(self, filings: Sequence[Filing]) -> None:
        paths = [filing.target for filing in reversed(filings) if filing.is_done]
        items = _as_they_are_now(paths)
        with self._lock:
            self._put_back.update((item.path, item.stamp) for item in items)
            if len(items) > OLD_FILES_ASKED_SINGLY and len({_shape(i) for i in items}) > 1:
                self.add_pile(items)
            else:
                self.ask_next(items, grouped=True)


def is_open(proposal: Proposal, *, tidying: bool) -> bool:
    """Whether anything is left to do or to ask. A dump has taught that its files belong there."""
    is_doubted = tidying and not proposal.granted and not proposal.item.is_folder
    return proposal.verdict.action is not Action.LEAVE or is_doubted


def _as_they_are_now(paths: Sequence[str]) -> list[Item]:
    """Those that still exist, with their companions."""
    listed: dict[str, Item] = {}
    if len(paths) > 1:  # One listing of a folder, rather than one for each file.
        for folder in set(map(os.path.dirname, paths)):
            with contextlib.suppress(OSError):
                listed |= {item.path: item for item in ready.list_inbox(folder, False)[0]}
    items = []
    for path in paths:
        if item := listed.get(path):
            items.append(item)
        elif item := Item.find(path):
            items.append(ready.with_companions(item))
    return items


def _shape(item: Item) -> str:
    """A browser's or scanner's default name has none. A camera's at least says what took it."""
    is_shot = _CAMERA_NAME.match(item.name) and kind_of(ending_of(item.name)) in _SHOT_KINDS
    return re.sub(r"\d+", "#", fold(item.name)) if is_shot or not is_meaningless(item.name) else ""


def _asks_the_same(one: Proposal, other: Proposal) -> bool:
    def gist(proposal: Proposal) -> object:
        facts = proposal.facts
        about = [fact and fact.value for fact in (facts.issuer, facts.doctype)] if facts else None
        places = [option.place for option in proposal.shown_options[:1]]
        return proposal.verdict.action, places, about

    return not (one.duplicate_of or other.duplicate_of) and gist(one) == gist(other)
