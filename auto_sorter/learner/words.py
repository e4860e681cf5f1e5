"""Text to words, in any script, without anything that could be an account number or a key."""

import re
import unicodedata

from auto_sorter.senses.names import fold

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_MARKS = "\u0900-\u0dff\u0e31-\u0e4e"  # Vowel signs of Indic scripts and Thai are not \w.
_WORD = re.compile(r"[a-z]+|[0-9]+")
_ANY_WORD = rf"[{_CJK}]+|\d+|(?:[^\W\d_{_CJK}]|[{_MARKS}])+"
# A capital that starts a word within another; not the one that ends GmbH.
_CAMEL = re.compile(r"[A-Z](?:(?<=[a-z][A-Z])(?=[A-Za-z])|(?<=[A-Z][A-Z])(?=[a-z]{2}))")
_LONG_NUMBER = re.compile(
    r"\d\d(?:\d+(?:[ .-]\d{2,}){3,}|(?:[ .]\d\d){4,}"  # Accounts and telephones, in groups.
    r"|\d+(?:[ .-]\d{3,}){2,}|\d-\d\d-\d{4}|\d{4,})"
)
_SHORTEST_TOKEN = 12
# Both forms start with eight such characters, and looking for those first is quicker.
_RUN = re.compile(
    r"[A-Za-z0-9+=]{8}(?:(?<=[0-9a-fA-F]{8})(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
    r"|[A-Za-z0-9+=]{4,})"
)

# Words that any text has, in English, German, French, Spanish, Portuguese, Italian, Dutch and
# Russian, and those of web addresses. Two files that share them are no more alike for it.
_FILLERS = """
    the of and to in is that for it as with was on be by at this are from or an which not have has
    you your we our they their them its will can would should could may if but all any also been
    were there these those than then so such no do does did into about more other some when what
    who how where only up out each both very just us my me he she his her had here over after
    der die das und ist den dem des ein eine einer einen einem eines zu von mit sich auf fur im
    nicht sie es auch als am aus bei nach wie wird werden sind oder wir ihr ihre ihren ihnen zum
    zur um uber dass durch nur noch bis vom hat haben kann diese dieser
    le la les de du et un une en est que qui pour dans sur par au aux ce ces pas plus avec ou vous
    votre vos nous notre ne se sont il el los las del con por para una su sus al lo como mas
    os da dos em na nos uma com nao ao seu sua di che per della dei delle gli non sono nel alla
    het een van op te dat voor met zijn niet aan uw wij ook bij
    на не что по это как из за от для то но его или же бы при до
    http https www org html
"""
FILLERS = frozenset(_FILLERS.split())


def scrub(text: str) -> str:
    """The text with `#` for each long number and token-like string."""
    text = text.encode(errors="replace").decode()
    return _LONG_NUMBER.sub("#", without_tokens(text))


def without_tokens(text: str) -> str:
    if len(text) < _SHORTEST_TOKEN:
        return text
    return _RUN.sub(lambda run: "#" if _is_token(run[0]) else run[0], text)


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
    text = plain(text if text.islower() else _CAMEL.sub(_after_a_space, text))
    if text.isascii():
        return _WORD.findall(text)
    found = []
    for word in re.findall(_ANY_WORD, text):
        if word >= "\u3040" and is_unspaced(word):
            found += [word[start : start + 2] for start in range(max(len(word) - 1, 1))]
        else:
            found.append(word[:32])
    return found


def _after_a_space(found: re.Match[str]) -> str:
    return " " + found[0]


def holds_phrase(text: str, phrase: str) -> bool:
    """Whether the text has the phrase's words, whole and in a row."""
    found, wanted = words(text), words(phrase)
    return bool(wanted) and any(found[i : i + len(wanted)] == wanted for i in range(len(found)))


def initials(found: list[str]) -> str:
    return "".join(word[0] for word in found if len(word) > 3)


def is_unspaced(word: str) -> bool:
    return "\u3040" <= word[:1] <= "\u9fff" or "\uac00" <= word[:1] <= "\ud7af"
