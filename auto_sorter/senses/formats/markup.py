"""Notes in Markdown and its relatives."""

import re
from typing import IO

from auto_sorter.senses.facts.page import boxes_in_text
from auto_sorter.senses.formats import Reading
from auto_sorter.senses.formats.decoding import opening_text

_HIDDEN = re.compile(
    r"<!--.*?(?:-->|\Z)|^```.*?(?:^```|\Z)|^\[[^\]\n]*\]: [^\n]*|!\[[^\]\n]*\]\([^)\n]*\)"
    r"|^</?(?:div|p|img|br|center|a)\b[^>\n]*>$",
    re.DOTALL | re.MULTILINE,
)
_LINK = re.compile(r"\[([^\]\[\n]*)\]\([^)\n]*\)")
_EMPHASIS = re.compile(r"\*\*|__|`|\[\[|\]\]|\\(?=[#*_<>\[\].-])")
_FRONT_MATTER = re.compile(r"---\r?\n.*?\n---", re.DOTALL)
_STATED_TITLE = re.compile(
    r"""^\s*(?:#\+)?title: *["']?(.+?)["']?\s*$|\\title\{([^{}]+)\}""", re.I | re.M
)
_HEADING = re.compile(r"^(?:(#{1,6}|=) +(.+?)(?: +#+)? *|(\w.*)\n(?:={3,}|-{3,}) *)$", re.MULTILINE)
_CHARACTERS_FOR_FACTS = 1500  # A note tells them at its top.
_MOST_CHARACTERS_BEFORE_TITLE = 300


def read(file: IO[bytes], limit: int) -> Reading:
    text = opening_text(file, limit)
    shown = _HIDDEN.sub("", text[:_CHARACTERS_FOR_FACTS].replace("\r\n", "\n"))
    shown = _EMPHASIS.sub("", _LINK.sub(r"\1", shown)).strip()
    return Reading(text, {}, heading=_title(shown), boxes=boxes_in_text(shown))


def _title(shown: str) -> str:
    front_matter = _FRONT_MATTER.match(shown)
    is_tex = "\\documentclass" in shown
    stated = _STATED_TITLE.search(
        front_matter[0] if front_matter else shown[: None if is_tex else 200]
    )
    if stated:
        return stated[1] or stated[2]
    body = shown[front_matter.end() :].lstrip() if front_matter else shown
    for heading in _HEADING.finditer(body):
        if heading.start() > _MOST_CHARACTERS_BEFORE_TITLE:
            break
        if heading.start() == 0 or heading[1] == "#" or heading[0].rstrip().endswith("==="):
            return heading[2] or heading[3]
    return ""
