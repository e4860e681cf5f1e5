"""The worker's side of OCR. tesseract is given plain pixels, never the file itself."""

import io
import subprocess
from functools import cache
from typing import IO

from PIL import Image, ImageOps

from auto_sorter.senses.formats import Reading
from auto_sorter.senses.formats.picture import FORMATS
from auto_sorter.senses.opening import open_regular
from auto_sorter.senses.worker.extract import content_fields

_LONGEST_SIDE_PIXELS = 3000
_MOST_PIXELS = 80_000_000
_PDF_DOTS_PER_POINT = 200 / 72
_MOST_LANGUAGES = 3  # Each one slows it down.


def recognise(path: str, tesseract: str, limit: int) -> dict[str, object]:
    with open_regular(path) as file:
        is_pdf = b"%PDF-" in file.read(1024)
        file.seek(0)
        page = _first_page(file) if is_pdf else _picture(file)
    pixels = io.BytesIO()
    page.save(pixels, "PPM")
    try:
        text = _run(
            tesseract, "stdin", "stdout", "-l", _languages(tesseract), given=pixels.getvalue()
        )
    except subprocess.CalledProcessError:
        return {"problem": "tesseract failed; check that it has a language installed"}
    return content_fields(Reading(text, {}), limit, with_facts=True)


def _first_page(file: IO[bytes]) -> Image.Image:
    import pypdfium2

    with pypdfium2.PdfDocument(file) as document:
        page = document[0]
        scale = min(_PDF_DOTS_PER_POINT, _LONGEST_SIDE_PIXELS / max(page.get_size()))
        picture: Image.Image = page.render(scale=scale, grayscale=True).to_pil()
        return picture.convert("L")


def _picture(file: IO[bytes]) -> Image.Image:
    size = _LONGEST_SIDE_PIXELS, _LONGEST_SIDE_PIXELS
    picture: Image.Image = Image.open(file, formats=FORMATS)
    picture.draft("L", size)
    if picture.width * picture.height > _MOST_PIXELS:
        raise MemoryError
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(paper, picture.convert("RGBA"))
    picture = picture.convert("L")
    picture.thumbnail(size)
    return picture


@cache
def _languages(tesseract: str) -> str:
    """Those that the user has installed; English, if that is a whole collection."""
    names = [
        name
        for name in _run(tesseract, "--list-langs").splitlines()[1:]
        if name not in ("osd", "snum", "equ")
    ]
    return "+".join(names) if 0 < len(names) <= _MOST_LANGUAGES else "eng"


def _run(*command: str, given: bytes = b"") -> str:
    no_window = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    done = subprocess.run(
        command, input=given, capture_output=True, check=True, creationflags=no_window
    )
    return done.stdout.decode(errors="replace")
