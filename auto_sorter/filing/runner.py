"""Carrying out steps, and putting right what a crash or an error left half done."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence

from auto_sorter.errors import SorterError
from auto_sorter.files import drives, system
from auto_sorter.files.item import Item, Stamp
from auto_sorter.files.paths import ancestors, shorten
from auto_sorter.files.trash import trash_folder
from auto_sorter.filing import planning
from auto_sorter.filing.filing import Filing, OnEach, Plan
from auto_sorter.filing.journal import Journal, as_planned
from auto_sorter.filing.steps.kinds import kind_named
from auto_sorter.filing.steps.step import PlannedStep, Surroundings
from auto_sorter.storage import events
from auto_sorter.storage.database import steps as stored_steps
from auto_sorter.storage.database.steps import StepRecord
from auto_sorter.storage.store import Store

FILINGS_PER_SYNC = 10_000
_ATTEMPTS_AT_A_NAME = 5


class _NameTaken(SorterError):
    """Something took the planned name before the step could."""


class Runner:
    """`progress` hears of a long copy, with a label, the bytes done and those in all."""

    def __init__(self, store: Store, progress: Callable[[str, int, int], None]) -> None:
        self._store = store
        self._journal = Journal(store)
        self._surroundings = Surroundings(
            trash_folder(store.home.path),
            store.home.log,
            store.warn,
            lambda done, total: progress("Copying", done, total),
        )
        self._made: set[str] = set()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """Be the only writer, with whatever a dead process left half done put right."""
        with self._store.locked():
            self._recover()
            yield

    def carry_out(self, filings: Sequence[Filing], on_each: OnEach = None, batch: int = 0) -> int:
        """Each filing ends done or with its error. `on_each` hears of it just before.

        They are one batch for `undo`. Its number is returned, for later filings to join it.
        """
        for start in range(0, len(filings), FILINGS_PER_SYNC):
            waiting = filings[start : start + FILINGS_PER_SYNC]
            for _ in range(_ATTEMPTS_AT_A_NAME):
                with self.transaction():
                    batch = batch or self._store.last_event() + 1  # No earlier run has this one.
                    self._attempt(waiting, batch, on_each)
                waiting = [filing for filing in waiting if _can_try_again(filing)]
                if not waiting:
                    break
        return batch

    def _attempt(self, filings: Sequence[Filing], batch: int, on_each: OnEach) -> None:
        planning.plan(self._store, filings)
        planned = [(filing, filing.plan) for filing in filings if filing.plan]
        self._made = set()
        try:
            self._journal.begin(planned, batch)
            # Together they need fewer syncs. What fails here is tried again, and told, at its step.
            with contextlib.suppress(OSError):
                self._make_folders(_first_into_new_folders([plan for _, plan in planned]))
            for filing, plan in planned:
                if on_each:
                    on_each(filing)
                self._run(filing, plan)
            self._journal.conclude([(plan, f.cause, f.lesson) for f, plan in planned])
        except BaseException:
            # Ctrl-C is handled like a crash at that point. What fails here, the next start does.
            with contextlib.suppress(SorterError, OSError), self.transaction():
                for filing, _ in planned:
                    record = self._store.database.move(filing.move)
                    filing.is_done = record is not None and record.state == "done"
            raise

    def _run(self, filing: Filing, plan: Plan) -> None:
        if not plan.further:
            self._move_item(plan)
        elif plan.main.undoes:
            for step in plan.further:  # One that cannot be undone does not stop the rest.
                self._do(step)
            self._move_item(plan)
        elif plan.moves_last:
            if all(map(self._do, plan.further)):
                self._move_item(plan)
        elif self._move_item(plan):
            all(map(self._do_to_moved, plan.further))
        filing.is_done = plan.main.is_done
        if plan.further or not filing.is_done:
            filing.error = self._error(plan)

    def _move_item(self, plan: Plan) -> bool:
        """The main file goes last, so that where it is, its companions are too."""
        if all(map(self._do, plan.companions)) and self._do(plan.main):
            return True
        self._reverse([step for step in plan.companions if step.is_done])
        return False

    def _do_to_moved(self, step: PlannedStep) -> bool:
        """On another drive, the file has a new stamp."""
        with contextlib.suppress(OSError):
            step.item = step.item._replace(stamp=Stamp.of(os.lstat(step.item.path)))
        return self._do(step)

    def _do(self, step: PlannedStep) -> bool:
        try:
            if step.made and step.target.rpartition(os.sep)[0] not in self._made:
                self._make_folders([step])
            kind_named(step.kind).do(step, self._surroundings)
            step.is_done = True
        except SorterError as error:
            step.error = error
        except OSError as error:
            attempt = f"Cannot {planning.describe(step, self._store.settings.root)}"
            kind = _NameTaken if isinstance(error, FileExistsError) else SorterError
            step.error = kind.from_os(attempt, error)
        return step.is_done

    def _make_folders(self, steps: Iterable[PlannedStep]) -> None:
        missing = {step.target.rpartition(os.sep)[0]: step.made for step in steps if step.made}
        parents: set[str] = set()
        for folder in missing.keys() - self._made:
            os.makedirs(folder, exist_ok=True)
            parents.update(ancestors(folder)[1 : missing[folder] + 1])
        for parent in sorted(parents):
            system.sync_folder(parent)
        self._made.update(missing)

    def _error(self, plan: Plan) -> SorterError | None:
        """The first failure and, in a chain of steps, what was and was not done."""
        failed = next((step for step in plan.steps if step.error), None)
        if failed is None or failed.error is None:
            return None
        if not plan.further or not any(step.is_done for step in (plan.main, *plan.further)):
            return failed.error
        return SorterError(f"{failed.error} {self._account(plan)}")

    def _account(self, plan: Plan) -> str:
        sentences = []
        for title, is_done in (("Done", True), ("Not done", False)):
            steps = (step for step in (plan.main, *plan.further) if step.is_done == is_done)
            if told := [planning.describe(step, self._store.settings.root) for step in steps]:
                sentences.append(f"{title}: {'; '.join(told)}.")
        return " ".join(sentences)

    def _reverse(self, moved: Sequence[PlannedStep]) -> None:
        """Bring back the companions of a file that did not move."""
        found = [(step, item) for step in moved if (item := Item.find(step.target))]
        self._store.record([events.Reversal(step.id, item.stamp) for step, item in found])
        for step, item in found:
            self._move_back(step, item.stamp)

    def _move_back(self, step: PlannedStep, stamp: Stamp) -> None:
        there = Item(step.target, os.path.basename(step.target), stamp, False, 0.0)
        back = PlannedStep("move", there, step.item.path, tag=f"{step.id}-back")
        if not kind_named("move").recover(back):
            back.item = Item.find(step.target) or there
            if not self._do(back):
                self._store.warn(f"{back.error} The rest of its set has stayed there.")
                return
        step.is_done = False

    def _recover(self) -> None:
        """Finish or roll back the steps that have no result. The caller holds the lock."""
        by_item: dict[int, list[StepRecord]] = {}
        for record in stored_steps.unfinished_steps(self._store.database):
            by_item.setdefault(record.main or record.id, []).append(record)
        if not by_item:
            self._journal.drop_held_lessons()
            return
        mounts, lessons = self._store.database.places("drive"), self._journal.held_lessons()
        outcomes = []
        for records in by_item.values():
            main = records[0]
            paths = (path for record in records for path in (record.source, record.target) if path)
            if any(drives.absent_drive(os.path.dirname(path), mounts) for path in paths):
                continue
            try:
                plan = self._recover_item(records)
            except OSError as error:
                attempt = f"Cannot finish the move of {shorten(main.source)}"
                self._store.warn(str(SorterError.from_os(attempt, error)))
                continue
            outcomes.append((plan, main.cause, None if main.lesson else lessons.get(main.id)))
        self._journal.conclude(outcomes)

    def _recover_item(self, records: Sequence[StepRecord]) -> Plan:
        steps = [(record, as_planned(record)) for record in records]
        plan = Plan(
            steps[0][1],
            [step for record, step in steps if record.role == "companion"],
            [step for record, step in steps if record.role == "further"],
        )
        for record, step in steps:
            if record.state == "reversing":
                step.is_done = True
                self._move_back(step, record.stamp)
            elif record.role != "further" or plan.main.is_done or plan.moves_last:
                step.is_done = kind_named(step.kind).recover(step)
        if not plan.main.is_done:
            self._reverse([step for step in plan.companions if step.is_done])
        if plan.further and len({step.is_done for step in (plan.main, *plan.further)}) > 1:
            self._store.warn(f"Filing {plan.main.item.name} was cut short. {self._account(plan)}")
        return plan


def _first_into_new_folders(plans: Sequence[Plan]) -> list[PlannedStep]:
    """A move for each missing folder, unless another step will put a folder there or above it."""
    moves = {plan.main.target.rpartition(os.sep)[0]: plan.main for plan in plans if plan.main.made}
    with_folders = (p for p in plans if p.main.item.is_folder or p.companions or p.further)
    targets = {step.target for plan in with_folders for step in plan.steps}
    return [move for folder, move in moves.items() if targets.isdisjoint(ancestors(folder))]


def _can_try_again(filing: Filing) -> bool:
    return isinstance(filing.error, _NameTaken) and not filing.is_done
