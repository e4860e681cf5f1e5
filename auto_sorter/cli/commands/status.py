"""`auto-sorter status`."""

import math
from typing import Any

from auto_sorter.cli.context import control, home_path, report
from auto_sorter.cli.options import command
from auto_sorter.cli.render import output
from auto_sorter.files.paths import shorten
from auto_sorter.files.trash import where_to_look
from auto_sorter.sorter.status import SENSES, read_status, rules_path


@command("status", "status --json")
def status() -> None:
    """Tell what is watched, what waits and what is wrong."""
    state = _state(home_path())
    report(state, *(f"{title:9} {text}" for title, text in _rows(state)))


def _state(home: str) -> dict[str, Any]:
    with output.progress("Counting"):
        stored = read_status(home, output.warn)
    daemon = control()
    told, until = daemon.report(), daemon.paused_until()
    is_running, told = told is not None, told or {}
    return {
        "running": is_running,
        "pid": told.get("pid"),
        "waiting": stored.waiting,
        "paused": until is not None,
        "paused_until": None if until == math.inf else until,
        "watching": [
            {"path": path, "recursive": recursive, "polling": poll, "incident": ""}
            | told.get("watching", {}).get(path, {})
            for path, recursive, poll in stored.watching
        ],
        "senses": stored.senses,
        "notifications": told.get("notifications"),
        "problems": list(dict.fromkeys(stored.problems + told.get("problems", []))),
        "home": home,
    }


def _rows(state: dict[str, Any]) -> list[tuple[str, str]]:
    if state["running"]:
        rows = [("Daemon", f"running (pid {state['pid']})")]
    else:
        rows = [("Daemon", "not running; `auto-sorter start` starts it")]
    if state["paused"]:
        rows.append(("Paused", output.until_text(state["paused_until"] or math.inf)))
    rows += (("Watching", _watched_text(watched)) for watched in state["watching"])
    hint = "; `auto-sorter sort` asks about them" if state["waiting"] else ""
    rows.append(("Waiting", output.counted(state["waiting"]) + hint))
    for number, (name, is_on) in enumerate(state["senses"].items()):
        how = "on" if is_on else f"off; `auto-sorter senses {name.replace('_', '-')} on`"
        rows.append(("" if number else "Senses", f"{SENSES[name]}: {how}"))
    if state["notifications"]:
        rows.append(("Desktop", f"notifications: {state['notifications']}"))
    rows.append(("Rules", shorten(rules_path(state["home"]))))
    if trash := where_to_look(state["home"]):
        rows.append(("Trash", trash))
    rows += (("Problem", problem) for problem in state["problems"])
    return rows


def _watched_text(watched: dict[str, Any]) -> str:
    parts = [shorten(watched["path"])]
    if watched["recursive"]:
        parts.append("with subfolders")
    if watched["polling"]:
        parts.append("polled")
    if watched["incident"]:
        parts.append(watched["incident"])
    return "; ".join(parts)
