"""Why a yes to many files does not cover one of them: the judge's word, for 20,000 at a key."""

import functools
import os
from collections.abc import Container, Sequence

import numpy as np
from msgspec.structs import replace

from auto_sorter.filing.proposal import Option, Proposal
from auto_sorter.filing.verdict import Judge
from auto_sorter.policy.arrays import Array, Ints


class Objections:
    """Files are numbers, in the order of their proposals."""

    def __init__(
        self, proposals: Sequence[Proposal], private: Container[str], judge: Judge
    ) -> None:
        self._proposals = proposals
        self._judge = judge
        self._own = [self._wherever(_unmarked(proposal)) for proposal in proposals]
        self._has_own = np.array(list(map(bool, self._own)), bool)
        # Such as "you took it back before". A yes to the file's own group outweighs these.
        self.reminders = {n: self._wherever(p) for n, p in enumerate(proposals) if p.marks}
        # About a folder, the judge says the same for all files of one sort.
        sorts: dict[tuple[str, bool, bool], int] = {}
        found = (
            (os.path.dirname(p.item.path), p.item.path in private, _is_specific(p))
            for p in proposals
        )
        self._sorts = np.array([sorts.setdefault(sort, len(sorts)) for sort in found], int)
        self._said: dict[tuple[int, str, bool], str] = {}
        self.nearest_existing = functools.cache(self._nearest_existing)

    def _wherever(self, proposal: Proposal) -> str:
        """What would hold it back wherever it went, as when a program runs in it."""
        here = os.path.dirname(proposal.item.path)
        stub = proposal.options[0].stub if proposal.options else None
        return self._judge.objection(proposal, Option(here, 0, [], "", is_specific=True, stub=stub))

    def _nearest_existing(self, folder: str) -> str:
        parent = os.path.dirname(folder)
        is_there = parent == folder or os.path.isdir(folder)
        return folder if is_there else self.nearest_existing(parent)

    def to_file(self, file: int, folder: str, is_chosen: bool) -> str:
        """`folder` is empty for the trash. One that the user chose is no guess from a type."""
        proposal = self._proposals[file]
        if self._own[file] or not folder:
            return self._own[file]
        if proposal.forbids(folder):
            return "a never rule keeps it out of that folder"
        if doubt := proposal.doubt_about(folder):
            return doubt
        existing = self.nearest_existing(folder)
        case = self._sorts.item(file), existing, is_chosen
        if case not in self._said:
            option = Option(existing, 0, [], "", is_specific=is_chosen or _is_specific(proposal))
            self._said[case] = self._judge.objection(_unmarked(proposal), option)
        return self._said[case]

    def to_files(self, files: Ints, places: Ints, folders: Sequence[str], chosen: Array) -> Array:
        """For each file, whether there is one. `places` are the numbers of their `folders`."""
        proposals = map(self._proposals.__getitem__, files.tolist())
        pairs = zip(proposals, map(folders.__getitem__, places.tolist()), strict=True)
        is_held = np.array([p.forbids(to) or p.doubt_about(to) != "" for p, to in pairs], bool)
        is_held |= self._has_own[files]
        rest = np.flatnonzero(~is_held)
        cases = (self._sorts[files] * len(folders) + places) * 2 + chosen
        _, firsts, same = np.unique(cases[rest], return_index=True, return_inverse=True)
        said = [self.to_file(files[n], folders[places[n]], bool(chosen[n])) for n in rest[firsts]]
        is_held[rest] = np.array(list(map(bool, said)), bool)[same]
        return is_held


def _unmarked(proposal: Proposal) -> Proposal:
    return replace(proposal, marks=()) if proposal.marks else proposal


def _is_specific(proposal: Proposal) -> bool:
    return any(option.is_specific for option in proposal.options[:1])
