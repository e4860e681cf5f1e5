"""One item on its way to a folder, and what came of it."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from auto_sorter.errors import SorterError
from auto_sorter.files.item import Item
from auto_sorter.filing.steps.step import PlannedStep, Step
from auto_sorter.storage import events


class Filing(Struct):
    item: Item
    folder: str
    name: str
    cause: events.Cause
    rules: str = ""
    probability: float = 0.0
    is_trash: bool = False
    then: Sequence[Step] = ()
    digest: str = ""
    lesson: events.Answer | events.Example | None = None
    # For an undo: gives its steps, from the paths that are promised to others.
    plan_undo: Callable[[set[str]], Plan] | None = None
    # What came of it. One that is done has an error if a further step failed.
    plan: Plan | None = None
    target: str = ""
    error: SorterError | None = None
    is_done: bool = False
    move: int = 0


class Plan(Struct):
    """The steps of one filing. The main file and its companions move together or not at all."""

    main: PlannedStep
    companions: Sequence[PlannedStep] = ()
    further: Sequence[PlannedStep] = ()

    @property
    def steps(self) -> list[PlannedStep]:
        """In the order of the history."""
        return [self.main, *self.companions, *self.further]

    @property
    def moves_last(self) -> bool:
        """Nothing can be done to a file in the trash, and an undo works backwards."""
        return self.main.kind == "trash" or bool(self.main.undoes)


OnEach = Callable[[Filing], None] | None
