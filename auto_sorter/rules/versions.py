"""The error for a stored file that only a later release can read."""

from auto_sorter.errors import SorterError
from auto_sorter.files.paths import shorten


class NewerFormat(SorterError):
    def __init__(self, path: str, version: object) -> None:
        super().__init__(
            f"{shorten(path)} has format version {version}, from a newer Auto-Sorter."
            " Upgrade Auto-Sorter; the file is untouched."
        )
