"""The types of condition. Each is a function from a pattern to a `Test`, listed in `TYPES`."""

import functools
from collections.abc import Callable

from auto_sorter.rules.conditions import contents, names, places, sizes, times
from auto_sorter.rules.conditions.base import Test
from auto_sorter.rules.file_view import METADATA

TYPES: dict[str, Callable[[str], Test]] = {
    "keyword": names.keyword,
    "extension": names.extension,
    "name": names.name,
    "regex": names.regex,
    "kind": names.kind,
    "content": contents.content,
    "content_regex": contents.content_regex,
    "doctype": contents.doctype,
    "issuer": contents.issuer,
    "number": contents.number,
    **{key: functools.partial(contents.metadata, key) for key in METADATA},
    "size": sizes.size,
    "age": times.age,
    "arrived": times.arrived,
    "time": times.time_of_day,
    "weekday": times.weekday,
    "origin": places.origin,
    "folder": places.folder,
    "parent": places.parent,
    "duplicate": places.duplicate,
}
