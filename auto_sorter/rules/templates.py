"""Destinations and new names, with their placeholders."""

import os
import re
import string
from collections.abc import Callable, Collection

from auto_sorter.files.paths import absolute, safe_name, shorten
from auto_sorter.rules.file_view import FileView
from auto_sorter.rules.jsontext import Mistake, unknown
from auto_sorter.senses.names import fold, split_name

TRASH = "{trash}"
MISSING_VALUE = "Unknown"
METADATA = (
    "sender",
    "subject",
    "author",
    "title",
    "producer",
    "camera",
    "artist",
    "album",
    "genre",
)
_STYLES: dict[str, Callable[[str], str]] = {"": str, "upper": str.upper, "lower": str.lower}
_FROM_NAME: dict[str, Callable[[FileView], str | None]] = {
    "name": lambda file: file.item.name if file.item.is_folder else split_name(file.item.name)[0],
    "extension": lambda file: file.extension,
    "kind": lambda file: file.kind,
    "origin": lambda file: file.origin,
}
DATE_FORMATS = {"year": "%Y", "month": "%m", "day": "%d", "date": "%Y-%m-%d"}
PLACEHOLDERS = (*_FROM_NAME, *DATE_FORMATS, *METADATA)


def escape(text: str) -> str:
    """Text that a template gives back as it is."""
    return text.replace("{", "{{").replace("}", "}}")


def as_destination(folder: str, root: str) -> str | None:
    """How a rule names this folder; None for the odd path that no destination stands for."""
    text = shorten(folder, root)
    if "\\" in text or text != text.strip():
        return None
    try:
        return check_path_text(escape(text))
    except Mistake:
        return None


def check_path_text(text: str) -> str:
    if re.search(r"[\x00-\x1f]", text):
        raise Mistake("a backslash and a letter made a control character; write / in paths")
    if len(text) > 4096 or re.search(r"[\ud800-\udc7f\udd00-\udfff]", text):
        raise Mistake("no folder can have this path; write a shorter and plainer one")
    if re.match(r"\$\{?[A-Z_]+\}?(/|\\|$)|%\w+%", text):
        raise Mistake("environment variables are not expanded; write ~ for your home folder")
    if os.name != "nt" and re.match(r"[A-Za-z]:[/\\]", text):
        raise Mistake("drive letters exist only on Windows; write this system's path")
    return text


class Template:
    """Text with placeholders. Those in `kept` stay as they are written."""

    def __init__(self, text: str, groups: Collection[str], kept: Collection[str] = ()) -> None:
        try:
            self._pieces = list(string.Formatter().parse(text))
        except ValueError:
            raise Mistake("a brace is not paired; write {year}, or {{ for a brace") from None
        self._groups = groups
        self._kept = kept
        self.fields = [field.lower() for _, field, _, _ in self._pieces if field is not None]
        self.literal = "".join(piece[0] for piece in self._pieces)
        for _, field, style, conversion in self._pieces:
            if field is None or (field in kept and not style and not conversion):
                continue
            if conversion or (field not in groups and field.lower() not in PLACEHOLDERS):
                raise unknown("placeholder", field, [*PLACEHOLDERS, *groups])
            if style not in _STYLES:
                raise unknown("style", style, ["upper", "lower"])

    def render(self, file: FileView) -> str:
        return "".join(
            literal + ("" if field is None else _STYLES[style or ""](self._value(field, file)))
            for literal, field, style, _ in self._pieces
        )

    def _value(self, field: str, file: FileView) -> str:
        name, value = field.lower(), None
        if field in self._kept:
            return f"{{{field}}}"
        if field in self._groups:
            value = file.captures.get(field)
        elif name in DATE_FORMATS:
            value = file.date.strftime(DATE_FORMATS[name])
        elif name in _FROM_NAME:
            value = _FROM_NAME[name](file)
        else:
            value = file.content.metadata.get(name)
        return (value or "").strip() or MISSING_VALUE


class Destination:
    """A fixed folder, then parts that vary with the file and cannot lead out of it."""

    def __init__(self, text: str, groups: Collection[str]) -> None:
        self.is_trash = text.strip().lower() == TRASH
        names = [] if self.is_trash else re.split(r"[/\\]", check_path_text(text).strip())
        parts = [Template(name, groups) for name in names]
        first = next((n for n, part in enumerate(parts) if part.fields), len(parts))
        self._fixed = "".join(part.literal + "/" for part in parts[:first])
        self._varying = [part for part in parts[first:] if part.fields or part.literal]
        self._by_root: dict[str, str] = {}
        self.fields = [field for part in parts for field in part.fields]
        if any(not part.fields and part.literal == ".." for part in self._varying):
            raise Mistake("'..' cannot follow a placeholder; write the folder that you mean")

    def fixed(self, root: str) -> str:
        if root not in self._by_root:
            self._by_root[root] = absolute(self._fixed, root)
        return self._by_root[root]

    def render(self, file: FileView, root: str) -> str:
        if not self._varying:
            return self.fixed(root)
        names = (safe_name(part.render(file)) for part in self._varying)
        return os.path.join(self.fixed(root), *names)


class NewName(Template):
    def __init__(self, text: str, groups: Collection[str]) -> None:
        if re.search(r"[/\\]", check_path_text(text)):
            raise Mistake('a new name cannot hold a slash; put folders in "destination"')
        super().__init__(text, groups)

    def render(self, file: FileView) -> str:
        """The file keeps its ending."""
        name = super().render(file)
        ending = "" if file.item.is_folder else split_name(file.item.name)[1]
        stem = name[: len(name) - len(ending)] if fold(name).endswith(fold(ending)) else name
        return safe_name(safe_name(stem) + ending)


def fill_in(typed: str, file: FileView) -> str:
    """A folder that the user typed, with its placeholders filled. Other braces are just text."""

    def value(found: re.Match[str]) -> str:
        try:
            return safe_name(Template(found[0], ()).render(file))
        except Mistake:
            return found[0]

    return re.sub(r"\{[^{}]+\}", value, typed)
