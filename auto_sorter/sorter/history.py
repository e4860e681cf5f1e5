"""`sorter.history`: searching, pruning and erasing what is on record."""

import os
from typing import Literal, NamedTuple

from auto_sorter.errors import plain_errors
from auto_sorter.files.paths import is_within, shorten
from auto_sorter.filing.forgetting import Eraser, FolderEraser, WordEraser
from auto_sorter.filing.parts import Parts
from auto_sorter.filing.pruning import prune
from auto_sorter.filing.search import Found, search
from auto_sorter.learner.words import holds_phrase

__all__ = ["Forgetting", "Found", "History"]

Kind = Literal["folder", "word"]


class Forgetting(NamedTuple):
    """What `forget` would erase."""

    kind: Kind
    name: str  # As it is shown.
    folder: str  # Empty for a word.
    files: int
    moves: int  # These can then no longer be undone.
    is_in_own_rules: bool  # The user's own rules are never changed.


class History:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def search(
        self, text: str, *, since: float = 0.0, under: str = "", limit: int = 50
    ) -> list[Found]:
        """Filed and learned files with this in their name, sender or words; the newest first."""
        with plain_errors():
            self._parts.refresh()
            return search(self._parts, text.strip(), since, under, limit)

    def prune(self, older_than_days: float, under: str = "") -> int:
        """Archive old events, or those about one folder; tell how many."""
        with self._parts.writing():
            return prune(self._parts.store, older_than_days, under)

    def plan_forgetting(self, what: str, kind: Kind | None = None) -> Forgetting:
        """It changes nothing. Without `kind`, a path or a known folder's name means a folder."""
        store, folder = self._parts.store, self._parts.resolve(what)
        with self._parts.writing():
            is_known = any(is_within(place, folder) for place in store.database.places("folder"))
            kind = kind or ("folder" if is_known or "/" in what or os.sep in what else "word")
            name = shorten(folder, store.settings.root) if kind == "folder" else what.strip()
            folder = folder if kind == "folder" else ""
            eraser = self._planned(folder, name)
        own = (rule for rule in store.rules_file.document.rules if not rule.source)
        is_in_own_rules = any(holds_phrase(str(rule.raw), name) for rule in own)
        return Forgetting(kind, name, folder, eraser.files, eraser.moves, is_in_own_rules)

    def forget(self, plan: Forgetting) -> None:
        """Erase it for good, along with whatever has been recorded of it since the plan."""
        with self._parts.writing():
            self._planned(plan.folder, plan.name).erase()
        self._parts.rest()

    def _planned(self, folder: str, text: str) -> Eraser:
        store = self._parts.store
        eraser = FolderEraser(store, folder) if folder else WordEraser(store, text)
        eraser.plan()
        return eraser
