"""JSON as people save it, with errors that name a line."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from typing import Any

from auto_sorter.errors import SorterError
from auto_sorter.files.paths import shorten

MAX_BYTES = 32 * 2**20
MAX_NESTING = 32
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
# A trailing comma, or a no-break space from a web page.
_STRAY = r",(?=\s*+[\]}])|\xa0"
_STRING_OR_STRAY = re.compile(f"({_STRING})|{_STRAY}")
_TOKEN = re.compile(rf'{_STRING}|[\[\]{{}},\n]|[^\s\[\]{{}},:"]+')

Place = tuple[str | int, ...]


class Mistake(ValueError):
    """What is wrong at one place in a document, and how to mend it."""

    def __init__(self, message: str, *place: str | int) -> None:
        super().__init__(message)
        self.place: Place = place

    def under(self, *place: str | int) -> Mistake:
        return Mistake(str(self), *place, *self.place)


class BrokenFile(SorterError):
    """A file that cannot be used as it is. `problems` has a line number and a message for each."""

    def __init__(self, path: str, problems: Sequence[tuple[int, str]]) -> None:
        self.problems = sorted(problems)
        line, message = self.problems[0]
        more = len(problems) - 1
        rest = f" (and {more} more: run `auto-sorter rules check`)" if more else ""
        super().__init__(f"{shorten(path)}, line {line}: {message}{rest}")


def unknown(what: str, word: object, known: Iterable[str], *place: str | int) -> Mistake:
    import difflib

    choices, text = sorted(known), str(word)[:60]
    longer = [choice for choice in choices if choice.startswith(text.lower())]
    close = difflib.get_close_matches(text.lower(), choices, n=1)
    close = longer if len(longer) == 1 else close
    remedy = f"did you mean '{close[0]}'?" if close else f"use one of {', '.join(choices)}"
    return Mistake(f"unknown {what} {text!r}; {remedy}", *place)


def read_limited(path: str) -> bytes:
    with open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size or MAX_BYTES  # A pipe states none.
        data = file.read(min(size, MAX_BYTES) + 1)
    if len(data) > MAX_BYTES:
        raise BrokenFile(path, [(1, f"the file is over {MAX_BYTES >> 20} MB; make it smaller")])
    return data


def decode(data: bytes, path: str) -> str:
    try:
        return re.sub(r"\r\n?", "\n", data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BrokenFile(path, [(line, "this is not UTF-8 text; save the file as UTF-8")]) from None


def parse(text: str, path: str) -> tuple[Any, bool]:
    """The document, and whether some object in it repeats a key."""
    repeats = False

    def build(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        nonlocal repeats
        built = dict(pairs)
        repeats = repeats or len(built) < len(pairs)
        return built

    if re.search(_STRAY, text):
        text = _STRING_OR_STRAY.sub(lambda found: found[1] or " ", text)
    try:
        return json.loads(text, object_pairs_hook=build), repeats
    except json.JSONDecodeError as error:
        raise BrokenFile(path, [(error.lineno, _explain(error))]) from None
    except RecursionError:
        problem = f"brackets are nested more than {MAX_NESTING} deep; flatten them"
    except ValueError:
        problem = "a number has thousands of digits; shorten it"
    raise BrokenFile(path, [(1, problem)])


def _explain(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos :]
    if not error.doc.strip():
        return 'the file is empty; write {"rules": []}, or restore a copy from revisions/'
    if rest.startswith(("//", "/*", "#")):
        return 'a comment would be lost when the file is rewritten; put it in a "note" instead'
    if rest.startswith("```"):
        return "this line of backticks belongs to a web page, not to the rules; delete it"
    if "escape" in error.msg:
        return "a lone backslash; write / in paths, and \\\\ in a regex"
    if rest.startswith(tuple("'‘’“”„«")):
        return 'the wrong kind of quotation mark; use a plain "'
    if not rest.strip():
        return "the file ends too early; close the open brackets"
    if "',' delimiter" in error.msg:
        return f"a comma or a closing bracket is missing before column {error.colno}; add it"
    cause = error.msg.removesuffix(" at").lower()
    return f"{cause} at column {error.colno}; check the quotes, commas and brackets there"


def locate(text: str) -> tuple[dict[Place, int], list[tuple[int, str]]]:
    """The line of each place in a document that parses, and the keys that it repeats."""
    lines: dict[Place, int] = {}
    repeated = []
    place: list[str | int] = []
    keys: list[set[str]] = []
    line, expects_key = 1, False
    for found in _TOKEN.finditer(text):
        token = found[0]
        if token == "\n":
            line += 1
        elif token in "]}":
            del place[-1], keys[-1]
            expects_key = False
        elif token == ",":
            if isinstance(place[-1], int):
                place[-1] += 1
            else:
                expects_key = True
        elif expects_key:
            place[-1] = key = json.loads(token)
            if key in keys[-1]:
                repeated.append((line, f"the key {key!r} is repeated; keep one of them"))
            keys[-1].add(key)
            lines[tuple(place)], expects_key = line, False
        else:
            if len(place) <= MAX_NESTING:
                lines.setdefault(tuple(place), line)
            if token in "[{":
                place.append(0 if token == "[" else "")
                keys.append(set())
                expects_key = token == "{"
    return lines, repeated


def line_of(place: Place, lines: dict[Place, int]) -> int:
    """The line of this place or, if it is absent, of what should contain it."""
    return next((lines[place[:n]] for n in range(len(place), -1, -1) if place[:n] in lines), 1)
