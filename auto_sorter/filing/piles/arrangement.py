"""Where each file of a pile is to go, while the user edits the plan. It touches no file."""

import enum
import os
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from auto_sorter.filing.piles.clutter import Clutter
from auto_sorter.filing.piles.objections import Objections
from auto_sorter.filing.piles.plan import Plan
from auto_sorter.filing.proposal import Proposal
from auto_sorter.filing.verdict import Judge
from auto_sorter.policy.arrays import Array, Ints

UNSURE = "unsure"
CLUTTER = "clutter:"
_SURE_FROM = 0.25
_LEAST_LIKENESS_TO_FOLLOW = 0.3
_CLOSER_TO_FOLLOW = 1.25  # So many times as like the examples as like the rest of its group.
_GROUPS_THAT_MAY_LOSE = 20
_EDITS_TO_UNDO = 100


class State(enum.IntEnum):
    OPEN = 0
    ACCEPTED = 1
    LEFT = 2
    DONE = 3


class _Snapshot(NamedTuple):
    groups: Ints
    states: Ints
    names: dict[int, str]


class Arrangement:
    """Files are numbers. A group's key is its folder, `UNSURE`, or starts with `CLUTTER`."""

    def __init__(self, plan: Plan, clutter: Sequence[Clutter], judge: Judge) -> None:
        self._plan = plan
        by_path = {p.item.path: p for p in (*plan.unruled, *plan.proposals)}
        self.proposals = [*by_path.values()]
        self.proposals += (Proposal(c.item) for c in clutter if c.item.path not in by_path)
        numbers = {proposal.item.path: file for file, proposal in enumerate(self.proposals)}
        self.clutter = {numbers[found.item.path]: found for found in clutter}
        self.keys: list[str] = []
        self._numbers: dict[str, int] = {}
        keys = map(self._first_key, range(len(self.proposals)))
        self.groups = np.array([self.number_of(key) for key in keys], np.int32)
        self.states = np.zeros(len(self.proposals), np.int8)
        self.names: dict[int, str] = {}  # Those that the user typed.
        self.filed: set[str] = set()  # Paths that this review has dealt with.
        self._first_groups = self.groups.copy()
        self._objections = Objections(self.proposals, plan.private, judge)
        self.nearest_existing = self._objections.nearest_existing
        self._earlier: list[_Snapshot] = []

    def _first_key(self, file: int) -> str:
        if file in self.clutter:
            return CLUTTER + self.clutter[file].kind
        for first in self.proposals[file].options[:1]:
            if first.probability >= _SURE_FROM and not first.is_trash:
                return first.place
        return UNSURE

    def number_of(self, key: str) -> int:
        if key not in self._numbers:
            self._numbers[key] = len(self.keys)
            self.keys.append(key)
        return self._numbers[key]

    def key_of(self, file: int) -> str:
        return self.keys[self.groups.item(file)]

    def files(self, key: str, *, below: bool = True) -> Ints:
        """Those of the group, and of all below it, that have not been filed yet."""
        prefix = os.path.join(key, "") if below else key + "\0"
        is_meant = np.array([other == key or other.startswith(prefix) for other in self.keys], bool)
        return np.flatnonzero(is_meant[self.groups] & (self.states != State.DONE))

    def in_state(self, state: State) -> Ints:
        return np.flatnonzero(self.states == state)

    def name_of(self, file: int) -> str:
        proposal, key = self.proposals[file], self.key_of(file)
        if file in self.names or not is_folder(key):
            return self.names.get(file, proposal.item.name)
        return self._plan.option_in(proposal, key).name

    def objection(self, file: int) -> str:
        """Why a yes to all does not cover this file; empty if it does."""
        key, is_chosen = self.key_of(file), self.groups.item(file) != self._first_groups.item(file)
        objection = self._objections.to_file(file, key if is_folder(key) else "", is_chosen)
        return objection or self._objections.reminders.get(file, "")

    def accept_in_bulk(self, files: Ints, *, is_yes_to_all: bool = False) -> int:
        """Accept those with no objection, and return how many are held back."""
        folders = [key if is_folder(key) else "" for key in self.keys]
        groups = self.groups[files]
        chosen = groups != self._first_groups[files]
        is_held = self._objections.to_files(files, groups, folders, chosen)
        if is_yes_to_all:
            is_held |= np.isin(files, [n for n, said in self._objections.reminders.items() if said])
        self.states[files] = np.where(is_held, State.OPEN, State.ACCEPTED)
        return int(is_held.sum())

    def attract(self, examples: Ints, key: str) -> int:
        """Open files follow the examples if they are more like them than like their own group."""
        sketches = self._plan.sketches
        examples = examples[examples < len(sketches)][:1000]
        if not len(examples):
            return 0
        groups, target = self.groups[: len(sketches)], self.number_of(key)
        likeness = sketches @ sketches[examples].mean(axis=0)
        is_free = (self.states[: len(sketches)] == State.OPEN) & (groups != target)
        is_free &= likeness > _LEAST_LIKENESS_TO_FOLLOW
        nearest = groups[is_free][np.argsort(-likeness[is_free], kind="stable")]
        followed = 0
        for number in list(dict.fromkeys(nearest.tolist()))[:_GROUPS_THAT_MAY_LOSE]:
            if not self.keys[number].startswith(CLUTTER):
                members = np.flatnonzero(groups == number)
                own = _likeness_to_the_rest(sketches[members])
                drawn = members[is_free[members] & (likeness[members] > own * _CLOSER_TO_FOLLOW)]
                allowed = [file for file in drawn.tolist() if not self.proposals[file].forbids(key)]
                self.groups[allowed] = target
                followed += len(allowed)
        return followed

    def begin_edit(self) -> None:
        snapshot = _Snapshot(self.groups.copy(), self.states.copy(), dict(self.names))
        self._earlier = [*self._earlier[-_EDITS_TO_UNDO:], snapshot]

    def undo_edit(self) -> int | None:
        """Returns a file that the edit had changed; None if there is no edit to take back."""
        if not self._earlier:
            return None
        groups, states, self.names = self._earlier.pop()
        changed = (groups != self.groups) | (states != self.states)
        self.groups, self.states = groups, states
        return int(np.argmax(changed if changed.any() else states != State.DONE))

    def finish(self, files: Sequence[int]) -> None:
        """These have been dealt with, and new folders may have been made for them."""
        self.states[list(files)] = State.DONE
        self.filed.update(self.proposals[file].item.path for file in files)
        self._earlier = []
        self.nearest_existing.cache_clear()


def is_folder(key: str) -> bool:
    return key != UNSURE and not key.startswith(CLUTTER)


def _likeness_to_the_rest(sketches: Array) -> Array:
    likeness: Array = (sketches @ sketches.sum(axis=0) - 1) / max(len(sketches) - 1, 1)
    return likeness
