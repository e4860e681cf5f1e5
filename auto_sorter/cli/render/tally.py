"""Telling what became of each file, and summing it up."""

import collections
import contextlib
import os
from collections.abc import Callable, Iterator, Sequence

from auto_sorter.cli.render import output
from auto_sorter.cli.render.output import place_label
from auto_sorter.files.item import Gone
from auto_sorter.files.move import Busy
from auto_sorter.filing.mover import Filing

LISTED_FILES = 10  # More than this many are told by folder.


def where(order: Filing, root: str) -> str:
    is_renamed = os.path.basename(order.target) != order.item.name
    return place_label(order.target if is_renamed else order.folder, order.is_trash, root)


class Tally:
    def __init__(self, root: str, *, quiet: bool = False) -> None:
        self._root = root
        self._quiet = quiet
        self.done: list[Filing] = []
        self.errors: list[str] = []

    @contextlib.contextmanager
    def moving(self, total: int, verb: str = "Moved") -> Iterator[Callable[[Filing], None]]:
        """Shows progress. If the block is cut short, what it did until then is told."""
        begun: list[Filing] = []

        def on_each(order: Filing) -> None:
            begun.append(order)
            advance(len(begun), total)

        try:
            with output.progress("Moving") as advance:
                yield on_each
        except BaseException:
            self.add(begun, verb)
            raise

    def add(self, orders: Sequence[Filing], verb: str = "Moved") -> None:
        done = [order for order in orders if order.is_done]
        self.done += done
        if not self._quiet:
            output.say(*self._lines(done, verb), fg="green")
        failed = [order.error for order in orders if order.error and not order.is_done]
        for error in failed[:LISTED_FILES]:
            (output.warn if isinstance(error, Gone | Busy) else output.complain)(str(error))
        if len(failed) > LISTED_FILES:
            output.warn(f"{len(failed) - LISTED_FILES:,} more could not be moved either.")
        self.errors += (str(error) for error in failed if not isinstance(error, Gone | Busy))

    def _lines(self, done: list[Filing], verb: str) -> list[str]:
        if len(done) <= LISTED_FILES:
            return [f"{verb} {order.item.name} → {where(order, self._root)}" for order in done]
        folders = collections.Counter((order.folder, order.is_trash) for order in done)
        return [
            f"{verb} {output.counted(count)} → {place_label(*place, self._root)}"
            for place, count in folders.most_common()
        ]

    def take_back(self, moves: set[int]) -> None:
        self.done = [order for order in self.done if order.move not in moves]

    def summary(self, waiting: int) -> str:
        rest = (
            f"{output.counted(waiting)} still wait{'s' * (waiting == 1)}"
            if waiting
            else "nothing waits"
        )
        return f"Filed {output.counted(len(self.done))}; {rest}."
