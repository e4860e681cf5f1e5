"""What a folder's own name and place say: for an empty folder, all the evidence there is."""

import math
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from auto_sorter.learner.words import is_unspaced, words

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
SOURCES = ("name", "head", "body", "kind")
COLUMNS = (
    *(f"folder.{part}_in_{s}" for s in SOURCES for part in ("leaf", "all", "rarest", "above")),
    *(f"folder.{name}" for name in ("initials", "number", "number_clash", "head_number", "lone")),
    *(f"folder.{s}_{m}" for s in ("named", "made", "came") for m in ("year", "clash", "month")),
)


def _roots(found: Iterable[str]) -> set[str]:
    """Forms under which `Invoices` meets `invoice` and `07` meets `7`."""
    roots = set()
    for word in found:
        if word.isdigit():
            roots.add(word.lstrip("0"))
        elif is_unspaced(word):
            roots.update(word, [word])
        else:
            roots.add((word.removesuffix("s") if len(word) > 3 else word)[:6])
    return roots


class Name(NamedTuple):
    leaf: list[str]  # Sorted, so that sums come out the same in every process.
    above: list[str]
    numbers: set[str]
    initials: str
    year: str
    month: str


class Clues:
    """The words and dates of a file that a folder's name could match."""

    def __init__(self, values: Mapping[str, Sequence[str]]) -> None:
        def of(*kinds: str) -> list[str]:
            return [value for kind in kinds for value in values.get(kind, ())]

        kind = [word for name in of("type") for word in _KIND_WORDS.get(name, "").split()]
        people = words(" ".join(of("origin", "sender", "artist", "album")))
        self.words = set(of("word"))
        name = _roots([*of("word", "number"), *people])
        self.sources = name, _roots(of("head")), _roots(of("body")), _roots(kind + of("ext"))
        self.numbers = {root for root in name if root.isdigit()}
        self.dates = [max(of(kind), key=len, default="") for kind in ("named", "made", "came")]


class FolderNames:
    def __init__(self, root: str) -> None:
        self._prefix = os.path.join(root, "")
        self._names: dict[str, Name] = {}
        self._parts: dict[str, tuple[list[str], set[str]]] = {}
        self._holders: defaultdict[str, list[str]] = defaultdict(list)  # Root -> folders.
        self._counted: set[str] = set()

    def count(self, folders: set[str]) -> None:
        """Say which folders there are; a word that few of them bear tells more."""
        if not self._counted <= folders:
            self._counted.clear()
            self._holders.clear()
        for folder in sorted(folders - self._counted):
            for root in self.name(folder).leaf:
                self._holders[root].append(folder)
        self._counted |= folders

    def name(self, folder: str) -> Name:
        if folder not in self._names:
            parts = folder.removeprefix(self._prefix).split(os.sep)[-_DEPTH:]
            for part in parts:
                if part not in self._parts:
                    self._parts[part] = (found := words(part)), _roots(found)
            found, leaf = self._parts[parts[-1]]
            above = {root for part in parts[:-1] for root in self._parts[part][1]} - leaf
            dates = re.findall(r"(?<!\d)((?:19|20)\d\d)(?:\D?(0[1-9]|1[0-2]))?", "/".join(parts))
            self._names[folder] = Name(
                sorted(leaf),
                sorted(above),
                {root for root in leaf if root.isdigit()},
                "".join(word[0] for word in found if len(word) > 3 and word.isalpha()),
                *(dates[-1] if dates else ("", "")),
            )
        return self._names[folder]

    def _worth(self, root: str) -> float:
        rarity = 1 / math.sqrt(len(self._holders.get(root, ())) or 1)
        return rarity / 2 if root.isascii() and len(root) < 3 else rarity

    def nominees(self, clues: Clues, limit: int) -> list[str]:
        scores: dict[str, float] = defaultdict(float)
        for source, weight in zip(clues.sources, (1, 0.5, 0.15, 0.5), strict=True):
            for root in sorted(source & self._holders.keys()):
                worth = weight * self._worth(root)
                for folder in self._holders[root][-50:]:
                    scores[folder] += worth / math.sqrt(len(self._names[folder].leaf))
        return [folder for folder, _ in Counter(scores).most_common(limit)]

    def evidence(self, folder: str, clues: Clues) -> list[float]:
        """The values of `COLUMNS`."""
        name, row = self.name(folder), list[float]()
        leaf = {root: self._worth(root) for root in name.leaf}
        above = {root: self._worth(root) for root in name.above}
        total, total_above = sum(leaf.values()) + 0.1, sum(above.values()) + 0.5
        for source in clues.sources:
            met = [worth for root, worth in leaf.items() if root in source]
            met_above = sum(worth for root, worth in above.items() if root in source)
            whole = len(met) == len(leaf) > 0
            row += sum(met) / total, whole, max(met, default=0), met_above / total_above
        agree = not name.numbers.isdisjoint(clues.numbers)
        row += (
            len(name.initials) > 1 and name.initials in clues.words,
            agree,
            bool(name.numbers and clues.numbers) and not agree,
            not name.numbers.isdisjoint(clues.sources[1]),
            bool(name.numbers),
        )
        for date in clues.dates:
            same_year = bool(name.year) and date[:4] == name.year
            month = (
                (date[5:7] == name.month) * 2 - 1 if same_year and name.month and date[5:] else 0
            )
            row += same_year, bool(name.year and date) and not same_year, month
        return row

    def shared_words(self, folder: str, values: Iterable[str]) -> list[str]:
        """Those of a file's words that the folder's own name bears."""
        leaf = self.name(folder).leaf
        return [word for word in values if len(word) > 1 and not _roots([word]).isdisjoint(leaf)]
