"""Listings of what an archive or a folder holds. Nothing inside is opened."""

import os
from collections import deque
from collections.abc import Iterable, Iterator

from auto_sorter.senses.formats import Reading
from auto_sorter.senses.placeholders import is_placeholder

_MOST_FOLDERS = 200


def listing(names: Iterable[str], limit: int) -> Reading:
    text = ""
    for name in names:
        if not name.startswith("__MACOSX"):
            text += name + "\n"
        if len(text) >= limit:
            break
    return Reading(text, {}, is_whole=False, boxes=())


def names_in_folder(root: str) -> Iterator[str]:
    """Upper levels first, without hidden items, and following no link."""
    waiting = deque([""])
    for _ in range(_MOST_FOLDERS):
        if not waiting:
            return
        folder = waiting.popleft()
        for entry in sorted(os.scandir(os.path.join(root, folder)), key=lambda entry: entry.name):
            if entry.name.startswith("."):
                continue
            yield folder + entry.name
            if (
                entry.is_dir(follow_symlinks=False)
                and os.access(entry, os.R_OK | os.X_OK)
                and not is_placeholder(entry.name, entry.stat(follow_symlinks=False))
            ):
                waiting.append(f"{folder}{entry.name}/")
