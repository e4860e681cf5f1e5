"""The parts of a file's name, and the forms in which names and texts are compared."""

import functools
import re
import unicodedata

_LONGEST_EXTENSION = 12
_NAMES_REMEMBERED = 512  # One proposal asks about the same name dozens of times.

# What browsers, scanners, cameras and messengers call a file that nobody has named.
_DEFAULT_WORDS = """
    document documents doc dokument documento download downloads downloaded file datei fichier
    archivo arquivo bestand attachment anhang untitled unnamed unknown unbenannt sans titre nom sin
    título titulo senza titolo sem naamloos noname new neu neues nouveau nuevo nuovo novo copy of
    kopie copie copia cópia print printout output export view viewer preview get getfile show blob
    content temp tmp default pdf text scan scans scanned scanner scannen gescanntes gescannt
    numérisation escaneo scansione digitalizar skm skmbt brn brw ccf page
    image images img imagen immagine imagem bild photo foto picture pic pict dsc dscn dscf pxl mvi
    mov vid video dji gopr gx gh mp wa at am pm um
    文档 文件 下载 未命名 無題 ドキュメント документ безымянный
"""
_DEFAULTS = frozenset(_DEFAULT_WORDS.split())
# Apps that put their own name before a date. Alone, it may be the name that a person chose.
_APP = (
    r"(?:camscanner|adobe scan|microsoft lens|office lens|genius scan|scan|whatsapp|signal|fb_img"
    r"|epson)"
    r"(?! \d{4}$)(?=.*\d{3})(?: (?:\d\d? )?[a-z]{3}\.? \d)?|^camscanner$"
)
_IDENTIFIER = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=[a-f]*\d)[0-9a-f]{12,}"

_PLAIN_CHARACTERS = {
    **dict.fromkeys(map(ord, "’‘‚‛ʼ′´`"), "'"),
    **dict.fromkeys(map(ord, "“”„‟«»″"), '"'),
    **dict.fromkeys(map(ord, "‐‑‒–—―−"), "-"),
    **dict.fromkeys(map(ord, "\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\ufffe"), ""),
    ord("œ"): "oe",
    ord("æ"): "ae",
}


def fold(text: str) -> str:
    """The form in which texts are compared: no letter case, one Unicode normal form."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())


def searchable(text: str) -> str:
    """Text as a person would type it: folded, without ligatures or curly quotes, on one line."""
    plain = unicodedata.normalize("NFKC", fold(text).translate(_PLAIN_CHARACTERS))
    return " ".join(fold(plain).split())


def has_phrase(text: str, phrase: str) -> bool:
    """Whether a person would see the phrase in the text. Both are `searchable` already."""
    if phrase in text:
        return True
    letters = phrase.replace(" ", "").replace("-", "")
    if not letters or letters not in text.replace(" ", "").replace("-", ""):
        return False
    if phrase in re.sub(r"(?<=\w)- ", "", text):  # A word that was broken at the end of a line.
        return True
    # Other spacing counts only from the start of a word to the end of one: no "tax" in "data xml".
    # Scripts that put no spaces between words have no such bounds.
    spaced = "[ -]*".join(map(re.escape, letters))
    letter = r"[^\W\u0e00-\u0eff\u2e80-\ud7af]"
    return re.search(f"(?<!{letter}){spaced}(?!{letter})", text) is not None


@functools.lru_cache(_NAMES_REMEMBERED)
def split_name(name: str) -> tuple[str, str]:
    """Stem and ending, which add up to the name: `b.tar.gz` gives `b` and `.tar.gz`.

    A number is no ending, as in `1706.03762` or `Minutes 3.4.2026`, unless it counts the parts of
    an archive, as in `b.7z.001`.
    """
    stem, _, ending = name.rpartition(".")
    if not stem or not ending.isalnum() or len(ending) > _LONGEST_EXTENSION:
        return name, ""
    if re.fullmatch(r"\d+(?:v\d+)?", ending) and not re.search(r"[^\W\d]\.\d{3}$", name):
        return name, ""
    if len(stem) > 4 and stem[-4:].lower() == ".tar":
        stem = stem[:-4]
    return stem, name[len(stem) :]


def ending_of(name: str) -> str:
    """The ending, folded and without its dot. `FileReader.extension` also looks inside."""
    return fold(split_name(name)[1][1:])


@functools.lru_cache(_NAMES_REMEMBERED)
def is_meaningless(name: str) -> bool:
    """Whether a name says nothing: a browser's or scanner's default, an identifier, a number."""
    stem = re.sub(f"{_IDENTIFIER}|^{_APP}", " ", split_name(name)[0], flags=re.IGNORECASE)
    stem = " ".join(part for part in re.split(r"[\W_]+", stem) if not _is_random(part))
    words = re.findall(r"[^\W\d_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", stem)))
    return all(word in _DEFAULTS or (len(word) == 1 and word.isascii()) for word in words)


def _is_random(part: str) -> bool:
    """Whether letters and digits alternate as in `x7Gk2PqR9z`, and as in no word or model name."""
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", part)
    longest_word = max((len(run) for run in runs if not run.isdigit()), default=0)
    return len(part) >= 8 and len(runs) >= 6 and len(part) < 3 * len(runs) and longest_word <= 5
