"""What each of `linux`, `macos` and `windows` provides."""

import os
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Protocol

from auto_sorter.files.entries import Stamp

if TYPE_CHECKING:
    from subprocess import Popen

OnBytes = Callable[[int], None]  # Told how many more bytes have been handled.


class System(Protocol):
    def rename_exclusively(self, source: str, target: str) -> None:
        """Rename, or raise FileExistsError. Some file systems answer "not supported"."""

    def stamp_and_birth(self, path: str) -> tuple[Stamp, int]:
        """The stamp and the time of creation in nanoseconds (0 if unknown), from one look."""

    def last_change(self, path: str, status: os.stat_result) -> float:
        """When the file was last written, renamed or moved."""

    def sync(self, descriptor: int) -> None:
        """Return once the file's bytes are on the medium."""

    def sync_folder(self, folder: str) -> None:
        """Make the folder's list of names durable, where the system can."""

    def copy_bytes(self, source: str, target: str, on_bytes: OnBytes) -> None:
        """Copy a file to a name that must be free. The copy is not synced yet."""

    def copy_attributes(self, source: str, target: str) -> bool:
        """Copy dates, permissions and extended attributes; tell whether all of them arrived."""

    def copy_download_mark(self, source: str, target: str) -> None:
        """Pass on what makes the system check a downloaded program before it runs."""

    def make_removable(self, path: str, status: os.stat_result) -> None:
        """Lift what would keep this file, or this folder's contents, from being removed."""

    def make_link(self, target: str, link: str) -> None:
        """Make a link under a name that must be free."""

    def lock(self, descriptor: int) -> None:
        """Lock an open file until it is closed, or raise BlockingIOError or PermissionError."""

    def claim(self, path: str) -> AbstractContextManager[bool]:
        """Reserve a file or folder against other sorters; tell whether that worked."""

    def has_writer(self, path: str) -> bool:
        """Whether some program has the file open for writing."""

    def possibly_written(self, inodes: Collection[int]) -> Collection[int]:
        """Narrow many files down to those worth asking `has_writer` about."""

    def is_in_use(self, folder: str) -> bool:
        """Whether a program runs in the folder, or was started from a file in it."""

    def is_network_share(self, real_folder: str) -> bool:
        """Whether the folder lies on another machine."""

    def add_tag(self, path: str, tag: str) -> None:
        """Add a tag that the file manager shows."""

    def remove_tag(self, path: str, tag: str) -> None:
        """Remove a tag, if the file has it."""

    def tags(self, path: str) -> list[str]:
        """The file's tags. Raises OSError where there can be none."""

    def start_program(self, command: list[str], folder: str, output: int) -> Popen[bytes]:
        """Start it in the folder, with no input and with both streams on the descriptor."""

    def end_program(self, process: Popen[bytes]) -> None:
        """Kill it, and the programs that it started."""

    def use_releasable_memory(self) -> None:
        """Prepare a long-running process for `release_memory`. It may start the process again."""

    def release_memory(self) -> None:
        """Hand freed memory back to the system."""
