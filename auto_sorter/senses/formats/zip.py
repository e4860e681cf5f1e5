"""The names in a zip file."""

import zipfile
from typing import IO

from auto_sorter.senses.formats import Reading
from auto_sorter.senses.formats.listing import listing


def read(file: IO[bytes], limit: int) -> Reading:
    return listing(zipfile.ZipFile(file).namelist(), limit)
