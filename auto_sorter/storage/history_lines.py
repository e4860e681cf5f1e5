"""The format of the history: a header, and then one event to a line, in JSON."""

import contextlib
import json
import typing
from collections.abc import Callable
from typing import IO

import msgspec
from msgspec.structs import replace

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


def paths_in(event: Event) -> list[str]:
    paths = [path for name in _PATH_FIELDS[type(event)] if (path := getattr(event, name))]
    return paths + list(event.meaning or ()) if isinstance(event, events.Answer) else paths


def convert_paths(event: Event, convert: Callable[[str], str]) -> Event:
    """A copy of the event, with each path converted."""
    event = replace(event)
    for name in _PATH_FIELDS[type(event)]:
        if path := getattr(event, name):
            setattr(event, name, convert(path))
    if type(event) is events.Answer and event.meaning:
        event.meaning = {convert(folder): score for folder, score in event.meaning.items()}
    return event


class Codec:
    """Between events, whose paths are absolute, and lines, whose paths start at `~`."""

    def __init__(self, paths: StoredPaths) -> None:
        self._paths = paths

    def encode(self, event: Event) -> bytes:
        stored = convert_paths(event, self._paths.stored)
        try:
            return _encoder.encode(stored) + b"\n"
        except UnicodeEncodeError:  # Only the standard library carries names that are not UTF-8.
            return json.dumps(msgspec.to_builtins(stored), separators=(",", ":")).encode() + b"\n"

    def decode(self, line: bytes) -> Event | None:
        """None for a damaged line."""
        event: Event
        try:
            event = _decoder.decode(line)
        except ValueError, RecursionError:
            try:
                event = msgspec.convert(json.loads(line), Event)
            except ValueError, RecursionError:
                return None
        return convert_paths(event, self._paths.absolute)
