"""`auto-sorter start`."""

import click

from auto_sorter.cli.context import control, home_path, open_sorter, report
from auto_sorter.cli.options import command
from auto_sorter.cli.render import output
from auto_sorter.daemon import memory
from auto_sorter.daemon.control import PAUSED
from auto_sorter.files.paths import shorten


@command("start")
@click.option("--foreground", is_flag=True, help="Stay attached, as a service manager wants.")
def start(foreground: bool) -> None:
    """Start the daemon, which watches without a terminal."""
    if foreground:
        _run_here()
    else:
        _start_detached()


def _run_here() -> None:
    memory.prepare()
    from auto_sorter.daemon.background import run

    if not run(home_path()):
        output.say("The daemon is running already.")


def _start_detached() -> None:
    from auto_sorter.cli.commands.init import set_up_once  # The daemon stays smaller without it.

    set_up_once()
    inboxes = open_sorter(last_good_rules=True).sorting.inboxes()
    daemon = control()
    daemon.clear(PAUSED)
    state = "The daemon is running already" if daemon.daemon.is_taken() else "Started"
    with output.progress("Starting"):
        pid = daemon.start()
    folders = ", ".join(map(shorten, inboxes))
    report({"running": True, "pid": pid}, f"{state} (pid {pid}), watching {folders}.")
    for problem in (daemon.report() or {}).get("problems", []):
        output.warn(problem)
