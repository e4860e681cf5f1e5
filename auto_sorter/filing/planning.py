"""From filings to their steps. The dry run prints this plan, and the real run carries it out."""

import functools
import os
from collections import Counter
from collections.abc import Sequence

from auto_sorter.errors import SorterError, plain_errors
from auto_sorter.files import drives
from auto_sorter.files.item import Item
from auto_sorter.files.paths import ancestors, is_within, shorten
from auto_sorter.filing.filing import Filing, Plan
from auto_sorter.filing.steps.kinds import kind_named
from auto_sorter.filing.steps.step import PlannedStep
from auto_sorter.senses.names import fold
from auto_sorter.storage.store import Store

_MANY_FILES = 20


def plan(store: Store, filings: Sequence[Filing]) -> None:
    """Give each filing its plan or its error. Nothing changes on disk."""
    planner = _Planner(store, filings)
    with plain_errors():
        for filing in filings:
            try:
                filing.plan, filing.error = planner.plan(filing), None
                filing.target = filing.plan.main.target
            except SorterError as error:
                filing.plan = None
                filing.error = SorterError(f"{shorten(filing.item.path)} stays: {error}")


def describe(step: PlannedStep, root: str) -> str:
    return kind_named(step.kind).describe(step, root)


class _Planner:
    def __init__(self, store: Store, filings: Sequence[Filing]) -> None:
        self._home = store.home.path
        self._mounts = store.database.places("drive")
        self._promised: set[str] = set()
        self._missing = functools.cache(self._count_missing)
        counts = Counter([filing.folder for filing in filings])
        self._listings = {
            folder: _folded_names(folder)
            for folder, count in counts.items()
            if count >= _MANY_FILES
        }

    def plan(self, filing: Filing) -> Plan:
        item = filing.item
        if item.is_folder or item.companions:
            self._check_folders(item, filing.folder)
        missing = self._missing(filing.folder)
        if filing.plan_undo:
            undo = filing.plan_undo(self._promised)
            self._promise(undo.steps)
            return undo
        if filing.is_trash:
            moves = self._steps("trash", item, filing.folder)
        elif not item.companions and (step := self._plain_move(filing, missing)):
            moves = [step]
        else:
            moves = self._steps("move", item, os.path.join(filing.folder, filing.name))
        plan = Plan(moves[0], moves[1:])
        if filing.then:
            placed = item if filing.is_trash else _after(item, moves)
            plan.further = [
                planned
                for kind, wanted in filing.then
                if (argument := kind_named(kind).argument_for(item, wanted)) is not None
                for planned in self._steps(kind, placed, argument)
            ]
        return plan

    def _check_folders(self, item: Item, destination: str) -> None:
        for folder in (member.path for member in item.members if member.is_folder):
            if is_within(destination, folder):
                raise SorterError("a folder cannot go inside itself. Choose another folder.")
            if is_within(self._home, folder):
                raise SorterError("it holds the sorter's own home. Move it by hand.")

    def _plain_move(self, filing: Filing, missing: int) -> PlannedStep | None:
        """Where many files go to one folder, one listing shows which of their names are free."""
        taken = () if missing else self._listings.get(filing.folder)
        target = filing.folder + os.sep + filing.name
        if taken is None or target in self._promised or (taken and fold(filing.name) in taken):
            return None
        self._promised.add(target)
        return PlannedStep("move", filing.item, target, made=missing)

    def _steps(self, kind: str, item: Item, argument: str) -> list[PlannedStep]:
        steps = kind_named(kind).plan(item, argument, self._promised)
        self._promise(steps)
        return steps

    def _promise(self, steps: Sequence[PlannedStep]) -> None:
        for step in steps:
            if step.target:
                self._promised.add(step.target)
                missing = self._missing(step.target.rpartition(os.sep)[0])
                step.made = 0 if step.kind == "trash" else missing

    def _count_missing(self, folder: str) -> int:
        """How many folders must be made for this one to exist. Raises if they cannot be."""
        if drive := drives.absent_drive(folder, self._mounts):
            raise SorterError(
                f"the drive at {shorten(drive)} is not there. Plug it in, or make that folder."
            )
        places = ancestors(folder)
        nearest = next(filter(os.path.lexists, places), folder)
        if not os.path.isdir(nearest):
            raise SorterError(
                f"{shorten(nearest)} is a file, not a folder. Rename it, or choose another folder."
            )
        return places.index(nearest)


def _after(item: Item, moves: Sequence[PlannedStep]) -> Item:
    """The item as it will be once it has moved."""
    main, *companions = (
        move.item._replace(path=move.target, name=os.path.basename(move.target)) for move in moves
    )
    return (
        item
        if main.path == item.path
        else main._replace(companions=tuple(companions), keeps_name=item.keeps_name)
    )


def _folded_names(folder: str) -> set[str] | None:
    try:
        return set(map(fold, os.listdir(folder)))
    except FileNotFoundError:
        return set()
    except OSError:
        return None
