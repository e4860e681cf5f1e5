"""Earlier versions of rules.json. A save is compared with the one that its editor opened."""

import contextlib
import itertools
import json
import os
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from auto_sorter.errors import SorterError
from auto_sorter.files import system
from auto_sorter.rules import document
from auto_sorter.rules.document import Document
from auto_sorter.rules.rule import Raw, rule_key, source_of
from auto_sorter.storage.home import Home, drafting, read_bytes

KEPT_WHOLE = 50
NO_BASE = 0  # The number under which a save with no known base is kept.
_MAX_CHANGES_BYTES = 4 * 2**20  # Some 15,000 answers.


class Revision(NamedTuple):
    number: int
    event: int  # It reflects the history up to this event.
    path: str

    def saved_at(self) -> int:
        return os.stat(self.path).st_mtime_ns

    def read(self) -> Document | None:
        """None if the copy is damaged."""
        try:
            return document.read(read_bytes(self.path), self.path)
        except SorterError, FileNotFoundError:
            return None


class Revisions:
    """The newest are kept whole. For older ones, a list of changes leads back from the latest."""

    def __init__(self, home: Home) -> None:
        self._folder = home.revisions
        self._changes = os.path.join(home.revisions, "changes.jsonl")

    def all(self) -> list[Revision]:
        """By number."""
        names = (re.fullmatch(r"(\d+)-(\d+)\.json", name) for name in os.listdir(self._folder))
        return sorted(
            Revision(int(n[1]), int(n[2]), os.path.join(self._folder, n[0])) for n in names if n
        )

    def find(self, number: int) -> Revision | None:
        return next((revision for revision in self.all() if revision.number == number), None)

    def keep(self, number: int, event: int, data: bytes) -> str:
        """Store a copy, in place of any with that number, and return its path."""
        earlier = self.find(number)
        path = earlier.path if earlier else os.path.join(self._folder, f"{number:06}-{event}.json")
        with drafting(path) as file:
            file.write(data)
        return path

    def last_good(self) -> tuple[Document, str] | None:
        """The version that was in force last, and where its copy is."""
        revisions = self.all()[::-1]
        has_baseless = bool(revisions) and revisions[-1].number == NO_BASE
        if has_baseless and revisions[-1].saved_at() > revisions[0].saved_at():
            revisions.insert(0, revisions.pop())
        return next(((good, kept.path) for kept in revisions if (good := kept.read())), None)

    def drop_oldest(self) -> None:
        """By time, not number: an editor's last save is the base of its next, however old."""
        revisions = self.all()
        if len(revisions) > KEPT_WHOLE:
            older = sorted(revisions[:-1], key=Revision.saved_at)
            for revision in older[: len(revisions) - KEPT_WHOLE]:
                os.unlink(revision.path)

    def drop_all_but(self, newest: int) -> None:
        for revision in self.all()[:-newest]:
            os.unlink(revision.path)
        with contextlib.suppress(FileNotFoundError):
            os.unlink(self._changes)

    def note_change(self, number: int, before: Document, after: Document) -> None:
        """Record what revision `number` changed, apart from learned lines."""
        # Most rules stay as and where they are, and need no key worked out.
        pairs = itertools.zip_longest(before.raw_rules, after.raw_rules)
        differing = [pair for pair in pairs if pair[0] != pair[1]]
        old = _written_rules(raw for raw, _ in differing if raw)
        new = _written_rules(raw for _, raw in differing if raw)
        change: dict[str, Any] = {"revision": number, "writer": before.writer}
        change["rules"] = {key: old.get(key) for key in old | new if old.get(key) != new.get(key)}
        if before.raw_settings != after.raw_settings:
            change["settings"] = before.raw_settings
        with open(self._changes, "ab", opener=system.open_private) as file:
            file.write(json.dumps(change).encode() + b"\n")
            is_too_long = file.tell() > _MAX_CHANGES_BYTES
        if is_too_long:
            lines = read_bytes(self._changes).splitlines(keepends=True)
            with drafting(self._changes) as draft:
                draft.writelines(lines[len(lines) // 2 + 1 :])

    def rebuild(self, number: int, latest: Document) -> Document | None:
        """A revision that is no longer kept whole, without its learned lines."""
        rules: dict[str, Raw | None] = dict(_written_rules(latest.raw_rules))
        settings, reached, writer = latest.raw_settings, latest.revision, latest.writer
        # Whatever is damaged or missing means that the way back is lost.
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            for line in reversed(read_bytes(self._changes).splitlines()):
                change = json.loads(line)
                if change["revision"] <= number:
                    break
                rules |= change["rules"]
                settings = change.get("settings", settings)
                reached, writer = change["revision"] - 1, change["writer"]
        if reached != number:
            return None
        return latest.changed(
            writer=writer, settings=settings, rules=list(filter(None, rules.values()))
        )


def _written_rules(raw_rules: Iterable[Raw]) -> dict[str, Raw]:
    return {rule_key(raw): raw for raw in raw_rules if source_of(raw) != "learned"}
