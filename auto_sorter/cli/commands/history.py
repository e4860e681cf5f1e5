"""`auto-sorter history`."""

import click

from auto_sorter.cli.context import open_sorter, wants_json
from auto_sorter.cli.options import command, scope_options
from auto_sorter.cli.render import output
from auto_sorter.cli.render.reports import move_data, move_line
from auto_sorter.filing.reports import Reports

_HISTORY_LINES = 50


@command("history", "history invoice --days 30")
@click.argument("text", default="")
@scope_options
@click.option("--limit", type=click.IntRange(0), metavar="N", help="The newest N; 0 for all.")
def history(text: str, days: float | None, under: str | None, limit: int | None) -> None:
    """Find where files went: moves with TEXT in the name or folder."""
    sorter = open_sorter(last_good_rules=True)
    insights = Reports(sorter.store, days, sorter.resolve(under) if under else None)
    root = sorter.store.settings.root
    most = limit if limit is not None else 0 if wants_json() else _HISTORY_LINES
    moves = insights.history(text, most)
    if wants_json():
        output.emit_json([move_data(move) for move in moves])
        return
    if limit is None and len(moves) == most:
        output.say(f"The newest {most}; --limit 0 shows all.", dim=True)
    output.say(
        *[move_line(move, root) for move in reversed(moves)] or ["No such move is on record."]
    )
