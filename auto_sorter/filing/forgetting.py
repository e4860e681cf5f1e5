"""`prune` and `rules forget`: the two reasons to rewrite the history."""

import contextlib
import glob
import os
from collections.abc import Collection

from auto_sorter.errors import SorterError
from auto_sorter.files.paths import is_within, shorten
from auto_sorter.learner.features import mentions
from auto_sorter.rules.quantities import DAY_SECONDS
from auto_sorter.senses.names import fold
from auto_sorter.storage import events
from auto_sorter.storage.home import read_bytes
from auto_sorter.storage.store import Store


def prune(store: Store, older_than_days: float, under: str = "") -> int:
    """Archive old events, or those about one folder; tell how many. What was learned stays."""
    before = store.clock() - older_than_days * DAY_SECONDS
    chosen: set[int] = set()
    for event in store.history.current():
        if event.time < before and (not under or _is_about(event, under, chosen)):
            chosen.add(event.id)
    if chosen:
        store.record([events.Prune(before, under)])
        store.learned()  # With a fresh snapshot, nobody has to unpack the archive.
        store.history.compact(store.database.cursor(), archive=chosen)
        store.refresh()
        store.learned()
        store.rest()
    return len(chosen)


def _is_about(event: events.Event, folder: str, moves: set[int]) -> bool:
    match event:
        case events.Move():
            return is_within(event.target, folder)
        case events.Moved() | events.Failed() | events.Lost():
            return event.move in moves
        case events.Answer() | events.Example():
            return is_within(event.folder, folder)
    return False


class _Eraser:
    """Passes events on without what they say of a folder or a word."""

    def __init__(self, *, folders: Collection[str] = (), word: str | None = None) -> None:
        self._folders = folders
        self._word = word
        self._moves: set[int] = set()
        self.lessons = 0

    def _is_forgotten(self, path: str) -> bool:
        return any(is_within(path, folder) for folder in self._folders)

    def _in_feature(self, feature: str) -> bool:
        return self._word is not None and mentions(feature, self._word)

    def _in_text(self, text: str) -> bool:
        return self._in_feature(f"word:{text}")

    def __call__(self, event: events.Event) -> events.Event | None:
        match event:
            case events.Move() if self._names(event.source) or self._names(event.target):
                self._moves.add(event.id)
                return None
            case events.Moved() | events.Failed() | events.Lost() if event.move in self._moves:
                return None
            case events.Answer() | events.Example():
                return self._lesson(event)
            case events.Mark() if self._names(event.path):
                event.path = f"forgotten {event.id}"  # It is still known by its inode.
            case events.Mute() if self._in_text(event.condition[1]):
                return None
            case events.Mute() | events.Hide() | events.Distrust() if self._is_forgotten(
                event.folder
            ):
                return None
            case events.Place(kind="folder") if self._is_forgotten(event.path):
                return None
            case events.Prune() if self._is_forgotten(event.under):
                return None
            case events.Rename() if self._is_forgotten(event.old) or self._is_forgotten(event.new):
                return None
        return event

    def _names(self, path: str) -> bool:
        return self._is_forgotten(os.path.dirname(path)) or self._in_text(os.path.basename(path))

    def _lesson(self, lesson: events.Answer | events.Example) -> events.Event | None:
        if self._is_forgotten(lesson.folder):
            self.lessons += 1
            return None
        features = [feature for feature in lesson.features if not self._in_feature(feature)]
        self.lessons += len(features) < len(lesson.features)
        lesson.features = features
        if self._names(lesson.path):  # `learn` still knows the file by its stamp.
            lesson.path = os.path.join(lesson.folder, f"forgotten {lesson.id}")
        if isinstance(lesson, events.Answer):
            for field in ("proposed", "guess", "distrusts"):
                if self._is_forgotten(getattr(lesson, field)):
                    setattr(lesson, field, "")
            near = (lesson.meaning or {}).items()
            lesson.meaning = {f: score for f, score in near if not self._is_forgotten(f)} or None
            lesson.pinned = None  # It has reached rules.json, where it is the user's.
        return lesson


def forget_folder(store: Store, folder: str) -> int:
    """Erase what was learned about a folder and those below it; tell from how many files."""
    names = {folder}
    renames = [
        e for batch, _ in store.history.read() for e in batch if isinstance(e, events.Rename)
    ]
    for rename in reversed(renames):
        if any(is_within(rename.new, name) for name in names):
            names.add(rename.old)
    return _erase(store, _Eraser(folders=names), shorten(folder, store.settings.root))


def forget_word(store: Store, word: str) -> int:
    """Erase a word from what was learned, and the moves of files named with it."""
    if len(word) < 2:
        raise SorterError("Nearly every file would be forgotten. Give a whole word.")
    return _erase(store, _Eraser(word=word), word)


def _erase(store: Store, eraser: _Eraser, text: str) -> int:
    home = store.home
    if store.rules_file.problem:  # Its learned rules could not be erased.
        raise store.rules_file.problem
    store.publish()
    store.rest()
    # The snapshot goes first, so that a crash cannot leave it holding what the history has lost.
    for path in glob.glob(os.path.join(glob.escape(home.snapshot), "*")):
        if path.endswith((".npy", ".json")):
            with contextlib.suppress(PermissionError):
                os.unlink(path)
    store.history.compact(store.database.cursor(), erase=eraser)
    store.refresh()
    store.database.scrub()
    store.publish(force=True)
    store.rules_file.drop_old_revisions(keep=1)
    for path in (home.damaged, *glob.glob(glob.escape(home.log) + "*")):
        if os.path.exists(path):
            lines = read_bytes(path).splitlines(keepends=True)
            with open(path, "r+b") as file:  # In place, since the daemon has its log open.
                file.writelines(line for line in lines if fold(text) not in fold(os.fsdecode(line)))
                file.truncate()
    return eraser.lessons
