"""organize's actions and templates as our `destination` and `rename`."""

import os
import re
from typing import Any

from auto_sorter.importers.organize.config import Unsupported, options, text_of
from auto_sorter.importers.organize.filters import Carried
from auto_sorter.rules.templates import TRASH

_HARMLESS = ("echo", "confirm")  # An imported rule shows what it proposes, and asks.
_CONFLICT_DEFAULTS = {"on_conflict": "rename_new", "rename_template": None}
_PLAIN = {"name": "name", "path.stem": "name", "extension": "extension"}
_DATED = r"(created|lastmodified|date_added|date_lastused)\."
_DATE_PARTS = {"year": "%Y", "month": "%m", "day": "%d", "date()": "%F"}
_DATE_CODES = {"%Y": "year", "%m": "month", "%d": "day", "%F": "date"}
_PLACEHOLDER = r"\{([^{}]*)\}"


def carry_actions(actions: list[tuple[str, Any]], carried: Carried) -> dict[str, str]:
    """`destination` is left out for a rule that renames files where they are."""
    outcome: dict[str, str] = {}
    for name, argument in actions:
        if name in _HARMLESS:
            continue
        if name == "move":
            step = _move(argument, carried)
        elif name == "rename":
            given = options(argument, {"new_name": None, **_CONFLICT_DEFAULTS})
            _check_conflicts(given, carried)
            step = {"rename": _new_name(text_of(given["new_name"]), carried)}
        elif name == "trash":
            step = {"destination": TRASH}
        else:
            raise Unsupported(f"the action `{name}` has no equivalent")
        # After a first action, `path` is the new path, which no placeholder here stands for.
        if outcome.keys() & step.keys() or ("rename" in outcome and "path." in str(argument)):
            raise Unsupported("it moves or renames a file twice")
        outcome |= step
    if not outcome:
        raise Unsupported("it neither moves, renames nor trashes")
    return outcome


def _move(argument: object, carried: Carried) -> dict[str, str]:
    given = options(argument, {"dest": None, **_CONFLICT_DEFAULTS, "autodetect_folder": True})
    _check_conflicts(given, carried)
    target = text_of(given["dest"]).replace("\\", "/")
    target = re.sub(r"^(?:\$HOME|\{env\.HOME\})(?=/)", "~", target)
    if not re.match(r"~|/|[A-Za-z]:/", target):
        raise Unsupported(f"the destination {target} has no fixed start; write it from ~ or /")
    folder, _, last = target.rpartition("/")
    dotted = "." in re.sub(_PLACEHOLDER, "", last) or last.endswith(("path.name}", "path.suffix}"))
    is_file = last and (dotted or not given["autodetect_folder"])
    if not is_file or os.path.isdir(os.path.expanduser(target)):
        return {"destination": _template(target.rstrip("/") or "/", carried)}
    outcome = {"destination": _template(folder or "/", carried)}
    if last != "{path.name}":
        try:
            outcome["rename"] = _new_name(last, carried)
        except Unsupported as reason:
            raise Unsupported(f"{reason}; if it is a folder, end it with a slash") from None
    return outcome


def _check_conflicts(given: dict[str, Any], carried: Carried) -> None:
    if given["on_conflict"] != "rename_new" or given["rename_template"] is not None:
        carried.warn('where a name is taken, the new file is always named like "name (2)"')


def _new_name(template: str, carried: Carried) -> str:
    """Here a file keeps its ending, which is added to the new name as it was."""
    stem = re.sub(r"\{ *path\.name *\}$", "{name}{path.suffix}", template)
    stem, removed = re.subn(r"(?:\.\{ *extension *\}|\{ *path\.suffix *\})$", "", stem)
    keeps_ending = (
        removed
        or carried.for_folders
        or re.search(r"\.\{ *extension\W[^{}]*\}$", template)
        or carried.endings == {template.rpartition(".")[2].lower()}
    )
    if not keeps_ending:
        raise Unsupported(f"the new name {template} may change a file's ending")
    return _template(stem, carried)


def _template(template: str, carried: Carried) -> str:
    if re.search(r"[{}]|\$\w|%\w+%", re.sub(_PLACEHOLDER, "", template)) or "${" in template:
        raise Unsupported(f"{template} needs Jinja or the environment")
    return re.sub(_PLACEHOLDER, lambda found: _placeholder(found[1].strip(), carried), template)


def _placeholder(written: str, carried: Carried) -> str:
    styled = re.fullmatch(r"(.*?)(?:\.(upper|lower)\(\)| ?\| ?(upper|lower))", written)
    value, style = (styled[1], f":{styled[2] or styled[3]}") if styled else (written, "")
    groups = [capture.partition(".")[2] for capture in carried.captures]
    if value in carried.captures and groups.count(group := value.partition(".")[2]) == 1:
        return f"{{{group}{style}}}"
    ours = f"{{{_PLAIN[value]}{style}}}" if value in _PLAIN else _dated(value, carried)
    # A group of the same name would take the place of our placeholder.
    if not ours or any(name in groups for name in re.findall(r"\{(\w+)", ours)):
        raise Unsupported(f"the placeholder {{{written}}} has no equivalent")
    return ours


def _dated(value: str, carried: Carried) -> str | None:
    found = re.fullmatch(rf"""{_DATED}(?:strftime\(["']([^"']*)["']\)|(.*))""", value)
    layout = found and (found[2] or _DATE_PARTS.get(found[3]))
    if not found or not layout or not set(re.findall("%.?", layout)) <= _DATE_CODES.keys():
        return None
    carried.warn(f"dates are the document's own, not `{found[1]}`, and months have two digits")
    return re.sub("%.", lambda code: f"{{{_DATE_CODES[code[0]]}}}", layout)
