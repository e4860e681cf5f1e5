"""rules.json on disk, shared between the program and a person with an editor."""

import contextlib
import os
import re
import time
from collections.abc import Callable
from typing import NamedTuple, Protocol

from auto_sorter.errors import SorterError, plain_errors
from auto_sorter.files import system
from auto_sorter.files.paths import shorten
from auto_sorter.rules import document, merge
from auto_sorter.rules.document import Document
from auto_sorter.rules.jsontext import BrokenFile, read_limited
from auto_sorter.rules.shipped import shipped
from auto_sorter.rules.starter import starter_document
from auto_sorter.storage.home import Home, drafting, read_bytes

KEPT_REVISIONS = 50
SCHEMA = "rules.schema.json"
_SAVE_SECONDS = 0.05  # A file that an editor is still writing looks broken.
_NO_BASE = 0  # The revision under which a save with no known base is kept.


class Memory(Protocol):
    """The rules_file's view of what was learned."""

    def last_event(self) -> int: ...
    def was_learned(self, line: merge.Line, root: str) -> bool: ...
    def was_deleted(self, line: merge.Line) -> bool: ...
    def note_edit(self, edit: merge.Edit) -> None: ...


class Revision(NamedTuple):
    number: int
    event: int  # It reflects the history up to this event.
    path: str


class _Overtaken(Exception):
    """Someone saved rules.json after it was read."""


class RulesFile:
    def __init__(self, home: Home, memory: Memory) -> None:
        self._home = home
        self._memory = memory
        self._seen: tuple[int, ...] | None = None
        self.document = Document({})
        self.problem: SorterError | None = None  # While set, `document` is the last good one.
        self.is_usable = False

    def refresh(self) -> None:
        """Take in the file if it has changed."""
        while (stamp := self._stamp()) != self._seen:
            self._seen, self.problem, is_settled = stamp, None, False
            try:
                with plain_errors():
                    self._load()
                self.is_usable = is_settled = True
            except _Overtaken:
                continue
            except BrokenFile as error:
                self._fall_back(error)
                is_settled = True
                time.sleep(_SAVE_SECONDS)
            except SorterError as error:
                self._fall_back(error)
                return
            finally:
                if not is_settled:  # Never write over a version that was not taken in.
                    self._seen = None

    def update(self, change: Callable[[Document], Document], event: int | None = None) -> None:
        """Rewrite the file. A hand edit that comes in between is taken in first."""
        with self._home.lock:
            while True:
                self.refresh()
                if self.problem:
                    raise self.problem
                try:
                    return self._write(change(self.document), event)
                except _Overtaken:
                    continue

    def reflected_event(self) -> int:
        """The place in the history up to which answers have reached the file."""
        last = self._memory.last_event()
        without_revisions = last if self._seen else 0
        return min(
            last, max((kept.event for kept in _revisions(self._home)), default=without_revisions)
        )

    def start_afresh(self, first: Document) -> None:
        """Write the file where there is none."""
        with self._home.lock:
            self._seen = ()
            with contextlib.suppress(_Overtaken):
                self._write(first, self._memory.last_event())
                self.problem, self.is_usable = None, True

    def drop_old_revisions(self, keep: int) -> None:
        for revision in _revisions(self._home)[:-keep]:
            os.unlink(revision.path)

    def _stamp(self) -> tuple[int, ...]:
        try:
            status = os.stat(self._home.rules)
        except OSError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def _load(self) -> None:
        saved, unseen = _read_current(self._home)
        if unseen is None:
            self.document = saved
            return
        with self._home.lock:
            if self._stamp() != self._seen:
                raise _Overtaken
            self._accept(saved, unseen)

    def _accept(self, saved: Document, data: bytes) -> None:
        revisions = _revisions(self._home)
        stored = {revision.number: revision for revision in revisions}
        base = stored.get(saved.revision) if saved.revision != _NO_BASE else None
        if base is None:
            self.document = merge.adopt_foreign(
                saved, lambda line: self._memory.was_learned(line, saved.settings.root)
            )
            kept = stored.get(_NO_BASE)
            if kept is None or read_bytes(kept.path) != data:
                self._keep(
                    kept.path if kept else self._path(_NO_BASE, self.reflected_event()), data
                )
            return
        edit = merge.merge(saved, _read(base), _read(revisions[-1]), self._memory.was_deleted)
        self._memory.note_edit(edit)
        self.document = edit.merged
        if base != revisions[-1] or edit.merged.raw_rules != saved.raw_rules:
            self._write(edit.merged, None)
        # The editor's next save starts from this one.
        self._keep(base.path, data)

    def _fall_back(self, problem: SorterError) -> None:
        self.problem = problem
        if not self.is_usable and (good := _last_good(self._home)):
            self.document, self.is_usable = good, True

    def _write(self, changed: Document, event: int | None) -> None:
        revisions = _revisions(self._home)
        number = max([0, changed.revision, *(revision.number for revision in revisions)]) + 1
        changed = Document({"$schema": SCHEMA} | changed.raw)
        changed = changed.changed(version=document.VERSION, revision=number)
        data = changed.render()
        # The copy comes first: if the file itself is not replaced, it reads as a stale save.
        copy = self._path(number, self.reflected_event() if event is None else event)
        self._keep(copy, data)
        try:
            with drafting(os.path.realpath(self._home.rules), durable=False) as file:
                file.write(data)
                file.flush()
                system.sync(file.fileno())
                written = os.fstat(file.fileno())
                if self._stamp() != self._seen:  # As late as can be.
                    raise _Overtaken
        except (_Overtaken, OSError):
            os.unlink(copy)
            raise
        stamp = self._stamp()
        is_ours = stamp[:3] == (written.st_ino, written.st_size, written.st_mtime_ns)
        self._seen, self.document = stamp if is_ours else None, changed
        self.drop_old_revisions(KEPT_REVISIONS)
        if not os.path.exists(self._home.file(SCHEMA)):
            self._keep(self._home.file(SCHEMA), shipped(SCHEMA))

    def _path(self, number: int, event: int) -> str:
        return os.path.join(self._home.revisions, f"{number:06}-{event}.json")

    def _keep(self, path: str, data: bytes) -> None:
        with drafting(path) as file:
            file.write(data)


def _read(revision: Revision) -> Document:
    return document.read_sound(read_bytes(revision.path), revision.path)


def peek(home: Home) -> tuple[Document, SorterError | None]:
    """rules.json, or the last good version and what is wrong. Nothing is merged or written."""
    try:
        with plain_errors():
            return _read_current(home)[0], None
    except SorterError as problem:
        return _last_good(home) or Document({"settings": {"watch": []}}), problem


def _read_current(home: Home) -> tuple[Document, bytes | None]:
    """The document, and its bytes if they have not been taken in before."""
    revisions = _revisions(home)
    try:
        data = read_limited(home.rules)
    except FileNotFoundError:
        if not revisions:
            return starter_document({}), None
        raise SorterError(
            f"{shorten(home.rules)} is missing. Copy the newest file in revisions/ there, or start"
            " afresh with `auto-sorter init`."
        ) from None
    if revisions and revisions[-1].number != _NO_BASE and data == read_bytes(revisions[-1].path):
        known = document.read_sound(data, home.rules)
        if not known.settings.mistakes:  # They depend on where the user's home folder is.
            return known, None
    return document.read(data, home.rules), data


def _revisions(home: Home) -> list[Revision]:
    names = (re.fullmatch(r"(\d+)-(\d+)\.json", name) for name in os.listdir(home.revisions))
    return sorted(
        Revision(int(n[1]), int(n[2]), os.path.join(home.revisions, n[0])) for n in names if n
    )


def _last_good(home: Home) -> Document | None:
    revisions = _revisions(home)
    candidates = revisions[-1:] + [kept for kept in revisions if kept.number == _NO_BASE]
    return (
        _read(max(candidates, key=lambda kept: os.path.getmtime(kept.path))) if candidates else None
    )
