"""The query behind `storage.restoring`."""

from auto_sorter.files.item import Stamp
from auto_sorter.storage.database.core import Database


def known_files(database: Database) -> dict[str, Stamp]:
    """Every file that is recognised by its stamp: marked, trashed, filed or learned from."""
    rows = database.rows(
        """SELECT path, inode, size, modified FROM marks
           UNION ALL SELECT target, inode, size, modified FROM steps
               WHERE state = 'done' AND kind = 'trash'
           UNION ALL SELECT path, inode, size, modified FROM filed"""
    )
    return {path: Stamp(*stamp) for path, *stamp in rows}
