"""`history TEXT`: finding a filed or learned file by its name, its sender or its words."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from auto_sorter.files.item import Item
from auto_sorter.files.paths import is_within, shorten
from auto_sorter.filing.locating import locate
from auto_sorter.filing.parts import Parts
from auto_sorter.filing.trails import Stay, Trail, trails_of
from auto_sorter.learner.sealing import holds_words
from auto_sorter.learner.words import holds_phrase, plain
from auto_sorter.storage import events

MOST_FILES_READ = 1000
_FILES_PER_REPORT = 50


class Found(NamedTuple):
    time: float
    arrived_as: str  # Its first known path.
    filed_as: str  # Where it was last moved to or learned from.
    path: str | None  # Where it is now. None if it cannot be found.
    move: int  # Its last move; 0 if it was only learned from.


class _File(NamedTuple):
    trail: Trail
    stay: Stay  # The last, under its folder's present name.


def search(parts: Parts, text: str, since: float, under: str, limit: int) -> list[Found]:
    """The newest first. Names match by any part, and what is inside a file by whole words."""
    history = list(parts.store.history.all())
    renames = [event for event in history if isinstance(event, events.Rename)]
    files = [
        _File(trail, _renamed(stay, renames))
        for trail in trails_of(history)
        for stay in trail.stays()[-1:]
        if stay.time >= since
    ]
    files = [file for file in files if not under or is_within(file.stay.path, under)]
    files.sort(key=lambda file: (file.stay.time, file.stay.event), reverse=True)
    hits: list[_File] = []
    unread: list[_File] = []
    for file in files:
        if len(hits) == limit:
            break
        if _is_in_history(parts, file, text):
            hits.append(file)
        elif not file.trail.lessons():
            unread.append(file)
    hits += _holding(parts, unread[:MOST_FILES_READ], text)
    hits.sort(key=lambda file: (file.stay.time, file.stay.event), reverse=True)
    return _whereabouts(parts, hits[:limit])


def _renamed(stay: Stay, renames: Sequence[events.Rename]) -> Stay:
    for rename in renames:
        if rename.id > stay.event and is_within(stay.path, rename.old):
            stay = stay._replace(path=rename.new + stay.path[len(rename.old) :])
    return stay


def _is_in_history(parts: Parts, file: _File, text: str) -> bool:
    lessons, key = file.trail.lessons(), parts.store.home.key
    names = [shorten(file.stay.path, parts.store.settings.root)]
    names += map(os.path.basename, file.trail.paths())
    names += (lesson.arrived_as for lesson in lessons)
    if plain(text) in plain("\0".join(names)):
        return True
    return any(holds_words(lesson.features, text, key) for lesson in lessons)


def _holding(parts: Parts, files: Sequence[_File], text: str) -> list[_File]:
    """Nothing is kept of the words in a file that was filed unasked, so it is read now."""
    present = {item: file for file in files if (item := Item.find(file.stay.path))}
    hits = []
    for done, item in enumerate(parts.reader.read_each(list(present)), 1):
        content = parts.reader.content(item)
        if any(holds_phrase(inside, text) for inside in (content.text, *content.metadata.values())):
            hits.append(present[item])
        if len(present) > _FILES_PER_REPORT:
            parts.progress("Reading files", done, len(present))
    return hits


def _whereabouts(parts: Parts, files: Sequence[_File]) -> list[Found]:
    missing = {file.stay.path: file.stay.stamp for file in files if not _is_there(file.stay)}
    moved = locate(parts, missing, since=0.0) if missing else {}
    found = []
    for trail, stay in files:
        # Failing all else, what is at its path is the file as an editor saved it anew.
        path = stay.path if os.path.lexists(stay.path) else None
        if stay.path in moved and not _is_there(stay):
            path = moved[stay.path].path
        last_move = max((move.id for move in trail.moves()), default=0)
        found.append(Found(stay.time, next(trail.paths()), stay.path, path, last_move))
    return found


def _is_there(stay: Stay) -> bool:
    item = Item.find(stay.path)
    return item is not None and item.stamp.inode == stay.stamp.inode
