"""Which rules a batch of files could match, without trying every rule on every file."""

import bisect
import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from auto_sorter.rules.condition import Condition
from auto_sorter.rules.file_view import FileView
from auto_sorter.rules.rule import Rule
from auto_sorter.senses.names import ending_of

_USUAL_ENDING = re.compile(r".\.[a-z][a-z\d]*$")  # Spares most names the slower, exact test.


class _Needles(NamedTuple):
    """A name without any of these texts cannot match."""

    texts: tuple[str, ...]
    has_endings: bool  # A file with no ending can match these by its real type.


def _needles(condition: Condition) -> _Needles | None:
    own = _Needles(condition.test.needles, condition.type == "extension")
    either = [own if own.texts else None, *map(_needles, condition.alternatives)]
    choices = list(filter(None, map(_needles, condition.required)))
    if len(known := list(filter(None, either))) == len(either):
        texts = tuple(text for needles in known for text in needles.texts)
        choices.insert(0, _Needles(texts, any(needles.has_endings for needles in known)))
    # Endings are common, so they rule out the fewest files.
    return min(choices, key=lambda needles: needles.has_endings, default=None)


class RuleIndex:
    """Most rules need some text in the name. One search over all names finds it."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._for_all: list[int] = []
        self._by_ending: list[int] = []
        self._by_needle: dict[str, list[int]] = {}
        for number, rule in enumerate(rules):
            needles = _needles(rule.condition)
            if needles is None:
                self._for_all.append(number)
                continue
            if needles.has_endings:
                self._by_ending.append(number)
            for text in needles.texts:
                self._by_needle.setdefault(text, []).append(number)
        tests = (part.test for rule in rules for part in rule.condition.parts())
        self._turns = [test.turns for test in tests if test.turns]

    def candidates(self, files: Sequence[FileView]) -> list[list[Rule]]:
        """For each file, in the order of rules.json, the rules that its name does not rule out."""
        names = "\0".join(file.name for file in files)
        ends = list(itertools.accumulate(len(file.name) + 1 for file in files))
        found = [set(self._for_all) for _ in files]
        for needle, numbers in self._by_needle.items():
            place = names.find(needle)
            while place >= 0:
                which = bisect.bisect_right(ends, place)
                found[which].update(numbers)
                place = names.find(needle, ends[which])
        if self._by_ending:
            for file, possible in zip(files, found, strict=True):
                if not _USUAL_ENDING.search(file.name[-6:]) and not ending_of(file.item.name):
                    possible.update(self._by_ending)
        rule_at = self._rules.__getitem__
        return [list(map(rule_at, sorted(possible))) for possible in found]

    def next_turn(self, file: FileView) -> float | None:
        """The next moment at which an age rule could decide otherwise."""
        moments = (moment for turns in self._turns for moment in turns(file))
        return min((moment for moment in moments if moment >= file.now), default=None)
