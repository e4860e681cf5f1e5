"""Finding a folder from a few typed letters."""

import heapq
import re
from collections.abc import Iterable

from auto_sorter.senses.names import fold


class FolderFinder:
    def __init__(self, labels: Iterable[str]) -> None:
        self._labels = {fold(label): label for label in labels}

    def matches(self, typed: str, most: int) -> list[str]:
        """Folders that hold the letters in order. Best: in one piece, at the start of the name."""
        wanted = fold(typed.strip().replace("\\", "/"))
        letters = (re.escape(letter) for letter in wanted if letter != " ")
        in_order = re.compile("".join(f"[^{letter}]*+{letter}" for letter in letters)).match

        def distance(folded: str) -> tuple[bool, bool, bool, bool, int, str]:
            name = folded.rpartition("/")[2]
            is_start = name.startswith(wanted) or folded.startswith(wanted)
            misses = name != wanted, not is_start, wanted not in name, wanted not in folded
            return *misses, len(folded), folded

        best = heapq.nsmallest(most, filter(in_order, self._labels), key=distance)
        return [self._labels[folded] for folded in best]

    def alike(self, typed: str, most: int) -> list[str]:
        """What a folder that does not exist may have been meant to be."""
        import difflib

        name = fold(typed).rpartition("/")[2]
        by_name: dict[str, list[str]] = {}
        for folded, label in self._labels.items():
            by_name.setdefault(folded.rpartition("/")[2], []).append(label)
        close = difflib.get_close_matches(name, by_name, n=most, cutoff=0.75)
        found = [label for near in close for label in by_name[near]] + self.matches(typed, most)
        return list(dict.fromkeys(found))[:most]
