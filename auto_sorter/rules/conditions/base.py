"""What every type of condition makes of its pattern."""

import re
from collections.abc import Callable
from typing import NamedTuple

from auto_sorter.rules.file_view import FileView, Reads
from auto_sorter.rules.jsontext import Mistake
from auto_sorter.rules.patterns import Regex
from auto_sorter.senses.names import fold


class Test(NamedTuple):
    holds: Callable[[FileView], bool]  # It may raise Undecided.
    reads: Reads = Reads.NAME
    needles: tuple[str, ...] = ()  # If any: the test fails unless one is in the folded name.
    groups: tuple[str, ...] = ()  # The placeholders that it supplies.
    turns: Callable[[FileView], list[float]] | None = None  # When time alone changes its result.
    found: Callable[[FileView], str] | None = None  # What it sees in a file, to explain a miss.


def listed_words(pattern: str) -> tuple[str, ...]:
    """The alternatives between a pattern's commas, folded."""
    words = tuple(word for part in re.split("[,，]", fold(pattern)) if (word := part.strip()))
    if not words:
        raise Mistake("the pattern is empty; give at least one word")
    return words


def search_and_capture(regex: Regex, text: str, file: FileView) -> bool:
    captures = regex.search(text)
    file.captures.update(captures or {})
    return captures is not None
