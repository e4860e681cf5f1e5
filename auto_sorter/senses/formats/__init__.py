"""One small reader for each format. They run only in the worker, which imports them on demand.

Each has `read(file, limit)`, where `limit` is how many characters of text are wanted, and gives
the text, which may be longer than that, and the metadata, in which values may be missing.
"""

from auto_sorter.senses.kinds import KINDS

Metadata = dict[str, object]
Reading = tuple[str, Metadata]

_TEXT = "txt text md markdown rst adoc org tex csv tsv py pyw js sh bash zsh bat cmd ps1"
_ENDINGS = {
    "text": {*_TEXT.split(), *KINDS["code"], *KINDS["data"]} - {"sqlite", "db", "parquet"},
    "pdf": {"pdf", "ai"},
    "office": {"docx", "docm", "dotx", "xlsx", "xlsm", "xltx", "pptx", "pptm", "ppsx", "potx"},
    "old_office": {"doc", "dot", "xls", "xlt", "ppt", "pps"},
    "opendocument": {"odt", "ott", "ods", "ots", "odp", "otp", "odg"},
    "epub": {"epub"},
    "mail": {"eml"},
    "web": {"html", "htm", "xhtml", "svg"},
    "zip": {"zip", "jar", "cbz", "whl"},
    "tar": {"tar", "tgz", "tbz2", "txz", "tar.gz", "tar.bz2", "tar.xz"},
    "picture": {"jpg", "jpeg", "jpe", "jfif", "png", "gif", "webp", "bmp", "tif", "tiff", "avif"},
    "camera": {"heic", "heif", "dng", "cr2", "nef", "arw"},
    "audio": {"mp3", "m4a", "m4b", "flac", "ogg", "oga", "opus", "wav", "aiff", "wma", "mp4"},
}
FORMAT_BY_ENDING = {ending: name for name, endings in _ENDINGS.items() for ending in endings}
DATED_ENDINGS = FORMAT_BY_ENDING.keys() - {
    ending for name in ("text", "web", "zip", "tar") for ending in _ENDINGS[name]
}
