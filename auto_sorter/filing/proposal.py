"""What the sorter suggests for a file, and what is to be done about it."""

import enum
import os
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from auto_sorter.files.item import Item
from auto_sorter.files.paths import as_path
from auto_sorter.filing.steps.step import Step
from auto_sorter.rules.rule import Rule

if TYPE_CHECKING:
    from pathlib import Path

    from auto_sorter.learner.learner import Guess
    from auto_sorter.senses.facts import Facts
    from auto_sorter.storage.events import Cause

_LEAST_SHOWN_PROBABILITY = 0.025


class Action(enum.Enum):
    FILE_NOW = "file now"
    FILE_LATER = "file later"
    ASK = "ask"
    LEAVE = "leave"


class Verdict(NamedTuple):
    action: Action
    reason: str = ""  # Why it is not filed now.
    cause: Cause = "unconfirmed"  # On what authority it is filed.
    due: float = 0.0  # When the delay of an automatic move ends. 0 if something else holds it.


_UNDECIDED = Verdict(Action.ASK)


class Option(Struct):
    place: str  # `folder`, as text
    probability: float
    reasons: list[str]
    name: str  # What the file would be called there.
    rules: list[Rule] = []
    is_trash: bool = False
    steps: list[Step] = []  # What its rules do besides the move.
    is_planned: bool = False  # A pile's plan chose it.
    is_specific: bool = False  # More than the file's type and size speaks for it.
    name_reason: str = ""  # Set if the name was learned, rather than kept or given by a rule.
    is_name_earned: bool = True
    stub: Item | None = None  # A filed, shorter start of this file, which would go to the trash.

    @property
    def folder(self) -> Path:
        return as_path(self.place)


def _doubts_nothing(folder: str) -> str:
    return ""


def _forbids_nothing(folder: str) -> bool:
    return False


class Proposal(Struct):
    item: Item
    options: list[Option] = []
    verdict: Verdict = _UNDECIDED
    notes: list[str] = []  # Rules that could not be checked, and why.
    facts: Facts | None = None  # None if it was settled without being read.
    duplicate_of: str | None = None
    origin: str | None = None
    # What the verdict is worked out from.
    granted: int = 0  # How many options come from `always` rules.
    doubt_about: Callable[[str], str] = _doubts_nothing  # Why only an answer may file it there.
    marks: Collection[str] = ()
    forbids: Callable[[str], bool] = _forbids_nothing
    guess: Guess | None = None  # The learner's own first choice, whatever the rules say.
    runner_up: float = 0.0
    is_trusted: bool = False  # It passed the gate, or would have but for a spot check.
    meaning: dict[str, float] | None = None

    @property
    def path(self) -> Path:
        return as_path(self.item.path)

    @property
    def automatic(self) -> bool:
        """Whether an `always` rule or earned trust files it now."""
        return self.verdict.action is Action.FILE_NOW and self.verdict.cause != "unconfirmed"

    @property
    def asking(self) -> str:
        """Why it is not automatic."""
        return self.verdict.reason

    @property
    def shown_options(self) -> list[Option]:
        """Those likely enough to put before a person."""
        return [o for o in self.options if o.probability >= _LEAST_SHOWN_PROBABILITY]

    @property
    def is_in_place(self) -> bool:
        """Whether the file is where its first option would put it."""
        first = self.options[0] if self.options else None
        return first is not None and first.place + os.sep + first.name == self.item.path

    def option_for(self, folder: str) -> Option | None:
        return next((option for option in self.options if option.place == folder), None)
