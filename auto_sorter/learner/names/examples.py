"""Filed names, and the shapes that each can be read as."""

from collections.abc import Iterable, Sequence
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from auto_sorter.learner.names.pattern import Pattern, Slot, pieces


class Shape(NamedTuple):
    """Fixed texts, with a slot of some kind between each two."""

    texts: tuple[str, ...]
    kinds: tuple[str, ...]

    def filled(self, slots: Sequence[str]) -> str:
        return "".join(text + slot for text, slot in zip(self.texts, [*slots, ""], strict=True))


class Explained:
    """A stem with its pattern."""

    def __init__(self, name: str, pattern: Pattern) -> None:
        self.stem = name[: pattern.length]
        self.pattern = pattern
        self.sketch = pattern.sketch_bits

    @cached_property
    def shapes(self) -> dict[Shape, tuple[Slot, ...]]:
        """`2026-11 Acme` is a date and ` Acme`, and also a date, a space and some words."""
        firm = [slot.start for slot in self.pattern.slots if not slot.is_optional]
        shapes = {}
        # Each is a reading of the stem up to some position: its fixed texts, and its slots.
        begun: list[tuple[int, tuple[str, ...], tuple[Slot, ...]]] = [(0, (), ())]
        for position, texts, slots in begun:
            next_date = next((start for start in firm if start >= position), len(self.stem))
            if next_date == len(self.stem):
                kinds = tuple([slot.kind for slot in slots])
                shapes[Shape((*texts, self.stem[position:]), kinds)] = slots
            begun += [
                (slot.end, (*texts, self.stem[position : slot.start]), (*slots, slot))
                for slot in self.pattern.slots
                if position <= slot.start <= next_date  # A date is never fixed text.
            ]
        return shapes

    @cached_property
    def words(self) -> str:
        """Without its dates and numbers."""
        stem = self.stem
        for start, end, kind, *_ in self.pattern.slots:
            if kind != "words":
                stem = stem[:start] + " " * (end - start) + stem[end:]
        return " ".join(stem.split())

    @cached_property
    def quoted(self) -> set[str]:
        """The words of the name that its file mentions."""
        return {piece[0] for piece in pieces(self.stem) if piece.start() in self.pattern.quoted}

    def is_written_like(self, shape: Shape, backers: Sequence[Backer]) -> bool:
        """Whether it has that shape, with its dates laid out as some of the backers' are."""
        if shape not in self.shapes:
            return False
        return all(
            any(slot.traits[0] in backer.slots[index].traits for backer in backers)
            for index, slot in enumerate(self.shapes[shape])
            if slot.kind == "date"
        )


class Kinship(Enum):
    """How an example's folder stands to the one in which a file is to be named."""

    SAME = "same"
    SERIES = "series"  # `Bills/2026` to `Bills/2027`
    SIBLING = "sibling"  # `Bills/Water` to `Bills/Power`


class Example(NamedTuple):
    """A filed file, as it bears on the naming of another."""

    name: Explained
    sender: str
    folder: str
    kinship: Kinship
    previous: str  # The name that was given just before, in any folder.
    weight: float  # Before its likeness and its age are counted.
    is_typed: bool = False  # By the user, in place of the name that it had or was offered.

    @property
    def is_borrowed(self) -> bool:
        return self.kinship is Kinship.SIBLING


class Voter(NamedTuple):
    example: Example
    weight: float
    is_alike: bool  # From the same sender, or nearly the same in its words.


class Backer(NamedTuple):
    """A voter whose name can be read as some shape, with these slots."""

    voter: Voter
    slots: tuple[Slot, ...]


def backers_by_shape(voters: Iterable[Voter]) -> dict[Shape, list[Backer]]:
    backers: dict[Shape, list[Backer]] = {}
    for voter in voters:
        for shape, slots in voter.example.name.shapes.items():
            backers.setdefault(shape, []).append(Backer(voter, slots))
    return backers
