"""Whether a file visibly lacks its end, as one does after a broken download.

Only a few bytes are looked at, and no parser runs, so this needs no worker.
"""

import os
from typing import IO

_PDF_TAIL_BYTES = 2048
_ZIP_TAIL_BYTES = 65_557  # The last record, and the longest comment that may follow it.
_MOST_PARTS = 100_000
_MOST_JPEG_BYTES = 64 * 2**20
_CHUNK_BYTES = 2**20


def is_cut_short(file: IO[bytes]) -> bool:
    """False for any format but PDF, zip, MP4, JPEG and PNG, whatever the file is called."""
    size = file.seek(0, os.SEEK_END)
    head = _at(file, 0, 12)
    if head.startswith(b"%PDF-"):
        # Some servers pad a file, or append a page of HTML to it.
        tail = _at(file, size - _ZIP_TAIL_BYTES, _ZIP_TAIL_BYTES)
        _, marker, rest = tail.rpartition(b"%%EOF")
        return not marker or b" obj" in rest[:_PDF_TAIL_BYTES]
    if head.startswith(b"PK\3\4"):
        _, marker, rest = _at(file, size - _ZIP_TAIL_BYTES, _ZIP_TAIL_BYTES).rpartition(b"PK\5\6")
        return not marker or len(rest) < 18
    if head.startswith(b"\x89PNG"):
        return b"IEND" not in _at(file, size - _ZIP_TAIL_BYTES, _ZIP_TAIL_BYTES)
    if head.startswith(b"\xff\xd8\xff"):
        return _at(file, size - 2, 2) != b"\xff\xd9" and _lacks_jpeg_end(file)
    return head[4:8] == b"ftyp" and _lacks_mp4_end(file, size)


def _at(file: IO[bytes], position: int, count: int) -> bytes:
    file.seek(max(position, 0))
    return file.read(count)


def _lacks_jpeg_end(file: IO[bytes]) -> bool:
    """Phones append a video to the picture, and the preview in its header has an end too."""
    position = 2
    for _ in range(_MOST_PARTS):
        segment = _at(file, position, 4)
        if len(segment) < 4:
            return True
        if segment[0] != 0xFF or segment[1] == 0xDA:  # The start of the pixels.
            break
        position += 1 if segment[1] == 0xFF else 2 + int.from_bytes(segment[2:])
    for start in range(position, _MOST_JPEG_BYTES, _CHUNK_BYTES):
        chunk = _at(file, start, _CHUNK_BYTES + 1)
        if not chunk or b"\xff\xd9" in chunk:
            return not chunk
    return False


def _lacks_mp4_end(file: IO[bytes], size: int) -> bool:
    """It needs an index and data, in either order, and its last box must fit."""
    position = 0
    kinds: set[bytes] = set()
    for _ in range(_MOST_PARTS):
        box = _at(file, position, 16)
        kind, length = box[4:8], int.from_bytes(box[:4])
        if position > size or not kind.isalnum():  # The end, or a trailer of the camera's own.
            has_both = kinds & {b"moov", b"meta"} and b"mdat" in kinds
            return position > size or not has_both
        kinds.add(kind)
        length = int.from_bytes(box[8:]) if length == 1 else length or size - position
        position += max(length, 8)
    return False
