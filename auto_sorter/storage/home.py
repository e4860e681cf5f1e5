"""The private folder that holds everything the sorter stores."""

import contextlib
import functools
import glob
import os
import sys
import zlib
from collections.abc import Iterator
from typing import IO

from auto_sorter.errors import SorterError
from auto_sorter.files import system
from auto_sorter.files.lock import Lock
from auto_sorter.files.paths import shorten

_UNFINISHED = ".auto-sorter-new"
_KEY_BYTES = 32


class Home:
    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        chosen = folder or os.environ.get("AUTO_SORTER_HOME") or _default_folder()
        self.path = os.path.realpath(os.path.expanduser(chosen))
        self.rules = self.file("rules.json")
        self.history = self.file("history.jsonl")
        self.damaged = self.file("history.damaged")
        self.archive = self.file("archive")
        self.snapshot = self.file("snapshot")
        self.revisions = self.file("revisions")
        self.running = self.file("running")  # What the daemon and the terminals tell each other.
        self.waiting = os.path.join(self.running, "inboxes.json")  # When the daemon last looked.
        self.log = self.file("daemon.log")
        self.key_file = self.file("key")
        self.scrub_due = self.file("scrub")  # Exists while erased text may be left in other files.
        self.lock = Lock(self.file("lock"))

    def file(self, name: str) -> str:
        return os.path.join(self.path, name)

    @functools.cached_property
    def key(self) -> bytes:
        """The random key of the hashes that stand for the words of documents. Made on first use."""
        if not (key := self.stored_key()):
            self.prepare()
            with self.lock:
                if not (key := self.stored_key()):
                    key = os.urandom(_KEY_BYTES)
                    with drafting(self.key_file) as draft:
                        draft.write(_with_checksum(key))
        return key

    def keyed(self, digest: str) -> str:
        """A file's digest as it is stored. With a plain one, a short file could be guessed."""
        import hashlib

        return digest and hashlib.blake2s(digest.encode(), key=self.key, digest_size=12).hexdigest()

    def stored_key(self) -> bytes:
        """Empty if the file is missing or damaged."""
        try:
            data = read_bytes(self.key_file)
        except FileNotFoundError:
            return b""
        key = data[:_KEY_BYTES]
        return key if len(key) == _KEY_BYTES and data == _with_checksum(key) else b""

    def prepare(self) -> None:
        """Make the folders, for their owner alone."""
        try:
            for folder in (self.path, self.snapshot, self.revisions, self.running):
                os.makedirs(folder, mode=0o700, exist_ok=True)
            if os.name == "posix" and os.stat(self.path).st_mode & 0o077:
                os.chmod(self.path, 0o700)
        except OSError as error:
            raise SorterError.from_os(f"Cannot use {shorten(self.path)}", error) from error

    def jot(self, path: str, data: bytes) -> None:
        """Write a file that only saves work, unless that would mean waiting or failing."""
        with contextlib.suppress(OSError), self.lock.attempt() as is_ours:
            if is_ours:
                with drafting(path, durable=False) as file:
                    file.write(data)

    def sweep(self) -> None:
        """Remove what a killed writer left. The caller holds the lock, so none is at work."""
        for folder in (self.path, self.snapshot, self.revisions, self.archive):
            with contextlib.suppress(FileNotFoundError):
                for name in os.listdir(folder):
                    if name.endswith(_UNFINISHED):
                        os.unlink(os.path.join(folder, name))

    def demand_scrub(self) -> None:
        with drafting(self.scrub_due):
            pass

    def discard_snapshot(self) -> None:
        """All but the database, which other processes may have open."""
        for name in os.listdir(self.snapshot):
            if not name.startswith("database.sqlite"):
                with contextlib.suppress(PermissionError):  # Windows, while a process maps it.
                    os.unlink(os.path.join(self.snapshot, name))

    def discard_notes(self) -> None:
        """Logs and the like: they name files, and nothing depends on them."""
        for pattern in ("daemon.log.*", "*.damaged", "archive/*.damaged"):
            for name in glob.glob(pattern, root_dir=self.path):
                os.unlink(self.file(name))
        with contextlib.suppress(FileNotFoundError):
            os.unlink(self.waiting)
        with contextlib.suppress(FileNotFoundError):
            os.truncate(self.log, 0)  # The daemon has it open.


def _with_checksum(key: bytes) -> bytes:
    return key + zlib.crc32(key).to_bytes(4)


def _default_folder() -> str:
    if sys.platform == "linux" and not os.environ.get("XDG_DATA_HOME"):
        return "~/.local/share/auto-sorter"  # Asking platformdirs adds an eighth to `status`.
    import platformdirs

    return platformdirs.user_data_dir("auto-sorter", appauthor=False)


@contextlib.contextmanager
def drafting(path: str, *, durable: bool = True) -> Iterator[IO[bytes]]:
    """A file to fill. It replaces `path` whole when the block ends, or not at all."""
    draft = path + _UNFINISHED
    try:
        with open(draft, "wb", opener=system.open_private) as file:
            yield file
            file.flush()
            if durable:
                system.sync(file.fileno())
        os.replace(draft, path)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(draft)
        raise
    if durable:
        system.sync_folder(os.path.dirname(path))


def read_bytes(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()
