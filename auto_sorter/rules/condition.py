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
    alternatives: Sequence[Condition] = ()
    required: Sequence[Condition] = ()
    excluded: Sequence[Condition] = ()

    def holds(self, file: FileView, reading: Reads = Reads.WHOLE) -> bool:
        """Raises Undecided if the result hangs on a test that failed or reads more than allowed."""
        if not (self.test.reads or self.required or self.excluded or self.alternatives):
            return self.test.holds(file)
        # No file is opened for a condition that its name settles.
        result = self._result(file, Reads.NAME)
        if isinstance(result, Undecided) and reading != Reads.NAME:
            result = self._result(file, reading)
        if isinstance(result, Undecided):
            raise type(result)(*result.args)
        return result

    def _result(self, file: FileView, reading: Reads) -> bool | Undecided:
        result = self._own_result(file, reading)
        for part in self.alternatives:
            if result is not True and (other := part._result(file, reading)) is not False:
                result = other is True or result or other
        if result is False:
            return False
        for parts, wanted in ((self.required, True), (self.excluded, False)):
            for part in parts:
                other = part._result(file, reading)
                if isinstance(other, Undecided):
                    result = other if result is True else result
                elif other != wanted:
                    return False
        return result

    def _own_result(self, file: FileView, reading: Reads) -> bool | Undecided:
        if self.test.reads > reading:
            return Undecided()
        try:
            return bool(self.test.holds(file))
        except Undecided as undecided:
            return undecided.with_traceback(None)  # Its frames would be left for the collector.

    def parts(self) -> Iterator[Condition]:
        """Itself and every condition within it."""
        yield self
        for part in (*self.alternatives, *self.required, *self.excluded):
            yield from part.parts()

    def wanted_parts(self) -> Iterator[Condition]:
        """The parts that speak for a match: all that are not under an `unless`."""
        yield self
        for part in (*self.alternatives, *self.required):
            yield from part.wanted_parts()

    def necessary_parts(self) -> Iterator[Condition]:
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
