"""Destinations and new names, with their placeholders."""

import os
import re
import string
from collections.abc import Callable, Collection
from typing import NamedTuple

from auto_sorter.files.paths import absolute, safe_name, shorten
from auto_sorter.rules.file_view import FileView
from auto_sorter.rules.jsontext import Mistake, unknown
from auto_sorter.rules.placeholders import PLACEHOLDERS, Placeholder, parse_style, stem_and_ending
from auto_sorter.senses.names import fold

TRASH = "{trash}"
MISSING_VALUE = "Unknown"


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
    """Text with placeholders. `groups` come from regexes, and those in `kept` stay as written."""

    def __init__(self, text: str, groups: Collection[str], kept: Collection[str] = ()) -> None:
        try:
            pieces = list(string.Formatter().parse(text))
        except ValueError:
            raise Mistake("a brace is not paired; write {year}, or {{ for a brace") from None
        self.literal = "".join(piece[0] for piece in pieces)
        self.is_fixed = all(field is None for _, field, _, _ in pieces)
        self.placeholders: list[Placeholder] = []
        self._pieces: list[str | _Field] = []
        for literal, field, style, conversion in pieces:
            self._pieces.append(literal)
            if field is None:
                continue
            known = PLACEHOLDERS.get(field.lower())
            if field.lower() in kept and field not in groups and not style and not conversion:
                self._pieces.append(f"{{{field.lower()}}}")
            elif conversion or not (known or field in groups):
                raise unknown("placeholder", field, [*PLACEHOLDERS, *groups, *kept])
            else:
                group = field if field in groups else None
                self._pieces.append(_Field(group, known, parse_style(field, style or "")))
                if known and not group:
                    self.placeholders.append(known)

    @property
    def shape(self) -> str:
        """A regex for all that it can give."""
        return "".join(re.escape(p) if isinstance(p, str) else p.shape for p in self._pieces)

    def render(self, file: FileView) -> str:
        return "".join(p if isinstance(p, str) else p.render(file) for p in self._pieces)


class _Field(NamedTuple):
    group: str | None
    placeholder: Placeholder | None
    style: Callable[[str], str]

    @property
    def shape(self) -> str:
        is_dated = self.placeholder and self.placeholder.is_dated and not self.group
        return r"[\d-]+" if is_dated and self.style is str else r"[^/\\]+"

    def render(self, file: FileView) -> str:
        value = file.captures.get(self.group) if self.group else None
        if value is None and self.placeholder:
            value = self.placeholder.value(file)
        return self.style((value or "").strip() or MISSING_VALUE)


class Destination:
    """A fixed folder, then parts that vary with the file and cannot lead out of it."""

    def __init__(self, text: str, groups: Collection[str]) -> None:
        self.is_trash = text.strip().lower() == TRASH
        path = _split_date_formats(check_path_text(text).strip().replace("\\", "/"))
        names = [] if self.is_trash else path.split("/")
        parts = [Template(name, groups) for name in names]
        first = next((n for n, part in enumerate(parts) if not part.is_fixed), len(parts))
        self._fixed = "".join(part.literal + "/" for part in parts[:first])
        self._varying = [part for part in parts[first:] if part.literal or not part.is_fixed]
        self._by_root: dict[str, str] = {}
        self.placeholders = [known for part in parts for known in part.placeholders]
        if any(part.is_fixed and part.literal == ".." for part in self._varying):
            raise Mistake("'..' cannot follow a placeholder; write the folder that you mean")

    def fixed(self, root: str) -> str:
        if root not in self._by_root:
            self._by_root[root] = absolute(self._fixed, root)
        return self._by_root[root]

    def could_give(self, folder: str, root: str) -> bool:
        """Whether some file would be sent to this folder."""
        shapes = [re.escape(self.fixed(root).rstrip(os.sep)), *(p.shape for p in self._varying)]
        return re.fullmatch(re.escape(os.sep).join(shapes), folder, re.IGNORECASE) is not None

    def render(self, file: FileView, root: str) -> str:
        if not self._varying:
            return self.fixed(root)
        names = (safe_name(part.render(file)) for part in self._varying)
        return os.path.join(self.fixed(root), *names)


def _split_date_formats(path: str) -> str:
    """`{date:%Y/%m}` stands for two folders, and becomes `{date:%Y}/{date:%m}`."""

    def split(found: re.Match[str]) -> str:
        return "/".join(f"{{date:{p}}}" if "%" in p else p for p in found[1].split("/"))

    return re.sub(r"(?<!\{)\{date:([^{}/]*/[^{}]*)\}", split, path, flags=re.IGNORECASE)


class NewName(Template):
    def __init__(self, text: str, groups: Collection[str]) -> None:
        if re.search(r"[/\\]", check_path_text(text)):
            raise Mistake('a new name cannot hold a slash; put folders in "destination"')
        super().__init__(text, groups)

    def render(self, file: FileView) -> str:
        """The file keeps its ending."""
        name = super().render(file)
        ending = stem_and_ending(file)[1]
        stem = name[: len(name) - len(ending)] if fold(name).endswith(fold(ending)) else name
        return safe_name(safe_name(stem) + ending)


def fill_in(typed: str, file: FileView) -> str:
    """A folder that the user typed, with its placeholders filled. Other braces are just text."""

    def value(found: re.Match[str]) -> str:
        try:
            return safe_name(Template(found[0], ()).render(file))
        except Mistake:
            return found[0]

    return re.sub(r"\{[^{}]+\}", value, _split_date_formats(typed))
