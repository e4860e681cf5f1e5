"""Makers of small real files. Each returns the path that it wrote."""

import os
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
        f"BT/F {14 if cell[0] == '^' else 8} Tf {x} {800 - 18 * row} Td{_string(cell.lstrip('^'))}Tj ET"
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


def program(folder, name, source, monkeypatch):
    """A Python script that stands in for the program `name`, first on the PATH (not Windows)."""
    folder.mkdir(exist_ok=True)
    path = folder / name
    path.write_text(f"#!{sys.executable}\nimport json, os, sys, time\n{source}\n")
    path.chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    return path
