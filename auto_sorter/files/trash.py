"""The trash, as a folder that the safe move fills and that undo empties."""

import contextlib
import os
import sys
import time

from auto_sorter.files.paths import MAX_NAME_BYTES, free_path
from auto_sorter.files.system import open_private

_LABEL_ENDING = ".trashinfo"
_HAS_LABELS = sys.platform not in ("darwin", "win32")  # The freedesktop.org trash.


def trash_folder(home: str) -> str:
    if sys.platform == "darwin":
        return os.path.expanduser("~/.Trash")
    if sys.platform == "win32":
        # The Recycle Bin does not tell where a file went, and deletes what does not fit.
        return os.path.join(home, "Trash")
    data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    return os.path.join(data, "Trash", "files")


def where_to_look(home: str) -> str:
    """A sentence for the user, if the trash is not the system's own; else empty."""
    if sys.platform == "win32":
        return f"Trashed files are in {trash_folder(home)}, not the Recycle Bin. Empty it by hand."
    return ""


def free_trash_path(folder: str, name: str, promised: set[str]) -> str:
    while len(os.fsencode(f"{name} (99999){_LABEL_ENDING}")) > MAX_NAME_BYTES:
        name = name[1:]
    taken = set(promised)
    while os.path.lexists(_label_of(path := free_path(folder, name, taken))):
        taken.add(path)
    return path


def label(trashed: str, original: str) -> None:
    """Note where a file came from, so that the file manager can restore it too."""
    if not _HAS_LABELS:
        return
    from urllib.parse import quote

    path = _label_of(trashed)
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    with open(path, "x", opener=open_private) as file:
        when = time.strftime("%Y-%m-%dT%H:%M:%S")
        file.write(f"[Trash Info]\nPath={quote(os.fsencode(original))}\nDeletionDate={when}\n")


def unlabel(trashed: str) -> None:
    """Drop the note for a file that is not in the trash."""
    if _HAS_LABELS and not os.path.lexists(trashed):
        with contextlib.suppress(OSError):
            os.unlink(_label_of(trashed))


def _label_of(trashed: str) -> str:
    folder, name = os.path.split(trashed)
    return os.path.join(os.path.dirname(folder), "info", name + _LABEL_ENDING)
