"""What the history says about rules."""

from auto_sorter.storage.database.core import Database


def last_confirmed(database: Database, key: str) -> float | None:
    """When an answer last agreed with the rule; else when the history began."""
    moment: float | None = database.value(
        """SELECT coalesce(max(time), (SELECT began FROM progress))
           FROM credits WHERE rule = ? AND change = 'right' """,
        key,
    )
    return moment
