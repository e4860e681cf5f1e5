"""The size of a picture, and what its camera noted. No pixel is decoded."""

import re
from typing import IO

from PIL import Image, IptcImagePlugin
from PIL.ExifTags import IFD, Base
from PIL.ImageFile import ImageFile

from auto_sorter.senses.formats import Metadata, Reading

# Pillow knows many rarer formats, one of which would start Ghostscript.
FORMATS = ("JPEG", "PNG", "GIF", "BMP", "WEBP", "TIFF", "AVIF")
_IPTC_DATE_CREATED = 2, 55
_XMP_TAGS = (
    b"exif:DateTimeOriginal",
    b"photoshop:DateCreated",
    b"xmp:CreateDate",
    b"xap:CreateDate",
)

Image.MAX_IMAGE_PIXELS = None  # Only OCR decodes, and it has a limit of its own.


def read(file: IO[bytes], limit: int) -> Reading:
    with Image.open(file, formats=FORMATS) as picture:
        # The method of the base class: the one for PNG decodes the picture to look behind it.
        metadata = photo_metadata(Image.Image.getexif(picture), picture.info.get("xmp", b""))
        metadata["producer"] = metadata["producer"] or picture.info.get("Software")
        metadata["date"] = metadata["date"] or picture.info.get("Creation Time")
        metadata["captured"] = metadata["captured"] or _iptc_date(picture)
        metadata["pixels"] = f"{picture.width}x{picture.height}"
    return Reading("", metadata, is_whole=False)


def _iptc_date(picture: ImageFile) -> str:
    """What picture agencies and older editors write."""
    try:
        created = (IptcImagePlugin.getiptcinfo(picture) or {}).get(_IPTC_DATE_CREATED)
    except OSError, SyntaxError:  # Pillow's word for a damaged record.
        return ""
    return created.decode(errors="replace") if isinstance(created, bytes) else ""


def photo_metadata(tags: Image.Exif, xmp: bytes) -> Metadata:
    make, model = (str(tags.get(tag, "")).strip("\0 ") for tag in (Base.Make, Base.Model))
    brand = make.partition(" ")[0]
    every_tag = {**tags, **tags.get_ifd(IFD.Exif)}
    in_xmp = [re.search(tag + rb"""(?:=["']|>)(\d{4}-[-\dT:]+)""", xmp) for tag in _XMP_TAGS]
    original, created, *digitised = [match[1].decode() if match else "" for match in in_xmp]
    times = [every_tag.get(Base.DateTimeOriginal), original, created]
    times += [every_tag.get(Base.DateTimeDigitized), *digitised]
    return {
        "camera": model if model.lower().startswith(brand.lower()) else f"{make} {model}",
        "author": tags.get(Base.Artist),
        "title": tags.get(Base.ImageDescription),
        "producer": tags.get(Base.Software),
        "captured": next((time for time in times if str(time).startswith(("19", "20"))), None),
        "date": tags.get(Base.DateTime),  # An editor sets this one anew.
    }
