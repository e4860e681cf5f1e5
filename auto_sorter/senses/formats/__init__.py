"""One small reader for each format. They run only in the worker, which imports them on demand.

Each has `read(file, limit) -> Reading`, where `limit` is how many characters of text are wanted.
A new format is one module here, and one line in `_ENDINGS`.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from auto_sorter.senses.facts import Facts
from auto_sorter.senses.kinds import KINDS

if TYPE_CHECKING:
    from auto_sorter.senses.facts.page import Box

OPENING_CHARACTERS = 4_000
DEEP_CHARACTERS = 200_000

Metadata = dict[str, object]


class Reading(NamedTuple):
    text: str  # May be longer than the limit.
    metadata: Metadata  # Values may be empty.
    is_whole: bool = True  # False if text was left unread for another reason than the limit.
    heading: str = ""  # What the format marks as the title.
    boxes: Iterable[Box] | None = None  # Where facts are looked for, if not in `text`.
    stated: Facts = Facts()  # What the format has fields for, such as the sender of a mail.


_SCRIPTS = {"py", "pyw", "js", "sh", "bash", "zsh", "bat", "cmd", "ps1"}
_ENDINGS = {
    "source": (_SCRIPTS | KINDS["code"] | KINDS["data"]) - {"sqlite", "db", "parquet", "xml"},
    "text": {"txt", "text", "csv", "tsv"},
    "markup": {"md", "markdown", "rst", "adoc", "org", "tex"},
    "einvoice": {"xml"},
    "rtf": {"rtf"},
    "pdf": {"pdf", "ai"},
    "office": {"docx", "docm", "dotx", "xlsx", "xlsm", "xltx", "pptx", "pptm", "ppsx", "potx"},
    "old_office": {"doc", "dot", "xls", "xlt", "ppt", "pps"},
    "opendocument": {"odt", "ott", "ods", "ots", "odp", "otp", "odg"},
    "epub": {"epub"},
    "mail": {"eml"},
    "outlook": {"msg"},
    "web": {"html", "htm", "xhtml", "svg"},
    "zip": {"zip", "jar", "cbz", "whl"},
    "tar": {"tar", "tgz", "tbz2", "txz", "tar.gz", "tar.bz2", "tar.xz", "tar.zst"},
    "picture": {"jpg", "jpeg", "jpe", "jfif", "png", "gif", "webp", "bmp", "tif", "tiff", "avif"},
    "camera": {"heic", "heif", "hif", "jxl", "raw", "dng", "cr2", "cr3", "nef", "nrw", "arw"}
    | {"orf", "rw2", "rwl", "raf", "pef", "srw", "mrw", "x3f", "3fr", "iiq"},
    "audio": {"mp3", "m4a", "m4b", "flac", "ogg", "oga", "opus", "wav", "aiff", "wma"},
    "video": KINDS["video"],
}
FORMAT_BY_ENDING = {ending: name for name, endings in _ENDINGS.items() for ending in endings}
DATED_ENDINGS = FORMAT_BY_ENDING.keys() - _ENDINGS["source"] - _ENDINGS["zip"] - _ENDINGS["tar"]
# These are read at a few places only, so the size of the file does not matter.
UNLIMITED_FORMATS = frozenset({"audio", "video", "zip"})
