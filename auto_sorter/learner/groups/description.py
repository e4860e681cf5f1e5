"""What a plan needs to know of each file, beyond its likeness to others."""

import functools
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from auto_sorter.learner.groups.phrases import Wording, wording_of
from auto_sorter.learner.groups.placing import Place
from auto_sorter.learner.groups.roles import role_in
from auto_sorter.senses.content import Content
from auto_sorter.senses.facts import IN_METADATA, Facts
from auto_sorter.senses.facts.issuer import key_of
from auto_sorter.senses.kinds import kind_of
from auto_sorter.senses.names import is_meaningless, split_name

_PAPERWORK = {
    "Invoices": ("invoice", "credit note", "reminder", "quote"),
    "Receipts": ("receipt", "order", "delivery note"),
    "Bills": ("bill",),
    "Bank": ("bank statement",),
    "Payslips": ("payslip",),
    "Taxes": ("tax",),
    "Insurance": ("insurance",),
    "Contracts": ("contract",),
    "Health": ("medical",),
    "Certificates": ("certificate",),
    "Travel": ("ticket", "booking"),
    "Letters": ("letter",),
    "Career": ("cv",),
    "Manuals": ("manual",),
}
_FOLDER_FOR_DOCTYPE = {doctype: name for name, types in _PAPERWORK.items() for doctype in types}
_ROLE_FOR_DOCTYPE = {"minutes": "Meetings", "agenda": "Meetings", "paper": "Papers"}
_FORMS = {"picture": "Images", "presentation": "Slides", "spreadsheet": "Spreadsheets"}
_FORMS |= {"code": "Code", "data": "Data", "video": "Videos", "audio": "Audio"}
_FOLDER_FOR_FORM = {"Slides": "Presentations", "Notes": "Notes", "Scans": "Scans"}
_NOTE_ENDINGS = ("md", "rst", "org")
_HEADING_CHARACTERS = 300
_SCREEN_WIDTH = 1920


class Description(NamedTuple):
    wording: Wording
    general: Place  # The folder for files of its kind. Empty if there is none.
    special: Place  # The folder for what it is, such as a payslip or a photo. Mostly empty.
    sender: str  # Or the artist.
    period: str  # What divides a sender's files: the year, or the album.
    role: str
    year: str  # Only one that the file states.
    form: str  # Such as `Slides` or `Scans`.


def describe(
    name: str,
    extension: str,
    content: Content,
    facts: Facts,
    documents: str,
    general: Place,
    special: Place,
) -> Description:
    """`general` and `special` are what the starter rules say. Its facts may say better."""
    metadata, kind = content.metadata, kind_of(extension)
    doctype = facts.doctype.value if facts.doctype else ""
    sender = short_name(facts.issuer.value) if facts.issuer else ""
    period = facts.date.value[:4] if facts.date else ""
    year = "" if facts.date and facts.date.where == IN_METADATA else period
    form = _form(extension, content)
    if doctype in _ROLE_FOR_DOCTYPE:  # These go by their subject, and not by a sender.
        general, special = special or general, ()
    elif doctype in _FOLDER_FOR_DOCTYPE and kind in ("document", "picture", "mail"):
        special = special or (documents, _FOLDER_FOR_DOCTYPE[doctype])
    elif kind == "audio" and "artist" in metadata and general:
        special, sender, period = general, metadata["artist"], metadata.get("album", "")
    elif kind in ("installer", "font", "torrent") or extension in ("exe", "appimage"):
        special, sender, period = special or general, "", ""
    elif kind in ("video", "picture") and general and not special and is_meaningless(name):
        if kind == "video":
            special = general
        elif "camera" in metadata or (year and form != "Wallpapers"):
            special = (*general, "Photos")
    elif general == (documents,) and form in _FOLDER_FOR_FORM:
        general = (documents, _FOLDER_FOR_FORM[form])
    if kind == "picture" and general and form != "Wallpapers" and "camera" not in metadata:
        general = (*general, "Saved images")
    heading = f"{metadata.get('title', '')} {content.text[:_HEADING_CHARACTERS]}"
    role = role_in(split_name(name)[0]) or _ROLE_FOR_DOCTYPE.get(doctype, "")
    role = role or role_in(heading)
    return Description(
        wording_of(name, content), general, special, sender, period, role, year, form
    )


@functools.lru_cache(1000)
def short_name(issuer: str) -> str:
    """Without its legal form."""
    words, key = issuer.split(), key_of(issuer)
    starts = (" ".join(words[:count]) for count in range(1, len(words)))
    return next((start for start in starts if key_of(start) == key), issuer).strip(",. ")


def _form(extension: str, content: Content) -> str:
    metadata = content.metadata
    size = re.findall(r"\d+", metadata.get("pixels") or metadata.get("page_size", ""))
    width, height = map(int, size) if len(size) == 2 else (0, 0)
    if extension == "pdf" and width > 1.25 * height:
        return "Slides"
    if extension == "pdf" and width and not content.text.strip():
        return "Scans"
    if (
        width >= _SCREEN_WIDTH
        and 1.55 * height < width < 2.45 * height
        and "camera" not in metadata
    ):
        return "Wallpapers"
    if extension in _NOTE_ENDINGS:
        return "Notes"
    return _FORMS.get(kind_of(extension) or "", "")


def usual[T](values: Sequence[T], share: float) -> T | None:
    """The commonest value that is not empty, if at least this share of all are it."""
    for value, count in Counter(filter(None, values)).most_common(1):
        if count >= share * len(values):
            return value
    return None
