"""Words as they are written in names: letter case, gaps, punctuation and accents."""

import re
from collections.abc import Callable, Mapping

from auto_sorter.learner.words import plain

_NOT_LETTERS = re.compile(r"[\W_]+")
_JOINERS = str.maketrans("-_/", "   ")
_UMLAUTS = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss"}
)


def _without_accents(text: str) -> str:
    return "".join(plain(c).upper() if c.isupper() else plain(c) for c in text)


# In each table the first entry is the default.
_ACCENTS: dict[str, Callable[[str], str]] = {
    "keep": str,
    "drop": _without_accents,
    "umlauts": lambda text: _without_accents(text.translate(_UMLAUTS)),
}
_MARKS: dict[str, Callable[[str], list[str]]] = {
    "keep": lambda text: re.sub(r'["*:<>?|/\\]', " ", text).split(),
    "dash": lambda text: re.sub(r'["*:<>?|/\\]', "-", text).split(),
    "drop": lambda text: re.sub(r"[^\w\s/-]", "", text).translate(_JOINERS).split(),
    "split": lambda text: _NOT_LETTERS.sub(" ", re.sub("['’]", "", text)).split(),
}
_CASES: dict[str, Callable[[list[str]], list[str]]] = {
    "keep": list,
    "title": lambda words: [word[:1].upper() + word[1:] for word in words],
    "lower": lambda words: [word.lower() for word in words],
    "upper": lambda words: [word.upper() for word in words],
    "capitals": lambda words: [word.capitalize() for word in words],
    "sentence": lambda words: " ".join(words).capitalize().split(),
}
_GAPS = (" ", "-", "_", "", ".")


def letters(text: str) -> str:
    """What all spellings of a text share: its letters and digits, without case or accents."""
    return _NOT_LETTERS.sub("", plain(text))


def all_letters(text: str) -> set[str]:
    """`letters`, for each way to write the accents."""
    if text.isascii():
        return {letters(text)}
    return {letters(text), letters(text.translate(_UMLAUTS))}


def has_marks(text: str) -> bool:
    """Whether it has punctuation or camelCase, which people spell in more than one way."""
    return re.search(r"[^\w\s-]|[a-z][A-Z]", text) is not None


def spell(text: str, style: Mapping[str, str]) -> str:
    words = _MARKS[style.get("marks", "keep")](_ACCENTS[style.get("accents", "keep")](text))
    if (gap := style.get("gap", " ")) != " ":
        words = [word for word in words if letters(word)]
    return gap.join(_CASES[style.get("case", "keep")](words))


def spelling_traits(text: str, written: str) -> list[str]:
    """The choices of style by which `text` could have become `written`."""
    traits: list[str] = []
    if not text.isascii():
        bare = _NOT_LETTERS.sub("", written).lower()
        accents = [
            name
            for name, change in _ACCENTS.items()
            if _NOT_LETTERS.sub("", change(text)).lower() == bare
        ]
        traits += (f"accents={name}" for name in accents)
        text = _ACCENTS[accents[0]](text) if accents else text
    words = _MARKS["split"](text)
    cases = [
        name
        for name, change in _CASES.items()
        if "".join(change(words)) == _NOT_LETTERS.sub("", written)
    ]
    traits += (f"case={name}" for name in cases if len(cases) < len(_CASES))
    if not text.isalnum():
        ways = [
            (name, gap)
            for name, split in _MARKS.items()
            for gap in _GAPS
            if gap.join(split(text)).lower() == written.lower()
        ]
        if " " not in written:  # Who avoids spaces is likely to avoid punctuation.
            ways = [way for way in ways if way[0] in ("drop", "split")] or ways
        traits += dict.fromkeys(f"marks={name}" for name, _ in ways)
        traits += dict.fromkeys(f"gap={gap}" for _, gap in ways)
    return traits
