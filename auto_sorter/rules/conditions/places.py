"""Conditions on where a file came from, where it lies, and whether it lies elsewhere too."""

import os
import re
from collections.abc import Callable

from auto_sorter.files.paths import ancestors, shorten
from auto_sorter.rules.conditions.base import Test, listed_words
from auto_sorter.rules.file_view import FileView
from auto_sorter.rules.jsontext import Mistake
from auto_sorter.rules.templates import check_path_text
from auto_sorter.senses.names import fold


def origin(pattern: str) -> Test:
    hosts = (re.sub(r"^\w+://|^\*?\.|[:/].*", "", word) for word in listed_words(pattern))
    endings = tuple("." + host for host in hosts)
    return Test(
        lambda file: bool(file.origin) and f".{file.origin}".endswith(endings),
        found=lambda file: file.origin or "",
    )


def folder(pattern: str) -> Test:
    is_meant = _folder_test(pattern)
    return Test(lambda file: any(map(is_meant, ancestors(_folder_of(file)))), found=_shown_folder)


def parent(pattern: str) -> Test:
    is_meant = _folder_test(pattern)
    return Test(lambda file: is_meant(_folder_of(file)), found=_shown_folder)


def named_folder(pattern: str) -> str:
    """Folded. It is absolute, or else the last parts of a path."""
    path = os.path.normpath(os.path.expanduser(check_path_text(pattern.strip()).replace("\\", "/")))
    if os.path.isabs(path) or path.startswith(os.sep):  # On Windows, that still lacks its drive.
        path = os.path.realpath(os.path.join(os.path.expanduser("~"), path))
    return fold(path)


def _folder_test(pattern: str) -> Callable[[str], bool]:
    wanted = named_folder(pattern)
    if os.path.isabs(wanted):
        return lambda path: path == wanted
    return lambda path: path.endswith(os.sep + wanted)


def _folder_of(file: FileView) -> str:
    return fold(os.path.dirname(file.item.path))


def _shown_folder(file: FileView) -> str:
    return shorten(os.path.dirname(file.item.path))


def duplicate(pattern: str) -> Test:
    wanted = {"yes": True, "true": True, "no": False, "false": False}.get(pattern.strip().lower())
    if wanted is None:
        raise Mistake('the pattern of a duplicate condition is "yes" or "no"')
    return Test(lambda file: (file.duplicate_of is not None) == wanted)
