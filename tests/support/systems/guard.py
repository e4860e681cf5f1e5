"""Keeps the tests out of the developer's real folders, on every system."""

import os
import sys
import tempfile
from pathlib import Path

import platformdirs

from auto_sorter.files.trash import trash_folder

# Audit events, and how many of their first arguments are paths.
_WATCHED = dict.fromkeys(("open", "os.listdir", "os.scandir", "os.mkdir", "os.remove"), 1)
_WATCHED |= dict.fromkeys(("os.rename", "os.link", "os.symlink"), 2)


def user_folders():
    """Where the program would look and write by default, as things stand now."""
    names = ("downloads", "documents", "desktop", "pictures", "music", "videos")
    folders = [getattr(platformdirs, f"user_{name}_dir")() for name in names]
    home = platformdirs.user_data_dir("auto-sorter", appauthor=False)
    return [Path(folder) for folder in (*folders, home, trash_folder(home))]


def require_inside(scratch):
    """Child processes inherit the environment that this checks."""
    outside = [path for path in (Path.home(), *user_folders()) if not path.is_relative_to(scratch)]
    assert not outside, f"the tests would reach real folders: {outside}"


def protect_real_folders():
    """Fail whatever in this process touches one of them, before it does."""
    real = _prefixes(folder for folder in user_folders() if folder != Path.home())
    # The checkout itself may lie in Downloads.
    ours = _prefixes(
        [Path(__file__).parents[3], sys.prefix, sys.base_prefix, tempfile.gettempdir()]
    )

    def check(event, arguments):
        for path in arguments[: _WATCHED.get(event, 0)]:
            if isinstance(path, str | os.PathLike):
                (folded,) = _prefixes([path])
                if folded.startswith(real) and not folded.startswith(ours):
                    raise AssertionError(f"a test reached a real folder: {event} {path}")

    sys.addaudithook(check)


def _prefixes(paths):
    return tuple(os.path.normcase(os.fsdecode(path)) + os.sep for path in paths)
