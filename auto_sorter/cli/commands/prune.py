"""`auto-sorter prune`."""

import click

from auto_sorter.cli.context import open_sorter, report
from auto_sorter.cli.options import DAYS, command
from auto_sorter.cli.render import output


@command("prune --older-than 365")
@click.option(
    "--older-than", "--days", type=DAYS, required=True, metavar="DAYS", help="What to archive."
)
@click.option("--under", metavar="FOLDER", help="Only what is about this folder.")
def prune(older_than: float, under: str | None) -> None:
    """Archive old history. What was learned from it stays."""
    sorter = open_sorter(last_good_rules=True)
    with output.progress("Archiving"):
        count = sorter.history.prune(older_than, sorter.resolve(under) if under else "")
    report({"archived": count}, f"Archived {output.counted(count, 'record')} of history.")
