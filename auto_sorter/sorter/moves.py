"""`sorter.moves`: taking back, confirming and correcting what was filed."""

import os
from collections.abc import Sequence

from auto_sorter.errors import SorterError
from auto_sorter.files.paths import shorten
from auto_sorter.files.ready import with_companions
from auto_sorter.filing.feedback import Reply
from auto_sorter.filing.filing import Filing, OnEach
from auto_sorter.filing.parts import Parts
from auto_sorter.filing.undo import find_moved
from auto_sorter.storage.database import steps


class Moves:
    """A move is given by its number: `Filing.move`, or `MoveRecord.id`."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def last(self, count: int, *, whole_batches: bool = False) -> list[int]:
        """The newest that can be undone."""
        with self._parts.writing():
            moves = steps.last_moves(self._parts.store.database, count, whole_batches=whole_batches)
        return [move.id for move in moves]

    def batch_of(self, move: int) -> list[int]:
        return [other.id for other in steps.batch_of(self._parts.store.database, move)]

    def undo(
        self, moves: Sequence[int], on_each: OnEach = None, *, take_replaced: bool = False
    ) -> list[Filing]:
        """A filing whose error is `Replaced` awaits either `take_replaced` or `give_up`."""
        with self._parts.writing():
            return self._parts.undo.take_back(moves, on_each, take_replaced=take_replaced)

    def give_up(self, moves: Sequence[int]) -> None:
        with self._parts.writing():
            self._parts.undo.give_up(moves)

    def review(self, number: int, folder: str | None = None) -> Filing:
        """Confirm a move or, with a folder, correct it."""
        with self._parts.writing():
            (move,) = self._parts.store.database.moves_among([number])
            item = find_moved(self._parts.store.home, move)
            if item is None:
                raise SorterError(f"{shorten(move.target)} has been moved since, so it is skipped.")
            folder = folder or os.path.dirname(move.target)
            return self._parts.feedback.correct(
                with_companions(item), folder, Reply("reviewed"), move
            )
