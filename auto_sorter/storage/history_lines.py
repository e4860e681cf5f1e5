"""The format of the history: a header, and then one event to a line, in JSON."""

import contextlib
import json
import typing
from collections.abc import Callable
from typing import IO, Any

import msgspec

from auto_sorter.rules.versions import NewerFormat
from auto_sorter.storage import events
from auto_sorter.storage.events import Event
from auto_sorter.storage.stored_paths import StoredPaths

VERSION = 2
_LONGEST_HEADER_BYTES = 4096
_encoder = msgspec.json.Encoder()
_decoder = msgspec.json.Decoder(Event)
_PATH_FIELDS = {
    kind: [field.name for field in msgspec.structs.fields(kind) if field.type == events.Path]
    for kind in typing.get_args(Event)
}


class Header(msgspec.Struct):
    version: int
    epoch: str  # Changes when past events are erased.
    prunes: int = 0  # How often events have been moved to the archive.
    used: int = 0  # Ids up to this one are used, even if their events are gone.

    def line(self) -> bytes:
        return _encoder.encode(self) + b"\n"


def read_header(file: IO[bytes]) -> Header | None:
    """Leaves the file at its first event. A damaged header stays, like any damaged line."""
    with contextlib.suppress(ValueError, RecursionError):
        raw = json.loads(file.readline(_LONGEST_HEADER_BYTES))
        if isinstance(raw, dict) and type(raw.get("version")) is int and raw["version"] > VERSION:
            raise NewerFormat(file.name, raw["version"])
        return msgspec.convert(raw, Header)
    file.seek(0)
    return None


def convert_paths(event: Event, convert: Callable[[str], str]) -> dict[str, Any]:
    """The event's fields that hold paths, with each path converted."""
    changed: dict[str, Any] = {}
    for name in _PATH_FIELDS[type(event)]:
        if path := getattr(event, name):
            changed[name] = convert(path)
    if isinstance(event, events.Answer) and event.meaning:
        changed["meaning"] = {convert(folder): score for folder, score in event.meaning.items()}
    return changed


class Codec:
    """Between events, whose paths are absolute, and lines, whose paths start at `~`."""

    def __init__(self, paths: StoredPaths) -> None:
        self._paths = paths

    def encode(self, event: Event) -> bytes:
        changed = convert_paths(event, self._paths.stored)
        stored = msgspec.structs.replace(event, **changed) if changed else event
        try:
            return _encoder.encode(stored) + b"\n"
        except UnicodeEncodeError:  # Only the standard library carries names that are not UTF-8.
            return json.dumps(msgspec.to_builtins(stored), separators=(",", ":")).encode() + b"\n"

    def decode(self, line: bytes) -> Event | None:
        """None for a damaged line."""
        event: Event
        try:
            event = _decoder.decode(line)
        except (ValueError, RecursionError):
            try:
                event = msgspec.convert(json.loads(line), Event)
            except (ValueError, RecursionError):
                return None
        return msgspec.structs.replace(event, **convert_paths(event, self._paths.absolute))
