"""The name that a file would get in a folder, learned from the names that are there."""

from typing import NamedTuple

from auto_sorter.files.item import Item
from auto_sorter.filing.reading import FileReader
from auto_sorter.storage.store import Store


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

    def explain(self, item: Item, folder: str, name: str) -> Naming:
        """How `name`, under which the item is filed in `folder`, follows from its facts."""
        return Naming()

    def offer(self, item: Item, folder: str) -> NameOffer | None:
        """A new name for the item in that folder, or None if it keeps its own."""
        return None

    def habits(self) -> list[Habit]:
        """The patterns that the folders' names follow."""
        return []
