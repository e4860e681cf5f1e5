"""The rules and the learned names as tables."""

from collections.abc import Sequence
from typing import Any

from auto_sorter.cli.render import output
from auto_sorter.files.paths import shorten
from auto_sorter.sorter.rules import NamePattern

Row = dict[str, Any]


def show_rules(rows: Sequence[Row], names: Sequence[NamePattern]) -> None:
    """The starter rules come first, so that what matters most stays on the screen."""
    by_title: dict[str, list[Row]] = {"Starter rules": [], "Learned": []}
    for row in sorted(rows, key=lambda row: row["source"] == "user"):
        by_title.setdefault(_title(row), []).append(row)
    for title, some in by_title.items():
        _show_table(title, ("When", "Then", ">Sure", ">Record"), list(map(_cells, some)))
        if title == "Learned":
            cells = [(name.folder, name.pattern, f"{name.files:,}") for name in names]
            _show_table("Learned names", ("Folder", "Named like", ">Files"), cells)
    if any(row.get("allowed") is False and row.get("enabled") is not False for row in rows):
        output.say("A rule runs no program until you approve it: `auto-sorter rules allow`.")
    if not rows and not names:
        output.say(
            "There are no rules yet. Answers make them, and so can you: `auto-sorter rules edit`."
        )


def _show_table(title: str, headings: Sequence[str], cells: Sequence[Sequence[str]]) -> None:
    if cells:
        output.say(title, bold=True)
        output.table(headings, cells)
        output.say("")


def _title(row: Row) -> str:
    if row["source"] == "included":
        return f"From {shorten(row['file'])}"
    return {"user": "Your rules", "learned": "Learned", "starter": "Starter rules"}[row["source"]]


def _cells(row: Row) -> tuple[str, str, str, str]:
    return row["condition"], row["action"], _standing(row), _record(row)


def _standing(row: Row) -> str:
    if row.get("enabled") is False:
        return "off"
    if row["mode"] != "suggest":
        standing = str(row["mode"])
    else:
        standing = "suspended" if row.get("suspended") else output.percent(row["confidence"])
    return f"{standing} {row['priority']:+}" if row.get("priority") else standing


def _record(row: Row) -> str:
    if row["source"] == "learned":
        return f"{row.get('seen') or 0} seen"
    counts = {"right": row["right"], "wrong": row["wrong"], "auto": row["automatic"]}
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) or "-"
