"""`auto-sorter service`."""

from pathlib import Path

import click

from auto_sorter.cli.context import chosen_home, report
from auto_sorter.cli.options import command
from auto_sorter.daemon.service import install, uninstall


@command("service install")
@click.argument("action", type=click.Choice(["install", "uninstall"]))
def service(action: str) -> None:
    """Start the daemon at login, or no longer."""
    home = chosen_home()
    home.prepare()
    told = (install if action == "install" else uninstall)(Path(home.path))
    report({"installed": action == "install", "message": told}, told)
