"""Finding a folder from a few typed letters."""

import difflib
import heapq
import re
import unicodedata
from collections.abc import Iterable

_ACCENTS = re.compile("[\u0300-\u036f]")


def _plain(text: str) -> str:
    """Without letter case and accents, which nobody wants to type to find a folder."""
    return _ACCENTS.sub("", unicodedata.normalize("NFD", text)).casefold()


class FolderFinder:
    def __init__(self, labels: Iterable[str]) -> None:
        self._plain = {label: _plain(label) for label in labels}

    def matches(self, typed: str, most: int) -> list[str]:
        """Folders that hold the letters in order. Best: in one piece, at the start of the name."""
        wanted = _plain(typed.strip().replace("\\", "/"))
        letters = (re.escape(letter) for letter in wanted if letter != " ")
        in_order = re.compile("".join(f"[^{letter}]*+{letter}" for letter in letters)).match

        def distance(label: str) -> tuple[bool, bool, bool, bool, int, str]:
            path = self._plain[label]
            name = path.rpartition("/")[2]
            is_start = name.startswith(wanted) or path.startswith(wanted)
            misses = name != wanted, not is_start, wanted not in name, wanted not in path
            return *misses, len(path), path

        found = (label for label, path in self._plain.items() if in_order(path))
        return heapq.nsmallest(most, found, key=distance)

    def alike(self, typed: str, most: int) -> list[str]:
        """What a folder that does not exist may have been meant to be."""
        name = _plain(typed).rpartition("/")[2]
        by_name: dict[str, list[str]] = {}
        for label, path in self._plain.items():
            by_name.setdefault(path.rpartition("/")[2], []).append(label)
        close = difflib.get_close_matches(name, by_name, n=most, cutoff=0.75)
        found = [label for near in close for label in by_name[near]] + self.matches(typed, most)
        return list(dict.fromkeys(found))[:most]
