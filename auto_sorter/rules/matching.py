"""Which rules a batch of files could match, without trying every rule on every file."""

import bisect
import itertools
from collections.abc import Sequence

from auto_sorter.rules.file_view import FileView
from auto_sorter.rules.rule import Rule
from auto_sorter.senses.names import split_name


class RuleIndex:
    """Most rules need some text in the name. One search over all names finds it."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._for_all: list[int] = []
        self._by_ending: list[int] = []
        self._by_needle: dict[str, list[int]] = {}
        for number, rule in enumerate(rules):
            parts = [p for p in rule.condition.necessary_parts() if p.test.needles]
            if not parts:
                self._for_all.append(number)
                continue
            rarest = min(parts, key=lambda part: part.type == "extension")
            if rarest.type == "extension":
                self._by_ending.append(number)
            for needle in rarest.test.needles:
                self._by_needle.setdefault(needle, []).append(number)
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
        for file, possible in zip(files, found, strict=True):
            if not split_name(file.name)[1]:  # Its real type may be any.
                possible.update(self._by_ending)
        return [[self._rules[number] for number in sorted(possible)] for possible in found]

    def next_turn(self, file: FileView) -> float | None:
        """The next moment at which an age rule could decide otherwise."""
        moments = (moment for turns in self._turns for moment in turns(file))
        return min((moment for moment in moments if moment >= file.now), default=None)
