"""Source code and data. The dates and names in them are not the file's own."""

from typing import IO

from auto_sorter.senses.formats import Reading
from auto_sorter.senses.formats.decoding import opening_text


def read(file: IO[bytes], limit: int) -> Reading:
    return Reading(opening_text(file, limit), {}, boxes=())
