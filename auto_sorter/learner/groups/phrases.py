"""The phrases of a file that could name a folder, each with how well its place vouches for it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from auto_sorter.learner.groups.roles import ROLE_BY_WORD
from auto_sorter.learner.groups.traits import quick_words
from auto_sorter.learner.words import FILLERS, plain
from auto_sorter.senses.content import Content
from auto_sorter.senses.names import is_meaningless, split_name

# What a place is worth. A phrase that stands in several gets the sum.
_IN_NAME = 1.0
_AS_SUBJECT = 1.3  # After `Course:`, or after a course's code.
_AS_CODE = 0.6
_IN_TITLE = 0.65
_IN_HEADING = 0.45
_AS_TAG = 1.0  # A note's #tag, or the language of its code.

_TEXT_CHARACTERS = 1200
_HEADING_LINES = 6
_WORDS_IN_A_HEADING = 12
_MOST_WORDS = 3
_LONGEST_WORD = 20
_VAGUE = """
    january february march april june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec spring summer fall autumn winter
    monday tuesday wednesday thursday friday saturday sunday date time name page pages total
    final draft copy version rev new old part week chapter section sheet set solution solutions
    answer answers question questions notes slides presentation document documents file files
    untitled image images img screenshot scan scanned microsoft word powerpoint pdf doc docx pptx
    xlsx png jpg svg com use using used one two first second following left right semester marks
    title introduction intro overview summary update instructions example sample key due problem
    results points published course code student students like get need want see make same
    dann wenn jeder gibt sei hw group without
"""
_NO_NAMES = FILLERS | frozenset(_VAGUE.split()) | ROLE_BY_WORD.keys()
_JOINERS = frozenset({"of", "and", "und", "der", "de", "et", "e", "y", "и"})
_CJK = "\u3040-\u30ff\u3400-\u9fff"
_WORD = rf"(?:[^\W_{_CJK}]|[\u0900-\u0dff\u0e31-\u0e4e])+"
_SPAN = re.compile(rf"[{_CJK}]+|{_WORD}(?:[ -]{_WORD})*")
_PARTICLE = re.compile("[的了是のはをが]")  # Like `of` and `is`, they stand between words.
_ADDRESS = re.compile(r"https?://\S+|\]\([^)]*\)|<[^>]*>|@\S+")
_TAG = re.compile(
    r"(?:```(?!bash|text|shell|console)|(?<!\S)#(?!include|define|if))([^\W\d_]{3,20})\s"
)
_BEFORE_A_COUNT = re.compile(r"(?<=[a-z]{3})(?=\d)")
_BEFORE_A_SUBJECT = re.compile(
    r"\b([A-Z]{2,5}[ -]?(?!19\d\d|20\d\d)(?:\d\.)?\d{3,4}[A-Z]?)\b"
    r"|\b(?i:course|course title|course name|module|disciplina|asignatura|fach|kurs|project) ?:"
)
_AFTER_A_CODE = " :-–—(·|"
_TITLE_END = re.compile(r"[^\w ,&'’]|\d")
# The rest of a line that names a person or an institution.
_WHO = re.compile(
    r"\b(?:prof|professor|dr|instructor|lecturer|teacher|author|name|by|for|dear|mr|mrs|ms)\b.*"
    r"|(?<![^,|·–—])[^,|·–—]*"  # Tried only at a clause's start, or long lines take quadratic time.
    r"\b(?:univers|institut|department|departamento|faculty|college|school|универс|институт)[^,|·–—]*",
    re.IGNORECASE,
)


class Wording(NamedTuple):
    """What is kept of a file to name its folder."""

    name: str
    title: str
    text: str  # Its start.
    author: str


class Phrase(NamedTuple):
    spelling: str
    worth: float


def wording_of(name: str, content: Content) -> Wording:
    title, author = (content.metadata.get(key, "")[:100] for key in ("title", "author"))
    return Wording(name, title, content.text[:_TEXT_CHARACTERS], author)


@lru_cache(64)  # A group is looked at for rival subjects, and then for its name.
def phrases_of(wording: Wording) -> Mapping[str, Phrase]:
    """Those of its name, headings and tags, by their plain form."""
    text = _ADDRESS.sub(".", wording.text)
    lines = headings(text, _HEADING_LINES)
    worths = [(wording.title, _IN_TITLE)]
    worths += ((line, _IN_HEADING if n else _IN_TITLE) for n, line in enumerate(lines))
    in_headings: dict[str, Phrase] = {}
    for line, worth in worths:
        if line and line.count(" ") < _WORDS_IN_A_HEADING:
            for key, phrase in _phrases_in(_WHO.sub("", line), worth, needs_capital=True):
                if key not in in_headings or phrase.worth > in_headings[key].worth:
                    in_headings[key] = phrase
    in_name: dict[str, Phrase] = {}
    if not is_meaningless(wording.name):
        stem = _BEFORE_A_COUNT.sub(" ", re.sub(r"[_+]|%20", " ", split_name(wording.name)[0]))
        in_name = dict(_phrases_in(stem, _IN_NAME, needs_capital=False))

    found = {plain(tag): Phrase(tag, _AS_TAG) for tag in _TAG.findall(text)}
    for key, (spelling, worth) in (*in_name.items(), *in_headings.items()):
        found[key] = Phrase(spelling, worth + (found[key].worth if key in found else 0))
    for key in plain(wording.author).split():
        if key not in in_name:
            found = {other: phrase for other, phrase in found.items() if key not in other.split()}
    return found


def words_of(wording: Wording) -> Counter[str]:
    """How often each word is in its text, in lower case."""
    return Counter(quick_words(_ADDRESS.sub(".", wording.text)))


def is_telling(word: str) -> bool:
    """Whether a word of a text could name a folder."""
    return len(word) > 2 and word.isalpha() and _is_name_word(plain(word))


def headings(text: str, count: int) -> list[str]:
    return list(islice(filter(str.strip, text.splitlines()), count))


def course_in(lines: Iterable[str]) -> tuple[str, str]:
    """The first code, such as `MATH 221`, and the title that follows it on any of the lines."""
    code = ""
    for line in lines:
        _, found, rest, *_ = *_BEFORE_A_SUBJECT.split(line.replace("_", " ")), "", ""
        if found and found == (code := code or found):
            words = _TITLE_END.split(rest.lstrip(_AFTER_A_CODE))[0].split()
            words = list(takewhile(lambda word: plain(word) not in ROLE_BY_WORD, words))
            while words and not _is_name_word(plain(words[-1])) and words[-1] != "I":
                words.pop()
            if words and words[0][0].isupper():
                return code, " ".join(words)
    return code, ""


def can_name(phrase: str) -> bool:
    """Whether a folder could be called so: `Delta` and `D20` could, `final` and `2041` not."""
    words = re.findall(r"[^\W_]+", plain(phrase))
    if any(word in _NO_NAMES for word in (words[0], words[-1])) or re.search(r"\d{5}", phrase):
        return False
    return len(phrase) > 1 and not words[0].isdigit()


def _phrases_in(line: str, worth: float, *, needs_capital: bool) -> Iterator[tuple[str, Phrase]]:
    for place, piece in enumerate(_BEFORE_A_SUBJECT.split(line)):
        if place % 2:
            if piece:
                yield re.sub("[ -]", "", piece.lower()), Phrase(piece, _AS_CODE)
            continue
        for number, run in enumerate(_runs(piece)):
            is_subject = place and not number and piece.lstrip(_AFTER_A_CODE).startswith(run[0])
            is_unspaced = "\u3040" <= run[0][0] <= "\u9fff"
            for spelling in _parts(run, is_unspaced):
                if not (needs_capital and spelling.islower()):
                    yield plain(spelling), Phrase(spelling, _AS_SUBJECT if is_subject else worth)


def _runs(text: str) -> Iterator[list[str]]:
    """Words that follow each other and could all be in a name; characters, in Chinese."""
    for span in _SPAN.findall(text):
        if "\u3040" <= span[0] <= "\u9fff":
            yield from map(list, filter(None, _PARTICLE.split(span)))
            continue
        run: list[str] = []
        for word in [*span.replace("-", " ").split(), ""]:
            key = plain(word)
            if _is_name_word(key) or (run and key in _JOINERS):
                run.append(word)
            elif run:
                yield run
                run = []


def _is_name_word(word: str) -> bool:
    """`cv32e` can, but nothing that could be the number of an account."""
    if not word.isalpha() and (digits := sum(map(str.isdigit, word))):
        return word[:2].isalpha() and 4 <= len(word) <= 8 and digits <= 4
    return 1 < len(word) <= _LONGEST_WORD and word not in _NO_NAMES


def _parts(run: list[str], is_unspaced: bool) -> Iterator[str]:
    if is_unspaced:
        for length in (2, 3, 4):
            parts = ("".join(run[n : n + length]) for n in range(len(run) - length + 1))
            yield from (part for part in parts if part not in _NO_NAMES)
        return
    places = [place for place, word in enumerate(run) if word.lower() not in _JOINERS]
    for number, start in enumerate(places):
        yield from (" ".join(run[start : end + 1]) for end in places[number:][:_MOST_WORDS])
