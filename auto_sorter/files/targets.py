"""The names that an item and its companions get in a folder."""

import os
from collections.abc import Container

from auto_sorter.files.companions import ARCHIVE_PART
from auto_sorter.files.item import Item
from auto_sorter.files.paths import MAX_NAME_BYTES, is_respelling, numbered
from auto_sorter.senses.names import split_name


def free_names(folder: str, item: Item, name: str, promised: Container[str] = ()) -> list[str]:
    """A name for each of `item.members` that neither the folder nor a `promised` path holds.

    All get the same `(2)`. A set that keeps its names goes into a new subfolder if one of them
    is taken, as in `page (2)/page.html`. Only the move itself can claim a name.
    """
    prefix = folder.rstrip(os.sep) + os.sep
    if not item.companions and prefix + name not in promised and not os.path.lexists(prefix + name):
        return [name]  # As below, but without its cost for each of many thousand files.

    def is_free(candidate: str, member: Item) -> bool:
        path = prefix + candidate.partition(os.sep)[0]
        return prefix + candidate not in promised and (
            not os.path.lexists(path) or is_respelling(member.path, path)
        )

    number = 1
    while not all(map(is_free, names := _set_names(item, name, number), item.members, strict=True)):
        number += 1
    return names


def _set_names(item: Item, name: str, number: int) -> list[str]:
    if not item.companions:
        return [numbered(name, number)]
    own_names = [member.name for member in item.members]
    if name == item.name and number == 1:
        return own_names
    if item.keeps_name:
        subfolder = "" if number == 1 else numbered(item.name, number).rpartition(".")[0]
        return [os.path.join(subfolder, own) for own in own_names]
    old_stem, old_ending = _split(item.name)
    stem, ending = _split(name)
    if ARCHIVE_PART.fullmatch(item.name):
        ending = old_ending
    endings = [
        ending + own[len(item.name) :] if own.startswith(item.name) else own[len(old_stem) :]
        for own in own_names
    ]
    counter = "" if number == 1 else f" ({number})"
    room = MAX_NAME_BYTES - max(len(os.fsencode(counter + each)) for each in endings)
    while stem and len(os.fsencode(stem)) > room:
        stem = stem[:-1]
    return [stem + counter + each for each in endings]


def _split(name: str) -> tuple[str, str]:
    """The stem that a set shares, and the rest: `a` and `.part1.rar`."""
    if part := ARCHIVE_PART.fullmatch(name):
        return part["stem"], name[part.end("stem") :]
    return split_name(name)
