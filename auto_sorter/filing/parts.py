"""The parts of one sorter, wired together. Only `Sorter` and what lies behind it hold them."""

import contextlib
import functools
import os
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from auto_sorter.errors import SorterError, plain_errors
from auto_sorter.files.item import Item
from auto_sorter.files.paths import absolute, canonical
from auto_sorter.filing.feedback import Feedback
from auto_sorter.filing.folders import Folders, new_places
from auto_sorter.filing.inbox import Inboxes
from auto_sorter.filing.lessons import Lessons
from auto_sorter.filing.proposal import Proposal
from auto_sorter.filing.proposing import Proposer
from auto_sorter.filing.reading import FileReader
from auto_sorter.filing.runner import Runner
from auto_sorter.filing.undo import Undo
from auto_sorter.rules.file_view import FileView, Undecided
from auto_sorter.rules.templates import fill_in
from auto_sorter.storage.store import Store

if TYPE_CHECKING:
    from auto_sorter.filing.naming import NameOffer, Namer
    from auto_sorter.filing.new_folders import NewFolders


class Parts:
    """Names and new folders are imported on first use: a run by rules alone needs neither."""

    def __init__(self, store: Store, progress: Callable[[str, int, int], None]) -> None:
        self.store = store
        self.progress = progress
        self.folders = Folders(store)
        self.reader = FileReader(store, self.folders)
        self.lessons = Lessons(self)
        self.runner = Runner(store, progress)
        self.feedback = Feedback(self)
        self.undo = Undo(store, self.folders, self.lessons, self.runner)
        self._latest: tuple[object, Proposal] | None = None
        self._drives_noted_for: object = None
        self._told_problem = ""
        self._is_writing = False

    @functools.cached_property
    def namer(self) -> Namer:
        from auto_sorter.filing.naming import Namer

        return Namer(self.store, self.reader)

    @functools.cached_property
    def new_folders(self) -> NewFolders:
        from auto_sorter.filing.new_folders import NewFolders

        return NewFolders(self)

    def inboxes(self) -> Inboxes:
        store = self.store
        return Inboxes(store.home.path, store.rules_file.document, store.database, store.clock)

    def proposer(self) -> Proposer:
        return Proposer(self)

    def refresh(self) -> None:
        """Take in what other processes and editors have changed."""
        self.store.refresh()
        problem = str(self.store.rules_file.problem or "")
        if problem and problem != self._told_problem:
            self.store.warn(f"{problem} The last good rules stay in force until then.")
        self._told_problem = problem

    def rest(self) -> None:
        """Free what only work needs. The next call takes it up again."""
        self._latest = None
        for name in ("namer", "new_folders"):
            vars(self).pop(name, None)
        self.reader.rest()
        self.folders.rest()
        self.store.rest()

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Be the only writer. What is learned meanwhile reaches rules.json at the end."""
        if self._is_writing:
            yield
            return
        with plain_errors(), self.runner.transaction():
            self.refresh()
            self.note_drives()
            self._is_writing = True
            try:
                yield
            finally:
                self._is_writing = False
            self.store.publish()

    def note_drives(self) -> None:
        """Drives are noted while they are there, so that their absence shows later."""
        document = self.store.rules_file.document
        if self._drives_noted_for is not document.raw_settings:
            self._drives_noted_for = document.raw_settings
            places = {document.settings.root, *document.folders()}
            self.store.record(new_places(self.store, places, in_use=False))

    def propose(self, item: Item, *, afresh: bool = False) -> Proposal:
        """An answer mostly follows its own proposal, which then need not be made again."""
        state = item, self.store.last_event(), self.store.rules_file.document
        if afresh or self._latest is None or self._latest[0] != state:
            self._latest = state, next(self.proposer().propose([item], thorough=True))
        return self._latest[1]

    def name_offer(self, item: Item, folder: str) -> NameOffer | None:
        if not self.store.settings.rename or item.keeps_name:
            return None
        return self.namer.offer(item, folder)

    def name_for(self, proposal: Proposal, folder: str) -> str:
        """What the file would be called in any folder, whether that is an option or not."""
        named = proposal.option_for(folder) or self.name_offer(proposal.item, folder)
        return named.name if named else proposal.item.name

    def resolve(self, typed: str, item: Item | None = None) -> str:
        """The folder that a person means. With an item, placeholders are filled in for it."""
        if not typed.strip() or "\0" in typed:
            raise SorterError("The folder has no usable name. Give one such as Documents/Invoices.")
        folder = self._absolute(typed)
        if item and "{" in typed and not os.path.isdir(folder):
            try:
                folder = self._absolute(
                    fill_in(typed, FileView(item, self.reader, self.store.clock()))
                )
            except Undecided as reason:
                raise SorterError(f"Cannot fill in {typed}: {reason}. Type it in full.") from None
        return canonical(folder)

    def _absolute(self, text: str) -> str:
        root = self.store.settings.root
        return os.path.normpath(text) if os.path.isabs(text) else absolute(text, root)
