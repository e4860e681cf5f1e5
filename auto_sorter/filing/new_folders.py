"""A new folder for one file, by analogy with the folders that exist."""

import os
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from auto_sorter.files.item import Item
from auto_sorter.learner.groups.analogy.ranking import Analogies
from auto_sorter.learner.groups.analogy.sheets import Sheet
from auto_sorter.learner.weighing import Guess
from auto_sorter.storage.database import names as lessons

if TYPE_CHECKING:
    from auto_sorter.filing.parts import Parts

_EXAMPLES = 2
_SHEETS_KEPT = 2000


class NewFolders:
    """The history holds no text, so a few filed files are read again to see how they are filed."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._analogies = Analogies(self, parts.store.settings.root)
        self._sheets: dict[Item, Sheet] = {}
        self._listed: set[str] | None = None
        self._children: dict[str, list[str]] = {}
        self._as_of = -1  # The last event when the next two were looked up.
        self._latest = ""
        self._examples: dict[str, list[Sheet]] = {}

    def options(self, item: Item, guesses: Sequence[Guess]) -> list[Guess]:
        """The guesses, with any new folders among them."""
        store = self._parts.store
        if self._as_of != store.last_event():
            self._as_of, self._examples = store.last_event(), {}
            self._latest = next((one.folder for one in lessons.latest(store.database, 1)), "")
        latest = self._latest if self._latest in self._parts.folders.existing else ""
        if not (guesses or latest) or item.is_folder or self._parts.reader.is_private(item):
            return list(guesses)
        return self._analogies.ranking(self._sheet(item), guesses, latest)

    def children(self, folder: str) -> Sequence[str]:
        if self._listed is not self._parts.folders.existing:
            self._listed, children = self._parts.folders.existing, defaultdict(list)
            for path in sorted(self._listed):
                parent, name = os.path.split(path)
                children[parent].append(name)
            self._children = children
        return self._children.get(folder, ())

    def examples(self, folder: str) -> Sequence[Sheet]:
        if folder not in self._examples:
            database = self._parts.store.database
            latest = lessons.latest_in(database, folder, _EXAMPLES)
            paths = [os.path.join(folder, lesson.name) for lesson in latest]
            paths = paths or [filed.path for filed in database.filed_below(folder, _EXAMPLES)]
            if len(self._sheets) > _SHEETS_KEPT:
                self._sheets = {}
            items = list(filter(None, map(Item.find, paths)))
            self._sheets |= {item: self._sheet(item) for item in items if item not in self._sheets}
            self._examples[folder] = [self._sheets[item] for item in items]
        return self._examples[folder]

    def _sheet(self, item: Item) -> Sheet:
        reader = self._parts.reader
        return Sheet.of(item.name, reader.content(item), reader.facts(item))
