"""`review`: confirming or correcting automatic moves, many at a stroke."""

import itertools
import os
import re
from collections.abc import Mapping, Sequence

from auto_sorter.cli.prompt.backlog import numbers_in
from auto_sorter.cli.prompt.dialogue import FolderPicker
from auto_sorter.cli.prompt.keyboard import Keyboard, keyword
from auto_sorter.cli.render import output
from auto_sorter.cli.render.tally import Tally
from auto_sorter.errors import SorterError
from auto_sorter.files.paths import shorten
from auto_sorter.filing.feedback import Reply
from auto_sorter.filing.undo import find_moved
from auto_sorter.sorter.core import Sorter
from auto_sorter.storage.database.core import MoveRecord

PAGE_MOVES = 20
_QUESTION = "y all are right · 1-5 these are · 3 FOLDER correct · u 3 undo · s skip ▸ "


def digest(moves: Mapping[int, MoveRecord], root: str, *, numbered: bool) -> list[str]:
    lines = []
    for folder, group in itertools.groupby(
        moves.items(), lambda pair: os.path.dirname(pair[1].target)
    ):
        lines.append(shorten(folder, root))
        for number, move in group:
            lead = f"{number:>4}" if numbered else ""
            lines.append(
                f"{lead}  {output.moment_text(move.time)}  {os.path.basename(move.target)}"
            )
    return lines


class Review:
    def __init__(self, sorter: Sorter, keyboard: Keyboard) -> None:
        self._sorter = sorter
        self._keyboard = keyboard
        self._picker = FolderPicker(sorter, keyboard)
        self._root = sorter.store.settings.root
        self.confirmed = self.corrected = 0

    def run(self, moves: Sequence[MoveRecord]) -> None:
        for start in range(0, len(moves), PAGE_MOVES):
            page = dict(enumerate(moves[start : start + PAGE_MOVES], start + 1))
            while page:
                output.say("", *digest(page, self._root, numbered=True))
                if later := len(moves[start + PAGE_MOVES :]):
                    output.say(f"{later:,} more follow.", dim=True)
                answer = self._keyboard.ask(_QUESTION)
                if keyword(answer) == "q":
                    return
                for number in self._act(answer, page):
                    del page[number]

    def _act(self, answer: str, page: dict[int, MoveRecord]) -> list[int]:
        """Returns the numbers that have been dealt with."""
        if keyword(answer) == "s":
            return list(page)
        if keyword(answer) in ("y", "all"):
            answer = " ".join(map(str, page))
        parts = re.fullmatch(
            r"(u(?:ndo)? +)?((?:\d+(?:-\d+)?(?:[ ,]+|$))+)(.*)", answer, re.IGNORECASE
        )
        numbers = numbers_in(parts[2], page) if parts else None
        if not parts or not numbers:
            output.warn("  Give numbers from the list. After them, a folder corrects those moves.")
            return []
        moves = [page[number] for number in numbers]
        if parts[1]:
            Tally(self._root).add(self._sorter.undo_moves(moves), "Put back")
        elif not parts[3]:
            self._judge(moves, None)
        elif folder := self._picker.pick(parts[3]):
            self._judge(moves, folder)
        else:
            return []
        return numbers

    def _judge(self, moves: Sequence[MoveRecord], folder: str | None) -> None:
        with self._sorter.writing():
            for move in moves:
                chosen = os.path.dirname(move.target)
                try:
                    item = find_moved(move)
                    if item is None:
                        raise SorterError(
                            f"{shorten(move.target)} has been moved since, so it is skipped."
                        )
                    order = self._sorter.correct(item, folder or chosen, Reply("reviewed"), move)
                except SorterError as error:
                    output.warn(str(error))
                    continue
                if folder in (None, chosen):
                    self.confirmed += 1
                else:
                    self.corrected += order.is_done
                    Tally(self._root).add([order])
