"""The further rule files that the setting `include` names. They are read and never written."""

import os

from auto_sorter.errors import SorterError
from auto_sorter.files.paths import absolute, shorten
from auto_sorter.rules import document
from auto_sorter.rules.document import Document
from auto_sorter.rules.jsontext import read_limited
from auto_sorter.rules.settings import Settings
from auto_sorter.rules.sharing import IncludedFile
from auto_sorter.storage.home import Home

FileStamp = tuple[int, ...]


def stamp_of(path: str) -> FileStamp:
    """Changes with every save. Empty where there is no file."""
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def included_paths(home: Home, settings: Settings) -> list[str]:
    """A relative path starts at the root, or else beside rules.json."""
    paths = []
    for text in settings.include:
        choices = [absolute(text, settings.root), absolute(text, home.path)]
        paths.append(next(filter(os.path.exists, choices), choices[0]))
    return list(dict.fromkeys(paths))


def read_included(path: str) -> bytes:
    if not os.path.isfile(path):
        state = "is not a file" if os.path.exists(path) else "is missing"
        raise SorterError(
            f'{shorten(path)} {state}, but rules.json names it under "include". Put the file'
            " there, or mend the setting with `auto-sorter rules edit`."
        )
    try:
        return read_limited(path)
    except OSError as error:
        raise SorterError.from_os(f"Cannot read {shorten(path)}", error) from error


class IncludedFiles:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._stamps: dict[str, FileStamp] = {}
        self._last_good: dict[str, IncludedFile] = {}
        self._attached: Document | None = None
        self.problem: SorterError | None = None

    def attach(self, own: Document) -> Document:
        """The document with its included rules; the very same one while nothing changes."""
        stamps = {path: stamp_of(path) for path in included_paths(self._home, own.settings)}
        if list(stamps.items()) != list(self._stamps.items()):
            self._read(stamps)
            self._attached = None
        if not stamps:
            return own
        if self._attached is None or self._attached.raw is not own.raw:
            files = [self._last_good[path] for path in stamps if path in self._last_good]
            self._attached = Document(own.raw, files, is_complete=len(files) == len(stamps))
        return self._attached

    def _read(self, stamps: dict[str, FileStamp]) -> None:
        self._stamps, self.problem = stamps, None
        for path in stamps:
            try:
                rules = document.read(read_included(path), path, with_settings=False).raw_rules
                self._last_good[path] = IncludedFile(path, rules)
            except SorterError as error:
                self.problem = self.problem or error
