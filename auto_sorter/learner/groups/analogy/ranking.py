"""A folder for a file by analogy: `Clients/Delta/Contracts` as `Clients/Alpha/Contracts` is.

A part of a known folder's path is replaced if that folder's files, and those of its siblings,
state their own part at a certain spot, and this file states another there.
"""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from auto_sorter.files.paths import is_within, safe_name
from auto_sorter.learner.groups.analogy.days import dated_sibling
from auto_sorter.learner.groups.analogy.library import Analogy, Library, agreement_of, siblings
from auto_sorter.learner.groups.analogy.sheets import Sheet
from auto_sorter.learner.groups.analogy.slots import Slot, TextSlot, slots_with
from auto_sorter.learner.groups.analogy.subfolders import missing_subfolder
from auto_sorter.learner.weighing import Guess

_LEVELS = 3  # Counted from the end of a path.
_LEAST_PROBABILITY = 0.01
_HABITS_KEPT = 2000
_SHARE_OF_THE_UNKNOWN = 0.6
_WEIGHT_OF_THE_LATEST = 0.15  # Beside the probabilities of the guesses.
_YEAR = re.compile(r"(19|20)\d\d")


class _Habit(NamedTuple):
    slot: Slot
    agreement: float
    stated: str  # What the folder's own file has in the slot.


class Analogies:
    def __init__(self, library: Library, root: str) -> None:
        self._library = library
        self._root = root
        self._habits: dict[tuple[str, str, int, int], list[_Habit]] = {}

    def ranking(self, sheet: Sheet, guesses: Sequence[Guess], latest: str) -> list[Guess]:
        """Each guess hands its counterpart as much of its probability as their habit is sure.

        The chance that no known folder is right is shared out too. The `latest` folder has a say
        in that, as a new folder is often made beside the one that is being worked in.
        """
        ranking = {guess.folder: guess for guess in guesses}
        weights = {g.folder: g.probability for g in guesses if g.probability >= _LEAST_PROBABILITY}
        unknown = _SHARE_OF_THE_UNKNOWN * (1 - sum(weights.values()))
        if latest:
            weights[latest] = weights.get(latest, 0) + _WEIGHT_OF_THE_LATEST
        heirs: dict[str, Guess] = {}
        changes: defaultdict[str, float] = defaultdict(float)
        for folder, weight in weights.items():
            if analogy := self._counterpart(sheet, folder, guesses):
                heir, agreement, reason = analogy
                handed = ranking[folder].probability * agreement if folder in ranking else 0.0
                changes[folder] -= handed
                changes[heir] += handed + unknown * agreement * weight / sum(weights.values())
                heirs.setdefault(heir, Guess(heir, 0.0, [reason], 0, is_familiar=False))
        found = (
            guess._replace(probability=guess.probability + changes[folder])
            for folder, guess in (heirs | ranking).items()
        )
        return sorted(found, key=lambda guess: -guess.probability)

    def _counterpart(self, sheet: Sheet, folder: str, guesses: Sequence[Guess]) -> Analogy | None:
        parent, below = folder, list[str]()
        for _ in range(_LEVELS):
            parent, name = os.path.split(parent)
            if not name or is_within(self._root, os.path.join(parent, name)):
                break
            if not _YEAR.fullmatch(name):
                found = dated_sibling(self._library, sheet, parent, name)
                found = found or self._named_sibling(sheet, parent, name, below, guesses)
                if found:
                    return found._replace(
                        folder=os.path.join(found.folder, *_redated(below, sheet))
                    )
            below.insert(0, name)
        return missing_subfolder(self._library, sheet, folder)

    def _named_sibling(
        self, sheet: Sheet, parent: str, name: str, below: list[str], guesses: Sequence[Guess]
    ) -> Analogy | None:
        if sheet.mentions(name):
            return None
        folder = os.path.join(parent, name, *below)
        examples = next((guess.examples for guess in guesses if guess.folder == folder), 0)
        # What is known of a folder is worked out again whenever its files have doubled.
        children = self._library.children(parent)
        key = parent, folder, examples.bit_length(), len(children)
        if key not in self._habits:
            if len(self._habits) > _HABITS_KEPT:
                self._habits.clear()
            self._habits[key] = self._study(parent, name, below)
        for slot, agreement, stated in self._habits[key]:
            if value := slot.read(sheet):
                if slot.is_for(value, name):
                    return None
                new = next((child for child in children if slot.is_for(value, child)), "")
                known = (part for guess in guesses for part in guess.folder.split(os.sep))
                if not new and any(slot.is_for(value, part) for part in known):
                    return None  # It has a folder elsewhere.
                if not new and (made := slot.folder_name(value, name, stated)):
                    new = safe_name(made)
                if new:
                    reason = f'{slot.where} says "{value}", where files in {name} say "{stated}"'
                    return Analogy(os.path.join(parent, new), agreement, reason)
        return None

    def _study(self, parent: str, name: str, below: list[str]) -> list[_Habit]:
        """Each slot that holds the folder's name is tried on the files of its siblings."""

        def examples(sibling: str) -> Sequence[Sheet]:
            folder = os.path.join(parent, sibling)
            same = self._library.examples(os.path.join(folder, *below)) if below else ()
            return same or self._library.examples(folder)

        own = examples(name)
        slots = {slot: slot.read(sheet) for sheet in own for slot in slots_with(name, sheet)}
        others = siblings(self._library, parent, name) if slots else []
        tried = [(name, own), *((sibling, examples(sibling)) for sibling in others)]
        habits = []
        for slot, stated in slots.items():
            votes = [
                sum(slot.is_for(value, sibling) for value in values) / len(values)
                for sibling, sheets in tried
                if (values := [v for v in map(slot.read, sheets) if v or sibling == name])
            ]
            # Any word of a name could be its folder's by chance. The other slots are no chance.
            is_proven = sum(votes) >= (2 if isinstance(slot, TextSlot) else 1)
            if is_proven and sum(votes) > 0.7 * len(votes):
                habits.append(_Habit(slot, agreement_of(votes), stated))
        return sorted(habits, key=lambda habit: -habit.agreement)


def _redated(names: list[str], sheet: Sheet) -> list[str]:
    date = sheet.facts.date
    return [date.value[:4] if date and _YEAR.fullmatch(name) else name for name in names]
