"""Fitting text to a number of terminal columns, of which a wide character takes two."""

from rich.cells import cell_len

from auto_sorter.files.paths import printable


def width_of(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def padded(text: str, columns: int) -> str:
    return text + " " * (columns - width_of(text))


def cut(text: str, columns: int) -> str:
    """The text made printable, without its end if it is too long."""
    text = printable(text)
    return text if width_of(text) <= columns else _start_of(text, columns - 1) + "…"


def elided(text: str, columns: int) -> str:
    """The text made printable, without its middle if it is too long: a path's end says most."""
    text = printable(text)
    if width_of(text) <= columns:
        return text
    start = _start_of(text, columns // 2 - 1)
    end = _start_of(text[::-1], columns - width_of(start) - 1)[::-1]
    return f"{start}…{end}"


def _start_of(text: str, columns: int) -> str:
    for length, letter in enumerate(text):
        columns -= width_of(letter)
        if columns < 0:
            return text[:length]
    return text
