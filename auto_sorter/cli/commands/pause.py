"""`auto-sorter pause`."""

import click

from auto_sorter.cli.context import control, report
from auto_sorter.cli.options import command
from auto_sorter.cli.render import output


@command("pause 30", "pause 0")
@click.argument("minutes", required=False, type=click.FloatRange(0, 10**7))
def pause(minutes: float | None) -> None:
    """Move and announce nothing for a while. 0 resumes.

    With no MINUTES, the pause lasts until `pause 0` or `start`.
    """
    daemon = control()
    daemon.pause(minutes)
    until = daemon.paused_until()
    report(
        {"paused": until is not None},
        f"Paused {output.until_text(until)}." if until else "Resumed.",
    )
