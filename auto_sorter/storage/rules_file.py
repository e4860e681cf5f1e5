"""rules.json on disk, shared between the program and a person with an editor."""

import contextlib
import os
import time
from collections.abc import Callable
from typing import Protocol

from auto_sorter.errors import SorterError, plain_errors
from auto_sorter.files import system
from auto_sorter.files.paths import shorten
from auto_sorter.rules import document, merge, schema
from auto_sorter.rules.document import Document
from auto_sorter.rules.jsontext import BrokenFile, read_limited
from auto_sorter.rules.starter import starter_document
from auto_sorter.storage.home import Home, drafting, read_bytes
from auto_sorter.storage.included import FileStamp, IncludedFiles, stamp_of
from auto_sorter.storage.revisions import NO_BASE, Revisions

_SAVE_SECONDS = 0.05  # A file that an editor is still writing looks broken.


class Memory(Protocol):
    """What the file needs of the history. `LearnedLines` supplies it."""

    def last_event(self) -> int: ...
    def was_learned(self, line: merge.Line, root: str) -> bool: ...
    def was_deleted(self, line: merge.Line) -> bool: ...
    def note_edit(self, edit: merge.Edit) -> None: ...


class _Overtaken(Exception):
    """Someone saved rules.json after it was read."""


class RulesFile:
    def __init__(self, home: Home, memory: Memory, warn: Callable[[str], None]) -> None:
        self._home = home
        self._memory = memory
        self._warn = warn
        self._revisions = Revisions(home)
        self._included = IncludedFiles(home)
        self._seen: FileStamp | None = None
        self._own = Document({})
        self._own_problem: SorterError | None = None
        self.document = self._own  # With the included rules.
        self.is_usable = False

    @property
    def problem(self) -> SorterError | None:
        """While there is one, `document` is the last good one."""
        return self._own_problem or self._included.problem

    def refresh(self) -> None:
        """Take in rules.json and the included files, if they have changed."""
        self._refresh_own()
        self.document = self._included.attach(self._own)

    def update(self, change: Callable[[Document], Document], event: int | None = None) -> None:
        """Rewrite the file. A hand edit that comes in between is taken in first."""
        with self._home.lock:
            while True:
                self.refresh()
                if self.problem:
                    raise self.problem
                with contextlib.suppress(_Overtaken):
                    return self._write(change(self.document), self._own, event)

    def reflected_event(self) -> int:
        """The place in the history up to which answers have reached the file."""
        last = self._memory.last_event()
        without_revisions = last if self._seen else 0
        events = (revision.event for revision in self._revisions.all())
        return min(last, max(events, default=without_revisions))

    def start_afresh(self, first: Document) -> None:
        """Write the file where there is none."""
        with self._home.lock:
            self._seen = ()
            with contextlib.suppress(_Overtaken):
                self._write(first, self._own, self._memory.last_event())
                self._own_problem, self.is_usable = None, True

    def drop_old_revisions(self, keep: int) -> None:
        """Leave no trace of any but the newest versions."""
        self._revisions.drop_all_but(keep)

    def _refresh_own(self) -> None:
        while (stamp := stamp_of(self._home.rules)) != self._seen:
            self._seen, self._own_problem, is_settled = stamp, None, False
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

    def _fall_back(self, problem: SorterError) -> None:
        self._own_problem = problem
        if not self.is_usable and (good := self._revisions.last_good()):
            self._own, self.is_usable = good[0], True

    def _load(self) -> None:
        saved, unseen = _read_current(self._home)
        if unseen is None:
            self._own = saved
            return
        with self._home.lock:
            if stamp_of(self._home.rules) != self._seen:
                raise _Overtaken
            self._accept(saved, unseen)

    def _accept(self, saved: Document, data: bytes) -> None:
        """Take in a version that a person, or another home, has saved."""
        kept = self._revisions.find(saved.revision)
        if saved.revision == NO_BASE or not (last_good := self._revisions.last_good()):
            self._accept_whole(saved, data, kept.number if kept else NO_BASE)
            return
        latest, latest_path = last_good
        if kept and saved.revision > latest.revision and not kept.read():
            self._accept_whole(saved, data, kept.number)  # It mends its damaged copy.
            return
        base = self._base_of(saved, latest)
        if base is None:
            if saved.writer != latest.writer or saved.revision >= latest.revision:
                self._accept_whole(saved, data, NO_BASE)
                return
            self._warn(
                f"{shorten(self._home.rules)} was saved from a version too old to compare with."
                f" Rules added since then are in {shorten(latest_path)}; copy back what you need."
            )
            base = merge.guess_base(saved, latest)
        edit = merge.merge(saved, base, latest, self._memory.was_deleted)
        self._memory.note_edit(edit)
        self._own = edit.merged
        if saved.revision != latest.revision or edit.merged.raw_rules != saved.raw_rules:
            self._write(edit.merged, latest, None)
        else:
            self._revisions.note_change(saved.revision, latest, saved)
        # The editor's next save starts from this one.
        self._revisions.keep(saved.revision, 0, data)

    def _base_of(self, saved: Document, latest: Document) -> Document | None:
        kept = self._revisions.find(saved.revision)
        base = kept.read() if kept else None
        if base is None and (rebuilt := self._revisions.rebuild(saved.revision, latest)):
            learned = merge.unedited_learned(saved, self._memory.was_learned)
            base = rebuilt.changed(rules=rebuilt.raw_rules + learned)
        # Homes that share the file each count their own revisions.
        return base if base and base.writer == saved.writer else None

    def _accept_whole(self, saved: Document, data: bytes, number: int) -> None:
        self._own = merge.without_base(saved, self._memory.was_learned)
        kept = self._revisions.find(number)
        if kept is None or read_bytes(kept.path) != data:
            self._revisions.keep(number, self.reflected_event(), data)

    def _write(self, changed: Document, before: Document, event: int | None) -> None:
        number = max([0, changed.revision, *(kept.number for kept in self._revisions.all())]) + 1
        changed = Document({"$schema": schema.FILE_NAME} | changed.raw)
        changed = changed.changed(version=document.VERSION, revision=number, writer=self._writer())
        data = changed.render()
        # The copy comes first: if the file itself is not replaced, it reads as a stale save.
        self._revisions.note_change(number, before, changed)
        copy = self._revisions.keep(
            number, self.reflected_event() if event is None else event, data
        )
        try:
            with drafting(os.path.realpath(self._home.rules), durable=False) as file:
                file.write(data)
                file.flush()
                system.sync(file.fileno())
                written = os.fstat(file.fileno())
                if stamp_of(self._home.rules) != self._seen:  # As late as can be.
                    raise _Overtaken
        except _Overtaken, OSError:
            os.unlink(copy)
            raise
        stamp = stamp_of(self._home.rules)
        is_ours = stamp[:3] == (written.st_ino, written.st_size, written.st_mtime_ns)
        self._seen, self._own = stamp if is_ours else None, changed
        self.document = self._included.attach(changed)
        self._revisions.drop_oldest()
        self._write_schema()

    def _writer(self) -> str:
        """Tells this home from others that share the file, even from a copy of itself."""
        inode = os.stat(self._home.path).st_ino
        import hashlib  # Here, as `status` would spend a twentieth of its time on it.

        return hashlib.sha256(b"writer %d " % inode + self._home.key).hexdigest()[:8]

    def _write_schema(self) -> None:
        path = self._home.file(schema.FILE_NAME)
        if not os.path.exists(path) or read_bytes(path) != schema.schema_text():
            with drafting(path) as file:
                file.write(schema.schema_text())


def peek(home: Home) -> tuple[Document, SorterError | None]:
    """rules.json, or the last good version and what is wrong. Nothing is merged or written."""
    included, problem = IncludedFiles(home), None
    try:
        with plain_errors():
            own = _read_current(home)[0]
    except SorterError as error:
        good, problem = Revisions(home).last_good(), error
        own = good[0] if good else Document({"settings": {"watch": []}})
    return included.attach(own), problem or included.problem


def _read_current(home: Home) -> tuple[Document, bytes | None]:
    """The document, and its bytes if they have not been taken in before."""
    revisions = Revisions(home).all()
    try:
        data = read_limited(home.rules)
    except FileNotFoundError:
        if not (good := Revisions(home).last_good()):
            return starter_document({}), None
        raise SorterError(
            f"{shorten(home.rules)} is missing. Copy {shorten(good[1])} there, or start afresh"
            " with `auto-sorter init`."
        ) from None
    if revisions and revisions[-1].number != NO_BASE and data == read_bytes(revisions[-1].path):
        known = document.read_sound(data, home.rules)
        if not known.settings.mistakes:  # They depend on where the user's home folder is.
            return known, None
    return document.read(data, home.rules), data
