"""The parts of a file's name."""

import unicodedata

_LONGEST_EXTENSION = 12


def fold(text: str) -> str:
    """The form in which texts are compared: no letter case, one Unicode normal form."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())


def split_name(name: str) -> tuple[str, str]:
    """Stem and ending, which add up to the name: `b.tar.gz` gives `b` and `.tar.gz`."""
    stem, _, ending = name.rpartition(".")
    if not stem or not ending.isalnum() or len(ending) > _LONGEST_EXTENSION:
        return name, ""
    if len(stem) > 4 and stem[-4:].lower() == ".tar":
        stem = stem[:-4]
    return stem, name[len(stem) :]
