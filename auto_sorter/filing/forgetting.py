"""`rules forget`: erasing a folder, or a word or phrase, from all that the home holds."""

import abc
import contextlib
import os
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from auto_sorter.errors import SorterError
from auto_sorter.files.item import Stamp
from auto_sorter.files.paths import is_within
from auto_sorter.filing.trails import Trail, trails_of
from auto_sorter.learner.sealing import hide_rare_words, without_words
from auto_sorter.learner.words import holds_phrase, words
from auto_sorter.storage import events
from auto_sorter.storage.database.learning import forgotten_name
from auto_sorter.storage.history_lines import paths_in
from auto_sorter.storage.store import Store

Lesson = events.Answer | events.Example
Marking = events.Mark | events.Unmark | events.Restamp

_TRAILS_PER_REPORT = 500


class Eraser(abc.ABC):
    """Works out, from the whole history, what has to go. Only `erase` changes anything."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._history = list(store.history.all())
        self._changes: dict[int, events.Event | None] = {}
        self.files = 0
        self.moves = 0

    def plan(self) -> None:
        trails = trails_of(self._history)
        in_trails = {event.id for trail in trails for event in trail.history}
        for number, trail in enumerate(trails, 1):
            if changes := dict(self._changes_to_trail(trail)):
                self._changes |= changes
                self.files += 1
                self.moves += sum(move.id in changes for move in trail.moves())
            if len(trails) > _TRAILS_PER_REPORT and (
                number % _TRAILS_PER_REPORT == 0 or number == len(trails)
            ):
                self._store.recorder.progress("Searching the history", number, len(trails))
        for event in self._history:
            if event.id not in in_trails and self._is_about_it(event):
                self._changes[event.id] = None

    def _changes_to_trail(self, trail: Trail) -> Iterator[tuple[int, events.Event | None]]:
        """Ids of events, each with what takes its place."""
        steps = _steps_to_erase(trail, self._names_step)
        results = {done.step: done.stamp for done in trail.history if isinstance(done, events.Done)}
        for event in trail.history:
            changed: events.Event | None = None if event.id in steps else event
            if isinstance(event, events.Answer | events.Example):
                # On another drive the file has a new stamp, which only the erased move tells.
                stamp = results.get(event.move, event.stamp) if event.move in steps else event.stamp
                changed = self._lesson(replace(event, stamp=stamp), steps)
            elif isinstance(event, Marking):
                changed = self._mark(event, trail)
            if changed != event:
                yield event.id, changed

    @abc.abstractmethod
    def _names_step(self, step: events.Intent) -> bool: ...

    @abc.abstractmethod
    def _lesson(self, lesson: Lesson, erased_steps: set[int]) -> events.Event | None: ...

    @abc.abstractmethod
    def _mark(self, mark: Marking, trail: Trail) -> events.Event | None: ...

    @abc.abstractmethod
    def _is_about_it(self, event: events.Event) -> bool:
        """For an event that concerns no file."""

    def erase(self) -> None:
        """The caller has held the lock since this eraser was made."""
        store = self._store
        if store.rules_file.problem:  # Its learned rules could not be erased.
            raise store.rules_file.problem
        kept = (self._changes.get(event.id, event) for event in self._history)
        lessons = [event for event in kept if isinstance(event, Lesson)]
        sealed = hide_rare_words([lesson.features for lesson in lessons], store.home.key)
        for lesson, features in zip(lessons, sealed, strict=True):
            if features != lesson.features:
                self._changes[lesson.id] = replace(lesson, features=features)
        store.erase(lambda event: self._changes.get(event.id, event))


class FolderEraser(Eraser):
    """Erases the folder, those below it, and the whole past of the files that are in them."""

    def __init__(self, store: Store, folder: str) -> None:
        super().__init__(store)
        self._folders = {folder}  # With its earlier names.
        for event in reversed(self._history):
            if isinstance(event, events.Rename) and self._is_inside(event.new):
                self._folders.add(event.old)
        # A file may have been moved there by hand while nothing watched.
        present = list(_files_below(folder))
        self._stamps = {stamp for _, stamp in present}
        self._copies = {(name, stamp.size, stamp.modified_ns) for name, stamp in present}

    def _is_inside(self, path: str) -> bool:
        return any(is_within(path, folder) for folder in self._folders)

    def _is_about_it(self, event: events.Event) -> bool:
        if isinstance(event, events.Place) and event.kind != "folder":
            return False  # An inbox or a drive, which the settings name anyway.
        return any(map(self._is_inside, paths_in(event)))

    def _changes_to_trail(self, trail: Trail) -> Iterator[tuple[int, events.Event | None]]:
        if self._ends_inside(trail):
            yield from ((event.id, None) for event in trail.history)
            return
        # The file only passed through, or the folder was only proposed for it.
        yield from super()._changes_to_trail(trail)

    def _names_step(self, step: events.Intent) -> bool:
        return self._is_inside(step.source) or self._is_inside(step.target)

    def _mark(self, mark: Marking, trail: Trail) -> events.Event | None:
        return None if self._is_inside(mark.path) else mark

    def _ends_inside(self, trail: Trail) -> bool:
        for stay in trail.stays()[-1:]:
            copy = os.path.basename(stay.path), stay.stamp.size, stay.stamp.modified_ns
            if self._is_inside(stay.path) or copy in self._copies:
                return True
        return not self._stamps.isdisjoint(trail.stamps())

    def _lesson(self, lesson: Lesson, erased_steps: set[int]) -> events.Event | None:
        if self._is_inside(lesson.folder):
            return None
        changed: dict[str, object] = {}
        if self._is_inside(lesson.path) or lesson.move in erased_steps:
            name = lesson.name or os.path.basename(lesson.path)
            changed |= {"path": os.path.join(lesson.folder, name), "move": 0}
        if isinstance(lesson, events.Answer):
            for field in ("proposed", "guess", "distrusts"):
                if self._is_inside(getattr(lesson, field)):
                    changed[field] = ""
            if lesson.meaning:
                near = {f: score for f, score in lesson.meaning.items() if not self._is_inside(f)}
                changed["meaning"] = near or None
        return replace(lesson, **changed)


class WordEraser(Eraser):
    """Erases whole words in a row from lessons, and the moves of files that are named with them."""

    def __init__(self, store: Store, text: str) -> None:
        self._text = text
        if len("".join(words(text))) < 2:
            raise SorterError("Nearly every file would be forgotten. Give a whole word.")
        super().__init__(store)

    def _is_in(self, text: str) -> bool:
        return holds_phrase(text, self._text)

    def _is_in_name(self, path: str) -> bool:
        return self._is_in(os.path.basename(path))

    def _is_about_it(self, event: events.Event) -> bool:
        return isinstance(event, events.Mute) and self._is_in(event.condition[1])

    def _names_step(self, step: events.Intent) -> bool:
        paths = step.source, step.target
        return any(map(self._is_in_name, paths)) or self._is_in(step.argument)

    def _mark(self, mark: Marking, trail: Trail) -> events.Event | None:
        if self._is_in_name(mark.path):  # The file is still known by its inode.
            return replace(mark, path=f"forgotten {trail.history[0].id}")
        return mark

    def _lesson(self, lesson: Lesson, erased_steps: set[int]) -> events.Event:
        changed: dict[str, object] = {
            field: ""
            for field in ("name", "arrived_as", "offered", "pattern")
            if self._is_in(getattr(lesson, field))
        }
        features = without_words(lesson.features, self._text, self._store.home.key)
        if features != lesson.features:
            changed |= {"features": features, "sender": ""}
        if self._is_in_name(lesson.path) or lesson.move in erased_steps:
            # `learn` still knows the file by its stamp, and does not read it again.
            path = os.path.join(lesson.folder, forgotten_name(lesson.id))
            changed |= {"path": path, "move": 0, "name": "", "pattern": ""}
        if isinstance(lesson, events.Answer) and self._is_in(str(lesson.pinned or "")):
            changed["pinned"] = None  # It has reached rules.json, where it is the user's.
        return replace(lesson, **changed)


def _steps_to_erase(trail: Trail, is_named: Callable[[events.Intent], bool]) -> set[int]:
    """The ids of the named steps and of their results. An item's moves go together."""
    items: list[list[events.Intent]] = []
    for event in trail.history:
        if isinstance(event, events.Intent):
            if event.role == "main" or not items:
                items.append([])
            items[-1].append(event)
    erased: set[int] = set()
    for steps in items:
        named = [step for step in steps if is_named(step) or step.undoes in erased]
        is_whole = any(step.role != "further" for step in named)
        erased.update(step.id for step in (steps if is_whole else named))
    return erased | {e.id for e in trail.history if getattr(e, "step", 0) in erased}


def _files_below(folder: str) -> Iterator[tuple[str, Stamp]]:
    for parent, folders, files in os.walk(folder):
        for name in folders + files:
            with contextlib.suppress(OSError):
                yield name, Stamp.of(os.lstat(os.path.join(parent, name)))
