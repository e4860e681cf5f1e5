"""`auto-sorter undo`."""

import click

from auto_sorter.cli.context import fail_if, open_sorter, report, wants_json
from auto_sorter.cli.options import command
from auto_sorter.cli.prompt.keyboard import open_keyboard
from auto_sorter.cli.prompt.undoing import finish_undo
from auto_sorter.cli.render.moves import MoveReport
from auto_sorter.sorter.records import Replaced


@command("undo", "undo 3", "undo --batch")
@click.argument("count", default=1, type=click.IntRange(1, 10**9), metavar="[N]")
@click.option("--batch", is_flag=True, help="Count whole runs, plans or groups, not single files.")
def undo(count: int, batch: bool) -> None:
    """Take back the last N moves, and what they taught."""
    sorter = open_sorter(last_good_rules=True)
    told = MoveReport(sorter, quiet=wants_json())
    moves = sorter.moves.last(count, whole_batches=batch)
    with told.moving(len(moves), "Put back") as on_each:
        filings = sorter.moves.undo(moves, on_each)
    asks = not wants_json() and any(isinstance(filing.error, Replaced) for filing in filings)
    finish_undo(sorter, open_keyboard() if asks else None, told, filings)
    data = [{"from": filing.item.path, "to": filing.target} for filing in told.done]
    lines = [] if filings else ["There is nothing to undo."]
    report({"moves": data, "errors": told.errors}, *lines)
    fail_if(told.errors or len(told.done) < len(filings))
