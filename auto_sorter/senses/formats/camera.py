"""The EXIF tags of HEIC and raw photos, which Pillow cannot open."""

import mmap
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO

from PIL import Image

from auto_sorter.senses.formats import Metadata, Reading
from auto_sorter.senses.formats.picture import photo_metadata

_SEARCHED_BYTES = 64 * 2**20
_TAG_BYTES = 2 * 2**20
_MOST_BLOCKS = 3
# Most raw photos are TIFF files, some with a magic number of their maker's own. In the other
# formats, the same structure follows a marker: in a JPEG preview, an ISO box or a Minolta block.
_HEADERS = {b"II": b"II*\0", b"MM": b"MM\0*"}
_MARKER = re.compile(
    rb"(?:Exif\0\0(?:\0\0)?|CMT[12]|\0TTW....|mdat\0\0\0\0)(?=II\*\0|MM\0\*)", re.S
)


def read(file: IO[bytes], limit: int) -> Reading:
    metadata: Metadata = {}
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        for start in islice(_tag_blocks(data), _MOST_BLOCKS):
            block = data[start : start + _TAG_BYTES]
            tags = Image.Exif()
            tags.load(_HEADERS[block[:2]] + block[4:])
            found = photo_metadata(tags, b"")
            metadata = {key: v for key, v in found.items() if str(v or "").strip()} | metadata
            if "captured" in metadata:
                break
    return Reading("", metadata, is_whole=False)


def _tag_blocks(data: mmap.mmap) -> Iterator[int]:
    if data[:2] in _HEADERS:
        yield 0
    for marker in _MARKER.finditer(data, 0, _SEARCHED_BYTES):
        yield marker.end()
