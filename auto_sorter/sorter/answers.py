"""`sorter.answers`: acting on what the user says to a proposal."""

from collections.abc import Sequence

from auto_sorter.files.item import Item
from auto_sorter.filing.feedback import Reply
from auto_sorter.filing.filing import Filing, OnEach
from auto_sorter.filing.parts import Parts
from auto_sorter.filing.proposal import Proposal


class Answers:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def move(
        self,
        proposals: Sequence[Proposal],
        folder: str,
        reply: Reply,
        on_each: OnEach = None,
        name: str | None = None,
    ) -> list[Filing]:
        """File them there and learn. `name` is for the first; the rest get those offered."""
        return self._parts.feedback.answer(proposals, folder, reply, on_each, name)

    def trash(self, items: Sequence[Item]) -> list[Filing]:
        return self._parts.feedback.trash(items)
