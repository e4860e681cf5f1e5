"""What the history says of steps: the intent before each is taken, and its result after."""

import contextlib
import json
import os
import time
from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec

from auto_sorter.files import system
from auto_sorter.files.item import Item
from auto_sorter.files.paths import ancestors
from auto_sorter.filing.filing import Filing, Plan
from auto_sorter.filing.folders import new_places
from auto_sorter.filing.steps.kinds import kind_named
from auto_sorter.filing.steps.step import PlannedStep
from auto_sorter.storage import events
from auto_sorter.storage.database import steps as stored_steps
from auto_sorter.storage.database.steps import StepRecord
from auto_sorter.storage.home import drafting, read_bytes
from auto_sorter.storage.store import Store

Lesson = events.Answer | events.Example
Role = Literal["main", "companion", "further"]
_HELD_LESSONS = "lessons-"


def as_planned(record: StepRecord) -> PlannedStep:
    item = Item(record.source, os.path.basename(record.source), record.stamp, False, 0.0)
    step = PlannedStep(record.kind, item, record.target, record.argument, record.undoes)
    step.made = record.made
    _identify(step, record.id)
    return step


def _identify(step: PlannedStep, number: int) -> None:
    step.id, step.tag = number, f"{number}-{step.item.stamp.inode}"


class Journal:
    """A lesson counts only once its move is done. Until then it is held in a file of its own."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def begin(self, filings: Sequence[tuple[Filing, Plan]], batch: int) -> None:
        """Make the intents durable, and give each step its id."""
        skew = self._store.clock() - time.time()
        steps, intents = [], []
        for filing, plan in filings:
            for step, role in _roles(plan):
                intent = events.Intent(
                    step.item.path,
                    step.target,
                    step.item.stamp,
                    filing.cause,
                    step.kind,
                    role,
                    step.argument,
                    batch,
                    step.undoes,
                    made=step.made,
                )
                if role == "main":
                    intent.rules, intent.probability = filing.rules, filing.probability
                    intent.arrived = int(step.item.touched + skew)
                    intent.digest = filing.digest and self._store.home.keyed(filing.digest)
                steps.append(step)
                intents.append(intent)
        self._store.record(intents)
        for step, intent in zip(steps, intents, strict=True):
            _identify(step, intent.id)
        lessons = []
        for filing, plan in filings:
            filing.move = plan.main.id
            if filing.lesson:
                filing.lesson.move = plan.main.id
                lessons.append(filing.lesson)
        if lessons:
            path = os.path.join(self._store.home.running, f"{_HELD_LESSONS}{intents[0].id}.json")
            with drafting(path) as file:
                file.write(json.dumps(msgspec.to_builtins(lessons)).encode())

    def held_lessons(self) -> dict[int, Lesson]:
        """By the move that each waits for."""
        lessons: list[Lesson] = []
        for path in self._held_files():
            with contextlib.suppress(ValueError):
                lessons += msgspec.convert(json.loads(read_bytes(path)), list[Lesson])
        return {lesson.move: lesson for lesson in lessons}

    def drop_held_lessons(self) -> None:
        if (paths := self._held_files()) and not stored_steps.unfinished_steps(
            self._store.database
        ):
            for path in paths:
                os.unlink(path)

    def _held_files(self) -> list[str]:
        folder = self._store.home.running
        names = os.listdir(folder)
        return [os.path.join(folder, name) for name in names if name.startswith(_HELD_LESSONS)]

    def conclude(self, outcomes: Sequence[tuple[Plan, str, Lesson | None]]) -> None:
        """Record what came of each plan, given with its cause and its lesson."""
        # Consequences come before results, so that a torn write cannot lose them.
        consequences: list[events.Event] = []
        results: list[events.Event] = []
        touched: set[str] = set()
        in_use: set[str] = set()
        undone: list[int] = []
        for plan, cause, lesson in outcomes:
            main = plan.main
            # The main step comes last: while it has no result, recovery looks at its item again.
            for step in plan.steps[::-1]:
                if not step.is_done:
                    _clear_up(step)
                    results.append(events.Failed(step.id))
                    continue
                results.append(done := _result(step))
                left = step.item.path.rpartition(os.sep)[0]
                folder = step.target.rpartition(os.sep)[0]
                touched.update((left, folder))
                if step.undoes:
                    undone.append(step.undoes)
                if step is main and step.undoes:
                    consequences.append(
                        events.Mark("undone", step.target, done.stamp, done.born_ns)
                    )
                elif step is main and step.kind != "trash" and folder != left:
                    in_use.add(folder)
                    done.used = "" if cause == "answer" else folder
                    done.trusted = cause == "trust"
            if plan.further and not main.is_done and _has_begun(plan) and not main.undoes:
                # Otherwise its rule would take the same steps again at every run.
                consequences.append(events.Mark("undone", main.item.path, main.item.stamp))
            if lesson and main.is_done:
                consequences += [events.Retract(lesson.replaces)] if lesson.replaces else []
                consequences.append(lesson)
        for folder in touched - {""}:
            system.sync_folder(folder)
        places = new_places(self._store, sorted(in_use))
        self._store.record([*self._take_back(undone), *places, *consequences, *results])
        self.drop_held_lessons()

    def _take_back(self, steps: Sequence[int]) -> Iterator[events.Event]:
        for record in stored_steps.steps_among(self._store.database, steps) if steps else ():
            _clear_up(as_planned(record))
            if record.lesson:
                yield events.Retract(record.lesson)
            if record.role == "main" and record.kind != "trash":
                yield events.Distrust(os.path.dirname(record.target), record.cause == "trust")


def _roles(plan: Plan) -> Iterator[tuple[PlannedStep, Role]]:
    yield plan.main, "main"
    for step in plan.companions:
        yield step, "companion"
    for step in plan.further:
        yield step, "further"


def _has_begun(plan: Plan) -> bool:
    return any(step.is_done or step.error for step in plan.further) and plan.moves_last


def _clear_up(step: PlannedStep) -> None:
    """After a step has failed or been undone: the folders made for it go, if they are empty."""
    kind_named(step.kind).clear_up(step)
    for folder in ancestors(step.target)[1 : step.made + 1] if step.made else ():
        with contextlib.suppress(OSError):
            os.rmdir(folder)


def _result(step: PlannedStep) -> events.Done:
    try:
        stamp, born_ns = system.stamp_and_birth(step.target or step.item.path)
    except OSError:  # Someone has moved it on already.
        stamp, born_ns = step.item.stamp, 0
    return events.Done(step.id, stamp, born_ns)
