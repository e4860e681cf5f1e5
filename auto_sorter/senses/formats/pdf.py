"""PDF, through PDFium."""

from typing import IO

import pypdfium2

from auto_sorter.senses.formats import Metadata, Reading

_CHARACTERS_PER_PAGE_TRIED = 400  # Ten pages for a quick reading; a scan has no text on any.


def read(file: IO[bytes], limit: int) -> Reading:
    with pypdfium2.PdfDocument(file) as document:
        text = ""
        for number in range(min(len(document), limit // _CHARACTERS_PER_PAGE_TRIED)):
            page = document[number]
            text += page.get_textpage().get_text_range(errors="replace") + "\n"
            page.close()
            if len(text) >= limit:
                break
        width, height = document.get_page_size(0)
        metadata: Metadata = {
            key.lower(): _property(document, key)
            for key in ("Title", "Author", "Subject", "Keywords", "Producer")
        }
        metadata["date"] = _property(document, "CreationDate").removeprefix("D:")
        metadata["saved"] = _property(document, "ModDate").removeprefix("D:")
        metadata["program"] = _property(document, "Creator")
        metadata["pages"] = len(document)
        metadata["page_size"] = f"{width:.0f}x{height:.0f}"
    # PDFium marks a hyphen at the end of a line with U+FFFE.
    return text.replace("\ufffe", "").replace("\r\n", "\n"), metadata


def _property(document: pypdfium2.PdfDocument, key: str) -> str:
    try:
        return str(document.get_metadata_value(key))
    except UnicodeError:  # One broken title should not cost the text.
        return ""
