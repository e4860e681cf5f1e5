"""organize's actions and templates as our `destination`, `rename` and `then`."""

import os
import re
from typing import Any

from auto_sorter.importers.organize.config import Unsupported, options, text_of, texts
from auto_sorter.importers.organize.filters import Carried
from auto_sorter.rules.templates import TRASH

_HARMLESS = ("echo", "confirm")  # An imported rule shows what it proposes, and asks.
_CONFLICT_DEFAULTS = {"on_conflict": "rename_new", "rename_template": None}
_MOVE_DEFAULTS = {"dest": None, **_CONFLICT_DEFAULTS, "autodetect_folder": True}
_INSTEAD = {
    "delete": "cannot be undone; use `trash`",
    "shell": 'is never imported; write a "run" step yourself',
}
# As a group, it takes the place of our placeholder, which is lower-case and knows `tar.gz`.
_LAST_ENDING = {"type": "regex", "pattern": r".\.(?P<extension>[^.]+)$"}
_PLAIN = {"name": "name", "path.stem": "name", "extension": "extension"}
_DATED = r"(created|lastmodified|date_added|date_lastused)\."
_DATE_PARTS = {"year": "%Y", "month": "%m", "day": "%d", "date()": "%F"}
_DATE_CODES = {
    "%Y": "year",
    "%m": "month",
    "%d": "day",
    "%F": "date",
    **{code: f"date:{code}" for code in ("%y", "%B", "%b", "%V")},
}
_PLACEHOLDER = r"\{([^{}]*)\}"


def carry_actions(actions: list[tuple[str, Any]], carried: Carried) -> dict[str, Any]:
    """`destination` is left out for a rule that leaves files where they are."""
    outcome: dict[str, Any] = {}
    steps: list[dict[str, str]] = []
    follows_copy = False  # organize goes on with the copy or the link, and we with the file.
    for name, argument in actions:
        if name in _HARMLESS:
            continue
        if follows_copy:
            raise Unsupported(f"`{name}` would act on the copy or link that is made before it")
        # After a first action, `path` is the new path, which no placeholder here stands for.
        if "rename" in outcome and "path." in str(argument):
            raise Unsupported("it moves or renames a file twice")
        if name == "macos_tags":
            steps += _tags(argument, carried)
        elif name in ("copy", "symlink"):
            given = options(argument, _MOVE_DEFAULTS | {"continue_with": "copy"})
            follows_copy = given.pop("continue_with") != "original"
            target = _move(given, carried)
            if "rename" in target:
                raise Unsupported(f"`{name}` gives a new name; end its `dest` with a slash")
            steps.append({"copy" if name == "copy" else "link": target["destination"]})
        else:
            change = _change(name, argument, carried)
            if outcome.keys() & change.keys():
                raise Unsupported("it moves or renames a file twice")
            if "rename" in change and any("copy" in step for step in steps):
                raise Unsupported("it renames a file after copying it; copy it last")
            outcome |= change
    if not outcome and not steps:
        raise Unsupported("it does nothing with a file")
    return outcome | {"then": steps} if steps else outcome


def _change(name: str, argument: object, carried: Carried) -> dict[str, str]:
    if name == "move":
        return _move(argument, carried)
    if name == "rename":
        given = options(argument, {"new_name": None, **_CONFLICT_DEFAULTS})
        _check_conflicts(given, carried)
        return {"rename": _new_name(text_of(given["new_name"]), carried)}
    if name == "trash":
        return {"destination": TRASH}
    raise Unsupported(f"the action `{name}` {_INSTEAD.get(name, 'has no equivalent')}")


def _tags(argument: object, carried: Carried) -> list[dict[str, str]]:
    steps = []
    for written in texts(options(argument, {"tags": None})["tags"]):
        tag = re.sub(r" \(\w+\)$", "", written)
        if tag != written:
            carried.warn("tags have no colours")
        steps.append({"tag": _template(tag, carried)})
    return steps


def _move(argument: object, carried: Carried) -> dict[str, str]:
    given = options(argument, _MOVE_DEFAULTS)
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
    if value == "extension" and _LAST_ENDING not in carried.required:
        carried.required.append(_LAST_ENDING)
    return ours


def _dated(value: str, carried: Carried) -> str | None:
    found = re.fullmatch(rf"""{_DATED}(?:strftime\(["']([^"']*)["']\)|(.*))""", value)
    layout = found and (found[2] or _DATE_PARTS.get(found[3]))
    if not found or not layout or not set(re.findall("%.?", layout)) <= _DATE_CODES.keys():
        return None
    carried.warn(f"dates are the document's own, not `{found[1]}`, and months have two digits")
    return re.sub("%.", lambda code: f"{{{_DATE_CODES[code[0]]}}}", layout)
