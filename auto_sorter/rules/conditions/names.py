"""Conditions on a file's name and type."""

import functools
import re

from auto_sorter.rules.conditions.base import Test, listed_words, search_and_capture
from auto_sorter.rules.file_view import FileView
from auto_sorter.rules.jsontext import Mistake, unknown
from auto_sorter.rules.patterns import Regex, compile_glob, longest_literal
from auto_sorter.senses.kinds import KINDS
from auto_sorter.senses.names import fold

REGEX_SECONDS = 0.1
_KIND_SYNONYMS = {"image": "picture", "photo": "picture", "music": "audio", "movie": "video"}


def keyword(pattern: str) -> Test:
    typed = listed_words(pattern)
    words = tuple(dict.fromkeys((*typed, *(word.replace("\xa0", " ") for word in typed))))
    return Test(lambda file: any(map(file.name.__contains__, words)), needles=words)


def extension(pattern: str) -> Test:
    words = listed_words(re.sub(r"[\s;|]", ",", pattern))
    endings = tuple("." + word.lstrip("*.") for word in words)
    if "." in endings or re.search(r"[*?/]", "".join(endings)):
        raise Mistake('an extension is an ending such as "pdf"; for wildcards, use the type "name"')

    def holds(file: FileView) -> bool:
        if not file.item.is_folder and file.name.endswith(endings):
            return True
        return "." + file.extension in endings

    return Test(holds, needles=endings, found=lambda file: file.extension)


def name(pattern: str) -> Test:
    glob = fold(pattern)
    compiled = functools.cache(lambda: compile_glob(glob))  # Most are never tried on any file.
    literal = longest_literal(glob)
    needles = (literal,) if literal else ()
    return Test(lambda file: bool(compiled().match(file.name)), needles=needles)


def regex(pattern: str) -> Test:
    compiled = Regex(pattern, REGEX_SECONDS)
    return Test(
        lambda file: search_and_capture(compiled, file.item.name, file),
        needles=(compiled.literal_start,) if compiled.literal_start else (),
        groups=compiled.groups,
    )


def listed_kinds(pattern: str) -> set[str]:
    singulars = (word.rstrip("s") for word in listed_words(pattern))
    return {_KIND_SYNONYMS.get(word, word) for word in singulars}


def kind(pattern: str) -> Test:
    kinds, known = listed_kinds(pattern), {*KINDS, "folder"}
    if strange := kinds - known:
        raise unknown("kind", min(strange), known)
    wants_folders = "folder" in kinds
    return Test(
        lambda file: file.kind in kinds or (wants_folders and file.item.is_folder),
        found=lambda file: file.kind or "",
    )
