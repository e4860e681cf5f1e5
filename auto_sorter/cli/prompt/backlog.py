"""Many waiting files as one preview, grouped by folder, to accept in groups."""

import re
from collections.abc import Callable, Collection

from auto_sorter.cli.prompt.keyboard import Keyboard, Quit, keyword
from auto_sorter.cli.render import output
from auto_sorter.cli.render.tally import Tally
from auto_sorter.files.item import Item
from auto_sorter.files.paths import shorten
from auto_sorter.filing.feedback import Reply
from auto_sorter.filing.proposal import Proposal
from auto_sorter.sorter.core import Sorter

_GROUPED_FROM_PROBABILITY = 0.25
_PROPOSALS_BETWEEN_CHECKS = 25
_SHOWN_GROUPS = 15
_EXAMPLE_CHARACTERS = 20
_OTHER_COLUMNS = 21
_LISTED_FILES = 200


def numbers_in(text: str, known: Collection[int]) -> list[int] | None:
    """From `1 3-5, 8`; None if that is anything else."""
    if not re.fullmatch(r"(\d{1,6}(-\d{1,6})?([\s,]+|$))+", text):
        return None
    spans = re.findall(r"(\d+)(?:-(\d+))?", text)
    numbers = [n for first, last in spans for n in range(int(first), int(last or first) + 1)]
    return list(dict.fromkeys(numbers)) if numbers and all(n in known for n in numbers) else None


class Backlog:
    def __init__(self, sorter: Sorter, keyboard: Keyboard, tally: Tally) -> None:
        self._sorter = sorter
        self._keyboard = keyboard
        self._tally = tally
        self.unseen: list[Item] = []
        self._by_folder: dict[str, list[Proposal]] = {}  # Under "": those to ask about one by one.
        self._numbers: dict[int, str] = {}  # A folder keeps its number as others are accepted.

    def __bool__(self) -> bool:
        return bool(self.unseen or self._by_folder)

    def offer(self, is_overtaken: Callable[[], bool]) -> list[Item]:
        """Take one answer. Return the files that are now to be asked about one by one."""
        if not self._prepare(is_overtaken):
            return []
        self._show()
        while True:
            answer = self._keyboard.ask(
                "Accept which?  1 3-5 · all · p 2 list · e 2 ask about each · s skip ▸ ",
                unless=is_overtaken,
            )
            word, _, rest = answer.lower().partition(" ")
            action = keyword(word)
            if action == "q":
                raise Quit
            if action == "s" or not (answer or self._keyboard.is_person):
                self._by_folder = {}
                return []
            is_about_each = action in ("p", "e")
            chosen = self._chosen(rest.strip() or "all" if is_about_each else answer.lower())
            if not chosen:
                output.warn("  Give the numbers of the groups to accept, such as 1 3-5, or all.")
            elif action == "p":
                self._list(chosen)
            elif action == "e" or chosen == [""]:
                return [
                    proposal.item for folder in chosen for proposal in self._by_folder.pop(folder)
                ]
            else:
                for folder in filter(None, chosen):
                    self._accept(folder, self._by_folder.pop(folder))
                return []

    def _prepare(self, is_overtaken: Callable[[], bool]) -> bool:
        """A new download goes first, even in the middle of this."""
        total, proposer = len(self.unseen), self._sorter.proposer()
        with output.progress("Looking at older files") as advance:
            while self.unseen:
                if is_overtaken():
                    return False
                chunk = self.unseen[:_PROPOSALS_BETWEEN_CHECKS]
                del self.unseen[:_PROPOSALS_BETWEEN_CHECKS]
                for proposal in proposer.propose(chunk, thorough=False):
                    if not proposal.is_in_place:
                        self._by_folder.setdefault(_group_of(proposal), []).append(proposal)
                advance(total - len(self.unseen), total)
        numbered = set(self._numbers.values())
        for folder in sorted(self._by_folder, key=lambda f: (not f, -len(self._by_folder[f]))):
            if folder not in numbered:
                self._numbers[len(self._numbers) + 1] = folder
        return bool(self._by_folder)

    def _open(self) -> dict[int, str]:
        """The groups on screen. Only those can be accepted."""
        numbers = [(n, folder) for n, folder in self._numbers.items() if folder in self._by_folder]
        return dict(numbers[:_SHOWN_GROUPS] + [pair for pair in numbers if not pair[1]])

    def _show(self) -> None:
        root, width, rows = self._sorter.store.settings.root, output.console().width, []
        for number, folder in self._open().items():
            group = self._by_folder[folder]
            sure = sum(p.options[0].probability for p in group) / len(group) if folder else None
            name = shorten(folder, root) if folder else "(unsure: asked one by one)"
            name = output.elided(name, width - _OTHER_COLUMNS - _EXAMPLE_CHARACTERS)
            example = output.elided(group[0].item.name, _EXAMPLE_CHARACTERS)
            rows.append(
                (number, name, f"{len(group):,}", output.percent(sure) if sure else "", example)
            )
        total = sum(map(len, self._by_folder.values()))
        output.say("", f"{output.counted(total, 'older file')}, by where they would go:", bold=True)
        output.table((">", "Folder", ">Files", ">Sure", "Such as"), rows)
        if len(self._by_folder) > len(rows):
            output.say(f"{len(self._by_folder) - len(rows)} smaller groups follow these.", dim=True)

    def _chosen(self, text: str) -> list[str]:
        shown = self._open()
        numbers = list(shown) if text == "all" else numbers_in(text, shown)
        return [shown[number] for number in numbers or ()]

    def _list(self, folders: list[str]) -> None:
        names = [proposal.item.name for folder in folders for proposal in self._by_folder[folder]]
        output.say(*(f"  {name}" for name in names[:_LISTED_FILES]))
        if len(names) > _LISTED_FILES:
            output.say(
                f"  and {len(names) - _LISTED_FILES:,} more; `sort --dry-run` lists them all."
            )

    def _accept(self, folder: str, group: list[Proposal]) -> None:
        with self._tally.moving(len(group)) as on_each:
            orders = self._sorter.answer(group, folder, Reply("asked"), on_each)
        self._tally.add(orders)


def _group_of(proposal: Proposal) -> str:
    for first in proposal.options[:1]:
        is_special = first.is_trash or proposal.duplicate_of or proposal.item.is_folder
        if first.probability >= _GROUPED_FROM_PROBABILITY and not is_special:
            return first.place
    return ""
