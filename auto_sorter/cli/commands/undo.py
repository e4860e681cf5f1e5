"""`auto-sorter undo`."""

import click

from auto_sorter.cli.context import fail_if, open_sorter, report, wants_json
from auto_sorter.cli.options import command
from auto_sorter.cli.render.tally import Tally
from auto_sorter.filing.undo import last_moves


@command("undo", "undo 3", "undo --batch")
@click.argument("count", default=1, type=click.IntRange(1, 10**9), metavar="[N]")
@click.option("--batch", is_flag=True, help="Count whole runs or groups, not single files.")
def undo(count: int, batch: bool) -> None:
    """Take back the last N moves, and what they taught."""
    sorter = open_sorter(last_good_rules=True)
    tally = Tally(sorter.store.settings.root, quiet=wants_json())
    with sorter.writing():
        moves = last_moves(sorter.store.database, count, whole_batches=batch)
        with tally.moving(len(moves), "Put back") as on_each:
            orders = sorter.undo_moves(moves, on_each)
    tally.add(orders, "Put back")
    data = [{"from": order.item.path, "to": order.target} for order in tally.done]
    report({"moves": data, "errors": tally.errors}, *["There is nothing to undo."] * (not orders))
    fail_if(len(tally.done) < len(orders))
