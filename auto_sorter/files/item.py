"""A file or folder as seen at one moment, with the files that belong to it."""

import os
import stat
from typing import NamedTuple

from auto_sorter.errors import SorterError
from auto_sorter.files import system
from auto_sorter.files.entries import Stamp, is_real_folder
from auto_sorter.files.paths import shorten
from auto_sorter.senses.placeholders import is_placeholder

__all__ = ["Gone", "Item", "Stamp"]


class Item(NamedTuple):
    path: str
    name: str
    stamp: Stamp
    is_folder: bool
    touched: float  # The last change of any sort. Downloaders backdate the modification time.
    companions: tuple[Item, ...] = ()  # They lie beside it, and go wherever it goes.
    keeps_name: bool = False  # One member refers to another by name, so none may be renamed.

    @property
    def members(self) -> tuple[Item, ...]:
        """Each file or folder by itself: this one, then its companions."""
        return (self.alone(), *self.companions) if self.companions else (self,)

    def alone(self) -> Item:
        return self._replace(companions=(), keeps_name=False)

    @classmethod
    def of(cls, path: str, name: str, status: os.stat_result) -> Item | None:
        """None for what is never opened or moved: links, devices and cloud placeholders."""
        is_folder = not stat.S_ISREG(status.st_mode)
        if (is_folder and not is_real_folder(status)) or is_placeholder(name, status):
            return None
        return cls(path, name, Stamp.of(status), is_folder, system.native.last_change(path, status))

    @classmethod
    def at(cls, path: str) -> Item:
        """The file or folder alone. `ready.with_companions` adds what belongs to it."""
        try:
            item = cls.of(path, os.path.basename(path), os.lstat(path))
        except FileNotFoundError:
            raise Gone(path) from None
        except OSError as error:
            raise SorterError.from_os(f"Cannot read {shorten(path)}", error) from error
        if item is None:
            raise SorterError(
                f"{shorten(path)} is a link, a device or a cloud placeholder, so it stays."
                " Give the real file, or download it first."
            )
        return item

    @classmethod
    def find(cls, path: str) -> Item | None:
        try:
            return cls.at(path)
        except SorterError:
            return None


class Gone(SorterError):
    def __init__(self, path: str) -> None:
        super().__init__(
            f"{shorten(path)} is not there. Check the name; it may have been moved or deleted."
        )
