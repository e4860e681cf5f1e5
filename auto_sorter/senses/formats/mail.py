"""Saved mail."""

from email import message_from_bytes, policy
from email.utils import parseaddr
from typing import IO

from auto_sorter.senses.formats import Metadata, Reading
from auto_sorter.senses.formats.web import read_chunks

_OPENING_BYTES = 2 * 2**20  # The text comes before the attachments.


def read(file: IO[bytes], limit: int) -> Reading:
    message = message_from_bytes(file.read(_OPENING_BYTES), policy=policy.default)
    author, sender = parseaddr(message.get("From", ""))
    metadata: Metadata = {
        "sender": sender.lower(),
        "author": author,
        "subject": message["Subject"],
        "date": getattr(message["Date"], "datetime", None),
    }
    text = ""
    if body := message.get_body(("plain", "html")):
        text = body.get_content()
        if body.get_content_subtype() == "html":
            text = read_chunks([text.encode(errors="replace")], limit)[0]
    attachments = [part.get_filename("") for part in message.iter_attachments()]
    return "\n".join([message.get("Subject", ""), text, *attachments]), metadata
