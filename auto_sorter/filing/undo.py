"""Taking moves back. Only the very file that was moved comes back."""

import contextlib
import os
from collections.abc import Sequence

from auto_sorter.errors import SorterError
from auto_sorter.files import drives
from auto_sorter.files.item import Item
from auto_sorter.files.paths import shorten
from auto_sorter.filing.mover import Filing
from auto_sorter.storage import events
from auto_sorter.storage.database.core import Database, MoveRecord, Sighting
from auto_sorter.storage.store import Store

_LARGEST_DIGESTED_BYTES = 4 * 2**20
_UNDOABLE = "state = 'done' AND cause != 'undo'"


def digest_of(item: Item, size: int | None = None) -> str:
    """Of a small file's first `size` bytes; empty for any other."""
    import hashlib

    size = item.stamp.size if size is None else size
    if 0 < size <= _LARGEST_DIGESTED_BYTES and not item.is_folder:
        with contextlib.suppress(OSError), open(item.path, "rb") as file:
            return hashlib.sha256(file.read(size)).hexdigest()[:24]
    return ""


def last_moves(database: Database, count: int, *, whole_batches: bool) -> list[MoveRecord]:
    """Newest first."""
    if not whole_batches:
        return database.moves(f"{_UNDOABLE} ORDER BY id DESC LIMIT ?", count)
    batches = f"SELECT DISTINCT batch FROM moves WHERE {_UNDOABLE} ORDER BY id DESC LIMIT ?"
    return database.moves(f"{_UNDOABLE} AND batch IN ({batches}) ORDER BY id DESC", count)


def find_moved(move: MoveRecord) -> Item | None:
    """The file that this move placed, if it is still there, edited or not."""
    item = Item.find(move.target)
    if item is None or Sighting(move.target, *move.stamp, move.born).is_of(item):
        return item
    # Many editors save to a new file and rename it. That is known by still holding the old bytes.
    return item if move.digest and digest_of(item, move.size) == move.digest else None


def orders_to_undo(store: Store, moves: Sequence[MoveRecord]) -> list[Filing]:
    """One order for each move. One that can never be carried out has its error, and is given up."""
    orders, lost = [], []
    for move in moves:
        folder, name = os.path.split(move.source)
        item = find_moved(move)
        absent = Item(move.target, os.path.basename(move.target), move.stamp, False, 0.0)
        order = Filing(item or absent, folder, name, "undo", undoes=move.id)
        orders.append(order)
        if item:
            continue
        where = shorten(move.target)
        if drive := drives.absent_drive(
            os.path.dirname(move.target), store.database.places("drive")
        ):
            order.error = SorterError(
                f"Cannot reach {where}. Plug in {shorten(drive)} and undo again."
            )
            continue
        cause = (
            "is no longer the file that was moved there, so it stays. If it is the same document"
            " saved anew, move it by hand"
            if os.path.lexists(move.target)
            else "has been moved or deleted since, so there is nothing to bring back"
        )
        order.error = SorterError(f"{where} {cause}. The next undo takes the move before it.")
        lost.append(events.Lost(move.id))
    store.record(lost)
    return orders
