"""history.jsonl and its archive: the record that everything else follows from."""

import contextlib
import heapq
import json
import os
import re
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import IO, Any

import msgspec

from auto_sorter.errors import SorterError
from auto_sorter.files import system
from auto_sorter.files.paths import shorten
from auto_sorter.rules.versions import NewerFormat
from auto_sorter.storage.cursor import Cursor
from auto_sorter.storage.events import Event
from auto_sorter.storage.home import Home, drafting, read_bytes

VERSION = 1
START = Cursor()
_CHECKED_BYTES = 256
_TAIL_BYTES = 2**16
_BATCH_EVENTS = 500


class Header(msgspec.Struct):
    version: int
    epoch: str
    prunes: int = 0
    used: int = 0  # Ids up to this one are used, even if their events are gone.


class Diverged(Exception):
    """The history no longer leads through this cursor, so what followed from it is void."""


_encoder = msgspec.json.Encoder()
_decoder = msgspec.json.Decoder(Event)


def _encode(event: Event) -> bytes:
    try:
        return _encoder.encode(event) + b"\n"
    except UnicodeEncodeError:  # Only the standard library carries names that are not UTF-8.
        return json.dumps(msgspec.to_builtins(event), separators=(",", ":")).encode() + b"\n"


def _decode(line: bytes) -> Event | None:
    event: Event | None = None
    try:
        event = _decoder.decode(line)
    except (ValueError, RecursionError):
        with contextlib.suppress(ValueError, RecursionError):
            event = msgspec.convert(json.loads(line), Event)
    return event


class History:
    """Anyone may read. Whoever writes holds the home's lock and has read to the end."""

    def __init__(self, home: Home, warn: Callable[[str], None]) -> None:
        self._home = home
        self._path = home.history
        self._warn = warn

    def stamp(self) -> tuple[int, ...]:
        """Changes whenever the file does."""
        try:
            status = os.stat(self._path)
        except FileNotFoundError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def last_id(self) -> int:
        """The highest id in use, from a look at both ends of the file."""
        with open(self._path, "rb") as file:
            used = self._read_header(file).used
            file.seek(max(file.tell(), os.fstat(file.fileno()).st_size - _TAIL_BYTES))
            last = next(filter(None, map(_decode, reversed(file.readlines()))), None)
        return max(used, last.id if last else 0)

    def repair(self) -> None:
        """Start the file if there is none, and set aside a last line that a crash tore."""
        if not any(self.stamp()[1:2]):
            with drafting(self._path) as draft:
                draft.write(_header_line(Header(VERSION, os.urandom(8).hex())))
        with open(self._path, "r+b") as file:
            self._read_header(file)
            file.seek(-1, os.SEEK_END)
            if file.read(1) == b"\n":
                return
            import mmap

            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as view:
                start = view.rfind(b"\n") + 1
                tail = view[start:]
            if start == 0 or _decode(tail):
                file.write(b"\n")
            else:
                self._set_aside(tail + b"\n")
                file.truncate(start)

    def append(self, events: Sequence[Event], cursor: Cursor) -> Cursor:
        """Write numbered events: all of them, with one sync, or none."""
        data = b"".join(map(_encode, events))
        with open(self._path, "r+b", buffering=0) as file:
            end = file.seek(0, os.SEEK_END)
            try:
                rest = memoryview(data)
                while rest:
                    rest = rest[file.write(rest) :]
                system.sync(file.fileno())
            except OSError as error:
                file.truncate(end)
                raise SorterError.from_os(f"Cannot write {shorten(self._path)}", error) from error
            end += len(data)
            return cursor._replace(offset=end, event=events[-1].id, check=_check(file, end))

    def current(self) -> Iterator[Event]:
        """The events that have not been archived."""
        with open(self._path, "rb") as file:
            self._read_header(file)
            yield from self._events(file)

    def read(self, cursor: Cursor = START) -> Iterator[tuple[list[Event], Cursor | None]]:
        """The events after a cursor, in batches. The last batch comes with the new cursor."""
        with open(self._path, "rb") as file:
            header = self._read_header(file)
            is_in_step = cursor.epoch != "" and cursor.prunes == header.prunes
            if cursor.epoch not in ("", header.epoch):
                raise Diverged
            if is_in_step and _check(file, cursor.offset) != cursor.check:
                raise Diverged
            end = file.tell()

            def whole_lines() -> Iterator[bytes]:
                nonlocal end
                for line in file:
                    if line.endswith(b"\n"):  # Otherwise it is being written right now.
                        end += len(line)
                        yield line

            events: Iterable[Event] = self._events(whole_lines(), cursor.event * is_in_step)
            if not is_in_step:
                events = heapq.merge(events, *self._archived(cursor.event), key=lambda e: e.id)
            last, batch = cursor.event, []
            for event in events:
                if event.id > last:  # A prune that was cut short leaves events in both places.
                    last = event.id
                    batch.append(event)
                    if len(batch) == _BATCH_EVENTS:
                        yield batch, None
                        batch = []
            last = max(last, header.used)
            yield batch, Cursor(header.epoch, header.prunes, end, last, _check(file, end))

    def compact(
        self,
        cursor: Cursor,
        *,
        archive: Collection[int] = (),
        erase: Callable[[Event], Event | None] | None = None,
    ) -> None:
        """The one rewrite: move these events to the archive, or pass every one through `erase`."""
        import gzip

        def pack(path: str, events: Iterable[Event]) -> None:
            with drafting(path) as draft, gzip.GzipFile("", "wb", 1, draft) as packed:
                packed.write(_header_line(header))
                packed.writelines(map(_encode, events))

        def kept(events: Iterable[Event]) -> Iterable[Event]:
            return filter(None, map(erase, events)) if erase else events

        epoch = os.urandom(8).hex() if erase else cursor.epoch
        header = Header(VERSION, epoch, cursor.prunes + 1, cursor.event)
        for _, _, path in self._archives() if erase else ():
            pack(path, kept(self._unpack(path)))
        if archive:
            os.makedirs(self._home.archive, mode=0o700, exist_ok=True)
            system.sync_folder(self._home.path)
            name = f"{min(archive)}-{max(archive)}-{header.prunes}.jsonl.gz"
            leaving = (event for event in self.current() if event.id in archive)
            pack(os.path.join(self._home.archive, name), leaving)
        with drafting(self._path) as draft:
            draft.write(_header_line(header))
            draft.writelines(_encode(e) for e in kept(self.current()) if e.id not in archive)

    def _events(self, lines: Iterable[bytes], last: int = 0) -> Iterator[Event]:
        damaged = []
        for line in lines:
            if (event := _decode(line)) and event.id > last:
                last = event.id
                yield event
            elif line.strip():
                damaged.append(line)
        if damaged:
            self._set_aside(*damaged)
            self._warn(
                f"Damaged lines in the history ({len(damaged)}) were skipped, and copied to"
                f" {shorten(self._home.damaged)}. Mend them in the history, or delete that copy."
            )

    def _set_aside(self, *lines: bytes) -> None:
        path = self._home.damaged
        known = set(read_bytes(path).split(b"\n")) if os.path.exists(path) else set()
        with open(path, "ab", opener=system.open_private) as file:
            file.writelines(line for line in lines if line.removesuffix(b"\n") not in known)

    def _read_header(self, file: IO[bytes]) -> Header:
        """Leaves the file at its first event."""
        line = file.readline(4096)
        raw: Any = None
        with contextlib.suppress(ValueError, RecursionError):
            raw = json.loads(line)
            if (
                isinstance(raw, dict)
                and type(raw.get("version")) is int
                and raw["version"] > VERSION
            ):
                raise NewerFormat(file.name, raw["version"])
            return msgspec.convert(raw, Header)
        file.seek(0)  # The header is damaged, and is reported like any other line.
        return Header(VERSION, "headless")

    def _archives(self) -> list[tuple[int, int, str]]:
        """The first event, the last event and the path of each."""
        folder = self._home.archive
        names = os.listdir(folder) if os.path.isdir(folder) else []
        found = (re.fullmatch(r"(\d+)-(\d+)-\d+\.jsonl\.gz", name) for name in names)
        return sorted((int(n[1]), int(n[2]), os.path.join(folder, n[0])) for n in found if n)

    def _archived(self, after: int) -> list[Iterator[Event]]:
        """Streams in the order of ids. Archives that do not overlap share one, to keep few open."""
        lanes: list[list[tuple[int, str]]] = []
        for first, last, path in self._archives():
            if last > after:
                if not lanes or lanes[-1][-1][0] >= first:
                    lanes.append([])
                lanes[-1].append((last, path))
        return [(event for _, path in lane for event in self._unpack(path)) for lane in lanes]

    def _unpack(self, path: str) -> Iterator[Event]:
        import gzip

        try:
            with gzip.open(path, "rb") as file:
                self._read_header(file)  # type: ignore[arg-type]
                yield from self._events(file)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            import shutil

            shutil.copy(path, path + ".damaged")
            self._warn(
                f"{shorten(path)} is damaged, so it was read in part. Restore it from a backup."
            )


def _header_line(header: Header) -> bytes:
    return _encoder.encode(header) + b"\n"


def _check(file: IO[bytes], offset: int) -> int:
    """A checksum of the bytes before an offset. Leaves the file there."""
    start = file.seek(max(0, offset - _CHECKED_BYTES))
    return zlib.crc32(file.read(offset - start))
