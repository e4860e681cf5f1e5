"""Text to words, in any script, without anything that could be an account number or a key."""

import re
import unicodedata

from auto_sorter.senses.names import fold

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_MARKS = "\u0900-\u0dff\u0e31-\u0e4e"  # Vowel signs of Indic scripts and Thai are not \w.
_WORD = re.compile(r"[a-z]+|[0-9]+")
_ANY_WORD = rf"[{_CJK}]+|\d+|(?:[^\W\d_{_CJK}]|[{_MARKS}])+"
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_LONG_NUMBER = re.compile(
    r"\d{3,}(?:[ .-]\d{2,}){3,}|\d\d(?:[ .]\d\d){4,}"  # Accounts and telephones, in groups.
    r"|\d{3,}(?:[ .-]\d{3,}){2,}|\d{3}-\d\d-\d{4}|\d{6,}"
)
_RUN = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[A-Za-z0-9+=]{12,}")


def scrub(text: str) -> str:
    """The text with `#` for each long number and token-like string."""
    text = text.encode(errors="replace").decode()
    return _LONG_NUMBER.sub("#", _RUN.sub(lambda run: "#" if _is_token(run[0]) else run[0], text))


def _is_token(run: str) -> bool:
    """Words and numbers come in long pieces; random characters change class all the time."""
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", run)
    choppy = len(pieces) >= 5 and len(run) / len(pieces) < 3.3
    return choppy or len(run) > 60 or max(map(len, pieces), default=0) > 32


def plain(text: str) -> str:
    """Without case and accents."""
    if text.isascii():
        return text.lower()
    return fold(re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)))


def words(text: str) -> list[str]:
    """Split at camelCase and digits. Chinese, Japanese and Korean give character pairs."""
    text = plain(_CAMEL.sub(" ", text))
    if text.isascii():
        return _WORD.findall(text)
    found = []
    for word in re.findall(_ANY_WORD, text):
        if is_unspaced(word):
            found += [word[start : start + 2] for start in range(max(len(word) - 1, 1))]
        else:
            found.append(word[:32])
    return found


def is_unspaced(word: str) -> bool:
    return "\u3040" <= word[:1] <= "\u9fff" or "\uac00" <= word[:1] <= "\ud7af"
