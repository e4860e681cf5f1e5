"""Mail saved from Outlook: an OLE file with one stream for each MAPI property."""

import struct
from datetime import UTC, datetime, timedelta
from typing import IO

import olefile

from auto_sorter.senses.formats import Reading
from auto_sorter.senses.formats.decoding import decode
from auto_sorter.senses.formats.mail import mail_reading
from auto_sorter.senses.formats.web import visible_text

_SUBJECT, _BODY, _HTML, _SENDER_NAME, _FILE_NAME = "0037", "1000", "1013", "0C1A", "3707"
_SENDER_ADDRESSES = ("5D01", "0C1F")
_TIMES = (0x00390040, 0x0E060040)  # Sent, and delivered.
_TABLE = "__properties_version1.0"
_TABLE_HEADER_BYTES = 32


def read(file: IO[bytes], limit: int) -> Reading:
    message = olefile.OleFileIO(file)
    body = _text(message, _BODY) or visible_text(_text(message, _HTML), limit).text
    folders = {path[0] for path in message.listdir() if path[0].startswith("__attach")}
    attachments = [_text(message, _FILE_NAME, f"{folder}/") for folder in sorted(folders)]
    addresses = (_text(message, number) for number in _SENDER_ADDRESSES)
    address = next((address for address in addresses if "@" in address), "")
    author, subject = _text(message, _SENDER_NAME), _text(message, _SUBJECT)
    reading = mail_reading(author, address, _sent(message), subject, body, attachments)
    # Without these two bodies, the text may be in compressed RTF, which is not read.
    return reading._replace(is_whole=reading.is_whole and bool(body))


def _text(message: olefile.OleFileIO[str], number: str, folder: str = "") -> str:
    stream = f"{folder}__substg1.0_{number}"
    if message.exists(f"{stream}001F"):
        return message.openstream(f"{stream}001F").read().decode("utf-16-le", "replace").strip("\0")
    for as_bytes in (f"{stream}001E", f"{stream}0102"):
        if message.exists(as_bytes):
            return decode(message.openstream(as_bytes).read().strip(b"\0"))
    return ""


def _sent(message: olefile.OleFileIO[str]) -> datetime | None:
    table = (
        message.openstream(_TABLE).read()[_TABLE_HEADER_BYTES:] if message.exists(_TABLE) else b""
    )
    rows = struct.iter_unpack("<I4xQ", table[: len(table) // 16 * 16])
    values: dict[int, int] = dict(rows)
    for tag in _TIMES:
        if ticks := values.get(tag):
            moment = datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=ticks // 10)
            return moment.astimezone() if 1970 < moment.year < 3000 else None
    return None
