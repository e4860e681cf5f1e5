"""Telling what became of each file, and summing it up."""

import collections
import contextlib
import os
from collections.abc import Callable, Iterator, Sequence

from auto_sorter.cli.render import output
from auto_sorter.files.item import Gone
from auto_sorter.files.move import Busy
from auto_sorter.files.trash import where_to_look
from auto_sorter.sorter.core import Sorter
from auto_sorter.sorter.records import Filing, Replaced

LISTED_FILES = 10  # More than this many are told by folder.


def filing_lines(sorter: Sorter, filing: Filing, verb: str) -> list[str]:
    """The move, with the new name if there is one, and then each further step."""
    if filing.target == filing.item.path and not filing.then:
        return [f"{filing.item.name} stays where it is"]
    is_renamed = os.path.basename(filing.target) != filing.item.name
    place = filing.target if is_renamed else filing.folder
    where = output.place_label(place, filing.is_trash, sorter.root)
    steps = [] if filing.error else sorter.sorting.describe_steps(filing)
    return [f"{verb} {filing.item.name} → {where}", *(f"  and {step}" for step in steps)]


class MoveReport:
    """Prints each filing as it is added, unless `quiet`, and keeps count."""

    def __init__(self, sorter: Sorter, *, quiet: bool = False) -> None:
        self._sorter = sorter
        self._quiet = quiet
        self._has_told_of_trash = False
        self.done: list[Filing] = []
        self.errors: list[str] = []

    @contextlib.contextmanager
    def moving(self, total: int, verb: str = "Moved") -> Iterator[Callable[[Filing], None]]:
        """Show progress. If the block is cut short, what it did until then is told."""
        begun: list[Filing] = []

        def on_each(filing: Filing) -> None:
            if total > 1:
                advance(len(begun), total)
            begun.append(filing)

        try:
            with output.progress("Moving") as advance:
                yield on_each
        except BaseException:
            self.add(begun, verb)
            raise

    def add(self, filings: Sequence[Filing], verb: str = "Moved") -> None:
        done = [filing for filing in filings if filing.is_done]
        self.done += done
        if not self._quiet:
            output.say(*self._lines(done, verb), fg="green")
            self._tell_of_trash(done)
        failed = [f.error for f in filings if f.error and not isinstance(f.error, Replaced)]
        for error in failed[:LISTED_FILES]:
            if isinstance(error, Gone | Busy):
                output.warn(str(error))
            else:
                output.complain(error)
        if len(failed) > LISTED_FILES:
            output.warn(f"{len(failed) - LISTED_FILES:,} more failed too.")
        self.errors += (str(error) for error in failed if not isinstance(error, Gone | Busy))

    def _tell_of_trash(self, done: list[Filing]) -> None:
        """Once, where the trash is not the one that the desktop shows."""
        if not self._has_told_of_trash and any(filing.is_trash for filing in done):
            self._has_told_of_trash = True
            output.say(*filter(None, [where_to_look(self._sorter.home)]), dim=True)

    def _lines(self, done: list[Filing], verb: str) -> list[str]:
        if len(done) <= LISTED_FILES:
            return [line for filing in done for line in filing_lines(self._sorter, filing, verb)]
        moved = [filing for filing in done if filing.target != filing.item.path]
        folders = collections.Counter((filing.is_trash, filing.folder) for filing in moved)
        root = self._sorter.root
        lines = [
            f"{verb} {output.counted(count)} → {output.place_label(folder, is_trash, root)}"
            for (is_trash, folder), count in sorted(folders.items())
        ]
        if stayed := len(done) - len(moved):
            lines.append(f"Dealt with {output.counted(stayed)} in place")
        return lines

    def take_back(self, undoings: Sequence[Filing]) -> None:
        """No longer count the files that these have put back."""
        back = {undoing.item.path for undoing in undoings if undoing.is_done}
        self.done = [filing for filing in self.done if filing.target not in back]

    def summary(self, waiting: int) -> str:
        rest = f"{waiting:,} files still wait"
        if waiting < 2:
            rest = "1 file still waits" if waiting else "nothing waits"
        trashed = sum(filing.is_trash for filing in self.done)
        filed = output.counted(len(self.done))
        return (
            f"Filed {filed}, {trashed:,} of them to the trash; {rest}."
            if trashed
            else f"Filed {filed}; {rest}."
        )
