"""`auto-sorter history`."""

import sys
from typing import Any

import click

from auto_sorter.cli.context import open_sorter, report, wants_json
from auto_sorter.cli.options import command, scope_options
from auto_sorter.cli.render import output
from auto_sorter.cli.render.reports import history_line, move_data
from auto_sorter.sorter.core import Sorter

_HISTORY_LINES = 50

Entry = tuple[dict[str, Any], bool]  # A move as `--json` gives it, and whether it was to the trash


@command("history", "history acme --days 30")
@click.argument("text", default="")
@scope_options
@click.option("--limit", type=click.IntRange(0), metavar="N", help="The newest N; 0 for all.")
def history(text: str, days: float | None, under: str | None, limit: int | None) -> None:
    """List the latest moves, or find files by TEXT and tell where they are now.

    TEXT is looked for in the names, folders, senders and words of filed and learned files.
    """
    sorter = open_sorter(last_good_rules=True)
    most = limit
    if most is None:
        most = 0 if wants_json() else _HISTORY_LINES
    with output.progress("Searching"):
        if text:
            entries = _search(sorter, text, days, under, most)
        else:
            entries = [(move_data(m), m.trash) for m in sorter.reports(days, under).history(most)]
    lines = [history_line(entry, is_trash, sorter.root) for entry, is_trash in reversed(entries)]
    if limit is None and len(entries) == _HISTORY_LINES:
        lines.insert(0, f"The newest {_HISTORY_LINES}; --limit 0 shows all.")
    report([entry for entry, _ in entries], *lines or ["No such file is on record."])


def _search(
    sorter: Sorter, text: str, days: float | None, under: str | None, most: int
) -> list[Entry]:
    reports = sorter.reports(days, under)
    hits = sorter.history.search(
        text, since=reports.scope.since, under=reports.scope.under, limit=most or sys.maxsize
    )
    moves = reports.moves([hit.move for hit in hits])
    entries = []
    for hit in hits:
        move = moves.get(hit.move)
        data: dict[str, Any] = {"time": hit.time, "to": hit.filed_as}
        data |= move_data(move) if move else {"cause": "learned", "state": "done", "verdict": None}
        data |= {"from": hit.arrived_as, "now": hit.path}
        entries.append((data, bool(move and move.trash)))
    return entries
