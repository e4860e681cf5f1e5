"""A rule's condition: one test, joined to others by `or`, `and` and `unless`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from auto_sorter.rules.conditions.base import Test
from auto_sorter.rules.file_view import FileView, Reads, Undecided


class Condition(NamedTuple):
    """Holds if its test or an alternative does, as do all required and no excluded ones."""

    type: str
    pattern: str
    test: Test
    alternatives: Sequence["Condition"] = ()
    required: Sequence["Condition"] = ()
    excluded: Sequence["Condition"] = ()

    def holds(self, file: FileView, reading: Reads = Reads.WHOLE) -> bool:
        """Raises Undecided if the result hangs on a test that failed or reads more than allowed."""
        if not (self.test.reads or self.required or self.excluded or self.alternatives):
            return self.test.holds(file)
        try:
            # No file is opened for a condition that its name settles.
            return self._holds_within(file, Reads.NAME)
        except Undecided:
            if reading == Reads.NAME:
                raise
        return self._holds_within(file, reading)

    def _holds_within(self, file: FileView, reading: Reads) -> bool:
        doubt = None
        try:
            if not self._test_or_alternative_holds(file, reading):
                return False
        except Undecided as undecided:
            doubt = undecided
        for parts, wanted in ((self.required, True), (self.excluded, False)):
            for part in parts:
                try:
                    if part._holds_within(file, reading) != wanted:
                        return False
                except Undecided as undecided:
                    doubt = doubt or undecided
        if doubt:
            raise doubt
        return True

    def _test_or_alternative_holds(self, file: FileView, reading: Reads) -> bool:
        doubt = None
        try:
            if self.test.reads > reading:
                raise Undecided
            if self.test.holds(file):
                return True
        except Undecided as undecided:
            doubt = undecided
        for part in self.alternatives:
            try:
                if part._holds_within(file, reading):
                    return True
            except Undecided as undecided:
                doubt = doubt or undecided
        if doubt:
            raise doubt
        return False

    def parts(self) -> Iterator["Condition"]:
        """Itself and every condition within it."""
        yield self
        for part in (*self.alternatives, *self.required, *self.excluded):
            yield from part.parts()

    def wanted_parts(self) -> Iterator["Condition"]:
        """The parts that speak for a match: all that are not under an `unless`."""
        yield self
        for part in (*self.alternatives, *self.required):
            yield from part.wanted_parts()

    def necessary_parts(self) -> Iterator["Condition"]:
        """The parts whose own test passes for every file that matches."""
        if not self.alternatives:
            yield self
        for part in self.required:
            yield from part.necessary_parts()

    def __str__(self) -> str:
        words = [f'{self.type} "{self.pattern}"']
        words += (f"or {part._bracketed()}" for part in self.alternatives)
        if self.alternatives and (self.required or self.excluded):
            words = [f"({' '.join(words)})"]
        words += (f"and {part._bracketed()}" for part in self.required)
        words += (f"unless {part._bracketed()}" for part in self.excluded)
        return " ".join(words)

    def _bracketed(self) -> str:
        return f"({self})" if self.alternatives or self.required or self.excluded else str(self)
