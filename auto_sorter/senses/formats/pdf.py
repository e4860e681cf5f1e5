"""PDF, through PDFium."""

import ctypes
import os
import re
import unicodedata
from collections.abc import Iterator
from typing import IO

import pypdfium2
from pypdfium2 import raw

from auto_sorter.senses.facts import Facts
from auto_sorter.senses.formats import OPENING_CHARACTERS, Metadata, Reading
from auto_sorter.senses.formats.einvoice import MOST_BYTES, invoice_facts
from auto_sorter.senses.formats.pdf_layout import Run, boxes_in_rows, runs_on_page

# Each page costs about as much as all else that is done with the file. A scan has no text on any.
_OPENING_PAGES, _DEEP_PAGES = 4, 500
_ENOUGH_OPENING_CHARACTERS = 2500
_STAMP_CHARACTERS = 40  # Scanner apps add a line of real text, such as their own name.
_MOST_BYTES_READ_AT_ONCE = 2**20  # Quicker than a call back into Python for each piece.
_MOST_ATTACHMENTS = 10
_VALUE_BYTES = 20_000
_TEX_ACCENT = re.compile(r"[¨´`ˆ˜ˇ][aeiouıAEIOU]|˜[nN]|[´ˇ][cnrszCSZ]|¸[cC]")
_COMBINING = dict(zip("¨´`ˆ˜ˇ¸", "\u0308\u0301\u0300\u0302\u0303\u030c\u0327", strict=True))


def read(file: IO[bytes], limit: int) -> Reading:
    is_small = file.seek(0, os.SEEK_END) <= _MOST_BYTES_READ_AT_ONCE
    file.seek(0)
    with pypdfium2.PdfDocument(file.read() if is_small else file) as document:
        document.init_forms()
        metadata = _metadata(document)
        text = ""
        runs: list[Run] = []
        pages_read = 0
        is_deep = limit > OPENING_CHARACTERS
        for number in range(min(len(document), _DEEP_PAGES if is_deep else _OPENING_PAGES)):
            page = document[number]
            characters = page.get_textpage()
            printed = characters.get_text_range(errors="replace")
            filled_in = list(_filled_in(document, page))
            if not runs and printed.strip() and not is_deep:
                runs = runs_on_page(characters, printed, page.get_rotation()) + filled_in
            text += "\n".join([printed, *(run.text for run in filled_in)]) + "\n"
            pages_read += len(printed) >= _STAMP_CHARACTERS or not _has_picture(page)
            page.close()
            if len(text) >= (limit if is_deep else _ENOUGH_OPENING_CHARACTERS):
                break
        is_whole = pages_read == len(document) and bool(text.strip())
        stated = _attached_invoice(document)
    # PDFium marks a hyphen at the end of a line with U+FFFE.
    text = text.replace("\ufffe", "").replace("\r\n", "\n")
    if "tex" in f"{metadata['producer']} {metadata['program']}".lower():
        text = _with_accents(text)
        runs = [run._replace(text=_with_accents(run.text)) for run in runs]
    return Reading(text, metadata, is_whole, boxes=boxes_in_rows(runs) or None, stated=stated)


def _metadata(document: pypdfium2.PdfDocument) -> Metadata:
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
    return metadata


def _property(document: pypdfium2.PdfDocument, key: str) -> str:
    try:
        return str(document.get_metadata_value(key))
    except UnicodeError:  # One broken title should not cost the text.
        return ""


def _filled_in(document: pypdfium2.PdfDocument, page: pypdfium2.PdfPage) -> Iterator[Run]:
    """The values of form fields, and text that was typed onto the page."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(note)
        if kind in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT):
            buffer = (ctypes.c_ushort * (_VALUE_BYTES // 2))()
            if kind == raw.FPDF_ANNOT_WIDGET and document.formenv:
                size = raw.FPDFAnnot_GetFormFieldValue(document.formenv, note, buffer, _VALUE_BYTES)
            else:
                key = b"V" if kind == raw.FPDF_ANNOT_WIDGET else b"Contents"
                size = raw.FPDFAnnot_GetStringValue(note, key, buffer, _VALUE_BYTES)
            value = bytes(buffer)[:size].decode("utf-16-le", "replace").strip("\0 ")
            if value not in ("", "Off"):  # "Off" is a box that is not ticked.
                place = raw.FS_RECTF()
                raw.FPDFAnnot_GetRect(note, place)
                yield Run(value, place.left, place.right, (place.top + place.bottom) / 2, 0)
        raw.FPDFPage_CloseAnnot(note)


def _has_picture(page: pypdfium2.PdfPage) -> bool:
    return any(page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]))


def _attached_invoice(document: pypdfium2.PdfDocument) -> Facts:
    """Factur-X, ZUGFeRD and XRechnung attach the invoice as XML."""
    for index in range(min(document.count_attachments(), _MOST_ATTACHMENTS)):
        try:
            attachment = document.get_attachment(index)
            is_xml = attachment.get_name().lower().endswith(".xml")
            xml = bytes(attachment.get_data())[:MOST_BYTES] if is_xml else b""
        except pypdfium2.PdfiumError, UnicodeError:
            continue
        if any(facts := invoice_facts(xml)):
            return facts
    return Facts()


def _with_accents(text: str) -> str:
    """TeX draws an accent as a character of its own, before its letter."""

    def joined(match: re.Match[str]) -> str:
        accent, letter = match[0][0], match[0][1].replace("ı", "i")
        return unicodedata.normalize("NFC", letter + _COMBINING[accent])

    return _TEX_ACCENT.sub(joined, text)
