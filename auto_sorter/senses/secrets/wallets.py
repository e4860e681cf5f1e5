"""The words from which a wallet can be restored. Texts are folded already."""

import functools
import re
import string
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from auto_sorter.senses.names import fold

SHORTEST_PHRASE = 12
_PHRASE_LENGTHS = frozenset({12, 13, 15, 18, 20, 21, 24, 25, 33})
_LANGUAGES = ("english", "french", "italian", "portuguese", "spanish")
_ASCII_MARKS = (string.punctuation + string.digits).encode()
_AS_SPACES = bytes.maketrans(_ASCII_MARKS, b" " * len(_ASCII_MARKS))  # Far quicker than on text.


def has_wallet(text: str) -> bool:
    spaced = text.encode(errors="replace").translate(_AS_SPACES).decode()
    for mark in "•“”’，、":
        spaced = spaced.replace(mark, " ")
    words = spaced.split()
    return has_run(words, SHORTEST_PHRASE) or _is_only_a_phrase(text, words)


def has_run(words: Sequence[str], length: int) -> bool:
    """The lists leave out the small words of a language, so prose has no long run of theirs."""
    marks = bytes(map(_listed_words().__contains__, words))
    for run in re.finditer(rb"\x01{%d,}" % length, marks):
        different = len(set(words[run.start() : run.end()]))
        if different >= length - 3 or (len(run[0]) in _PHRASE_LENGTHS and different == 2):
            return True
    return False


def _is_only_a_phrase(text: str, words: list[str]) -> bool:
    """A word may be mistyped, and wallets with longer phrases have lists of their own."""
    if len(words) not in _PHRASE_LENGTHS or re.search(r"[^\w\s.),]", text):
        return False
    enough = len(words) - 2 if len(words) < 20 else 5
    is_prose = min(map(len, words)) < 3 or "the" in words
    return not is_prose and len(_listed_words().intersection(words)) >= enough


@functools.cache
def _listed_words() -> frozenset[str]:
    """The lists of BIP 39."""
    package = find_spec("mnemonic")  # Importing it would take longer than reading a file.
    if not (package and package.origin):
        raise ImportError(name="mnemonic")
    lists = (Path(package.origin).parent / f"wordlist/{name}.txt" for name in _LANGUAGES)
    return frozenset(word for path in lists for word in fold(path.read_text("utf-8")).split())
