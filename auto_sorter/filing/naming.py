"""The name that a file would get in a folder, learned from the names that are there."""

import datetime
import os
from typing import NamedTuple

from auto_sorter.files.item import Item
from auto_sorter.files.paths import is_within, safe_name
from auto_sorter.filing.naming_lessons import FolderLessons, decision_of, explained
from auto_sorter.filing.reading import FileReader
from auto_sorter.learner.names import consent, wording
from auto_sorter.learner.names.clues import Clues
from auto_sorter.learner.names.consent import Author, bare_stem
from auto_sorter.learner.names.dates import Day
from auto_sorter.learner.names.filling import Place
from auto_sorter.learner.names.pattern import explain
from auto_sorter.learner.names.vote import Choice, elect
from auto_sorter.senses.facts import IN_METADATA
from auto_sorter.senses.names import is_meaningless, split_name
from auto_sorter.storage.database import names
from auto_sorter.storage.store import Store

CLEAR_HABIT = 0.6  # The confidence that it takes to replace a name that says something.
_ANSWERS_CONSULTED = 100
_FOLDER_NAMES = 3
_FIRST_SECOND, _LAST_SECOND = 2**17, 2**32  # Every system can give the day of these.


class Naming(NamedTuple):
    """What a lesson keeps of how a file was named. Neither part holds text of the document."""

    pattern: str = ""
    sender: str = ""


class NameOffer(NamedTuple):
    name: str
    reason: str
    is_earned: bool  # The folder's offered names were right so often that none needs asking about.


class Habit(NamedTuple):
    folder: str
    pattern_text: str  # Such as "{date} {issuer}".
    files: int


class Namer:
    def __init__(self, store: Store, reader: FileReader) -> None:
        self._store = store
        self._reader = reader
        self._last_clues: tuple[object, Clues] | None = None  # They serve all of a file's options.

    def explain(self, item: Item, folder: str, name: str) -> Naming:
        """How `name`, under which the item is filed in `folder`, follows from its facts."""
        if item.is_folder or self._reader.is_private(item):
            return Naming()
        stem = bare_stem(name)
        clues = self._clues(item, with_own_name=stem != bare_stem(item.name))
        pattern = explain(stem, clues, self._folder_names(folder))
        is_chosen = not is_meaningless(name) or consent.author_of(name) is not Author.NOBODY
        return Naming(pattern.encode() if is_chosen or pattern.is_one_fact else "", clues.sender)

    def offer(self, item: Item, folder: str) -> NameOffer | None:
        """A new name for the item in that folder, or None if it keeps its own."""
        lessons = FolderLessons(self._store.database, folder)
        if item.is_folder or not (lessons or is_meaningless(item.name)):
            return None
        if self._reader.is_private(item):
            return None
        clues = self._clues(item, with_own_name=True)
        lessons.add_those_of(clues.sender)
        author = consent.author_of(item.name, clues)
        if author is not Author.NOBODY:
            choice = self._replacement(item, clues, lessons, author)
        elif consent.keeps_refusing(author, lessons.decisions):
            return None
        elif not (choice := self._elect(item, clues, lessons)):
            stem = wording.plain_stem(clues)
            return self._offer_of(item, stem, "named from its contents", is_earned=False)
        if not choice:
            return None
        is_earned = choice.is_sure and consent.has_earned(
            lessons.decisions, has_free_text=choice.has_free_text
        )
        return self._offer_of(item, choice.stem, wording.reason(choice), is_earned=is_earned)

    def habits(self) -> list[Habit]:
        """The patterns that the folders' names follow."""
        database = self._store.database
        return [
            Habit(folder, *habit)
            for folder in names.taught_folders(database)
            for habit in wording.habits(FolderLessons.all_examples(database, folder))
        ]

    def _replacement(
        self, item: Item, clues: Clues, lessons: FolderLessons, author: Author
    ) -> Choice | None:
        """For a name that says something. What the user last did with such a name decides."""
        if such := consent.latest_of_such(item.name, clues.sender, lessons.decisions):
            if not such.is_rename:
                return None
        elif author is Author.PERSON:
            return None
        choice = self._elect(item, clues, lessons)
        if not choice or choice.confidence < CLEAR_HABIT:
            return None
        if such:
            return choice
        voters = [backer.voter for backer in choice.backers if not backer.voter.example.is_borrowed]
        if len(voters) < 2 and not any(voter.is_alike for voter in voters):
            return None
        own = explained(item.name, self.explain(item, lessons.folder, item.name).pattern)
        if own and own.is_written_like(choice.shape, choice.backers):
            return None
        elsewhere = map(decision_of, names.latest(self._store.database, _ANSWERS_CONSULTED))
        return None if consent.keeps_refusing(author, [*lessons.decisions, *elsewhere]) else choice

    def _elect(self, item: Item, clues: Clues, lessons: FolderLessons) -> Choice | None:
        examples, folder = lessons.examples(self._reader.extension(item)), lessons.folder
        last = names.latest(self._store.database, 1)
        previous = explained(last[0].name, last[0].pattern) if last else None
        place = Place(self._folder_names(folder), lambda: _stems_in(folder), previous)
        return elect(clues, place, examples)

    def _offer_of(self, item: Item, stem: str, reason: str, *, is_earned: bool) -> NameOffer | None:
        stem, extension = stem.strip(". "), self._reader.extension(item)
        if not stem or stem == bare_stem(item.name):
            return None
        ending = split_name(item.name)[1] or (f".{extension}" if extension else "")
        return NameOffer(safe_name(stem + ending), reason, is_earned)

    def _clues(self, item: Item, *, with_own_name: bool) -> Clues:
        """Without its own name for a file that keeps it: a name does not explain itself."""
        content = self._reader.content(item)
        if self._last_clues and self._last_clues[0] == (item, with_own_name, content):
            return self._last_clues[1]
        facts, own_stem = content.facts, ""
        if with_own_name:
            weighed = self._reader.facts(item)
            is_stated = facts.date and facts.date.where != IN_METADATA and not facts.other_date
            facts = facts._replace(issuer=weighed.issuer) if is_stated else weighed
            # People keep a camera's `IMG_4821` in a new name, but not a browser's `download`.
            if "camera" in content.metadata or not is_meaningless(item.name):
                own_stem = bare_stem(item.name)
        seconds = min(max(item.stamp.modified_ns / 1e9, _FIRST_SECOND), _LAST_SECOND)
        file_day = Day.from_iso(datetime.date.fromtimestamp(seconds).isoformat())
        key = self._store.home.key
        clues = Clues(content, facts, file_day=file_day, own_stem=own_stem, key=key)
        self._last_clues = (item, with_own_name, content), clues
        return clues

    def _folder_names(self, folder: str) -> list[str]:
        """Its own and its parents', nearest first."""
        root = self._store.settings.root
        below_root = folder[len(root) :] if is_within(folder, root) else folder
        return [name for name in reversed(below_root.split(os.sep)) if name][:_FOLDER_NAMES]


def _stems_in(folder: str) -> list[str]:
    try:
        return [name.rpartition(".")[0] or name for name in os.listdir(folder)]
    except OSError:
        return []
