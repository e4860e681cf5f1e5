"""Folders that belong to a program, and must not be taken apart."""

import functools
import os
import re
import sys
from collections.abc import Collection, Iterable

from auto_sorter.files import system
from auto_sorter.files.paths import ancestors, is_within, real_path
from auto_sorter.senses.kinds import PACKAGE_ENDINGS

_PROJECT_FILES = frozenset(
    {".git", ".hg", ".svn", "pyproject.toml", "setup.py", "package.json", "Cargo.toml", "go.mod"}
    | {"pom.xml", "build.gradle", "CMakeLists.txt", "pyvenv.cfg", "Gemfile", "composer.json"}
)
_PROGRAM_DATA = re.compile(
    r"node_modules|__pycache__|site-packages|appdata|\$recycle\.bin|lost\+found"
    r"|system volume information|photo booth library|iphoto library"
    r"|.+\.(\w+library|lrdata|fcpbundle|theater)",
    re.IGNORECASE | re.DOTALL,
)


def is_package(folder_name: str) -> bool:
    """Whether macOS shows a folder of this name as one file, such as `Song.band`."""
    stem, _, ending = folder_name.rpartition(".")
    return bool(stem) and ending.lower() in PACKAGE_ENDINGS and not is_program_data(folder_name)


def is_program_data(folder_name: str) -> bool:
    """Such as a photo library. Even a look inside one makes macOS ask for permission."""
    return _PROGRAM_DATA.fullmatch(folder_name) is not None


def is_closed(folder: str, names: Iterable[str] = ()) -> bool:
    """Whether a folder, which holds these names, is a project, a package or a program's data."""
    name = os.path.basename(folder)
    return is_package(name) or is_program_data(name) or not _PROJECT_FILES.isdisjoint(names)


def project_above(path: str, inboxes: Collection[str] = ()) -> str | None:
    """The project or package that would miss this file.

    The search ends at the user's folder and at `inboxes`: a downloaded `setup.py` or a
    repository of settings does not make those a project.
    """
    user_folder = real_path(os.path.expanduser("~"))
    for folder in ancestors(path)[1:-1]:
        if folder in inboxes or is_within(user_folder, folder):
            break
        present = (name for name in _PROJECT_FILES if os.path.lexists(os.path.join(folder, name)))
        if is_closed(folder, present):
            return folder
    return None


def is_in_use(folder: str) -> bool:
    """Whether a program runs in the folder, or was started from a file in it."""
    return system.native.is_in_use(os.path.realpath(folder))


def holds_installation(path: str) -> bool:
    """Whether this program would no longer start if the folder at this real path moved."""
    return any(is_within(part, path) for part in _installation())


@functools.cache
def _installation() -> list[str]:
    return [real_path(part) for part in (sys.prefix, sys.base_prefix, os.path.dirname(__file__))]
