"""The tags of music and other recordings."""

from typing import IO, BinaryIO, cast

from tinytag import TinyTag

from auto_sorter.senses.formats import Metadata, Reading


def read(file: IO[bytes], limit: int) -> Reading:
    tags = TinyTag.get(file_obj=cast(BinaryIO, file), duration=False)
    metadata: Metadata = {
        "title": tags.title,
        "artist": tags.artist or tags.albumartist,
        "album": tags.album,
        "genre": tags.genre,
        "date": tags.year,
    }
    return Reading("", metadata)
