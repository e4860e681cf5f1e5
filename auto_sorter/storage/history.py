"""history.jsonl and its archive: the record that everything else follows from."""

import gzip
import heapq
import mmap
import os
import re
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import IO, NamedTuple, cast

from auto_sorter.errors import SorterError
from auto_sorter.files import system
from auto_sorter.files.paths import shorten
from auto_sorter.storage.cursor import Cursor
from auto_sorter.storage.events import Event
from auto_sorter.storage.history_lines import VERSION, Codec, Header, read_header
from auto_sorter.storage.home import Home, drafting, read_bytes
from auto_sorter.storage.stored_paths import StoredPaths

START = Cursor()
_CHECKED_BYTES = 256
_END_BYTES = 2**16
_BATCH_EVENTS = 2000
_HEADLESS = Header(VERSION, "headless")


class Diverged(Exception):
    """The history no longer leads through this cursor, so what followed from it is void."""


class Archive(NamedTuple):
    first: int
    last: int
    path: str


def archives_in(folder: str) -> list[Archive]:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    found = (re.fullmatch(r"(\d+)-(\d+)-\d+\.jsonl\.gz", name) for name in names)
    return sorted(Archive(int(n[1]), int(n[2]), os.path.join(folder, n[0])) for n in found if n)


def write_archive(path: str, header: Header, lines: Iterable[bytes]) -> None:
    with drafting(path) as draft, gzip.GzipFile("", "wb", 1, draft) as packed:
        packed.write(header.line())
        packed.writelines(lines)


def new_epoch() -> str:
    return os.urandom(8).hex()


class History:
    """Anyone may read. Whoever writes holds the home's lock and has read to the end."""

    def __init__(self, home: Home, warn: Callable[[str], None]) -> None:
        self._home = home
        self._path = home.history
        self._warn = warn
        paths = StoredPaths()
        self._codec = Codec(paths)
        # Views hold absolute paths, so their cursors are good for one user's folder only.
        self._epoch_ending = f"-{zlib.crc32(os.fsencode(paths.user_folder)):08x}"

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
            used = (read_header(file) or _HEADLESS).used
            file.seek(max(file.tell(), os.fstat(file.fileno()).st_size - _END_BYTES))
            last = next(filter(None, map(self._codec.decode, reversed(file.readlines()))), None)
        return max(used, last.id if last else 0)

    def repair(self, known: Cursor) -> None:
        """Start the file if it is missing or blank, and set aside a last line that a crash tore.

        `known` is how far the database has read.
        """
        if not os.path.exists(self._path):
            self._start(Header(VERSION, new_epoch()))
        elif self._is_blank():
            self._start_after_blank(known)
        with open(self._path, "r+b") as file:
            read_header(file)
            file.seek(-1, os.SEEK_END)
            if file.read(1) == b"\n":
                return
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as view:
                start = view.rfind(b"\n") + 1
                tail = view[start:]
            if start == 0 or self._codec.decode(tail):
                file.write(b"\n")
            else:
                self._set_aside(tail + b"\n")
                file.truncate(start)

    def _is_blank(self) -> bool:
        """Empty, or nothing but the zeros that a power cut can leave."""
        with open(self._path, "rb") as file:
            return not any(block.strip(b"\0 \r\n") for block in iter(lambda: file.read(4096), b""))

    def _start(self, header: Header) -> None:
        with drafting(self._path) as draft:
            draft.write(header.line())

    def _start_after_blank(self, known: Cursor) -> None:
        """The views carry on, as they do after a prune. Only their source is gone."""
        outlook = (
            "Learning and undo go on from the snapshot, but cannot be rebuilt."
            if known.event
            else "Its lessons and moves are lost; `auto-sorter learn` reads your folders again."
        )
        self.tell_of_loss(f"{shorten(self._path)} was empty. {outlook} Restore it if you can.")
        epoch = known.epoch.removesuffix(self._epoch_ending) or new_epoch()
        self._start(Header(VERSION, epoch, known.prunes + 1, known.event))

    def tell_of_loss(self, message: str) -> None:
        """Warn now, and leave a note that `status` points to."""
        self._set_aside(os.fsencode(message) + b"\n")
        self._warn(message)

    def append(self, events: Sequence[Event], cursor: Cursor) -> Cursor:
        """Write numbered events: all of them, with one sync, or none."""
        data = bytearray()
        for event in events:
            data += self._codec.encode(event)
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
            read_header(file)
            yield from self._events(file)

    def all(self) -> Iterator[Event]:
        """Every event, archived ones too."""
        return (event for batch, _ in self.read() for event in batch)

    def read(
        self, cursor: Cursor = START, batch_size: int = _BATCH_EVENTS
    ) -> Iterator[tuple[list[Event], Cursor | None]]:
        """The events after a cursor, in batches. The last batch comes with the new cursor."""
        with open(self._path, "rb") as file:
            header = read_header(file) or _HEADLESS
            epoch = header.epoch + self._epoch_ending
            is_in_step = cursor.epoch != "" and cursor.prunes == header.prunes
            if cursor.epoch not in ("", epoch):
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

            events: Iterable[Event] = self._events(whole_lines(), cursor.event if is_in_step else 0)
            if not is_in_step:
                events = heapq.merge(events, *self._archived(cursor.event), key=lambda e: e.id)
            last, batch = cursor.event, []
            for event in events:
                if event.id > last:  # A prune that was cut short leaves events in both places.
                    last = event.id
                    batch.append(event)
                    if len(batch) == batch_size:
                        yield batch, None
                        batch = []
            last = max(last, header.used)
            yield batch, Cursor(epoch, header.prunes, end, last, _check(file, end))

    def archive(self, chosen: Collection[int], last_id: int) -> None:
        """Move these events to a new archive."""
        with open(self._path, "rb") as file:
            old = read_header(file) or _HEADLESS
        header = Header(VERSION, old.epoch, old.prunes + 1, last_id)
        os.makedirs(self._home.archive, mode=0o700, exist_ok=True)
        system.sync_folder(self._home.path)
        name = f"{min(chosen)}-{max(chosen)}-{header.prunes}.jsonl.gz"
        leaving = (self._codec.encode(event) for event in self.current() if event.id in chosen)
        write_archive(os.path.join(self._home.archive, name), header, leaving)
        self._replace(header, (event for event in self.current() if event.id not in chosen))

    def rewrite(self, change: Callable[[Event], Event | None], last_id: int) -> None:
        """Change or erase past events, archived ones too. All views have to be rebuilt."""
        with open(self._path, "rb") as file:
            old = read_header(file) or _HEADLESS
        header = Header(VERSION, new_epoch(), old.prunes, last_id)
        for archive in archives_in(self._home.archive):
            kept = filter(None, map(change, self._unpack(archive.path)))
            write_archive(archive.path, header, map(self._codec.encode, kept))
        self._replace(header, filter(None, map(change, self.current())))

    def _replace(self, header: Header, events: Iterable[Event]) -> None:
        with drafting(self._path) as draft:
            draft.write(header.line())
            draft.writelines(map(self._codec.encode, events))

    def _events(self, lines: Iterable[bytes], last: int = 0) -> Iterator[Event]:
        damaged = []
        for line in lines:
            if (event := self._codec.decode(line)) and event.id > last:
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

    def _archived(self, after: int) -> list[Iterator[Event]]:
        """Streams in the order of ids. Archives that do not overlap share one, to keep few open."""
        lanes: list[list[Archive]] = []
        for archive in archives_in(self._home.archive):
            if archive.last > after:
                if not lanes or lanes[-1][-1].last >= archive.first:
                    lanes.append([])
                lanes[-1].append(archive)
        return [(event for one in lane for event in self._unpack(one.path)) for lane in lanes]

    def _unpack(self, path: str) -> Iterator[Event]:
        try:
            with gzip.open(path, "rb") as file:
                if not file.peek(1):
                    raise EOFError
                read_header(cast(IO[bytes], file))
                yield from self._events(file)
        except EOFError, gzip.BadGzipFile, zlib.error:
            with drafting(path + ".damaged") as copy:
                copy.write(read_bytes(path))
            self.tell_of_loss(
                f"{shorten(path)} is damaged, so it was read in part. Restore it from a backup."
            )


def _check(file: IO[bytes], offset: int) -> int:
    """A checksum of the bytes before an offset. Leaves the file there."""
    start = file.seek(max(0, offset - _CHECKED_BYTES))
    return zlib.crc32(file.read(offset - start))
