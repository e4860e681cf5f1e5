"""`auto-sorter service`."""

import click

from auto_sorter.cli.commands.init import set_up_once
from auto_sorter.cli.context import home_path, report
from auto_sorter.cli.options import command
from auto_sorter.daemon.service import install, uninstall


@command("service install")
@click.argument("action", type=click.Choice(["install", "uninstall"]))
def service(action: str) -> None:
    """Start the daemon at login, or no longer."""
    if action == "install":
        set_up_once()
        told = install(home_path())
    else:
        told = uninstall(home_path())
    report({"installed": action == "install", "message": told}, told)
