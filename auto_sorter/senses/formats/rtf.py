"""Rich Text Format."""

import re
from typing import IO

from striprtf.striprtf import rtf_to_text

from auto_sorter.senses.formats import Reading

_MOST_BYTES = 32 * 2**20
_MARKUP_PER_CHARACTER = 50  # Word writes some 40 kB of styles before the first word.
_PICTURE_DATA = re.compile(rb"(?<![\\'\w])[0-9a-fA-F]{64}[0-9a-fA-F\r\n]*")
_CREATED = re.compile(r"\\creatim\\yr(\d{4})\\mo(\d\d?)\\dy(\d\d?)")


def read(file: IO[bytes], limit: int) -> Reading:
    data = _PICTURE_DATA.sub(b"", file.read(_MOST_BYTES))
    if not data.lstrip().startswith(b"{\\rtf"):
        raise ValueError("not RTF")
    markup = data[: limit * _MARKUP_PER_CHARACTER].decode("latin-1")
    created = _CREATED.search(markup)
    return Reading(
        rtf_to_text(markup, errors="replace"),
        {"date": created and f"{created[1]}-{created[2]:0>2}-{created[3]:0>2}"},
        is_whole=len(markup) == len(data) and not file.read(1),
    )
