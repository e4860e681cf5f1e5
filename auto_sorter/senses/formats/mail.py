"""Saved mail."""

from datetime import datetime
from email import message_from_bytes, policy
from email.utils import parseaddr
from typing import IO

from auto_sorter.senses.facts import Fact, Facts
from auto_sorter.senses.formats import Metadata, Reading
from auto_sorter.senses.formats.web import visible_text

_OPENING_BYTES = 2 * 2**20  # The text comes before the attachments.


def read(file: IO[bytes], limit: int) -> Reading:
    message = message_from_bytes(file.read(_OPENING_BYTES), policy=policy.default)
    text = ""
    if body := message.get_body(("plain", "html")):
        text = body.get_content()
        if body.get_content_subtype() == "html":
            text = visible_text(text, limit).text
    author, address = parseaddr(message.get("From", ""))
    sent = getattr(message["Date"], "datetime", None)
    attachments = [part.get_filename("") for part in message.iter_attachments()]
    reading = mail_reading(author, address, sent, message.get("Subject", ""), text, attachments)
    return reading._replace(is_whole=reading.is_whole and not file.read(1))


def mail_reading(
    author: str,
    address: str,
    sent: datetime | None,
    subject: str,
    body: str,
    attachments: list[str],
) -> Reading:
    metadata: Metadata = {
        "sender": address.lower(),
        "author": author,
        "subject": subject,
        "date": sent,
    }
    sender = author or address.partition("@")[2].lower()
    stated = Facts(
        date=Fact(sent.date().isoformat(), "when it was sent") if sent else None,
        issuer=Fact(sender, "its sender") if sender else None,
        title=Fact(subject, "its subject") if subject else None,
    )
    text = "\n".join([subject, body, *attachments])
    return Reading(text, metadata, is_whole=not attachments, stated=stated)
