"""The private folder that holds everything the sorter stores."""

import contextlib
import functools
import os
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
        self.log = self.file("daemon.log")
        self.lock = Lock(self.file("lock"))

    def __fspath__(self) -> str:
        return self.path

    def file(self, name: str) -> str:
        return os.path.join(self.path, name)

    @functools.cached_property
    def key(self) -> bytes:
        """The random key of the hashes that stand for the words of documents. Made on first use."""
        path = self.file("key")
        if not os.path.exists(path):
            self.prepare()
            with self.lock:
                if not os.path.exists(path):
                    with drafting(path) as draft:
                        draft.write(os.urandom(_KEY_BYTES))
        return read_bytes(path)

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


def _default_folder() -> str:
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
