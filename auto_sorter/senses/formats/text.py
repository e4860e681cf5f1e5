"""Plain text, and tables saved as text."""

from typing import IO

from auto_sorter.senses.formats import Reading
from auto_sorter.senses.formats.decoding import opening_text


def read(file: IO[bytes], limit: int) -> Reading:
    return Reading(opening_text(file, limit), {})
