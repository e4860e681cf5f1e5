"""`Sorter`: the one service behind the commands, the daemon and the API."""

import functools
import os
import time
import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Self

from auto_sorter.errors import SorterError, plain_errors
from auto_sorter.files.item import Item
from auto_sorter.files.paths import as_path, printable, real_path, shorten
from auto_sorter.filing.feedback import Reply
from auto_sorter.filing.filing import Filing
from auto_sorter.filing.inbox import item_at
from auto_sorter.filing.parts import Parts
from auto_sorter.filing.proposal import Option, Proposal
from auto_sorter.filing.typed_names import checked_name
from auto_sorter.filing.undo import Replaced
from auto_sorter.senses.names import fold, split_name
from auto_sorter.sorter.answers import Answers
from auto_sorter.sorter.moves import Moves
from auto_sorter.sorter.sorting import Sorting, filing_for
from auto_sorter.storage.home import Home
from auto_sorter.storage.store import Store, no_progress

if TYPE_CHECKING:
    from pathlib import Path

    from auto_sorter.filing.learning import LearningResult
    from auto_sorter.filing.questions import Questions
    from auto_sorter.filing.reports import Reports
    from auto_sorter.sorter.history import History
    from auto_sorter.sorter.piles import PileReview
    from auto_sorter.sorter.rules import Rules
    from auto_sorter.sorter.watching import Watching

__all__ = ["Option", "Proposal", "Sorter", "SorterError"]

AnyPath = str | os.PathLike[str]


def _warn(message: str) -> None:
    warnings.warn(printable(message), stacklevel=2)


class Sorter:
    """Proposes, moves and learns. Use each in one thread; several may share a home.

    `warn` hears of what went less than well, such as a suspended rule, and `progress` of long
    work, as a label, the amount done and the total. With `last_good_rules`, a broken rules.json
    is no reason to refuse, as long as an earlier version is known.
    """

    def __init__(
        self,
        home: AnyPath | None = None,
        clock: Callable[[], float] = time.time,
        *,
        warn: Callable[[str], None] = _warn,
        progress: Callable[[str, int, int], None] = no_progress,
        last_good_rules: bool = False,
    ) -> None:
        with plain_errors():
            store = Store(Home(home), clock, warn, progress)
            try:
                self._parts = Parts(store, progress)
                self._open(last_good_rules)
            except BaseException:
                store.close()
                raise
        self.sorting = Sorting(self._parts)
        self.moves = Moves(self._parts)
        self.answers = Answers(self._parts)

    def _open(self, last_good_rules: bool) -> None:
        store = self._parts.store
        store.refresh()
        with store.home.lock.attempt() as is_ours:
            if is_ours:
                store.home.sweep()
                with self._parts.runner.transaction():
                    store.publish()
        if store.rules_file.problem and not (last_good_rules and store.rules_file.is_usable):
            raise store.rules_file.problem
        self._parts.refresh()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._parts.rest()
        self._parts.store.close()

    def propose(self, path: AnyPath) -> Proposal:
        """Where a file belongs, and under what name. It moves and teaches nothing."""
        with plain_errors():
            self._parts.refresh()
            item = item_at(path)
            self._parts.reader.expect(item)
            return self._parts.propose(item, afresh=True)

    def apply(self, proposal: Proposal) -> Path:
        """File it under the first option, unconfirmed; return the new path."""
        if not proposal.options:
            raise SorterError(f"There is no option for {proposal.item.name}. Use teach() instead.")
        if proposal.is_in_place and not proposal.options[0].steps:
            return proposal.path
        filing = filing_for(proposal)
        self.sorting.carry_out([filing])
        return self._outcome(filing)

    def teach(self, path: AnyPath, folder: AnyPath, name: str | None = None) -> Path:
        """The user's word: move the file there and learn. A relative folder starts at the root.

        Without `name` the file keeps its own, unless `folder` ends in a new name for it.
        """
        with self._parts.writing():
            item = item_at(path)
            place = self._parts.resolve(os.fspath(folder), item)
            if name is None and _ends_in_name(os.fspath(folder), place, item):
                place, name = os.path.split(place)
            new_name = None if name is None else checked_name(name, item)
            filing = self._parts.feedback.correct(item, place, Reply(), name=new_name)
        return self._outcome(filing)

    def undo(self) -> Path | None:
        """Take back the last move and what it taught; return the file's path, if there was one."""
        with self._parts.writing():
            filings = self.moves.undo(self.moves.last(1))
            if filings and isinstance(replaced := filings[0].error, Replaced):
                self.moves.give_up([replaced.move])
                raise SorterError(
                    f"{shorten(replaced.item.path)} is no longer the file that was moved there, so"
                    " it stays. If it is the same document saved anew, move it by hand. The next"
                    " undo takes the move before it."
                )
        return self._outcome(filings[0]) if filings else None

    def learn(
        self,
        folders: Sequence[AnyPath] = (),
        *,
        quick: bool = False,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> LearningResult:
        """Learn from files that are filed already, in these folders or those of `learn_from`."""
        from auto_sorter.filing.learning import Learning

        parts = self._parts
        with plain_errors():
            parts.refresh()
            roots = [real_path(os.fspath(folder)) for folder in folders]
            for root in () if folders else parts.store.settings.learn_from:
                if os.path.isdir(root):
                    roots.append(root)
                elif not quick:
                    parts.store.warn(f"Skipped {shorten(root)}, which is not there.")
            result = Learning(parts).run(roots, quick, progress)
            parts.store.publish()
        return result

    def _outcome(self, filing: Filing) -> Path:
        if filing.error and not filing.is_done:
            raise filing.error
        if filing.error:
            self._parts.store.warn(str(filing.error))
        return as_path(filing.target)

    # The rest serves the commands and the daemon, and may change between releases.

    @property
    def root(self) -> str:
        return self._parts.store.settings.root

    @property
    def home(self) -> str:
        return self._parts.store.home.path

    @functools.cached_property
    def rules(self) -> Rules:
        from auto_sorter.sorter.rules import Rules

        return Rules(self._parts)

    @functools.cached_property
    def history(self) -> History:
        from auto_sorter.sorter.history import History

        return History(self._parts)

    @functools.cached_property
    def watching(self) -> Watching:
        from auto_sorter.sorter.watching import Watching

        return Watching(self._parts)

    def questions(self, *, pile_from: int = 201) -> Questions:
        from auto_sorter.filing.questions import Questions

        return Questions(self._parts, pile_from)

    def reports(self, days: float | None = None, under: str | None = None) -> Reports:
        from auto_sorter.filing.reports import Reports

        return Reports(self._parts.store, days, self.resolve(under) if under else None)

    def pile(self, items: Sequence[Item], progress: Callable[[int, int], None]) -> PileReview:
        from auto_sorter.sorter.piles import PileReview

        return PileReview(self._parts, items, progress)

    def resolve(self, folder: AnyPath, item: Item | None = None) -> str:
        """The folder that a person means. With an item, placeholders are filled in for it."""
        return self._parts.resolve(os.fspath(folder), item)


def _ends_in_name(typed: str, place: str, item: Item) -> bool:
    """As `Bills/new.pdf` does for a PDF, unless there is such a folder."""
    ending = "" if item.is_folder else fold(split_name(item.name)[1])
    return bool(ending) and fold(typed).endswith(ending) and not os.path.isdir(place)
