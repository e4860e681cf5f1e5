"""Where answers come from: a terminal, a pipe or a script. An answer is always a whole line."""

import codecs
import io
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Protocol, cast

from auto_sorter.files.paths import printable

if TYPE_CHECKING:
    from auto_sorter.cli.prompt.folder_finder import FolderFinder

_WORDS = ("yes", "no", "skip", "always", "leave", "trash", "why", "preview", "undo", "quit")
_LETTERS = {word: word[0] for word in (*_WORDS, "each", "rename", "keep")}
_LETTERS |= {"help": "?", "h": "?", "1": "y"}


def keyword(answer: str) -> str:
    """The letter that an answer stands for, or else the answer in lower case."""
    return _LETTERS.get(answer.lower(), answer.lower())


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

    def edit_name(self, question: str, name: str) -> str:
        """Let a file's name be changed in place."""

    def nudge(self, status: str) -> None:
        """From any thread: show this, and check `unless` again."""


class Lines:
    """Answers that were written before the questions were seen."""

    is_person = False

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)

    def ask(self, question: str, **_: object) -> str:
        print(printable(question), end="", flush=True)
        line = next(self._lines, None)
        print(printable((line or "").strip()), flush=True)
        if line is None:
            raise EOFError
        return line.strip()

    def edit_name(self, question: str, name: str) -> str:
        return self.ask(question)

    def nudge(self, status: str) -> None:
        pass


def is_terminal() -> bool:
    return bool(sys.stdin and sys.stdout) and sys.stdin.isatty() and sys.stdout.isatty()


def open_keyboard() -> Keyboard:
    if is_terminal():
        from auto_sorter.cli.prompt.terminal import Terminal

        return Terminal()
    return Lines(_piped_lines())


def _piped_lines() -> Iterator[str]:
    """Windows shells pipe UTF-8 with a byte order mark, UTF-16, or the system's old code page."""
    if not sys.stdin:
        return
    pipe = cast(io.BufferedReader, sys.stdin.buffer)
    if pipe.peek().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        yield from io.TextIOWrapper(pipe, "utf-16", errors="replace")
        return
    for line in pipe:
        try:
            yield line.decode("utf-8-sig")
        except UnicodeDecodeError:
            yield line.decode("mbcs" if sys.platform == "win32" else "cp1252", "replace")
