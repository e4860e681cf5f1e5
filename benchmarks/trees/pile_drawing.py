"""Draw piles from hand-filed trees, and compare a plan with where the owners keep the files."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from statistics import fmean
from typing import Protocol

from auto_sorter.learner.words import FILLERS, is_unspaced, words

MOST_FROM_A_FOLDER = 25
_MOST_WORDS_IN_A_PATH = 6
_ANYONES_WORDS = FILLERS | {"documents", "pictures", "music", "videos"}


class Filed(Protocol):
    @property
    def folder(self) -> str: ...


def draw[F: Filed](tree: Sequence[F], count: int, dice: random.Random) -> list[F]:
    """At least `count` files of a tree, by whole folders, the large ones more often."""
    by_folder = defaultdict(list)
    for file in tree:
        by_folder[file.folder].append(file)
    drawn: list[F] = []
    for files in sorted(by_folder.values(), key=lambda files: -(dice.random() ** (1 / len(files)))):
        if len(drawn) < count:
            drawn += dice.sample(files, min(len(files), MOST_FROM_A_FOLDER))
    return drawn


def telling_words(folder: str) -> set[str]:
    found = words(re.sub(r"\d+", " ", folder))
    return {word for word in found if len(word) > 2 or is_unspaced(word)} - _ANYONES_WORDS


def is_apt(planned: str, owners: str) -> bool:
    own = telling_words(planned)
    return len(own) <= _MOST_WORDS_IN_A_PATH and not own.isdisjoint(telling_words(owners))


def compare(owners: Sequence[Hashable], planned: Sequence[Hashable]) -> dict[str, float]:
    """B-cubed F1, and the answers for each file: one for each group and one for each stray."""
    pairs = list(zip(owners, planned, strict=True))
    both, owned, grouped = Counter(pairs), Counter(owners), Counter(planned)
    precision = fmean(both[pair] / grouped[pair[1]] for pair in pairs)
    recall = fmean(both[pair] / owned[pair[0]] for pair in pairs)
    largest = {group: files for (_, group), files in reversed(both.most_common())}
    return {
        "grouping": 2 * precision * recall / (precision + recall),
        "answers": (len(grouped) + len(pairs) - sum(largest.values())) / len(pairs),
    }
