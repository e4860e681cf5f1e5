"""The form in which features are stored, so that no document's text can be read from it.

A sealed lesson is a block of sorted, keyed hashes in base64, and then, separated by tabs, the
features that may be read: those of the file's name, and words that recur in several files.
"""

import base64
import re
import struct
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from hashlib import blake2s
from itertools import pairwise
from typing import NamedTuple

from auto_sorter.learner.features import (
    NAME_KINDS,
    SOURCE_KINDS,
    TEXT_KINDS,
    source_words,
    topic_of,
)
from auto_sorter.learner.words import FILLERS, holds_phrase, plain, words

# A kind is stored as its place here, so new kinds go at the end. Other kinds are not stored.
KINDS = (
    *("ext", "type", "mask", "shape", "size", "sized", "bulk", "came", "hour", "weekday"),
    *("word", "root", "char", "pair", "number", "start", "end", "stem", "name", "named"),
    *("origin", "sender", "issuer", "author", "editor", "camera", "artist", "album", "genre"),
    *("who", "producer", "program", "page_size", "pages", "pixels", "frame", "made", "saved"),
    *("dated", "doctype", "title", "lead", "head", "phrase", "topic", "body"),
)
FILES_TO_RECUR = 3  # What is read from inside a file stays hidden until this many files have it.
HASH_BITS = 32  # A code is the number of a kind above a hash, so only like kinds can collide.
NOT_STORED = len(KINDS) << HASH_BITS  # The codes of other kinds begin here.
_NUMBERS = {kind: number for number, kind in enumerate(KINDS)}
_READABLE_KINDS = frozenset({"word", "number", "ext", "type", "mask", "named", "came", "origin"})
_is_readable = re.compile(f"(?:{'|'.join(sorted(_READABLE_KINDS))}):").match
_OUTER_KINDS = _READABLE_KINDS | NAME_KINDS | {"size", "sized", "bulk", "hour", "weekday"}
_WORDLESS_KINDS = frozenset({"type", "came"})
_LONGEST_RUN = 255
_MOST_REMEMBERED = 40_000


class Sealed(NamedTuple):
    """A sealed lesson, taken apart."""

    hidden: list[int]  # Sorted codes.
    readable: list[str]

    @classmethod
    def parse(cls, text: str) -> Sealed:
        block, *readable = text.split("\t")
        data, hidden, start = base64.b64decode(block), list[int](), 0
        while start < len(data):
            kind, count = data[start] << HASH_BITS, data[start + 1]
            hidden += [kind | low for low in struct.unpack_from(f"<{count}I", data, start + 2)]
            start += 2 + 4 * count
        return cls(hidden, readable)

    def as_text(self) -> str:
        """Each run of hashes follows a byte for their kind and a byte for their number."""
        codes = struct.pack(f"<{len(self.hidden)}Q", *self.hidden)
        hashes = memoryview(codes).cast("I")[::2].tobytes()  # The low half of each code.
        data, start = bytearray(), 0
        while start < len(self.hidden):
            kind = self.hidden[start] >> HASH_BITS
            end = min(bisect_left(self.hidden, kind + 1 << HASH_BITS), start + _LONGEST_RUN)
            data += bytes((kind, end - start)) + hashes[4 * start : 4 * end]
            start = end
        return "\t".join([base64.b64encode(data).decode(), *self.readable])


def readable_in(sealed: str) -> list[str]:
    return sealed.split("\t")[1:]


def kind_of_code(code: int) -> str:
    return KINDS[code >> HASH_BITS]


def is_from_inside(feature: str) -> bool:
    """Whether it may have been read from the file, and is not known from its name and size."""
    return feature.partition(":")[0] not in _OUTER_KINDS


class Sealer(dict[str, int]):
    """Maps a feature to its code. It remembers them, as most words occur in many files."""

    def __init__(self, key: bytes) -> None:
        self._key = key

    def __missing__(self, feature: str) -> int:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        digest = blake2s(self._key + feature.encode("utf-8", "surrogatepass")).digest()
        kind = _NUMBERS.get(feature.partition(":")[0], len(KINDS))
        code = self[feature] = kind << HASH_BITS | int.from_bytes(digest[:4])
        return code

    def codes(self, features: Iterable[str]) -> list[int]:
        return list(map(self.__getitem__, features))

    def seal(self, features: Collection[str], recurring: Collection[str] = ()) -> str:
        """Of what was read from inside the file, only `recurring` stays readable."""
        shown = [*filter(_is_readable, features), *(f for f in recurring if f in features)]
        readable = sorted({feature for feature in shown if "\t" not in feature})
        codes = set(map(self.__getitem__, features))
        codes.difference_update(self.codes(readable))
        hidden = sorted(codes)
        return Sealed(hidden[: bisect_left(hidden, NOT_STORED)], readable).as_text()


def codes_of(features: Iterable[str], key: bytes) -> list[int]:
    return Sealer(key).codes(features)


def seal(features: Collection[str], key: bytes, recurring: Collection[str] = ()) -> str:
    """The stored form."""
    return Sealer(key).seal(features, recurring)


def seal_version_1(features: Collection[str], key: bytes, recurring: Collection[str] = ()) -> str:
    """Seal a list of version 1, with what is needed to compare it with the files of today."""
    kept = [f for f in features if not (f.startswith("body:") and f[len("body:") :] in FILLERS)]
    return seal([*kept, *source_words(kept)], key, recurring)


def hide_rare_words(lessons: Sequence[str], key: bytes) -> list[str]:
    """After others were erased: these lessons, with what no longer recurs hidden again."""
    parsed = [Sealed.parse(lesson) for lesson in lessons]
    quoted = list({f for lesson in parsed for f in lesson.readable if is_from_inside(f)})
    feature_of = dict(zip(codes_of(quoted, key), quoted, strict=True))
    files = Counter(feature for lesson in parsed for feature in lesson.readable)
    files.update(feature_of[c] for lesson in parsed for c in feature_of.keys() & lesson.hidden)
    rare = {feature for feature in quoted if files[feature] < FILES_TO_RECUR}
    return [
        Sealed(
            sorted(lesson.hidden + codes_of(rare.intersection(lesson.readable), key)),
            [feature for feature in lesson.readable if feature not in rare],
        ).as_text()
        for lesson in parsed
    ]


def holds_words(sealed: str, text: str, key: bytes) -> bool:
    """Whether the file bore this word or phrase, in whole words.

    The order of a text's words is not stored, so there it is enough that each word occurs.
    """
    return without_words(sealed, text, key) != sealed


def without_words(sealed: str, text: str, key: bytes) -> str:
    """The lesson without this word or phrase, and without all that may hold a piece of it."""
    lesson, wanted = Sealed.parse(sealed), words(text)
    if not wanted:
        return sealed
    held = {*lesson.hidden, *lesson.readable}

    def holds(value: str, *kinds: str) -> bool:
        return not held.isdisjoint(_forms(value, kinds, key))

    telling = [word for word in wanted if word not in FILLERS] or wanted
    is_in_text = all(holds(word, *TEXT_KINDS) for word in telling)
    # A hash does not show which words went into it, so whole kinds have to go.
    kinds: set[str] = set()
    if is_in_text and any(holds(word, "head", "title") for word in wanted):
        kinds |= {"phrase", "lead"}
    if all(holds(word, "who") for word in telling):
        kinds |= SOURCE_KINDS
    pairs = map(" ".join, pairwise(wanted))
    if all(holds(w, "word", "number") for w in telling) and all(holds(p, "pair") for p in pairs):
        kinds |= NAME_KINDS - {"word", "number"}
    readable = [feature for feature in lesson.readable if not _spells(feature, wanted)]
    if not kinds and not is_in_text:
        return sealed if readable == lesson.readable else Sealed(lesson.hidden, readable).as_text()
    single = "word", "number", "who", "doctype", *TEXT_KINDS
    gone = {form for word in wanted for form in _forms(word, single, key)}
    gone.update(codes_of(map(topic_of, wanted), key))
    return Sealed(
        [code for code in lesson.hidden if code not in gone and kind_of_code(code) not in kinds],
        [f for f in readable if f not in gone and f.partition(":")[0] not in kinds],
    ).as_text()


@lru_cache(64)  # A search asks the same of every lesson.
def _forms(value: str, kinds: tuple[str, ...], key: bytes) -> list[str | int]:
    """The value as a feature of each kind, both readable and hidden."""
    features = [f"{kind}:{value}" for kind in kinds]
    return [*features, *codes_of(features, key)]


def _spells(feature: str, wanted: list[str]) -> bool:
    """Whether a readable feature has these words in a row."""
    kind, _, value = feature.partition(":")
    may_hold = kind not in _WORDLESS_KINDS and wanted[0] in plain(value)
    return may_hold and holds_phrase(value, " ".join(wanted))
