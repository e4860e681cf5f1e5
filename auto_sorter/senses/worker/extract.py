"""The worker's side of reading: open a file safely, run its reader, and tidy what it gives."""

import contextlib
import io
import os
import re
import stat
from datetime import date
from importlib import import_module
from types import ModuleType
from typing import IO

from auto_sorter.senses.facts import CAPTURED, Fact, Facts
from auto_sorter.senses.facts.inside import facts_inside
from auto_sorter.senses.facts.page import boxes_in_text
from auto_sorter.senses.formats import FORMAT_BY_ENDING, OPENING_CHARACTERS, Metadata, Reading
from auto_sorter.senses.formats.listing import listing, names_in_folder
from auto_sorter.senses.opening import open_regular
from auto_sorter.senses.secret_text import is_secret_text
from auto_sorter.senses.truncation import is_cut_short

Fields = dict[str, object]  # Those of a `Content`.

_LONGEST_VALUE = 200
_SNIFFED_BYTES = 8192
# What an unset date is written as, and where the clock of a camera starts after a reset.
_UNSET = re.compile(r"(?:0...|1[0-8]..|190[0-4])-|19(?:70|80)-01-01|1969-12-31|2000-01-01 00:")


def read(path: str, ending: str, limit: int) -> Fields:
    """With no `ending`, the type is told from the first bytes."""
    if stat.S_ISDIR(os.lstat(path).st_mode):
        return content_fields(listing(names_in_folder(path), limit), limit)
    with open_regular(path) as file:
        fields: Fields = {"is_cut_short": is_cut_short(file)}
        file.seek(0)
        if not ending:
            ending = fields["extension"] = _real_extension(file)
        try:
            if reader := reader_for(ending):
                fields |= content_fields(reader.read(file, limit), limit)
        except Exception as error:  # The real type is still worth having.
            fields["problem"] = describe_failure(error)
    if fields["is_cut_short"]:
        fields["is_whole"] = False
    return fields


def warm(ending: str) -> Fields:
    """Load what reading a file with this ending will need."""
    if reader := reader_for(ending):
        with contextlib.suppress(Exception):  # Some libraries load their tables on first use.
            reader.read(io.BytesIO(b"warm"), OPENING_CHARACTERS)
    return content_fields(Reading("warm", {}), OPENING_CHARACTERS)


def reader_for(ending: str) -> ModuleType | None:
    name = FORMAT_BY_ENDING.get(ending)
    return import_module(f"auto_sorter.senses.formats.{name}") if name else None


def content_fields(reading: Reading, limit: int, *, with_facts: bool = False) -> Fields:
    """Facts come from a document's opening, so a deep reading has none unless it asks."""
    text = reading.text[:limit].strip().encode(errors="replace").decode()  # No lone surrogates.
    if text and is_secret_text(text):
        return {"problem": "holds keys or passwords", "is_private": True}
    metadata = _tidy(reading.metadata)
    fields: Fields = {"text": text, "metadata": metadata}
    fields["is_whole"] = reading.is_whole and len(reading.text) < limit
    if with_facts or limit == OPENING_CHARACTERS:
        fields["facts"] = _facts(reading, metadata)
    return fields


def describe_failure(error: Exception) -> str:
    """Never the parser's own message, which may quote the document."""
    if isinstance(error, MemoryError):
        return "needs too much memory"
    if isinstance(error, ImportError):
        return f"its reader needs {error.name}, which is not installed; reinstall auto-sorter"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return "damaged, encrypted, or not what its ending says"


def _facts(reading: Reading, metadata: dict[str, str]) -> Facts:
    stated = reading.stated
    if _moment(reading.metadata.get("captured")):
        stated = stated._replace(date=Fact(metadata["date"], CAPTURED))
    boxes = reading.boxes
    if boxes is None:
        boxes = boxes_in_text(reading.text[:OPENING_CHARACTERS])
    facts = facts_inside(boxes, metadata, reading.heading, stated, date.today())
    tidied = (fact and fact._replace(value=_one_line(fact.value)) for fact in facts)
    return Facts(*(fact if fact and fact.value else None for fact in tidied))


def _tidy(metadata: Metadata) -> dict[str, str]:
    values = {key: _one_line(str(value)) for key, value in metadata.items() if value}
    made = _moment(values.pop("captured", "")) or _moment(values.get("date"))
    values |= {"date": made[:10], "time": made[11:], "saved": _moment(values.get("saved"))}
    return {key: value for key, value in values.items() if value}


def _real_extension(file: IO[bytes]) -> str:
    import filetype

    opening = file.read(_SNIFFED_BYTES)
    file.seek(0)
    if opening.startswith(b"#!"):
        return "sh"
    if opening.startswith((b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")):  # Programs for macOS
        return "bin"
    if opening.startswith((b"\xff\xfe", b"\xfe\xff")):  # UTF-16, which looks like the start of MP3
        return "txt"
    if known := filetype.guess_extension(opening):
        return str(known)
    if opening.lstrip().lower().startswith((b"<!doctype html", b"<html")):
        return "html"
    return "" if re.search(rb"[\0-\x08\x0e-\x1a]", opening) else "txt"


def _one_line(value: str) -> str:
    value = value[:_LONGEST_VALUE]
    if not value.isprintable():
        value = "".join(character if character.isprintable() else " " for character in value)
    return " ".join(value.split())


def _moment(value: object) -> str:
    """As `2024-03-05 10:15`, or only the day, from the forms of PDF, EXIF and ISO 8601."""
    compact = re.sub("[-:/]", "", _one_line(str(value)))
    try:
        day = date.fromisoformat(compact[:8])
    except ValueError:
        return ""
    clock = re.match(r"[T ]?([01][0-9]|2[0-3])([0-5][0-9])", compact[8:])
    moment = f"{day} {clock[1]}:{clock[2]}" if clock else str(day)
    return "" if _UNSET.match(moment) else moment
