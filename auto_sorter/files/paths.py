"""Paths as text: comparing, spelling and showing them, and finding free and safe names."""

import os
import re
from collections.abc import Container
from typing import TYPE_CHECKING

from auto_sorter.senses.names import fold, split_name

if TYPE_CHECKING:
    from pathlib import Path

MAX_NAME_BYTES = 255
_FORBIDDEN = re.compile(r'["*:<>?|/\\\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]')
_RESERVED = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)", re.I)
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def as_path(path: str) -> Path:
    """For the Python API. The commands start sooner without pathlib."""
    from pathlib import Path

    return Path(path)


def ancestors(path: str) -> list[str]:
    """The path itself and every folder above it, nearest first."""
    found = [path]
    while (parent := os.path.dirname(found[-1])) != found[-1]:
        found.append(parent)
    return found


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def absolute(text: str, base: str) -> str:
    """The path that a person means: `~`, either slash, and relative to `base`."""
    return os.path.normpath(os.path.join(base, os.path.expanduser(text.replace("\\", "/"))))


def shorten(path: str, root: str | None = None) -> str:
    """The reverse of `absolute`: relative to the root if below it, else from `~`."""
    user_home = os.path.expanduser("~")
    if root and path != root and is_within(path, root):
        short = path[len(root.rstrip(os.sep)) + 1 :].replace(os.sep, "/")
        return "./" + short if short.startswith("~") else short
    if is_within(path, user_home) and os.path.dirname(user_home) != user_home:
        path = "~" + path[len(user_home) :]
    return path.replace(os.sep, "/")


def printable(text: str) -> str:
    """Text that cannot steer a terminal or forge a log line."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1].replace("udc", "x"), text)


def real_path(path: str) -> str:
    """As `os.path.realpath`, and in the disk's own spelling where the disk ignores case."""
    return disk_spelling(os.path.realpath(path))


def disk_spelling(path: str) -> str:
    """The path with each part that exists spelt as its folder lists it. Links stay links."""
    parent, name = os.path.split(path)
    if not name:
        return path
    parent = disk_spelling(parent)
    # Most disks on Linux are shown to tell case apart by one look, which spares the listing.
    other_case = name.swapcase()
    if name.isascii() and (
        name == other_case or not os.path.lexists(os.path.join(parent, other_case))
    ):
        return os.path.join(parent, name)
    return os.path.join(parent, _listed_name(parent, name))


def _listed_name(folder: str, name: str) -> str:
    try:
        names = os.listdir(folder)
    except OSError:
        return name
    if name in names or not os.path.lexists(os.path.join(folder, name)):
        return name
    return next((other for other in names if fold(other) == fold(name)), name)


def is_respelling(path: str, other: str) -> bool:
    """Whether two different paths are one entry of a disk that ignores case."""
    if path == other or (len(path) != len(other) and path.isascii() and other.isascii()):
        return False
    return fold(path) == fold(other) and disk_spelling(path) == disk_spelling(other)


def canonical(folder: str) -> str:
    """One path for one folder. A dangling link is kept, as the sign of an unplugged drive."""
    spelt = _existing_spelling(folder)
    is_reachable = os.path.exists(next(filter(os.path.lexists, ancestors(spelt)), spelt))
    return real_path(spelt) if is_reachable else spelt


def _existing_spelling(folder: str) -> str:
    """Use folders that exist in another letter case or normal form, rather than make twins."""
    parent, name = os.path.split(folder)
    if os.name == "nt" and not is_portable(name):  # Windows would drop a last dot, or refuse.
        name = safe_name(name)
    elif not name or os.path.isdir(folder):
        return folder
    parent = _existing_spelling(parent)
    try:
        twins = [other for other in os.listdir(parent) if fold(other) == fold(name)]
    except OSError:
        twins = []
    twins = sorted(other for other in twins if os.path.isdir(os.path.join(parent, other)))
    return os.path.join(parent, name if name in twins or not twins else twins[0])


def safe_name(text: str) -> str:
    """One part of a path that every system accepts, and that is neither hidden nor `..`."""
    name = _FORBIDDEN.sub("_", text).strip(". ") or "_"
    stem, ending = split_name("_" + name if _RESERVED.match(name) else name)
    return _fitted(stem, ending)


def is_portable(name: str) -> bool:
    """Whether Windows would take this name as it is."""
    return not (_FORBIDDEN.search(name) or _RESERVED.match(name) or name.endswith((".", " ")))


def _fitted(stem: str, ending: str) -> str:
    stem = stem[:MAX_NAME_BYTES]
    while len(os.fsencode(stem + ending)) > MAX_NAME_BYTES:
        stem = stem[:-1]
    return stem + ending


def numbered(name: str, number: int) -> str:
    """`b.tar.gz` as number 1 is itself, and as number 2 is `b (2).tar.gz`."""
    if number == 1:
        return name
    stem, ending = split_name(name)
    return _fitted(stem, f" ({number}){ending}")


def free_path(folder: str, name: str, promised: Container[str] = ()) -> str:
    """A path in the folder that nothing holds. Only the move itself can claim it."""
    prefix, number = folder.rstrip(os.sep) + os.sep, 1
    while (path := prefix + numbered(name, number)) in promised or os.path.lexists(path):
        number += 1
    return path
