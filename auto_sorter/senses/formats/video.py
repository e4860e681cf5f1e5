"""When a video was recorded, and with what, through MediaInfo."""

import contextlib
from datetime import datetime
from typing import IO

from pymediainfo import MediaInfo

from auto_sorter.senses.formats import Metadata, Reading


def read(file: IO[bytes], limit: int) -> Reading:
    # Given a path, MediaInfo would also open the other files that a container refers to.
    track = MediaInfo.parse(file, parse_speed=0, full=False).general_tracks[0]
    make = track.comapplequicktimemake or track.comandroidmanufacturer or ""
    model = track.comapplequicktimemodel or track.comandroidmodel or ""
    captured = track.comapplequicktimecreationdate or track.recorded_date or track.mastered_date
    metadata: Metadata = {
        "title": track.title or track.movie_name,
        "artist": track.performer,
        "album": track.album,
        "genre": track.genre,
        "camera": f"{make} {model}",
        "captured": _local_time(captured),
        "date": _local_time(track.encoded_date),  # Set anew by each conversion.
    }
    return Reading("", metadata)


def _local_time(value: object) -> str:
    """A time with an offset is in the camera's zone already. UTC becomes this machine's."""
    text = str(value or "").partition(" / ")[0]
    if "UTC" in text:
        with contextlib.suppress(ValueError, OverflowError, OSError):
            moment = datetime.fromisoformat(text.replace("UTC", "").strip() + "+00:00")
            return moment.astimezone().isoformat() if moment.year > 1970 else ""
    with contextlib.suppress(ValueError):
        return datetime.strptime(text, "%a %b %d %H:%M:%S %Y").isoformat()  # As in AVI files.
    return text
