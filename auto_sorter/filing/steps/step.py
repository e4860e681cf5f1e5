"""What a step is, and what each kind of step must be able to do."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from auto_sorter.errors import SorterError
from auto_sorter.files.item import Item


class Step(NamedTuple):
    """A step as a rule asks for it. The argument is a folder, a tag or a command."""

    kind: str
    argument: str


class PlannedStep(Struct):
    """One step on one file, and what came of it."""

    kind: str
    item: Item  # Where the file is when the step is taken.
    target: str = ""  # What the step makes, if anything. Missing folders above it are made.
    argument: str = ""  # What else recovery and undo must know. It is kept in the history.
    undoes: int = 0
    id: int = 0
    made: int = 0  # How many of the folders above the target are made for it.
    tag: str = ""  # Names its temporary files, so that recovery finds them.
    is_done: bool = False
    is_uncertain: bool = False  # Recovery could not tell whether it had been taken.
    error: SorterError | None = None


class Surroundings(NamedTuple):
    """What a step may use besides its file."""

    trash: str  # The folder.
    log: str  # The file.
    warn: Callable[[str], None]
    progress: Callable[[int, int], None]  # Bytes done, and in all.


class StepKind:
    """Its methods raise SorterError or OSError, and then have changed nothing."""

    def argument_for(self, unmoved: Item, argument: str) -> str | None:
        """The argument for `plan`, judged before the item moves. None if there is nothing to do."""
        return argument

    def plan(self, item: Item, argument: str, promised: set[str]) -> list[PlannedStep]:
        """The steps for an item, which need not be at its path yet. Nothing changes on disk.

        Targets are free, and not among the paths that are `promised` to other steps.
        """
        raise NotImplementedError

    def describe(self, step: PlannedStep, root: str) -> str:
        """Such as `copy to Backup/a.pdf`."""
        raise NotImplementedError

    def do(self, step: PlannedStep, surroundings: Surroundings) -> None:
        raise NotImplementedError

    def recover(self, step: PlannedStep) -> bool:
        """Finish or roll back a step that was cut short or never begun; tell whether it is done."""
        raise NotImplementedError

    def undo(
        self, done: PlannedStep, result: Item | None, trash: str, promised: set[str]
    ) -> list[PlannedStep]:
        """The steps, of any kind, that take this one back. They get `undoes` from the caller.

        `result` is what the step made, if that is still at the target.
        """
        raise NotImplementedError

    def clear_up(self, step: PlannedStep) -> None:
        """Remove what is left beside the target once the step has failed or been undone."""
