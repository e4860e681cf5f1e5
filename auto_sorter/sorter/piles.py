"""`sorter.pile()`: a plan for many files, to look through and edit. It prints nothing."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, overload

import numpy as np

from auto_sorter.errors import SorterError, plain_errors
from auto_sorter.files.item import Item
from auto_sorter.files.paths import canonical, is_within, safe_name, shorten
from auto_sorter.filing.filing import Filing, OnEach
from auto_sorter.filing.parts import Parts
from auto_sorter.filing.piles import LEAST_FILES
from auto_sorter.filing.piles.arrangement import CLUTTER, UNSURE, Arrangement, State, is_folder
from auto_sorter.filing.piles.clutter import find_clutter
from auto_sorter.filing.piles.plan import Plan, stays_whole
from auto_sorter.filing.piles.tree import PileGroup, rows
from auto_sorter.filing.proposal import Proposal
from auto_sorter.filing.typed_names import checked_name
from auto_sorter.learner.groups.grouping import halves
from auto_sorter.policy.arrays import Ints
from auto_sorter.senses.names import fold

__all__ = ["LEAST_FILES", "Edit", "PileFile", "PileFiles", "PileGroup", "PileReview", "PileTotals"]


class PileFile(NamedTuple):
    id: int
    path: str
    name: str
    new_name: str
    summary: str  # What it is; for clutter, why.
    size: int
    companions: int
    group: str
    state: str  # "open", "accepted" or "left"
    held: str  # Why accepting all passes it over.


class PileTotals(NamedTuple):
    files: int
    to_move: int
    to_trash: int
    freed_bytes: int
    new_folders: int
    open: int
    left: int


class Edit(NamedTuple):
    key: str  # The group to show next.
    message: str


class PileFiles(Sequence[PileFile]):
    """Makes only those records that are looked at."""

    def __init__(self, files: Ints, record: Callable[[int], PileFile]) -> None:
        self._files = files
        self._record = record

    def __len__(self) -> int:
        return len(self._files)

    def ids(self) -> list[int]:
        return list(self._files.tolist())

    @overload
    def __getitem__(self, index: int) -> PileFile: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[PileFile]: ...
    def __getitem__(self, index: int | slice) -> PileFile | Sequence[PileFile]:
        if isinstance(index, slice):
            return list(map(self._record, self._files[index].tolist()))
        return self._record(self._files.item(index))


class PileReview:
    """Nothing is moved or learned before `carry_out`. An edit of a folder covers all below it."""

    def __init__(
        self, parts: Parts, items: Sequence[Item], progress: Callable[[int, int], None] | None
    ) -> None:
        self._parts = parts
        with plain_errors():
            parts.refresh()
            self._root, proposer = parts.store.settings.root, parts.proposer()

            def proposals() -> Iterator[Proposal]:
                for done, proposal in enumerate(proposer.propose(sorted(items), thorough=True), 1):
                    if progress:
                        progress(done, len(items))
                    if not stays_whole(proposal):
                        yield proposal

            self._plan = Plan(parts, proposals())
            clutter = find_clutter(parts, self._plan.proposals)
            self._now = Arrangement(self._plan, clutter, proposer.judge)
        found = self._now.proposals
        self._sizes = np.array([sum(m.stamp.size for m in p.item.members) for p in found], int)
        self._texts = [fold(f"{p.item.name}\n{self._summary(n)}") for n, p in enumerate(found)]
        self._rows: list[PileGroup] | None = None

    # Looking

    def tree(self) -> list[PileGroup]:
        if self._rows is None:
            self._rows = rows(self._now, self._sizes, self._root)
        return self._rows

    def groups(self) -> list[PileGroup]:
        """Those that hold files themselves: the largest folders first, clutter last."""
        filled = (row for row in self.tree() if row.count)
        return sorted(filled, key=lambda row: -row.count if row.folder else 0)

    def files(self, key: str) -> PileFiles:
        return PileFiles(self._now.files(key), self._record)

    def search(self, text: str) -> PileFiles:
        """The files that have the text in their name, their summary or their folder."""
        wanted, now = fold(text.strip()), self._now
        is_found = np.array([wanted in own for own in self._texts], bool)
        folders = [now.number_of(row.key) for row in self.tree() if wanted in fold(row.title)]
        is_found |= np.isin(now.groups, folders)
        return PileFiles(np.flatnonzero(is_found & (now.states != State.DONE)), self._record)

    def folders(self) -> list[str]:
        """The planned ones and those that exist, as a person would type them."""
        planned = (row.title for row in self.tree() if row.folder)
        existing = (shorten(folder, self._root) for folder in sorted(self._parts.folders.existing))
        return list(dict.fromkeys((*planned, *existing)))

    def totals(self) -> PileTotals:
        tops = [row for row in self.tree() if not row.depth]
        files, left = sum(row.total for row in tops), sum(row.left for row in tops)
        to_move = sum(row.accepted for row in tops if row.folder)
        trashed = [file for file in self._now.clutter if self._is_trashed(file)]
        made = sum(row.is_new and row.accepted > 0 for row in self.tree())
        still_open = files - to_move - len(trashed) - left
        freed = int(self._sizes[trashed].sum())
        return PileTotals(files, to_move, len(trashed), freed, made, still_open, left)

    def item(self, file: int) -> Item:
        return self._now.proposals[file].item

    def items(self, key: str) -> list[Item]:
        return list(map(self.item, self._now.files(key).tolist()))

    def open_items(self) -> list[Item]:
        """Those that a question could still be asked about, which leftovers are not."""
        files = self._now.in_state(State.OPEN).tolist()
        return [self.item(file) for file in files if file < len(self._plan.proposals)]

    def _record(self, file: int) -> PileFile:
        now, item = self._now, self.item(file)
        state = State(now.states.item(file))
        return PileFile(
            *(file, item.path, item.name, now.name_of(file), self._summary(file)),
            size=self._sizes.item(file),
            companions=len(item.companions),
            group=now.key_of(file),
            state=state.name.lower(),
            held=now.objection(file) if state is State.OPEN else "",
        )

    def _summary(self, file: int) -> str:
        if clutter := self._now.clutter.get(file):
            return clutter.reason
        proposal = self._now.proposals[file]
        if proposal.item.is_folder:
            return "a whole folder"
        return proposal.facts.summary() if proposal.facts else ""

    def _is_trashed(self, file: int) -> bool:
        is_accepted: bool = self._now.states.item(file) == State.ACCEPTED
        return is_accepted and not is_folder(self._now.key_of(file))

    # Answering

    def accept(self, key: str) -> Edit:
        """A file that was left by itself stays so, unless the whole group was."""
        _need_folder(key)
        files = self._now.files(key)
        states = self._now.states[files]
        if (states != State.LEFT).any():
            files = files[states == State.OPEN]
        self._begin_edit()
        return _accepted(key, len(files), self._now.accept_in_bulk(files))

    def accept_all(self) -> Edit:
        """All that have a folder, and are neither held back nor left."""
        now, first = self._now, self.tree()[0].key if self.tree() else UNSURE
        has_folder = np.array(list(map(is_folder, now.keys)), bool)[now.groups]
        files = np.flatnonzero(has_folder & (now.states == State.OPEN))
        self._begin_edit()
        return _accepted(first, len(files), now.accept_in_bulk(files, is_yes_to_all=True))

    def accept_files(self, files: Sequence[int]) -> Edit:
        """Also those that are held back."""
        for file in files:
            _need_folder(self._now.key_of(file))
        return self._set(files, State.ACCEPTED, "Accepted {}")

    def trash(self, key: str) -> Edit:
        if not key.startswith(CLUTTER):
            raise SorterError("Only a group of clutter can go to the trash from here.")
        self._begin_edit()
        files = self._now.files(key)
        files = files[self._now.states[files] != State.LEFT]
        held = self._now.accept_in_bulk(files)
        return Edit(key, f"{_counted(len(files) - held)} will go to the trash{_held_note(held)}")

    def leave(self, key: str) -> Edit:
        return self._set(self._now.files(key).tolist(), State.LEFT, "{} will stay")._replace(
            key=key
        )

    def leave_files(self, files: Sequence[int]) -> Edit:
        return self._set(files, State.LEFT, "{} will stay")

    def reopen(self, key: str) -> Edit:
        return self._set(self._now.files(key).tolist(), State.OPEN, "Reopened {}")._replace(key=key)

    def _set(self, files: Sequence[int], state: State, message: str) -> Edit:
        self._begin_edit()
        self._now.states[np.array(files, int)] = state
        key = self._now.key_of(files[0]) if len(files) else UNSURE
        return Edit(key, message.format(_counted(len(files))))

    # Changing the plan

    def rename(self, key: str, name: str) -> Edit:
        """Give the folder another last part. If a sibling has that name, the two become one."""
        _need_folder(key)
        if not name.strip(". /\\"):
            raise SorterError("Give the folder a name, such as Invoices.")
        parts = [safe_name(part) for part in name.replace("\\", "/").split("/") if part.strip()]
        return self._redirect(key, canonical(os.path.join(os.path.dirname(key), *parts)))

    def redirect(self, key: str, folder: str) -> Edit:
        if "{" in folder:
            return self._scatter(self.files(key).ids(), folder, in_bulk=True)
        return self._redirect(key, self._resolve(folder))

    def merge(self, key: str, into: str) -> Edit:
        _need_folder(into)
        return self._redirect(key, into)

    def _redirect(self, key: str, folder: str) -> Edit:
        now, files = self._now, self._now.files(key)
        folder = self._usable(folder, key)
        self._begin_edit()
        numbers = np.arange(len(now.keys), dtype=now.groups.dtype)
        for number in np.unique(now.groups[files]).tolist():
            old = now.keys[number]
            is_inside = old != key and is_within(folder, old)
            numbers[number] = now.number_of(folder if is_inside else folder + old[len(key) :])
        sources = now.groups[files]
        now.groups[files] = numbers[sources]
        files = files[now.states[files] != State.LEFT]
        held = now.accept_in_bulk(files)
        # Only files that were alike in the first place show what else belongs with them.
        followed = now.attract(files, folder) if len(np.unique(sources)) == 1 else 0
        return Edit(
            folder, self._moved_note(len(files) - held, folder, followed) + _held_note(held)
        )

    def move(self, files: Sequence[int], folder: str) -> Edit:
        """These are the user's word, and open files that are like them follow."""
        if "{" in folder:
            return self._scatter(files, folder, in_bulk=False)
        now, chosen = self._now, np.array(files, int)
        place = self._usable(self._resolve(folder))
        self._begin_edit()
        now.groups[chosen], now.states[chosen] = now.number_of(place), State.ACCEPTED
        return Edit(place, self._moved_note(len(files), place, now.attract(chosen, place)))

    def _scatter(self, files: Sequence[int], typed: str, *, in_bulk: bool) -> Edit:
        """To a folder with placeholders. Filling them in may read each file again."""
        now, chosen = self._now, np.array(files, int)
        folders = [self._resolve(typed, self.item(file)) for file in files]
        usable = {folder: self._usable(folder) for folder in set(folders)}
        self._begin_edit()
        now.groups[chosen] = [now.number_of(usable[folder]) for folder in folders]
        now.states[chosen] = State.ACCEPTED
        held = now.accept_in_bulk(chosen) if in_bulk else 0
        message = f"{_counted(len(files) - held)} will go to {typed}{_held_note(held)}"
        return Edit(min(usable.values(), default=UNSURE), message)

    def split(self, key: str) -> Edit:
        """Part the group where its files differ most. A part with a name goes into a subfolder."""
        _need_folder(key)
        now, sketches = self._now, self._plan.sketches
        files = now.files(key, below=False)
        files = files[files < len(sketches)]
        if len(files) < 2:
            raise SorterError("This group cannot be split. Move single files out of it instead.")
        is_first = halves(sketches[files], least=max(1, len(files) // 10))
        larger, smaller = sorted((files[is_first], files[~is_first]), key=len, reverse=True)
        said = ("", *shorten(key, self._root).split("/"))
        names = self._plan.layout.name_parts([larger.tolist(), smaller.tolist()], said)
        if names[0] == names[1]:
            taken = {row.key for row in self.tree()}
            free = (f"Part {number}" for number in range(2, len(taken) + 3))
            names = ["", next(name for name in free if os.path.join(key, name) not in taken)]
        self._begin_edit()
        for part, name in zip((larger, smaller), names, strict=True):
            if name:
                now.groups[part] = now.number_of(os.path.join(key, safe_name(name)))
        now.states[files[now.states[files] == State.ACCEPTED]] = State.OPEN
        message = f"Split into {_counted(len(larger))} and {_counted(len(smaller))}"
        return Edit(now.key_of(smaller[0]), message)

    def rename_file(self, file: int, name: str) -> Edit:
        checked = checked_name(name, self.item(file))
        self._begin_edit()
        self._now.names[file] = checked
        return Edit(self._now.key_of(file), f"It will be called {checked}")

    def keep_names(self, files: Sequence[int]) -> Edit:
        self._begin_edit()
        self._now.names |= {file: self.item(file).name for file in files}
        key = self._now.key_of(files[0]) if files else UNSURE
        return Edit(key, f"{_counted(len(files))} will not be renamed")

    def undo_edit(self) -> Edit | None:
        if (file := self._now.undo_edit()) is None:
            return None
        self._rows = None
        return Edit(self._now.key_of(file), "Took back the last change")

    def _begin_edit(self) -> None:
        self._now.begin_edit()
        self._rows = None

    def _resolve(self, typed: str, item: Item | None = None) -> str:
        with plain_errors():
            return self._parts.resolve(typed, item)

    def _usable(self, folder: str, renamed: str = "") -> str:
        """A planned folder that is typed in another letter case is still that folder."""
        existing = self._now.nearest_existing(folder)
        first_new = os.path.join(existing, os.path.relpath(folder, existing).split(os.sep)[0])
        if folder != existing and os.path.lexists(first_new):
            raise SorterError(f"{shorten(first_new)} is a file, not a folder. Choose another name.")
        wanted = fold(os.path.join(folder, ""))
        for row in reversed(self.tree()):
            is_other = row.folder and row.is_new and not (renamed and is_within(row.key, renamed))
            if is_other and wanted.startswith(fold(row.key + os.sep)):
                return os.sep.join([row.key, *folder.split(os.sep)[row.key.count(os.sep) + 1 :]])
        return folder

    def _moved_note(self, count: int, folder: str, followed: int) -> str:
        note = f"{_counted(count)} will go to {shorten(folder, self._root)}"
        return f"{note}; {followed:,} alike followed" if followed else note

    # Confirming

    def carry_out(self, on_each: OnEach = None) -> list[Filing]:
        """File and trash what is accepted, as one batch. The review goes on with the rest."""
        now, trash, groups = self._now, [], defaultdict(list)
        accepted, left = now.in_state(State.ACCEPTED).tolist(), now.in_state(State.LEFT).tolist()
        for file in accepted:
            if not self._is_trashed(file):
                groups[now.key_of(file)].append((now.proposals[file], now.name_of(file)))
            elif self._is_still_clutter(file):
                trash.append(self.item(file))
        with self._parts.writing():
            self._parts.feedback.leave(list(map(self.item, left)))
            filings = self._parts.feedback.answer_groups(sorted(groups.items()), trash, on_each)
        now.finish(accepted + left)
        self._rows = None
        return filings

    def _is_still_clutter(self, file: int) -> bool:
        """A copy is the only one left if its original has gone in the meantime."""
        item, _, _, kept = self._now.clutter[file]
        if kept and not os.path.lexists(kept) and kept not in self._now.filed:
            self._parts.store.warn(f"{item.name} stays, as {shorten(kept)} is no longer there.")
            return False
        return True


def _need_folder(key: str) -> None:
    if key == UNSURE:
        raise SorterError("These files have no folder yet. Choose one for them first.")
    if not is_folder(key):
        raise SorterError("This is clutter. Send it to the trash, choose a folder, or leave it.")


def _accepted(key: str, files: int, held: int) -> Edit:
    return Edit(key, f"Accepted {_counted(files - held)}{_held_note(held)}")


def _counted(files: int) -> str:
    return "1 file" if files == 1 else f"{files:,} files"


def _held_note(held: int) -> str:
    return f"; {held:,} held back for an answer of their own" if held else ""
