"""A download that broke off may have been filed by the time that the whole file arrives."""

import os

from auto_sorter.files.item import Item
from auto_sorter.filing.duplicates import unnumbered
from auto_sorter.rules.quantities import DAY_SECONDS
from auto_sorter.storage.database.core import Database
from auto_sorter.storage.database.steps import latest_filings

_LATEST_MOVES = 100
_SHORTEST_BYTES = 64  # Shorter files begin alike by chance.
_BLOCK_BYTES = 2**20


class Stubs:
    def __init__(self, database: Database, now: float) -> None:
        moves = latest_filings(database, now - DAY_SECONDS, _LATEST_MOVES)
        self._by_name = {unnumbered(os.path.basename(m.source)): m for m in reversed(moves)}

    def begun_by(self, item: Item) -> Item | None:
        """The file filed lately that came under this one's name, and holds only its start."""
        move = self._by_name.get(unnumbered(item.name)) if self._by_name else None
        if move is None or not _SHORTEST_BYTES <= move.size < item.stamp.size:
            return None
        stub = Item.find(move.target)
        is_untouched = stub is not None and stub.stamp == move.stamp
        return stub if is_untouched and _begins_with(item.path, move.target) else None


def _begins_with(path: str, start: str) -> bool:
    try:
        with open(path, "rb") as whole, open(start, "rb") as part:
            blocks = iter(lambda: part.read(_BLOCK_BYTES), b"")
            return all(block == whole.read(len(block)) for block in blocks)
    except OSError:
        return False
