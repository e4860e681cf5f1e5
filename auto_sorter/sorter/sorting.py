"""`sorter.sorting`: finding what waits, deciding about many files, and filing them."""

import os
from collections.abc import Callable, Iterator, Sequence

from auto_sorter.errors import plain_errors
from auto_sorter.files.item import Item
from auto_sorter.filing import planning
from auto_sorter.filing.filing import Filing, OnEach
from auto_sorter.filing.inbox import Waiting
from auto_sorter.filing.parts import Parts
from auto_sorter.filing.piles import LEAST_FILES
from auto_sorter.filing.proposal import Action, Proposal
from auto_sorter.filing.proposing import ANSWERING
from auto_sorter.filing.verdict import Occasion
from auto_sorter.storage.database.core import Marks


class Sorting:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def inboxes(self) -> list[str]:
        return [watched.path for watched in self._parts.store.settings.watch]

    def waiting_at(self, path: str) -> Waiting:
        """What waits in an inbox or in a folder to tidy, or else the one item at that path."""
        with plain_errors():
            return self._parts.inboxes().waiting_at(path)

    def count_waiting(self) -> tuple[int, list[str]]:
        """How many items wait in all inboxes, and why some inboxes cannot be read."""
        return self._parts.inboxes().count()

    def still_waiting(self, items: Sequence[Item]) -> list[Item]:
        """Those that are still there, and that the user has not left for good."""
        present = [item for item in items if os.path.lexists(item.path)]
        marks = Marks(self._parts.store.database, present)
        return [item for item in present if "left" not in marks.of(item)]

    def split_by_age(self, items: Sequence[Item]) -> tuple[list[Item], list[Item]]:
        """Today's arrivals, newest first, and the older ones."""
        return self._parts.inboxes().split_by_age(items, self._parts.store.clock())

    def decide(
        self,
        items: Sequence[Item],
        occasion: Occasion = ANSWERING,
        *,
        explain: bool = False,
        progress: Callable[[int, int], None] | None = None,
    ) -> list[Proposal]:
        """A proposal with its verdict for each item.

        Files to be asked about have their options only with `explain`, as those take reading.
        """
        self._parts.refresh()
        proposer = self._parts.proposer()
        wants_options = explain or occasion.accept_from is not None
        learned = wants_options or proposer.judge.could_trust()

        def proposals() -> Iterator[Proposal]:
            made = proposer.propose(items, thorough=False, occasion=occasion, learned=learned)
            for done, proposal in enumerate(made, 1):
                if progress:
                    progress(done, len(items))
                yield proposal

        with plain_errors():
            if not wants_options or len(items) < LEAST_FILES:
                return list(proposals())
            from auto_sorter.filing.piles.plan import with_group_options

            planned = with_group_options(self._parts, proposals())
            for proposal in planned:
                if proposal.options and proposal.options[0].is_planned:
                    proposal.verdict = proposer.judge.verdict(proposal, occasion)
            return planned

    def file(
        self, proposals: Sequence[Proposal], on_each: OnEach = None, *, dry_run: bool = False
    ) -> list[Filing]:
        """File those whose verdict is to do so now, as one batch. A dry run only plans them."""
        filings = [filing_for(p) for p in proposals if p.verdict.action is Action.FILE_NOW]
        if dry_run:
            planning.plan(self._parts.store, filings)
        else:
            self.carry_out(filings, on_each)
        return filings

    def carry_out(self, filings: Sequence[Filing], on_each: OnEach = None) -> None:
        if filings:
            with plain_errors():
                with self._parts.runner.transaction():
                    self._parts.note_drives()
                self._parts.runner.carry_out(filings, on_each)

    def describe_steps(self, filing: Filing) -> list[str]:
        """The steps of a planned filing besides the move of its main file, in words."""
        steps = filing.plan.steps[1:] if filing.plan else []
        return [planning.describe(step, self._parts.store.settings.root) for step in steps]


def filing_for(proposal: Proposal) -> Filing:
    """To file it under its first option without the user's word."""
    first, guess = proposal.options[0], proposal.guess
    return Filing(
        proposal.item,
        first.place,
        first.name,
        proposal.verdict.cause if proposal.automatic else "unconfirmed",
        rules=" ".join([rule.key for rule in first.rules]),
        probability=guess.probability if guess and guess.folder == first.place else 0.0,
        is_trash=first.is_trash,
        then=first.steps,
    )
