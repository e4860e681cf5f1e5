"""What analogies may know of the user's folders."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from auto_sorter.learner.groups.analogy.sheets import Sheet

_SIBLINGS = 4
_DOUBT = 0.6  # In folders that went against a habit.
_DOUBT_OF_ONE = 1.3  # One folder alone does not outweigh the guess.


class Library(Protocol):
    def examples(self, folder: str) -> Sequence[Sheet]:
        """A few files of the folder or, if it has none, of those below it."""

    def children(self, folder: str) -> Sequence[str]:
        """The names of the folders in it, sorted."""


class Analogy(NamedTuple):
    folder: str
    agreement: float  # How surely such files go by the habit that leads there.
    reason: str


def siblings(library: Library, parent: str, name: str) -> list[str]:
    """A few of the nearest by name, which are likeliest to be of its sort."""
    names = library.children(parent)
    start = max(0, min(bisect_left(names, name) - _SIBLINGS // 2, len(names) - _SIBLINGS - 1))
    return [other for other in names[start : start + _SIBLINGS + 1] if other != name]


def agreement_of(votes: Sequence[float]) -> float:
    """From the share of each folder's files that kept a habit."""
    return sum(votes) / (len(votes) + (_DOUBT if len(votes) > 1 else _DOUBT_OF_ONE))
