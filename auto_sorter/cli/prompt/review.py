"""`review`: confirming or correcting automatic moves, many at a stroke."""

import os
import re
from collections.abc import Sequence

from auto_sorter.cli.prompt.folder_picker import FolderPicker
from auto_sorter.cli.prompt.keyboard import Keyboard, keyword
from auto_sorter.cli.prompt.numbers import numbers_in
from auto_sorter.cli.prompt.undoing import finish_undo
from auto_sorter.cli.render import output
from auto_sorter.cli.render.moves import MoveReport
from auto_sorter.cli.render.reports import digest
from auto_sorter.errors import SorterError
from auto_sorter.sorter.core import Sorter
from auto_sorter.sorter.records import MoveRecord

PAGE_MOVES = 20
_KEYS = "  y all are right · 1-5 these are · 3 FOLDER correct · u 3 undo · s skip"


class Review:
    def __init__(self, sorter: Sorter, keyboard: Keyboard) -> None:
        self._sorter = sorter
        self._keyboard = keyboard
        self._picker = FolderPicker(sorter, sorter.questions(), keyboard)
        self.confirmed = self.corrected = 0

    def run(self, moves: Sequence[MoveRecord]) -> None:
        for start in range(0, len(moves), PAGE_MOVES):
            page = dict(enumerate(moves[start : start + PAGE_MOVES], start + 1))
            while page:
                output.say("", *digest(page, self._sorter.root, numbered=True))
                if later := len(moves[start + PAGE_MOVES :]):
                    output.say(f"{later:,} more follow.", dim=True)
                output.say(_KEYS, dim=True)
                answer = self._keyboard.ask("Are they right? ▸ ")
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
            report = MoveReport(self._sorter)
            with report.moving(len(moves), "Put back") as on_each:
                filings = self._sorter.moves.undo([move.id for move in moves], on_each)
            finish_undo(self._sorter, self._keyboard, report, filings)
        elif not parts[3]:
            self._judge(moves, None)
        elif folder := self._picker.pick(parts[3]):
            self._judge(moves, folder)
        else:
            return []
        return numbers

    def _judge(self, moves: Sequence[MoveRecord], folder: str | None) -> None:
        for move in moves:
            try:
                with output.progress("Learning"):
                    filing = self._sorter.moves.review(move.id, folder)
            except SorterError as error:
                output.warn(str(error))
                continue
            if folder in (None, os.path.dirname(move.target)):
                self.confirmed += 1
            else:
                self.corrected += filing.is_done
                MoveReport(self._sorter).add([filing])
