"""Rules from the configuration of organize (version 3). Nothing in it is executed."""

import os
import re
from typing import Any

from auto_sorter.errors import SorterError
from auto_sorter.importers.organize.actions import carry_actions
from auto_sorter.importers.organize.config import Unsupported, flat, items, load, options, texts
from auto_sorter.importers.organize.filters import Carried, Condition, carry_filters
from auto_sorter.rules.parsing import parse_rule

MAX_RULES = 2000
_RULE_DEFAULTS: dict[str, Any] = {
    "name": None,
    "enabled": True,
    "tags": [],
    "targets": "files",
    "locations": [],
    "subfolders": False,
    "filters": [],
    "filter_mode": "all",
    "actions": [],
}
_LOCATION_DEFAULTS: dict[str, Any] = {
    "path": [],
    "min_depth": 0,
    "max_depth": "inherit",
    **dict.fromkeys(("exclude_files", "system_exclude_files", "filter", "exclude_dirs")),
    **dict.fromkeys(("system_exclude_dirs", "filter_dirs", "search", "ignore_errors")),
}


def convert(text: str) -> tuple[list[dict[str, Any]], list[str]]:
    """Our rules, and a line for each rule that was skipped and each warning.

    A rule is carried whole or not at all, since dropping a filter would widen it.
    """
    sources = load(text)
    rules: list[dict[str, Any]] = []
    lines: list[str] = []
    skipped_mover = ""
    for index, source in enumerate(sources):
        name = source.get("name") if isinstance(source, dict) else None
        note = {"note": _one_line(name)} if isinstance(name, str) else {}
        label = f"rule {index + 1}" + (f' "{note["note"][:60]}"' if note else "")
        try:
            converted, warnings = _convert_rule(source)
        except ValueError as reason:
            lines.append(_one_line(f"{label}: {reason}"))
            if _takes_files_away(source):
                skipped_mover = label
            continue
        if skipped_mover:
            warnings.append(f"the rules from here on also see the files that {skipped_mover} took")
            skipped_mover = ""
        # organize lets the first rule win.
        priority = {"priority": -index} if index else {}
        rules += (rule | priority | note for rule in converted)
        lines += (_one_line(f"warning: {label}: {warning}") for warning in warnings)
        if len(rules) > MAX_RULES:
            raise SorterError(f"This makes over {MAX_RULES} rules; import the file in parts.")
    return rules, lines


def _takes_files_away(source: object) -> bool:
    actions = str(source.get("actions")) if isinstance(source, dict) else ""
    return re.search("'(move|trash|delete)'", actions, re.IGNORECASE) is not None


def _convert_rule(source: object) -> tuple[list[dict[str, Any]], list[str]]:
    """One rule of ours for each of its locations, and the warnings."""
    if not isinstance(source, dict):
        raise Unsupported("it is not a map of locations, filters and actions")
    if "folders" in source:
        raise Unsupported("`folders` is from organize 1; migrate the file to version 3")
    rule = options(source, _RULE_DEFAULTS)
    if rule["targets"] not in ("files", "dirs"):
        raise Unsupported("`targets` is neither files nor dirs")
    carried = carry_filters(items(rule["filters"]), rule["filter_mode"], rule["targets"] == "dirs")
    outcome = carry_actions(items(rule["actions"]), carried)
    if rule["enabled"] is not True or "never" in texts(rule["tags"]):
        outcome["enabled"] = False
    rules = []
    for entry in flat(rule["locations"]):
        location = options(entry, _LOCATION_DEFAULTS)
        deep = _is_deep(location, rule["subfolders"])
        for path in texts(location["path"]):
            if "{" in path or not re.match(r"~|[/\\]|[A-Za-z]:[/\\]", path) or "$" in path:
                raise Unsupported(
                    f"the location {path} is not a fixed folder; write it from ~ or /"
                )
            place = {"type": "folder" if deep else "parent", "pattern": path}
            rules.append(_assemble(carried, location, place) | outcome)
            if deep:
                carried.warn(f"it reaches the subfolders of {path} only if they are watched")
            if len(rules) > MAX_RULES:
                raise Unsupported(f"it has over {MAX_RULES} locations")
    if not rules:
        raise Unsupported("it has no locations")
    for converted in rules:
        parse_rule(converted)
    return rules, carried.warnings


def _is_deep(location: dict[str, Any], subfolders: object) -> bool:
    depth = location["max_depth"]
    if location["min_depth"] != 0 or depth not in ("inherit", 0, None):
        raise Unsupported("a limit on depth has no equivalent")
    deep = bool(subfolders) if depth == "inherit" else depth is None
    if location["filter_dirs"] or location["exclude_dirs"]:
        raise Unsupported("a choice among subfolders has no equivalent")
    return deep


def _assemble(carried: Carried, location: dict[str, Any], place: Condition) -> Condition:
    required, excluded = list(carried.required), list(carried.excluded)
    if location["filter"] is not None:
        required.append(_any_glob(texts(location["filter"])))
    if globs := texts([location["exclude_files"], location["system_exclude_files"]]):
        excluded.append(_any_glob(globs))
    first, *others = *required, place
    joints = {"and": first.get("and", []) + others, "unless": first.get("unless", []) + excluded}
    return first | {joint: conditions for joint, conditions in joints.items() if conditions}


def _any_glob(globs: list[str]) -> Condition:
    import fnmatch

    if not globs:
        raise Unsupported("its location's `filter` lets no file through")
    case = "" if os.name == "nt" else "(?-i)"
    return {"type": "regex", "pattern": f"{case}^(?:{'|'.join(map(fnmatch.translate, globs))})"}


def _one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text[:400]).split())
