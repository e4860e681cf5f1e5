"""start, stop, pause, status, service."""

import math
import os
from typing import TYPE_CHECKING

import click

from auto_sorter.cli import output
from auto_sorter.cli.context import chosen_home, command, open_sorter, report
from auto_sorter.files.paths import shorten

if TYPE_CHECKING:
    from auto_sorter.daemon.control import Control


def _control() -> "Control":
    from auto_sorter.daemon.control import Control

    home = chosen_home()
    home.prepare()
    return Control(home)


@command("start")
@click.option("--foreground", is_flag=True, help="Stay attached, as a service manager wants.")
def start(foreground: bool) -> None:
    """Start the daemon, which watches without a terminal."""
    if foreground:
        from auto_sorter.files.system import use_releasable_memory

        use_releasable_memory()
        from auto_sorter.daemon.background import run

        if not run(chosen_home()):
            output.say("The daemon is running already.")
        return
    from auto_sorter.daemon.control import PAUSED

    control = _control()
    settings = open_sorter(last_good_rules=True).store.settings
    control.clear(PAUSED)
    was_running = control.daemon.is_taken()
    pid = control.start()
    folders = ", ".join(shorten(watched.path) for watched in settings.watch)
    state = "The daemon is running already" if was_running else "Started"
    report({"running": True, "pid": pid}, f"{state} (pid {pid}), watching {folders}.")
    for problem in (control.report() or {}).get("problems", []):
        output.warn(problem)


@command("stop")
def stop() -> None:
    """Stop the daemon, after the move in hand."""
    control = _control()
    was_running = control.daemon.is_taken()
    if was_running:
        control.stop()
    report({"running": False}, "Stopped." if was_running else "The daemon is not running.")


@command("pause 30", "pause 0")
@click.argument("minutes", required=False, type=click.FloatRange(0, 10**7))
def pause(minutes: float | None) -> None:
    """Move and announce nothing for a while. 0 resumes.

    With no MINUTES, the pause lasts until `pause 0` or `start`.
    """
    control = _control()
    control.pause(minutes)
    until = control.paused_until()
    report({"paused": until is not None}, f"Paused {_until_text(until)}." if until else "Resumed.")


def _until_text(until: float) -> str:
    return (
        "until `auto-sorter pause 0`" if math.isinf(until) else f"until {output.moment_text(until)}"
    )


@command("status", "status --json")
def status() -> None:
    """Tell what is watched, what waits and what is wrong."""
    from auto_sorter.cli.glance import SENSES, glance

    state = glance(chosen_home())
    running = (
        f"running (pid {state['pid']})"
        if state["running"]
        else "not running; `auto-sorter start` starts it"
    )
    rows = [("Daemon", running)]
    if state["paused"]:
        rows.append(("Paused", _until_text(state["paused_until"] or math.inf)))
    for watched in state["watching"]:
        remarks = [
            "with subfolders" * watched["recursive"],
            "polled" * watched["polling"],
            watched["incident"],
        ]
        rows.append(("Watching", "; ".join(filter(None, [shorten(watched["path"]), *remarks]))))
    hint = "; `auto-sorter sort` asks about them" if state["waiting"] else ""
    rows.append(("Waiting", output.counted(state["waiting"]) + hint))
    for number, (name, is_on) in enumerate(state["senses"].items()):
        how = f"off; `auto-sorter senses {name.replace('_', '-')} on`"
        rows.append(("" if number else "Senses", f"{SENSES[name]}: {'on' if is_on else how}"))
    if state["notifications"]:
        rows.append(("Desktop", f"no notifications: {state['notifications']}"))
    rows.append(("Rules", shorten(os.path.join(state["home"], "rules.json"))))
    rows += (("Problem", problem) for problem in state["problems"])
    report(state, *(f"{title:9} {text}" for title, text in rows))


@command("service install")
@click.argument("action", type=click.Choice(["install", "uninstall"]))
def service(action: str) -> None:
    """Start the daemon at login, or no longer."""
    from pathlib import Path

    from auto_sorter.daemon import service

    home = chosen_home()
    home.prepare()
    told = (service.install if action == "install" else service.uninstall)(Path(home.path))
    report({"installed": action == "install", "message": told}, told)
