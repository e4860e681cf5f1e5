"""The size and the EXIF tags of a picture. No pixel is decoded."""

from typing import IO

from PIL import Image
from PIL.ExifTags import IFD, Base

from auto_sorter.senses.formats import Metadata, Reading

# Pillow knows many rarer formats, one of which would start Ghostscript.
FORMATS = ("JPEG", "PNG", "GIF", "BMP", "WEBP", "TIFF", "AVIF")

Image.MAX_IMAGE_PIXELS = None  # Only OCR decodes, and it has a limit of its own.


def read(file: IO[bytes], limit: int) -> Reading:
    with Image.open(file, formats=FORMATS) as picture:
        # The method of the base class: the one for PNG decodes the picture to look behind it.
        metadata = exif_metadata(Image.Image.getexif(picture))
        metadata["producer"] = metadata["producer"] or picture.info.get("Software")
        return "", metadata | {"pixels": f"{picture.width}x{picture.height}"}


def exif_metadata(tags: Image.Exif) -> Metadata:
    make, model = (str(tags.get(tag, "")).strip("\0 ") for tag in (Base.Make, Base.Model))
    brand = make.partition(" ")[0]
    return {
        "camera": model if model.lower().startswith(brand.lower()) else f"{make} {model}",
        "author": tags.get(Base.Artist),
        "title": tags.get(Base.ImageDescription),
        "producer": tags.get(Base.Software),
        "date": tags.get_ifd(IFD.Exif).get(Base.DateTimeOriginal) or tags.get(Base.DateTime),
    }
