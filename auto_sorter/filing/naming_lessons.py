"""The few lessons that bear on a name in one folder, however many there are in all."""

import functools
import os
import re

from auto_sorter.learner.names.consent import Decision
from auto_sorter.learner.names.examples import Example, Explained, Kinship
from auto_sorter.learner.names.likeness import with_new_habits
from auto_sorter.learner.names.pattern import Pattern
from auto_sorter.senses.kinds import kind_of
from auto_sorter.senses.names import ending_of
from auto_sorter.storage.database import names
from auto_sorter.storage.database.core import Database
from auto_sorter.storage.database.names import NamedLesson

_SERIES_WEIGHT = 0.8
_SIBLING_WEIGHT = 0.2
_TYPED_WEIGHT = 1.5
_OTHER_ENDING_WEIGHT = 0.2

_LATEST = 30
_TOO_FEW = 6  # Then the siblings are asked too.
_FROM_THE_SENDER = 20
_SERIES_FOLDERS_SEEN = 12  # On each side.
_SIBLINGS = 4  # On each side.
_FROM_EACH_SIBLING = 4
_MOST_FOR_HABITS = 200
_MEDIA = ("picture", "video", "audio")
_PERIOD = re.compile(r"(?<!\d)(?:19|20)\d\d(?:[-_./\\]\d\d(?!\d)){0,2}(?!\d)")


class FolderLessons:
    """The latest of the folder and of the sender there. A young folder borrows from others."""

    def __init__(self, database: Database, folder: str) -> None:
        self.folder = folder
        self._database = database
        self._series = _series(folder)
        found = names.latest_in(database, folder, _LATEST)
        if self._series != folder and len(found) < _LATEST:
            top = os.path.dirname(self._series.partition("\0")[0])
            for near in names.folders_near(database, folder, top, _SERIES_FOLDERS_SEEN):
                if len(found) < _LATEST and _series(near) == self._series:
                    found += names.latest_in(database, near, _LATEST - len(found))
        self._lessons = sorted(found, reverse=True)

    def __bool__(self) -> bool:
        return bool(self._lessons)

    def add_those_of(self, sender: str) -> None:
        """A yearly sender is no longer among a busy folder's latest."""
        if sender:
            sent = names.latest_from(self._database, sender, _FROM_THE_SENDER)
            here = (lesson for lesson in sent if _series(lesson.folder) == self._series)
            self._lessons = sorted({*self._lessons, *here}, reverse=True)

    @property
    def decisions(self) -> list[Decision]:
        return [decision_of(lesson) for lesson in self._lessons if _is_decided(lesson)]

    def examples(self, extension: str) -> list[Example]:
        """Newest first."""
        lessons = [lesson for lesson in self._lessons if _is_comparable(lesson, extension)]
        if len(lessons) < _TOO_FEW:
            parent = os.path.dirname(self.folder)
            for near in names.folders_near(self._database, self.folder, parent, _SIBLINGS):
                found = names.latest_in(self._database, near, _FROM_EACH_SIBLING)
                lessons += (lesson for lesson in found if _is_comparable(lesson, extension))
        examples = (self._example(row, extension) for row in sorted(set(lessons), reverse=True))
        return with_new_habits([example for example in examples if example])

    def _example(self, lesson: NamedLesson, extension: str) -> Example | None:
        if not (name := explained(lesson.name, lesson.pattern)):
            return None
        kinship, weight = Kinship.SIBLING, _SIBLING_WEIGHT
        if lesson.folder == self.folder:
            kinship, weight = Kinship.SAME, 1.0
        elif _series(lesson.folder) == self._series:
            kinship, weight = Kinship.SERIES, _SERIES_WEIGHT
        if is_typed := lesson.name not in (lesson.arrived_as, lesson.offered):
            weight *= _TYPED_WEIGHT
        if ending_of(lesson.name) != extension:
            weight *= _OTHER_ENDING_WEIGHT
        return Example(
            name, lesson.sender, lesson.folder, kinship, lesson.previous, weight, is_typed
        )

    @staticmethod
    def all_examples(database: Database, folder: str) -> list[Example]:
        return [
            Example(name, lesson.sender, folder, Kinship.SAME, "", 1.0)
            for lesson in names.latest_in(database, folder, _MOST_FOR_HABITS)
            if (name := explained(lesson.name, lesson.pattern))
        ]


def decision_of(lesson: NamedLesson) -> Decision:
    return Decision(lesson.arrived_as, lesson.offered, lesson.name, lesson.sender)


@functools.lru_cache(1000)  # The files of a pile meet the same examples again and again.
def explained(name: str, encoded: str) -> Explained | None:
    pattern = Pattern.decode(encoded, name)
    return Explained(name, pattern) if pattern else None


def _is_comparable(lesson: NamedLesson, extension: str) -> bool:
    """A folder's photos say nothing of how its documents are named."""
    return (kind_of(ending_of(lesson.name)) in _MEDIA) == (kind_of(extension) in _MEDIA)


def _is_decided(lesson: NamedLesson) -> bool:
    """Of a file that `learn` found, nobody knows what it was called before."""
    return lesson.channel != "example" or lesson.name != lesson.arrived_as


@functools.lru_cache(500)
def _series(folder: str) -> str:
    """The same for all folders that differ only in their dates."""
    return _PERIOD.sub("\0", folder)
