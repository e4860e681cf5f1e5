"""organize's filters as our conditions."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from auto_sorter.importers.organize.config import Unsupported, options, text_of, texts

Condition = dict[str, Any]

_ANYTHING: Condition = {"type": "name", "pattern": "*"}
# organize's `name` sees only the stem: up to the last ending, or all of a name that has none.
_END_OF_STEM = r"(?:(?<=.)\.[^.]+|(?<!.\.[^.]+))$"
_FIELD_TYPES = {
    "": ".*",
    "int": "[+-]?[0-9]+",
    "float": "[+-]?(?:[0-9]*[.])?[0-9]+",
    "letters": "[a-zA-Z]+",
}
_ENDINGS_WITH_TEXT = ["md", "txt", "log", "pdf", "docx"]
_DAY = 86_400
# Months and years vary in length. Each mode takes the length with which it matches the least.
_CALENDAR_SECONDS = {
    "older": {"years": 366 * _DAY, "months": 31 * _DAY},
    "newer": {"years": 365 * _DAY, "months": 28 * _DAY},
}
_UNIT_SECONDS = {
    "weeks": 7 * _DAY,
    "days": _DAY,
    "hours": 3600,
    "minutes": 60,
    "seconds": 1,
}


@dataclass
class Carried:
    """What has been made of a rule so far."""

    required: list[Condition] = field(default_factory=list)
    excluded: list[Condition] = field(default_factory=list)
    captures: list[str] = field(default_factory=list)  # As in templates: `regex.year`.
    endings: set[str] = field(default_factory=set)  # If any: every match has one of these.
    warnings: list[str] = field(default_factory=list)
    for_folders: bool = False

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)


def carry_filters(filters: list[tuple[str, Any]], mode: object, for_folders: bool) -> Carried:
    if mode not in ("all", "any", "none"):
        raise Unsupported("`filter_mode` is not all, any or none")
    carried = Carried(for_folders=for_folders)
    alternatives = []
    for written, argument in filters:
        name = written.removeprefix("not ").strip()
        inverted = written.startswith("not ")
        if name not in _FILTERS or (for_folders and name not in ("name", "regex")):
            where = " for dirs" if for_folders else ""
            raise Unsupported(f"the filter `{name}` has no equivalent{where}")
        # What a filter captures is certain only if the filter must hold.
        certain = carried if mode == "all" and not inverted else Carried(warnings=carried.warnings)
        conditions = _FILTERS[name](argument, certain)
        if mode == "any":
            alternatives.append(
                _none_of([_all_of(conditions)]) if inverted else _all_of(conditions)
            )
        elif inverted == (mode == "none"):
            carried.required += conditions
        else:
            carried.excluded.append(_all_of(conditions))
    if mode == "any":
        if not alternatives:
            raise Unsupported("with `any` of no filters, it matches nothing")
        carried.required.append(_any_of(alternatives))
    if for_folders:
        carried.required.append({"type": "kind", "pattern": "folder"})
    else:
        carried.excluded.append({"type": "kind", "pattern": "folder"})
    return carried


def _all_of(conditions: list[Condition]) -> Condition:
    first, *others = conditions or [_ANYTHING]
    return first | {"and": others} if others else first


def _any_of(conditions: list[Condition]) -> Condition:
    first, *others = conditions
    if not others:
        return first
    if "and" in first or "unless" in first:  # These would bind its alternatives too.
        return _none_of([_none_of(conditions)])
    return first | {"or": others}


def _with_last_ending(endings: list[str]) -> list[Condition]:
    """Our `extension` also goes by the real type of a file whose name does not tell it."""
    by_name = rf".\.(?:{'|'.join(map(re.escape, endings))})$"
    return [
        {"type": "extension", "pattern": ", ".join(endings)},
        {"type": "regex", "pattern": by_name},
    ]


def _none_of(conditions: list[Condition]) -> Condition:
    return _ANYTHING | {"unless": conditions}


def _extension(argument: object, carried: Carried) -> list[Condition]:
    given = options(argument, {"extensions": None})["extensions"]
    words = given.split() if isinstance(given, str) else texts(given)
    endings = [word.removeprefix(".").lower() for word in words]
    for ending in endings:
        if not re.fullmatch(r"[\w+~-]+", ending):
            raise Unsupported(f"the extension `{ending}` is not one last ending")
    carried.endings.update(endings)
    return _with_last_ending(endings) if endings else []


def _name(argument: object, carried: Carried) -> list[Condition]:
    forms = {"startswith": "^{}.*", "contains": "{}.*", "endswith": "{}"}
    given = options(argument, {"match": "*", **dict.fromkeys(forms, ""), "case_sensitive": True})
    if not isinstance(given["case_sensitive"], bool):
        raise Unsupported("`case_sensitive` is neither true nor false")
    patterns = []
    if (match := text_of(given["match"])) != "*":
        patterns.append("^" + _simplematch(match, carried))
    for key, form in forms.items():
        words = texts(given[key])
        if not words:
            raise Unsupported(f"with an empty `{key}`, it matches nothing")
        if "" not in words:
            patterns.append(form.format(f"(?:{'|'.join(map(re.escape, words))})"))
    case = "(?-i)" if given["case_sensitive"] else ""
    return [{"type": "regex", "pattern": case + pattern + _END_OF_STEM} for pattern in patterns]


def _simplematch(pattern: str, carried: Carried) -> str:
    translated = ""
    for piece in re.split(r"(\*|\{[^{}]*\})", pattern):
        capture = re.fullmatch(r"\{(\w+)(?::(\w+))?\}", piece)
        if piece in ("*", "{}"):
            translated += ".*"
        elif capture and (kind := capture[2] or "") in _FIELD_TYPES:
            translated += f"(?P<{capture[1]}>{_FIELD_TYPES[kind]})"
            carried.captures.append(f"name.{capture[1]}")
            if kind in ("int", "float"):
                carried.warn(f"{piece} keeps its leading zeros")
        elif "{" in piece or "}" in piece:
            raise Unsupported(f"{piece} in a name pattern has no equivalent")
        else:
            translated += re.escape(piece)
    return translated


def _regex(argument: object, carried: Carried) -> list[Condition]:
    expression = text_of(options(argument, {"expr": None})["expr"])
    _note_groups("regex", expression, carried)
    if "|" not in expression and (ending := re.search(r"\\\.(\w+)\$$", expression)):
        carried.endings.add(ending[1].lower())
    return [{"type": "regex", "pattern": f"(?-i){expression}"}]


def _filecontent(argument: object, carried: Carried) -> list[Condition]:
    expression = text_of(options(argument, {"expr": "(?P<all>.*)"})["expr"])
    _note_groups("filecontent", expression, carried)
    return [
        {"type": "content_regex", "pattern": f"(?ms-i){expression}"},
        *_with_last_ending(_ENDINGS_WITH_TEXT),
    ]


def _note_groups(source: str, expression: str, carried: Carried) -> None:
    carried.captures += (f"{source}.{name}" for name in re.findall(r"\(\?P<(\w+)>", expression))


def _size(argument: object, carried: Carried) -> list[Condition]:
    limits = []
    for condition in texts(options(argument, {"conditions": None})["conditions"]):
        for part in filter(None, condition.replace(" ", "").lower().split(",")):
            found = re.fullmatch(r"([<>=]?=?)((?:\d*\.)?\d+)((?:[kmgt]i?)?)b?", part)
            if not found:
                raise Unsupported(f"the size `{part}` is unclear")
            number = "0" + found[2] if found[2].startswith(".") else found[2]
            limits.append(f"{found[1] or '='} {number} {found[3].capitalize()}B")
    return [{"type": "size", "pattern": ", ".join(limits)}] if limits else []


def _empty(argument: object, carried: Carried) -> list[Condition]:
    if argument is not None:
        raise Unsupported("`empty` takes no argument")
    return [{"type": "size", "pattern": "= 0 B"}]


def _mimetype(argument: object, carried: Carried) -> list[Condition]:
    """organize guesses the type from the ending, by the table that is read here."""
    import mimetypes

    if not mimetypes.inited:
        mimetypes.init()
    prefixes = tuple(texts(options(argument, {"mimetypes": None})["mimetypes"])) or ("",)
    table = mimetypes.common_types | mimetypes.types_map
    endings = {ending[1:].lower() for ending, kind in table.items() if kind.startswith(prefixes)}
    if not (plain := sorted(filter(str.isalnum, endings))):
        raise Unsupported("no known ending has its mimetype")
    return _with_last_ending(plain)


def _time(ours: str | None, argument: object, carried: Carried) -> list[Condition]:
    amounts = dict.fromkeys(("years", "months", *_UNIT_SECONDS), 0)
    given = options(argument, {**amounts, "mode": "older", "timezone": ""})
    if given["mode"] not in ("older", "newer") or any(type(given[u]) is not int for u in amounts):
        raise Unsupported("an age needs whole numbers, and a `mode` of older or newer")
    lengths = _CALENDAR_SECONDS[given["mode"]] | _UNIT_SECONDS
    seconds = sum(given[unit] * length for unit, length in lengths.items())
    if not seconds:  # Listed only for its placeholder.
        return []
    if ours is None or (ours == "arrived" and given["mode"] == "newer"):
        raise Unsupported("an age by creation or last use has no equivalent; use `lastmodified`")
    if given["years"] or given["months"]:
        year, month = (lengths[unit] // _DAY for unit in ("years", "months"))
        carried.warn(f"a year counts as {year} days, and a month as {month}")
    units = ("days", "hours", "minutes", "seconds")
    unit = next(unit for unit in units if seconds % _UNIT_SECONDS[unit] == 0)
    sign = ">" if given["mode"] == "older" else "<"
    return [{"type": ours, "pattern": f"{sign} {seconds // _UNIT_SECONDS[unit]} {unit}"}]


_FILTERS: dict[str, Callable[[object, Carried], list[Condition]]] = {
    "extension": _extension,
    "name": _name,
    "regex": _regex,
    "filecontent": _filecontent,
    "size": _size,
    "empty": _empty,
    "mimetype": _mimetype,
    "lastmodified": partial(_time, "age"),
    "date_added": partial(_time, "arrived"),
    "created": partial(_time, None),
    "date_lastused": partial(_time, None),
}
