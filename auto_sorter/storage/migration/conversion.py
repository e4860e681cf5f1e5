"""Reading a history of version 1, and writing the same events in today's format.

Ids stay as they were, since revisions of rules.json and other events refer to them.
"""

import contextlib
import gzip
import json
import os
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import IO, Any, cast

import msgspec

from auto_sorter.files.paths import is_within
from auto_sorter.learner.listing import feature_of, quotable
from auto_sorter.learner.sealing import FILES_TO_RECUR, is_from_inside, seal_version_1
from auto_sorter.senses.secret_text import are_secret_words
from auto_sorter.senses.secrets import is_secret_path
from auto_sorter.storage import events
from auto_sorter.storage.history import archives_in, new_epoch, write_archive
from auto_sorter.storage.history_lines import VERSION, Codec, Header, convert_paths, read_header
from auto_sorter.storage.home import Home, drafting, read_bytes
from auto_sorter.storage.recorder import Progress
from auto_sorter.storage.stored_paths import StoredPaths

Raw = dict[str, Any]

_NEW_TAGS = {"move": "intent", "moved": "done"}
_SILENT_BYTES = 2**19  # A history this small takes no time to speak of.
_UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


def convert(home: Home, staging: str, warn: Callable[[str], None], progress: Progress) -> None:
    """Write the archives to the staging folder, and then replace the history."""
    archives = [archive.path for archive in archives_in(home.archive)]
    converter = _Converter(home, [*archives, home.history], progress)
    header = Header(VERSION, new_epoch(), converter.prunes, converter.last_id)
    for path in archives:
        write_archive(os.path.join(staging, os.path.basename(path)), header, converter.lines(path))
    with drafting(home.history) as draft:
        draft.write(header.line())
        draft.writelines(converter.lines(home.history))
        if converter.damaged or os.path.exists(home.damaged):
            message = "Damaged parts of the history could not be upgraded, and were dropped."
            with drafting(os.path.join(staging, "losses")) as note:
                note.write(message.encode() + b"\n")
            warn(message)


class _Converter:
    """It reads all files once to count, and then once more for `lines`."""

    def __init__(self, home: Home, paths: list[str], progress: Progress) -> None:
        self._home = home
        self._key = home.key
        self._progress = progress
        self._stored_paths = StoredPaths()
        self._codec = Codec(self._stored_paths)
        self.prunes = self.last_id = 0
        self.damaged = False
        self._bytes_read = 0
        self._bytes_to_read = 2 * sum(map(os.path.getsize, filter(os.path.exists, paths)))
        self._move_of_lesson: dict[int, int] = {}
        self._unfinished: dict[int, str] = {}  # Moves with a lesson and no result; their targets.
        self._files_with: defaultdict[str, set[tuple[int, ...]]] = defaultdict(set)
        self._folders: set[str] = set()
        for path in paths:
            for raw in self._read(path):
                with contextlib.suppress(*_UNREADABLE):
                    self._count(raw)
        self._recurring = {f for f, ids in self._files_with.items() if len(ids) >= FILES_TO_RECUR}
        self._old_user_folder = _old_user_folder(home, self._folders, self._stored_paths)

    def _read(self, path: str) -> Iterator[Raw]:
        try:
            with open(path, "rb") as stored:
                file = gzip.GzipFile(fileobj=stored) if path.endswith(".gz") else stored
                for raw in self._parse(cast(IO[bytes], file)):
                    yield raw
                    if self._bytes_to_read > _SILENT_BYTES:
                        done = self._bytes_read + stored.tell()
                        self._progress("Upgrading the history", done, self._bytes_to_read)
                self._bytes_read += stored.tell()
        except FileNotFoundError, EOFError, gzip.BadGzipFile, zlib.error:
            self.damaged = True

    def _parse(self, file: IO[bytes]) -> Iterator[Raw]:
        if header := read_header(file):
            self.prunes = max(self.prunes, header.prunes)
            self.last_id = max(self.last_id, header.used)
        self.damaged |= header is None
        for line in filter(bytes.strip, file):
            try:
                yield dict(json.loads(line))
            except _UNREADABLE:
                self.damaged |= line.endswith(b"\n")  # A torn last line never counted.

    def _count(self, raw: Raw) -> None:
        self.last_id = max(self.last_id, raw["id"])
        if raw["type"] == "move":
            self._folders.add(re.sub(r"[/\\][^/\\]*$", "", raw["target"]))
            if "lesson" in raw:
                self._move_of_lesson[raw["lesson"]] = raw["id"]
                self._unfinished[raw["id"]] = raw["target"]
        elif raw["type"] in ("moved", "failed"):
            self._unfinished.pop(raw["move"], None)
        elif raw["type"] in ("answer", "example") and raw["folder"]:
            self._folders.add(raw["folder"])
            # A correction is a second lesson from the same file, so stamps are counted.
            for feature in quotable(_harmless_features(raw)):
                if len(files := self._files_with[feature]) < FILES_TO_RECUR:
                    files.add(tuple(raw["stamp"]))

    def lines(self, path: str) -> Iterator[bytes]:
        for raw in self._read(path):
            try:
                event = self._event(raw)
            except _UNREADABLE:
                self.damaged = True
                continue
            if not (self._quotes_rare_text(event) or self._awaits_a_void_move(event)):
                yield self._codec.encode(convert_paths(event, self._rebased))

    def _event(self, raw: Raw) -> events.Event:
        match raw["type"]:
            case "move":
                raw["kind"] = "trash" if raw.get("trash") else "move"
                raw["digest"] = self._home.keyed(raw.get("digest", ""))
                raw.setdefault("batch", raw["id"])
            case "moved" | "failed" | "lost" if "move" in raw:
                raw["step"] = raw["move"]
            case "answer" | "example" if isinstance(raw["features"], list):
                features = _harmless_features(raw)
                raw["features"] = seal_version_1(features, self._key, self._recurring)
                raw["move"] = self._move_of_lesson.get(raw["id"], 0)
        raw["type"] = _NEW_TAGS.get(raw["type"], raw["type"])
        return cast(events.Event, msgspec.convert(raw, events.Event))

    def _quotes_rare_text(self, event: events.Event) -> bool:
        """Whether it is the deletion of a learned rule that today would not have been listed."""
        if not isinstance(event, events.Mute):
            return False
        feature = feature_of(event.condition)
        return is_from_inside(feature) and feature not in self._recurring

    def _awaits_a_void_move(self, event: events.Event) -> bool:
        """Version 1 wrote a lesson before its move, which a kill may have prevented."""
        target = self._unfinished.get(event.move) if isinstance(event, events.Lesson) else None
        return target is not None and not os.path.lexists(self._rebased(target))

    def _rebased(self, path: str) -> str:
        old = self._old_user_folder
        if old and path.startswith(old) and path[len(old) : len(old) + 1] in ("", "/", "\\"):
            separator = "/" if old.startswith("/") else "\\"
            return self._stored_paths.absolute("~" + path[len(old) :].replace(separator, "/"))
        return path


def _harmless_features(lesson: Raw) -> list[str]:
    """A secret keeps what its name says: hashes would not hide a wallet's words."""
    features: list[str] = lesson["features"]
    words = [feature.removeprefix("body:") for feature in features if feature.startswith("body:")]
    if is_secret_path(lesson["path"]) or are_secret_words(words):
        return [f for f in features if not (is_from_inside(f) or f.startswith("topic:"))]
    return features


def _old_user_folder(home: Home, folders: set[str], paths: StoredPaths) -> str:
    """Where the user's folder was, if it was restored elsewhere before this upgrade.

    Version 1 did not note it. It is what has to become `~` for most folders to be found again.
    """
    if not folders or any(is_within(folder, paths.user_folder) for folder in folders):
        return ""
    votes: Counter[str] = Counter()
    for folder in folders:
        for separator in re.finditer(r"(?<=.)[/\\]", folder):
            rest = folder[separator.start() :].replace(separator[0], "/")
            if os.path.isdir(paths.absolute("~" + rest)):
                votes[folder[: separator.start()]] += 1
                break
    for old, count in votes.most_common(1):
        rules = read_bytes(home.rules) if os.path.exists(home.rules) else b""
        # Settings that name the old place mean it: the files are kept outside the user's folder.
        is_named = os.fsencode(old.replace("\\", "/")) in rules.replace(b"\\\\", b"/")
        if 2 * count > len(folders) and not is_named:
            return old
    return ""
