"""Which of the user's filed files `learn` reads."""

import contextlib
import os
import stat
from collections.abc import Iterable
from typing import NamedTuple

from auto_sorter.files.item import Item, Stamp
from auto_sorter.files.ready import is_partial
from auto_sorter.files.tree import is_hidden
from auto_sorter.learner.features import MEDIA_KINDS
from auto_sorter.rules.settings import Settings
from auto_sorter.senses.kinds import kind_of
from auto_sorter.senses.names import ending_of
from auto_sorter.senses.placeholders import is_placeholder
from auto_sorter.senses.secrets import is_secret_path

FILES_PER_FOLDER = 200
MEDIA_PER_FOLDER = 30  # Photos, videos and music in one folder are much alike.
MEDIA_AT_LEAST = 2000  # Beyond this many, they get no more room than the other files.
_STUB_ENDINGS = (".icloud", ".nextcloud", ".owncloud")


class Pick(NamedTuple):
    rank: int  # 0 for the newest file of its sort in its folder.
    item: Item
    is_evicted: bool  # Its contents are in the cloud, so only its name is learned.

    @property
    def modified(self) -> float:
        return max(0.0, self.item.stamp.modified_ns / 1e9)


def sample(folders: Iterable[str], settings: Settings) -> list[Pick]:
    """The newest files of each folder: every folder's first, then every folder's second."""
    media: list[Pick] = []
    others: list[Pick] = []
    for folder in folders:
        files = [file for file in _files_in(folder) if _is_wanted(file[0], settings)]
        files.sort(key=lambda file: (-file[0].stamp.modified_ns, file[0].name))
        by_sort: dict[bool, list[tuple[Item, bool]]] = {True: [], False: []}
        for file in files:
            by_sort[kind_of(ending_of(file[0].name)) in MEDIA_KINDS].append(file)
        media += (Pick(n, *file) for n, file in enumerate(by_sort[True][:MEDIA_PER_FOLDER]))
        others += (Pick(n, *file) for n, file in enumerate(by_sort[False][:FILES_PER_FOLDER]))
    return sorted(others + sorted(media)[: max(MEDIA_AT_LEAST, len(others))])


def _is_wanted(item: Item, settings: Settings) -> bool:
    if is_partial(item.name) or is_secret_path(item.path):
        return False
    return not (settings.exclude.match(item.path) or settings.ignore.match(item.path))


def _files_in(folder: str) -> list[tuple[Item, bool]]:
    """The visible files, each with whether it is evicted. A stub stands for the file it names."""
    files = []
    with contextlib.suppress(OSError):
        for name in os.listdir(folder):
            status = os.lstat(os.path.join(folder, name))
            real_name = name
            if name.endswith(_STUB_ENDINGS):
                real_name = os.path.splitext(name)[0].removeprefix(".")
            if stat.S_ISREG(status.st_mode) and real_name and not is_hidden(real_name, status):
                path = os.path.join(folder, real_name)
                item = Item(path, real_name, Stamp.of(status), False, status.st_ctime)
                files.append((item, is_placeholder(name, status)))
    return files
