"""Where answers come from: a terminal, a pipe or a script. An answer is always a whole line."""

import os
import sys
from collections.abc import Callable, Iterable
from typing import Protocol

from auto_sorter.cli.fuzzy import FolderFinder


class Interrupted(Exception):
    """The question was overtaken before anything was typed."""


class Quit(Exception):
    """The user wants no more questions."""


class Keyboard(Protocol):
    is_person: bool

    def ask(
        self,
        question: str,
        *,
        folders: Callable[[], FolderFinder] | None = None,
        unless: Callable[[], bool] | None = None,
    ) -> str:
        """Raises EOFError at the end of input, and Interrupted if `unless` comes true."""

    def nudge(self, status: str) -> None:
        """From any thread: show this, and check `unless` again."""


class Lines:
    """Answers that were written before the questions were seen."""

    is_person = False

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)

    def ask(self, question: str, **_: object) -> str:
        from auto_sorter.files.paths import printable

        print(printable(question), end="", flush=True)
        line = next(self._lines, None)
        print(printable((line or "").strip()), flush=True)
        if line is None:
            raise EOFError
        return line.strip()

    def nudge(self, status: str) -> None:
        pass


def is_terminal() -> bool:
    return bool(sys.stdin and sys.stdout) and sys.stdin.isatty() and sys.stdout.isatty()


def open_keyboard() -> Keyboard:
    if is_terminal():
        from auto_sorter.cli.terminal import Terminal

        return Terminal()
    return Lines(map(os.fsdecode, sys.stdin.buffer) if sys.stdin else ())
