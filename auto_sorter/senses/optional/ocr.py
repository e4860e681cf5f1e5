"""When reading a scan is worth trying, and whether tesseract is there to do it."""

import os
import shutil
import sys

from auto_sorter.senses.content import Content
from auto_sorter.senses.names import ending_of

_SCANNED_ENDINGS = frozenset({"jpg", "jpeg", "jpe", "jfif", "png", "tif", "tiff", "webp", "bmp"})
_STAMP_CHARACTERS = 40  # Scanner apps add a line of real text, such as their own name.
_SMALLEST_SIDE_PIXELS = 200
_REMEDIES = {
    "darwin": "brew install tesseract",
    "win32": "winget install UB-Mannheim.TesseractOCR",
}


def wants_ocr(name: str, content: Content) -> bool:
    """Whether the file is a readable PDF without text, or a picture large enough to hold some."""
    ending = content.extension or ending_of(name)
    if ending == "pdf":
        return "pages" in content.metadata and len(content.text) < _STAMP_CHARACTERS
    sides = content.metadata.get("pixels", "0").split("x")
    return ending in _SCANNED_ENDINGS and min(map(int, sides)) >= _SMALLEST_SIDE_PIXELS


def ocr_problem() -> str | None:
    if find_tesseract():
        return None
    remedy = _REMEDIES.get(sys.platform, "sudo apt install tesseract-ocr")
    return f"OCR needs the program tesseract; install it, for example with `{remedy}`."


def find_tesseract() -> str | None:
    folders = os.get_exec_path()
    if programs := os.environ.get("PROGRAMFILES"):  # Its Windows installer leaves PATH alone.
        folders.append(os.path.join(programs, "Tesseract-OCR"))
    name = "tesseract.exe" if sys.platform == "win32" else "tesseract"
    # Whole paths, so that a download named `tesseract` in the current folder is never run.
    places = (os.path.join(folder, name) for folder in folders if os.path.isabs(folder))
    return next(filter(shutil.which, places), None)
