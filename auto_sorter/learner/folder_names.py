"""What a folder's own name and place say: for an empty folder, all the evidence there is."""

import math
import os
import re
from bisect import bisect_left, bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from auto_sorter.learner.dated import SOURCES as DATE_KINDS
from auto_sorter.learner.dated import dates
from auto_sorter.learner.words import FILLERS, initials, is_unspaced, words
from auto_sorter.policy.arrays import Floats

_DEPTH = 4  # Path parts that count, from the end.
_KIND_WORDS = {
    "picture": "pictures images img photos figures bilder fotos",
    "video": "videos movies films",
    "audio": "music audio musik",
    "presentation": "presentations slides",
    "spreadsheet": "spreadsheets",
    "ebook": "books ebooks",
    "installer": "installers software",
    "font": "fonts",
}
# A folder with such a name could hold anything, so the word says nothing of a file that bears it.
_ALL_PURPOSE = frozenset({"docume", "dokume", "file", "downlo", "deskto"})
_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:\D?(0[1-9]|1[0-2]))?")
_SOURCES = ("name", "head", "topic", "text", "kind")
_PER_PART = (
    *(f"{measure}_in_{source}" for source in _SOURCES for measure in ("share", "all", "rarest")),
    *("pairs", "any_pair", "initials"),
)
# What a folder's files usually bear of its name; a file that lacks it is less likely to belong.
HABITS = ("name", "head", "topic", "parent", "number", "dated_year", "named_year", "made_year")
COLUMNS = (
    *(f"{level}.{name}" for level in ("leaf", "above") for name in _PER_PART),
    *(f"folder.{name}" for name in ("number", "number_clash", "numbered", "depth")),
    *(f"folder.{s}_{m}" for s in DATE_KINDS for m in ("year", "clash", "month")),
)


def _roots(found: Iterable[str]) -> set[str]:
    """Forms under which `Invoices` meets `invoice` and `07` meets `7`."""
    roots = set()
    for word in found:
        if word.isdigit():
            roots.add(word.lstrip("0"))
        elif not word.isascii() and is_unspaced(word):
            roots.update(word, [word])
        else:
            roots.add((word.removesuffix("s") if len(word) > 3 else word)[:6])
    return roots


class Part(NamedTuple):
    roots: list[str]  # Sorted, so that sums come out the same in every process.
    pairs: set[str]
    initials: str


class Name(NamedTuple):
    parts: list[str]  # The folder's own first, then its parent's.
    numbers: set[str]
    year: str
    month: str


class Clues:
    """The words and dates of a file that a folder's name could match."""

    def __init__(self, values: Mapping[str, Sequence[str]]) -> None:
        def of(*kinds: str) -> list[str]:
            return [value for kind in kinds for value in values.get(kind, ())]

        kind = [word for name in of("type") for word in _KIND_WORDS.get(name, "").split()]
        people = [*words(" ".join(of("origin"))), *of("who")]
        name, head = (
            _roots([*of("word", "number"), *people]),
            _roots([*of("title", "head"), *words(" ".join(of("doctype")))]),
        )
        topic, body = _roots(of("topic")), _roots(of("body"))
        # In the order of `_SOURCES`.
        self.sources = name, head, topic, name | head | body, _roots(kind + of("ext"))
        self.anywhere = set[str]().union(*self.sources)
        self.words, self.pairs = set(of("word", "title", "head")), set(of("pair", "phrase"))
        self.numbers = {root for root in name if root.isdigit()}
        self.dates = dates(values)


class FolderNames:
    def __init__(self, root: str) -> None:
        self._prefix = os.path.join(root, "")
        self._names: dict[str, Name] = {}
        self._parts: dict[str, Part] = {}
        self.folders: set[str] = set()
        self._parts_with: defaultdict[str, list[str]] = defaultdict(list)  # By root.
        self._folders_with: defaultdict[str, list[str]] = defaultdict(list)  # By part.
        self._children: defaultdict[str, list[str]] = defaultdict(list)

    def set_folders(self, folders: set[str]) -> None:
        """Say which folders there are; a word that few of them bear tells more."""
        if not self.folders <= folders:
            for table in (self.folders, self._parts_with, self._folders_with, self._children):
                table.clear()
        added = folders - self.folders
        for folder in added:
            insort(self._children[os.path.dirname(folder)], folder)
            for part in self._name(folder).parts[:2]:
                if part not in self._folders_with:
                    for root in self._parts[part].roots:
                        self._parts_with[root].append(part)
                insort(self._folders_with[part], folder)
        self.folders |= added

    def _name(self, folder: str) -> Name:
        if folder not in self._names:
            parts = folder.removeprefix(self._prefix).split(os.sep)[-_DEPTH:]
            for part in parts:
                if part not in self._parts:
                    found = words(part)
                    pairs = set(map(" ".join, pairwise(found)))
                    roots = _roots(word for word in found if word not in FILLERS or len(found) == 1)
                    self._parts[part] = Part(sorted(roots - _ALL_PURPOSE), pairs, initials(found))
            periods = _DATE.findall("/".join(parts)) or [("", "")]
            numbers = {root for root in self._parts[parts[-1]].roots if root.isdigit()}
            self._names[folder] = Name(parts[::-1], numbers, *periods[-1])
        return self._names[folder]

    def _worth(self, root: str) -> float:
        rarity = 1 / math.sqrt(len(self._parts_with.get(root, ())) or 1)
        return rarity / 2 if root.isascii() and len(root) < 3 else rarity

    def siblings(self, folder: str, reach: int) -> tuple[list[str], list[str]]:
        """Those just before the folder by name and those just after, nearest first."""
        children = self._children.get(os.path.dirname(folder), [])
        before, after = bisect_left(children, folder), bisect_right(children, folder)
        return children[max(before - reach, 0) : before][::-1], children[after : after + reach]

    def nominees(self, clues: Clues, limit: int) -> list[str]:
        """The folders whose own and parent's names the file bears most."""
        parts: dict[str, float] = defaultdict(float)
        for source, weight in zip(clues.sources, (1, 0.4, 0.3, 0.3, 0.5), strict=True):
            for root in sorted(source & self._parts_with.keys()):
                worth = weight * self._worth(root)
                for part in self._parts_with[root]:
                    parts[part] += worth / math.sqrt(len(self._parts[part].roots))
        scores: dict[str, float] = defaultdict(float)
        for part in sorted(parts, key=lambda part: (-parts[part], part))[: 2 * limit]:
            holders = self._folders_with[part]
            for folder in holders[-100:]:
                own = self._names[folder].parts[0] == part
                scores[folder] += parts[part] * (1 if own else 0.7) / len(holders) ** 0.25
        return [folder for folder, _ in Counter(scores).most_common(limit)]

    def evidence(self, folders: Sequence[str], clues: Clues) -> Floats:
        """Folder by `COLUMNS`."""
        names = [self._name(folder) for folder in folders]
        places = {p: n for n, p in enumerate(dict.fromkeys(p for m in names for p in m.parts), 1)}
        matches = np.zeros((len(places) + 1, len(_PER_PART)))
        for text, place in places.items():
            part = self._parts[text]
            if part.initials in clues.words or not clues.anywhere.isdisjoint(part.roots):
                matches[place] = self._match(part, clues)
        rows = [[places[part] for part in name.parts] + [0] * _DEPTH for name in names]
        levels = matches[np.array([row[:_DEPTH] for row in rows])]
        numbers = np.array([_match_numbers(name, clues) for name in names], float)
        return np.hstack([levels[:, 0], levels[:, 1:].max(axis=1), numbers])

    def flags(self, folder: str, clues: Clues) -> list[bool]:
        """Which of `HABITS` this file keeps."""
        name = self._name(folder)
        own, *above = (self._parts[part].roots for part in name.parts[:2])
        in_name, in_head, in_topic = clues.sources[:3]
        return [
            not in_name.isdisjoint(own),
            not in_head.isdisjoint(own),
            not in_topic.isdisjoint(own),
            bool(above) and not in_topic.isdisjoint(above[0]),
            not name.numbers.isdisjoint(clues.numbers),
            *([date[:4] == name.year for date in clues.dates[:3]] if name.year else [False] * 3),
        ]

    def _match(self, part: Part, clues: Clues) -> list[float]:
        worths, row = {root: self._worth(root) for root in part.roots}, list[float]()
        total = sum(worths.values()) + 0.1
        for source in clues.sources:
            met = [worth for root, worth in worths.items() if root in source]
            row += sum(met) / total, len(met) == len(worths) > 0, max(met, default=0)
        pairs = len(part.pairs & clues.pairs)
        has_initials = len(part.initials) > 1 and part.initials in clues.words
        return [*row, pairs / (len(part.pairs) + 0.1), pairs > 0, has_initials]

    def shared_word(self, folder: str, clues: Clues, found: Iterable[str]) -> str:
        """The first of a file's words that the folder's name bears; for a number, the one above."""
        parts = (self._parts[part].roots for part in self._name(folder).parts[:2])
        own = next((roots for roots in parts if not all(map(str.isdigit, roots))), [])
        met = {root for root in own if root in clues.anywhere and not root.isdigit()}
        shared = (word for word in found if len(word) > 1 and not met.isdisjoint(_roots([word])))
        return next(shared, "") if met else ""

    def is_for_kind(self, folder: str, clues: Clues) -> bool:
        """Whether it is named for such files, as `Pictures` is for a photo."""
        return not clues.sources[4].isdisjoint(self._parts[self._name(folder).parts[0]].roots)


def _match_numbers(name: Name, clues: Clues) -> list[float]:
    agree = not name.numbers.isdisjoint(clues.numbers)
    row: list[float] = [agree, bool(name.numbers and clues.numbers) and not agree]
    row += bool(name.numbers), len(name.parts) / _DEPTH
    for date in clues.dates:
        same_year = bool(name.year) and date[:4] == name.year
        month = (date[5:7] == name.month) * 2 - 1 if same_year and name.month and date[5:] else 0
        row += same_year, bool(name.year and date) and not same_year, month
    return row
