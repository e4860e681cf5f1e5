"""The EXIF tags of HEIC and raw photos, which Pillow cannot open."""

import re
from typing import IO

from PIL import Image

from auto_sorter.senses.formats import Reading
from auto_sorter.senses.formats.picture import exif_metadata

_SEARCHED_BYTES = 4 * 2**20
# A raw photo is a TIFF file; in HEIC, the same structure follows a marker.
_TIFF_HEADER = (b"II*\0", b"MM\0*")
_MARKER = re.compile(rb"Exif\0\0(?=II\*\0|MM\0\*)")


def read(file: IO[bytes], limit: int) -> Reading:
    data = file.read(_SEARCHED_BYTES)
    tags = Image.Exif()
    if data.startswith(_TIFF_HEADER):
        tags.load(data)
    elif marker := _MARKER.search(data):
        tags.load(data[marker.end() :])
    return "", exif_metadata(tags)
