"""Makers of small real files. Each returns the path that it wrote."""

import os
import struct
import sys
import zipfile
from email.message import EmailMessage
from html import escape

from PIL import ExifTags, Image, ImageDraw, ImageFont


def pdf(path, text, **info):
    """Latin-1 text; a form feed starts a page. `info` takes Title, Author, CreationDate…"""
    pages = [
        "".join(f"{_string(line)}'" for line in page.splitlines()) for page in text.split("\f")
    ]
    return drawn_pdf(path, [f"BT/F 11 Tf 14 TL 50 800 Td{lines} ET" for lines in pages], **info)


def laid_out_pdf(path, text, **info):
    """Tabs start columns, and a cell that starts with `^` is in large letters.

    It is drawn column by column from the right, so that no label is next to its value in the text.
    """
    cells = [
        (-column, row, 40 + column * 520 // max(line.count("\t") + 1, 2), cell)
        for row, line in enumerate(text.split("\n"))
        for column, cell in enumerate(line.split("\t"))
    ]
    drawing = "\n".join(
        f"BT/F {14 if cell[0] == '^' else 8} Tf {x} {800 - 18 * row} Td"
        f"{_string(cell.lstrip('^'))}Tj ET"
        for _, row, x, cell in sorted(cells)
        if cell
    )
    return drawn_pdf(path, [drawing], **info)


def _string(words):
    return f"<{words.encode('cp1252').hex()}>"


def drawn_pdf(path, drawings, in_catalog="", in_page="", extra=(), **info):
    """A page for each content stream. The `extra` objects are numbered after the pages' own."""
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(drawings)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{in_catalog}>>",
        f"<</Type/Pages/Count {len(drawings)}/Kids[{kids}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        "<<" + "".join(f"/{key}{_string(value)}" for key, value in info.items()) + ">>",
    ]
    for drawing in drawings:
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R{in_page}>>"
        )
        objects.append(f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream")
    objects += extra
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer<</Size {len(objects) + 1}/Root 1 0 R/Info 4 0 R>>\nstartxref\n{len(body)}"
    path.write_bytes(f"{body}{table}{trailer}\n%%EOF\n".encode())
    return path


def archive(path, members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as package:
        for name, content in members.items():
            package.writestr(name, content)
    return path


def docx(path, text, title="", author="", created=""):
    lines = "".join(f"<w:p><w:r><w:t>{escape(line)}</w:t></w:r></w:p>" for line in text.split("\n"))
    return archive(
        path,
        {
            "[Content_Types].xml": "<Types/>",
            "word/document.xml": f'<w:document xmlns:w="w"><w:body>{lines}</w:body></w:document>',
            "docProps/core.xml": f'<core xmlns:dc="dc"><dc:title>{escape(title)}</dc:title>'
            f"<dc:creator>{escape(author)}</dc:creator><created>{created}</created></core>",
        },
    )


def eml(path, sender, subject, text, date="Tue, 05 Mar 2024 10:00:00 +0100"):
    message = EmailMessage()
    message["From"], message["Subject"], message["Date"] = sender, subject, date
    message.set_content(text)
    path.write_bytes(bytes(message))
    return path


def photo(path, make="Canon", model="Canon EOS R6", taken="2021:07:14 09:30:00"):
    tags = Image.Exif()
    tags[ExifTags.Base.Make], tags[ExifTags.Base.Model] = make, model
    tags.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = taken
    Image.new("RGB", (64, 48), "teal").save(path, exif=tags)
    return path


def scan(path, text):
    """A picture of text or, for a name ending in `.pdf`, a PDF that holds only that picture."""
    page = Image.new("L", (900, 500), "white")
    ImageDraw.Draw(page).text((50, 50), text, font=ImageFont.load_default(40), spacing=20)
    page.save(path, resolution=200)
    return path


def mp3(path, artist, album, title, genre="Jazz"):
    frames = b""
    for name, value in {"TPE1": artist, "TALB": album, "TIT2": title, "TCON": genre}.items():
        frames += name.encode() + (len(value) + 1).to_bytes(4) + b"\0\0\0" + value.encode("latin-1")
    size = bytes([0, 0, len(frames) >> 7, len(frames) & 127])
    path.write_bytes(b"ID3\3\0\0" + size + frames + b"\xff\xfb\x90\0" + bytes(413))
    return path


def box(kind, data):
    return (len(data) + 8).to_bytes(4) + kind + data


def video(path, unix_time, noted_by_a_phone=""):
    """An MP4 without tracks. Its own time is in UTC; a phone also notes the local time."""
    since_1904 = (unix_time + 2_082_844_800).to_bytes(4)
    index = box(b"mvhd", bytes(4) + since_1904 * 2 + (600).to_bytes(4) * 2 + bytes(80))
    if noted_by_a_phone:
        one = (1).to_bytes(4)
        keys = box(b"keys", bytes(4) + one + box(b"mdta", b"com.apple.quicktime.creationdate"))
        values = box(b"ilst", box(one, box(b"data", one + bytes(4) + noted_by_a_phone.encode())))
        index += box(b"meta", box(b"hdlr", bytes(8) + b"mdta" + bytes(14)) + keys + values)
    start = box(b"ftyp", b"mp42\0\0\0\0mp42")
    path.write_bytes(start + box(b"moov", index) + box(b"mdat", bytes(64)))
    return path


def msg(path, sender, subject, text, unix_time):
    """Outlook mail. Each stream is padded to one sector, which spares the table of short ones."""
    sector, none, end = 4096, 0xFFFFFFFF, 0xFFFFFFFE
    sent = struct.pack("<I4xQ", 0x00390040, (unix_time + 11_644_473_600) * 10**7)
    streams = {"__properties_version1.0": bytes(32) + sent}
    for number, value in {"0037": subject, "0C1A": sender, "1000": text}.items():
        streams[f"__substg1.0_{number}001F"] = value.encode("utf-16-le")

    def entry(name, kind, sibling, child, start, size):
        fields = name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, none, sibling, child
        return struct.pack("<64sHBBIII36xIQ", *fields, start, size)

    directory = entry("Root Entry", 5, none, 1, end, 0)
    for number, name in enumerate(streams, 1):
        sibling = number + 1 if number < len(streams) else none
        directory += entry(name, 2, sibling, none, number + 1, sector)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(16)
    header += struct.pack("<5H6x10I", 62, 4, 0xFFFE, 12, 6, 1, 1, 1, 0, sector, end, 0, end, 0, 0)
    chains = struct.pack("<6I", 0xFFFFFFFD, *[end] * 5).ljust(sector, b"\xff")
    parts = header.ljust(512, b"\xff"), chains, directory, *streams.values()
    path.write_bytes(b"".join(part.ljust(sector, b"\0") for part in parts))
    return path


def workbook(path, rows):
    cells = "".join(f"<si><t>{escape(cell)}</t></si>" for row in rows for cell in row)
    return archive(path, {"xl/sharedStrings.xml": f"<sst>{cells}</sst>"})


def program(folder, name, source, monkeypatch):
    """A Python script that stands in for the program `name`, first on the PATH (not Windows)."""
    folder.mkdir(exist_ok=True)
    path = folder / name
    path.write_text(f"#!{sys.executable}\nimport json, os, sys, time\n{source}\n")
    path.chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    return path
