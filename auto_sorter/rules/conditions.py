"""The tests that rules apply to a file. Each type is one function in `TYPES`."""

import enum
import functools
import os
import re
import time
from collections.abc import Callable
from typing import NamedTuple

from auto_sorter.files.paths import absolute, ancestors, is_within
from auto_sorter.rules import quantities
from auto_sorter.rules.file_view import FileView, Undecided
from auto_sorter.rules.jsontext import Mistake, unknown
from auto_sorter.rules.patterns import Regex, compile_glob, longest_literal
from auto_sorter.rules.templates import METADATA, check_path_text
from auto_sorter.senses.names import fold

NAME_REGEX_SECONDS = 0.1
CONTENT_REGEX_SECONDS = 1.0


class Reads(enum.IntEnum):
    """How much of a file something needs. Cheap tests go first."""

    NAME = 0
    OPENING = 1
    WHOLE = 2


class Test(NamedTuple):
    holds: Callable[[FileView], bool]
    reads: Reads = Reads.NAME
    needles: tuple[str, ...] = ()  # If any: the test fails unless one is in the folded name.
    groups: tuple[str, ...] = ()  # The placeholders that it supplies.
    turns: Callable[[FileView], list[float]] | None = None  # When time alone changes its result.


def alternatives(pattern: str) -> tuple[str, ...]:
    words = tuple(word for part in re.split("[,，]", fold(pattern)) if (word := part.strip()))
    if not words:
        raise Mistake("the pattern is empty; give at least one word")
    return words


def _keyword(pattern: str) -> Test:
    words = alternatives(pattern)
    return Test(lambda file: any(word in file.name for word in words), needles=words)


def extensions(pattern: str) -> tuple[str, ...]:
    endings = tuple(
        "." + word.lstrip("*.") for word in alternatives(re.sub(r"[\s;|]", ",", pattern))
    )
    if "." in endings or re.search(r"[*?/]", "".join(endings)):
        raise Mistake('an extension is an ending such as "pdf"; for wildcards, use the type "name"')
    return endings


def _extension(pattern: str) -> Test:
    endings = extensions(pattern)

    def holds(file: FileView) -> bool:
        if file.item.is_folder:
            return False
        return file.name.endswith(endings) or "." + file.extension in endings

    return Test(holds, needles=endings)


def _name(pattern: str) -> Test:
    glob = fold(pattern)
    compiled = functools.cache(lambda: compile_glob(glob))
    literal = longest_literal(glob)
    return Test(lambda file: bool(compiled().match(file.name)), needles=(literal,) * bool(literal))


def _capturing(regex: Regex, text: Callable[[FileView], str]) -> Callable[[FileView], bool]:
    def holds(file: FileView) -> bool:
        captures = regex.search(text(file))
        file.captures.update(captures or {})
        return captures is not None

    return holds


def _regex(pattern: str) -> Test:
    regex = Regex(pattern, NAME_REGEX_SECONDS)
    needles = (regex.literal_start,) * bool(regex.literal_start)
    return Test(_capturing(regex, lambda file: file.item.name), Reads.NAME, needles, regex.groups)


def _whole_text(file: FileView) -> str:
    content = file.senses.content(file.item, deep=True)
    if content.problem:
        raise Undecided(content.problem)
    if not content.text.strip() and file.kind in ("document", "spreadsheet", "presentation"):
        if file.extension == "pdf":
            raise Undecided("no text in this PDF; for scans, run `auto-sorter senses ocr on`")
        raise Undecided(f"no text could be read from this .{file.extension} file")
    return content.text


@functools.lru_cache(maxsize=1)
def _searchable(text: str) -> str:
    return " ".join(fold(text).split())


def _content(pattern: str) -> Test:
    phrases = [" ".join(phrase.split()) for phrase in alternatives(pattern)]

    def holds(file: FileView) -> bool:
        text = _searchable(_whole_text(file))
        return any(phrase in text for phrase in phrases)

    return Test(holds, Reads.WHOLE)


def _content_regex(pattern: str) -> Test:
    regex = Regex(pattern, CONTENT_REGEX_SECONDS)
    return Test(_capturing(regex, _whole_text), Reads.WHOLE, groups=regex.groups)


def _metadata(key: str, pattern: str) -> Test:
    words = alternatives(pattern)

    def holds(file: FileView) -> bool:
        if file.content.problem:
            raise Undecided(file.content.problem)
        value = fold(file.content.metadata.get(key, ""))
        return any(word in value for word in words)

    return Test(holds, Reads.OPENING)


def _kind(pattern: str) -> Test:
    from auto_sorter.senses.kinds import KINDS

    known = {*KINDS, "folder"}
    synonyms = {"image": "picture", "photo": "picture", "music": "audio", "movie": "video"}
    kinds = {synonyms.get(word.rstrip("s"), word.rstrip("s")) for word in alternatives(pattern)}
    for kind in kinds - known:
        raise unknown("kind", kind, known)
    return Test(lambda file: file.kind in kinds)


def _origin(pattern: str) -> Test:
    hosts = (re.sub(r"^\w+://|^\*?\.|[:/].*", "", word) for word in alternatives(pattern))
    endings = tuple("." + host for host in hosts)
    return Test(lambda file: bool(file.origin) and f".{file.origin}".endswith(endings))


def _size(pattern: str) -> Test:
    limits = quantities.limits(pattern, quantities.BYTES, '"> 5 MB"')
    return Test(
        lambda file: (
            not file.item.is_folder
            and all(compare(file.item.stamp.size, amount) for compare, amount in limits)
        )
    )


def _time_since(moment: Callable[[FileView], float], pattern: str) -> Test:
    limits = quantities.limits(pattern, quantities.SECONDS, '"> 30 days"')
    return Test(
        lambda file: all(compare(file.now - moment(file), amount) for compare, amount in limits),
        turns=lambda file: [moment(file) + limit.amount for limit in limits],
    )


def _time(pattern: str) -> Test:
    minutes = quantities.minutes_of_day(pattern)

    def holds(file: FileView) -> bool:
        arrival = time.localtime(file.arrived)
        return arrival.tm_hour * 60 + arrival.tm_min in minutes

    return Test(holds)


def _weekday(pattern: str) -> Test:
    days = quantities.weekdays(pattern)
    return Test(lambda file: time.localtime(file.arrived).tm_wday in days)


def _folder(pattern: str) -> Test:
    path = os.path.normpath(os.path.expanduser(check_path_text(pattern).replace("\\", "/")))
    if os.path.isabs(path):
        folder = fold(os.path.realpath(absolute(path, os.sep)))
        return Test(lambda file: is_within(fold(os.path.dirname(file.item.path)), folder))
    ending = os.sep + fold(path)
    return Test(lambda file: any(up.endswith(ending) for up in ancestors(fold(file.item.path))[1:]))


def _duplicate(pattern: str) -> Test:
    wanted = {"yes": True, "true": True, "no": False, "false": False}.get(pattern.lower())
    if wanted is None:
        raise Mistake('the pattern of a duplicate condition is "yes" or "no"')
    return Test(lambda file: (file.duplicate_of is not None) == wanted)


TYPES: dict[str, Callable[[str], Test]] = {
    "keyword": _keyword,
    "extension": _extension,
    "name": _name,
    "regex": _regex,
    "content": _content,
    "content_regex": _content_regex,
    "kind": _kind,
    "size": _size,
    "age": functools.partial(_time_since, lambda file: file.modified),
    "arrived": functools.partial(_time_since, lambda file: file.arrived),
    "time": _time,
    "weekday": _weekday,
    "origin": _origin,
    "folder": _folder,
    "duplicate": _duplicate,
    **{key: functools.partial(_metadata, key) for key in METADATA},
}
