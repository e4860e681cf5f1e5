"""A document's title: the one that a reader sees, before the one in its metadata."""

import re

from auto_sorter.senses.facts import FIRST_LINE, IN_METADATA, Fact
from auto_sorter.senses.facts.page import Line, Page
from auto_sorter.senses.facts.vocabulary import plain, tokens, vocabulary
from auto_sorter.senses.facts.written_dates import written_dates
from auto_sorter.senses.names import is_meaningless

_LONGEST_TITLE = 160
_MOST_ROWS = 4
_SEARCHED_ROWS = 30
_MOST_WORDS_IN_A_FIRST_LINE = 12
# What programs put there by themselves: a file's name, or the name of a template.
_LEFT_BY_A_PROGRAM = re.compile(
    r"\.[a-z]{2,4}x?$|^microsoft |powerpoint|^(?:title|slide ?\d*|presentation ?\d*|sheet ?\d*)$"
    r"|template|[\\_]",
    re.IGNORECASE,
)
_NO_TITLE = re.compile(
    r"https?://|www\.|\w@\w|^arxiv:|^(?:page|seite) \d"
    r"|^[<>{\[%@#$!\\]|^[-*+•] |^(?:tags|date|aliases):|[;{=]$"
)


def title(page: Page, heading: str, in_metadata: str) -> Fact | None:
    """`heading` is what the format marks as the title, if it does."""
    if (heading := _tidy(heading)) and not _is_generic(heading):
        return Fact(heading, "its heading")
    stated = "" if _LEFT_BY_A_PROGRAM.search(in_metadata) else _tidy(in_metadata)
    stated = "" if not stated or _is_generic(stated) else stated
    largest = _tidy(_in_largest_letters(page))
    opening = "".join(word for line in page.lines[:_SEARCHED_ROWS] for word in line.words)
    # Metadata often still has the title of the file that this one was copied from.
    if stated and _letters(stated) in opening and _letters(stated) not in _letters(largest)[:-1]:
        return Fact(stated, IN_METADATA)
    if largest:
        return Fact(largest, "in the largest letters")
    first = next(filter(_could_be_title, page.lines[:3]), None)
    if first and _tidy(first.text) and not (_is_sentence(first.text) or _is_generic(first.text)):
        return Fact(_tidy(first.text), FIRST_LINE)
    return Fact(stated, IN_METADATA) if stated else None


def _in_largest_letters(page: Page) -> str:
    lines = [line for line in page.lines if line.row < _SEARCHED_ROWS and line.size]
    first = next(filter(_could_be_title, sorted(lines, key=lambda line: -round(line.size))), None)
    if first is None:
        return ""
    size = first.size
    if size <= 1.1 * min(line.size for line in lines) or size < 1.05 * page.usual_size < 14:
        return ""
    parts = [first]
    for line in lines[lines.index(first) + 1 :]:
        if line.row > parts[-1].row + 1 or line.row >= first.row + _MOST_ROWS:
            break
        if abs(line.size - first.size) < 0.05 * size and not _is_only_a_date(line):
            parts.append(line)
    return " ".join(line.text for line in parts)


def _could_be_title(line: Line) -> bool:
    letters = sum(map(str.isalpha, line.text))
    is_worded = letters >= max(2 if not line.text.isascii() else 3, len(line.text) // 3)
    return is_worded and not _NO_TITLE.search(line.plain) and not _is_only_a_date(line)


def _is_sentence(text: str) -> bool:
    words = len(text.split())
    return (
        words > _MOST_WORDS_IN_A_FIRST_LINE or text[-1] == "。" or (words > 5 and text[-1] in ".:,")
    )


def _is_generic(text: str) -> bool:
    """Whether it is a scanner's stamp, a row of a table, or a heading that any document has."""
    words = tokens(plain(text))
    is_section = len(words) == 1 and vocabulary().means(words[0], "title", "section")
    return is_section or is_meaningless(f"{text}.x") or len(re.findall(r"[,;]\S", text)) > 1


def _is_only_a_date(line: Line) -> bool:
    dates = written_dates(line.plain)
    return bool(dates) and len(line.words_besides(dates[0][:2])) <= 1


def _tidy(text: str) -> str:
    text = text[:400]
    if not text.isprintable():
        text = "".join(character if character.isprintable() else " " for character in text)
    text = " ".join(text.split())
    text = text.strip(" *∗†‡:,;")
    return text if len(text) <= _LONGEST_TITLE and "\ufffd" not in text else ""


def _letters(text: str) -> str:
    return "".join(tokens(plain(text)))
