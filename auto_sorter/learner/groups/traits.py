"""What files can have in common, as tokens in several views: name, text, maker and so on."""

import math
import re
from collections import Counter
from itertools import pairwise

from auto_sorter.learner.words import is_unspaced, plain, words
from auto_sorter.senses.content import Content
from auto_sorter.senses.kinds import kind_of
from auto_sorter.senses.names import is_meaningless, split_name

# Each view with its weight in a rough likeness, which only picks the pairs that are judged.
VIEWS = {
    "name": 1.0,
    "numbers": 0.4,
    "start": 0.7,
    "first_words": 0.5,
    "shape": 0.5,
    "type": 0.5,
    "size": 0.2,
    "codes": 0.5,
    "year": 0.5,
    "opening": 1.0,
    "topic": 1.5,
    "text": 2.0,
    "layout": 0.7,
    "maker": 0.6,
    "format": 0.5,
    "made": 0.6,
}
Traits = dict[str, list[str]]  # By view. A token that is repeated counts more.

_TEXT_CHARACTERS = 2000
_HEADING_CHARACTERS = 400
_OPENING_WORDS = 25
_FREQUENT_WORDS = 40
_ROOT_LETTERS = 6
_START_LENGTHS = (2, 3, 4, 6, 8, 11, 15)
_MOMENT_LENGTHS = (4, 7, 10, 13)  # Year, month, day, hour.
_MAKERS = ("author", "editor", "camera", "artist", "album", "sender")
_FORMATS = ("producer", "program", "page_size", "pages", "pixels")
_COPY_NUMBER = re.compile(r" ?\(\d+\)$")
_ASCII_WORDS = {n: chr(n).lower() if chr(n).isalnum() else " " for n in range(128)}
_WORD = re.compile(r"[^\W_]+")
_UNSPACED = re.compile("[\u0900-\u0e4e\u3040-\u9fff\uac00-\ud7af]")  # Or with marks within words.
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d")
# Of a course, a project or a product: `cs201`, `math 240`, `ma2.101`.
_CODE = re.compile(r"(?<![a-z])([a-z]{2,5})(?:[ _-](?=\d{3}\b))?(\d[\d.]+\d)")


def traits_of(name: str, extension: str, size: int, content: Content, origin: str | None) -> Traits:
    stem, metadata = _COPY_NUMBER.sub("", split_name(name)[0]), content.metadata
    is_default = is_meaningless(name)
    # `document (3)` says nothing. `2024_1` may, and so may `IMG_0412` where there is no text.
    has_pattern = any(map(str.isdigit, stem)) and not (content.text and any(map(str.isalpha, stem)))
    if is_default and not has_pattern:
        stem = ""
    lowered, in_name = plain(stem), words(stem)
    letters = [] if is_default else [word for word in in_name if not word.isdigit()]
    heading = content.text[:_HEADING_CHARACTERS].lower()
    text = quick_words(content.text[:_TEXT_CHARACTERS])
    opening = quick_words(metadata.get("title", "")[:200]) + text[:_OPENING_WORDS]
    frequent = [word for word, count in Counter(text).most_common(_FREQUENT_WORDS) if count > 1]
    moments = (f"{metadata.get('date', '')} {metadata.get('time', '')}", metadata.get("saved", ""))
    issuer = content.facts.issuer
    return {
        "name": _roots(letters) + [c for word in letters if is_unspaced(word) for c in word],
        "numbers": _numbers(in_name),
        "start": [lowered[:length] for length in _START_LENGTHS if length <= len(lowered)],
        "first_words": [" ".join(in_name[:count]) for count in range(1, min(len(in_name), 4) + 1)],
        "shape": _shapes(stem) if stem else [],
        "type": [f".{extension}", kind_of(extension) or extension],
        "size": [f"{steps} {round(math.log2(size + 1) * steps)}" for steps in (0.25, 0.5, 1, 3)],
        "codes": list(map("".join, _CODE.findall(f"{lowered} {heading}"))),
        "year": (_YEAR.findall(stem) or _YEAR.findall(heading))[:1],
        "opening": [*opening, *map(" ".join, pairwise(opening))],
        "topic": _roots([*letters, *letters, *opening[: _OPENING_WORDS // 2], *frequent]),
        "text": text,
        "layout": _layout(content.text),
        "maker": list(filter(None, [*map(metadata.get, _MAKERS), origin, issuer and issuer.value])),
        "format": [f"{key} {metadata[key]}" for key in _FORMATS if key in metadata],
        "made": [m[:length] for m in moments if m[:4].isdigit() for length in _MOMENT_LENGTHS],
    }


def quick_words(text: str) -> list[str]:
    """In lower case. Unlike `words` it keeps accents and camelCase, at a fifth of the cost."""
    if text.isascii():
        return text.translate(_ASCII_WORDS).split()
    return words(text) if _UNSPACED.search(text) else _WORD.findall(text.lower())


def _roots(found: list[str]) -> list[str]:
    return [word[:_ROOT_LETTERS] for word in found if not word.isdigit()]


def _numbers(in_name: list[str]) -> list[str]:
    """Each number alone and with the word before it; of a long one, also its first digits."""
    tokens: list[str] = []
    for before, word in pairwise(["", *in_name]):
        if word.isdigit():
            tokens += word, f"{before} {word}"
            tokens += (word[:length] for length in (4, 6) if length < len(word))
    return tokens


def _shapes(stem: str) -> list[str]:
    """For `Lecture_12`: `Aa_9`, `lecture_#` and parts of these."""
    mask = re.sub(r"\d+", "9", stem)
    shape = re.sub(r"[A-Z]+", "A", re.sub(r"[^\W\d_A-Z]+", "a", mask))
    mask = plain(mask)
    return [shape, f"^{shape[:4]}", "".join(sorted(set(shape))), f"={mask}", f"{mask[-4:]}$"]


def _layout(text: str) -> list[str]:
    """How the first lines begin, which tells files made from one template."""
    lines = [line[:12] for line in text[: 2 * _HEADING_CHARACTERS].splitlines() if line.strip()]
    return [*lines[:20], *(f"{place} {line[:3]}" for place, line in enumerate(lines[:4]))]
