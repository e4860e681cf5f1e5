"""What the sorter suggests for a file."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from auto_sorter.files.item import Item
from auto_sorter.filing.steps.step import Step
from auto_sorter.rules.rule import Rule


@dataclass(slots=True)
class Option:
    place: str  # `folder`, as text
    probability: float
    reasons: list[str]
    name: str  # What the file would be called there.
    rules: list[Rule] = field(default_factory=list)
    is_trash: bool = False
    steps: list[Step] = field(default_factory=list)  # What its rules do besides the move.
    is_planned: bool = False  # A pile's plan chose it.

    @property
    def folder(self) -> Path:
        return Path(self.place)


@dataclass(slots=True)
class Proposal:
    item: Item
    options: list[Option] = field(default_factory=list)
    automatic: bool = False
    is_granted: bool = False  # An `always` rule chose the first option.
    asking: str = ""  # Why it is not automatic.
    needs_answer: bool = False  # Not even `--yes` files it.
    is_delayed: bool = False  # Only something that passes, such as an unplugged drive, holds it.
    notes: list[str] = field(default_factory=list)  # Rules that could not be checked, and why.
    duplicate_of: str | None = None
    origin: str | None = None
    # The learner's own first choice, whatever the rules say.
    guess: str = ""
    guess_probability: float = 0.0
    is_trusted: bool = False  # It passed the gate, or would have but for a spot check.
    meaning: dict[str, float] | None = None

    @property
    def path(self) -> Path:
        return Path(self.item.path)

    @property
    def is_in_place(self) -> bool:
        """Whether the file is where its first option would put it."""
        first = self.options[0] if self.options else None
        return first is not None and first.place + os.sep + first.name == self.item.path
