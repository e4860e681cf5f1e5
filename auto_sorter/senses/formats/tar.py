"""The first names in a tar file."""

import tarfile
from collections.abc import Iterator
from typing import IO

from auto_sorter.senses.formats import Reading
from auto_sorter.senses.formats.listing import listing
from auto_sorter.senses.formats.package import UNPACKED_LIMIT_BYTES


def read(file: IO[bytes], limit: int) -> Reading:
    with tarfile.open(fileobj=file) as archive:
        return listing(_names(archive), limit)


def _names(archive: tarfile.TarFile) -> Iterator[str]:
    for member in archive:
        yield member.name
        # The next name lies behind this member's data, which would have to be unpacked.
        if member.offset_data + member.size > UNPACKED_LIMIT_BYTES:
            return
