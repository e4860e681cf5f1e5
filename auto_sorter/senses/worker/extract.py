"""The worker's side of reading: open a file safely, run its reader, and tidy what it gives."""

import os
import re
import stat
from datetime import date
from importlib import import_module
from types import ModuleType
from typing import IO

from auto_sorter.senses.formats import FORMAT_BY_ENDING, Metadata
from auto_sorter.senses.secrets import is_secret_text

_LONGEST_VALUE = 200
_SNIFFED_BYTES = 8192
_EARLIEST_YEAR = 1905  # Unset dates are written as the years 1, 101, 1601 or 1904.


def read(path: str, ending: str, limit: int) -> dict[str, object]:
    """The fields of a `Content`. With no `ending`, the type is told from the first bytes."""
    if stat.S_ISDIR(os.lstat(path).st_mode):
        from auto_sorter.senses.formats.listing import listing, names_in_folder

        return content_fields(listing(names_in_folder(path), limit)[:limit], {})
    with open_regular(path) as file:
        extension = "" if ending else _real_extension(file)
        fields: dict[str, object] = {}
        try:
            if reader := reader_for(ending or extension):
                text, metadata = reader.read(file, limit)
                fields = content_fields(text[:limit], metadata)
                fields["is_whole"] = len(text) < limit and "problem" not in fields
        except Exception as error:  # The real type is still worth having.
            fields = {"problem": describe_failure(error)}
        return fields | {"extension": extension}


def reader_for(ending: str) -> ModuleType | None:
    name = FORMAT_BY_ENDING.get(ending)
    return import_module(f"auto_sorter.senses.formats.{name}") if name else None


def open_regular(path: str) -> IO[bytes]:
    """Open a file, even if a link or a pipe has taken its place since it was looked at."""
    flags = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
    file = open(path, "rb", opener=lambda name, mode: os.open(name, mode | flags))  # noqa: SIM115
    if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        file.close()
        raise OSError("not a regular file")
    return file


def content_fields(text: str, metadata: Metadata) -> dict[str, object]:
    if is_secret_text(text):
        return {"problem": "holds keys or passwords", "is_private": True}
    values = {key: _one_line(str(value)) for key, value in metadata.items() if value}
    made = _moment(values.get("date", ""))
    values |= {"date": made[:10], "time": made[11:], "saved": _moment(values.get("saved", ""))}
    return {
        "text": text.strip().encode(errors="replace").decode(),  # No lone surrogates.
        "metadata": {key: value for key, value in values.items() if value},
    }


def describe_failure(error: Exception) -> str:
    """Never the parser's own message, which may quote the document."""
    if isinstance(error, MemoryError):
        return "needs too much memory"
    if isinstance(error, ImportError):
        return f"its reader needs {error.name}, which is not installed; reinstall auto-sorter"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return "damaged, encrypted, or not what its ending says"


def _real_extension(file: IO[bytes]) -> str:
    import filetype

    opening = file.read(_SNIFFED_BYTES)
    file.seek(0)
    if opening.startswith(b"#!"):
        return "sh"
    if opening.startswith((b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")):  # Programs for macOS
        return "bin"
    if known := filetype.guess_extension(opening):
        return str(known)
    if opening.lstrip().lower().startswith((b"<!doctype html", b"<html")):
        return "html"
    return "" if re.search(rb"[\0-\x08\x0e-\x1a]", opening) else "txt"


def _one_line(value: str) -> str:
    printable = "".join(c if c.isprintable() else " " for c in value[:_LONGEST_VALUE])
    return " ".join(printable.split())


def _moment(value: str) -> str:
    """As `2024-03-05 10:15`, or only the day, from the forms of PDF, EXIF and ISO 8601."""
    compact = re.sub("[-:]", "", value)
    try:
        day = date.fromisoformat(compact[:8])
    except ValueError:
        return ""
    clock = re.match(r"[T ]?([01][0-9]|2[0-3])([0-5][0-9])", compact[8:])
    time = f" {clock[1]}:{clock[2]}" if clock else ""
    return f"{day}{time}" if day.year >= _EARLIEST_YEAR else ""
