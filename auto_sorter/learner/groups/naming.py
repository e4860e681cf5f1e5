"""What a person would call a group of files: a phrase that they share, and other files lack."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from auto_sorter.learner.groups.phrases import Phrase, Wording, is_telling, phrases_of, words_of

FILES_TO_RECUR = 3  # Others may see a folder's name, so no rarer word of a document is in it.
_LEAST_APTNESS = 0.1
_IN_TEXT = (0, 0.2, 0.3, 0.4)  # What a word gains by being there once, twice or more often.
_MOST_WORTH = 1.5
_PLAINLY = 1.3  # In both name and heading, or as the title of a course.
_SAMPLED_FILES = 25
_LEAST_SHARE = 0.2
_SAME_FILES = 0.75  # A longer phrase replaces its part if this share of the part's files has it.


class Name(NamedTuple):
    key: str  # The plain form.
    text: str
    aptness: float  # About 1 for a phrase that is in every file's name, and nowhere else.
    is_part: bool  # It hardly occurs but in a longer phrase.


class Sample(NamedTuple):
    """Of a group's files; of a large group, of some of them."""

    wordings: Sequence[Wording]
    shared: dict[str, list[Phrase]]  # By plain form: the phrase as each file has it.


class Naming:
    """Names the groups of one pile."""

    def __init__(self) -> None:
        self._holders = Counter[str]()
        self._files = 0

    def sample(self, wordings: Sequence[Wording]) -> Sample:
        """Take note of a group. The more of the pile's files have a phrase, the less it says."""
        sampled = wordings[:: math.ceil(len(wordings) / _SAMPLED_FILES)]
        files = [(phrases_of(wording), words_of(wording)) for wording in sampled]
        holders = Counter[str]()
        for phrases, words in files:
            keys = phrases.keys() | words.keys()
            holders.update(keys)
            self._holders.update(keys)
        self._files += len(files)
        least = max(FILES_TO_RECUR, _LEAST_SHARE * len(files))
        shared = {}
        for key in sorted(key for key, count in holders.items() if count >= least):
            is_word = is_telling(key)
            found = [
                _with_text(phrases.get(key) or Phrase(key, 0), words[key])
                for phrases, words in files
                if key in phrases or (is_word and key in words)
            ]
            if len(found) >= least:
                shared[key] = found
        return Sample(sampled, shared)

    def names(self, sample: Sample) -> list[Name]:
        """Best first."""
        aptness = {}
        for key, phrases in sample.shared.items():
            elsewhere = max(self._holders[key] - len(phrases), 0) / (self._files + 20)
            worth = sum(phrase.worth for phrase in phrases) / len(phrases)
            share = len(phrases) / len(sample.wordings)
            # A heading or a name may well be that of a whole pile; a word of the text may not.
            dislike = 4 if worth >= 0.6 else 25
            aptness[key] = (
                worth * share**1.3 / (1 + dislike * elsewhere) * (1 if len(key) > 2 else 0.7)
            )
        parts = set()
        for key in sorted(sample.shared, key=len):
            for part in sorted(_parts(key) & aptness.keys()):
                if len(sample.shared[key]) >= _SAME_FILES * len(sample.shared[part]):
                    aptness[key] = max(aptness[key], aptness[part] * 0.9)
                    aptness[part] = min(aptness[part], aptness[key] * 0.9)
                    parts.add(part)
        names = (
            Name(key, _spelling(phrases, sample), aptness[key], key in parts)
            for key, phrases in sample.shared.items()
            if aptness[key] >= _LEAST_APTNESS
        )
        return sorted(names, key=lambda name: (-name.aptness, name.key))


def by_rival_subjects(wordings: Sequence[Wording]) -> list[list[int]]:
    """The group in parts, if nearly each file states plainly one of a few subjects; else whole.

    Two courses of one university can be more alike than the lectures and exams of one course.
    """

    def stated(wording: Wording) -> set[str]:
        return {key for key, phrase in phrases_of(wording).items() if phrase.worth >= _PLAINLY}

    sampled = list(map(stated, wordings[:: math.ceil(len(wordings) / _SAMPLED_FILES)]))
    counts = Counter(key for keys in sampled for key in keys)
    rivals: list[str] = []
    for key in sorted(counts, key=lambda key: (-counts[key], key)):
        is_apart = not any(key in keys and not keys.isdisjoint(rivals) for keys in sampled)
        if counts[key] >= FILES_TO_RECUR and is_apart:
            rivals.append(key)
    if len(rivals) < 2 or sum(map(counts.__getitem__, rivals)) < _SAME_FILES * len(sampled):
        return [list(range(len(wordings)))]
    parts: dict[str, list[int]] = {}
    for number, keys in enumerate(map(stated, wordings)):
        parts.setdefault(next((key for key in rivals if key in keys), ""), []).append(number)
    return list(parts.values())


def _with_text(phrase: Phrase, times: int) -> Phrase:
    return Phrase(phrase.spelling, min(phrase.worth + _IN_TEXT[min(times, 3)], _MOST_WORTH))


def _parts(key: str) -> set[str]:
    pieces, space = (list(key), "") if "\u3040" <= key[0] <= "\u9fff" else (key.split(), " ")
    count = len(pieces)
    return {space.join(pieces[a:b]) for a in range(count) for b in range(a + 1, count + 1)} - {key}


def _spelling(phrases: Iterable[Phrase], sample: Sample) -> str:
    """`LINEAR ALGEBRA` and `linear algebra` give `Linear algebra`; `NLP` and `iPhone` stay."""
    counts = Counter(phrase.spelling for phrase in phrases)
    text = max(counts, key=lambda text: (not text.islower(), not text.isupper(), counts[text]))
    if text.islower():  # The texts may have it as `JavaScript`.
        texts = " ".join(wording.text for wording in sample.wordings[:4])
        written = re.findall(rf"\b{re.escape(text)}\b", texts, re.IGNORECASE)
        text = next((word for word in written if not word[1:].islower()), text)
    if text.isupper() and any(word.isalpha() and len(word) > 5 for word in text.split()):
        return text.capitalize()
    return text[0].upper() + text[1:] if text.split()[0].islower() else text
