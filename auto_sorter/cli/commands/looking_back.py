"""history, review, stats, patterns, prune."""

import contextlib
from typing import TYPE_CHECKING

import click

from auto_sorter.cli import output
from auto_sorter.cli.context import Function, command, open_sorter, report, wants_json

if TYPE_CHECKING:
    from auto_sorter.filing.reports import Reports
    from auto_sorter.sorter.core import Sorter

DAYS = click.FloatRange(0, 10**6)
_REVIEW_DAYS = 7
_HISTORY_LINES = 50


def _scoped(function: Function) -> Function:
    days = click.option("--days", type=DAYS, metavar="N", help="Only the last N days.")
    under = click.option("--under", metavar="FOLDER", help="Only this folder and those below it.")
    return days(under(function))


def _look_back(days: float | None, under: str | None) -> tuple["Sorter", "Reports", str]:
    from auto_sorter.filing.reports import Reports

    sorter = open_sorter(last_good_rules=True)
    insights = Reports(sorter.store, days, sorter.resolve(under) if under else None)
    return sorter, insights, sorter.store.settings.root


@command("history", "history invoice --days 30")
@click.argument("text", default="")
@_scoped
@click.option("--limit", type=click.IntRange(0), metavar="N", help="The newest N; 0 for all.")
def history(text: str, days: float | None, under: str | None, limit: int | None) -> None:
    """Find where files went: moves with TEXT in the name or folder."""
    from auto_sorter.cli.reports import move_data, move_line

    _, insights, root = _look_back(days, under)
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


@command("review", "review --days 30 --under Documents")
@_scoped
def review(days: float | None, under: str | None) -> None:
    """Confirm or correct the automatic moves of the last 7 days.

    Without a terminal it prints a digest, or nothing if there were none.
    """
    from auto_sorter.cli.keyboard import is_terminal, open_keyboard
    from auto_sorter.cli.reports import move_data
    from auto_sorter.cli.review import Review, digest

    days = _REVIEW_DAYS if days is None else days
    sorter, insights, root = _look_back(days, under)
    moves = insights.unreviewed()
    title = f"{output.counted(len(moves), 'move')} of the last {days:g} days went unconfirmed"
    if wants_json():
        output.emit_json([move_data(move) for move in moves])
    elif not is_terminal():
        listed = digest(dict(enumerate(moves)), root, numbered=False)
        output.say(
            *[f"{title}:", *listed, "`auto-sorter review` in a terminal corrects them."]
            * bool(moves)
        )
    elif moves:
        output.say(f"{title}.", bold=True)
        reviewing = Review(sorter, open_keyboard())
        with contextlib.suppress(KeyboardInterrupt, EOFError):
            reviewing.run(moves)
        output.say(f"Confirmed {reviewing.confirmed}, corrected {reviewing.corrected}.")
    else:
        output.say(f"No move of the last {days:g} days needs a review.")


@command("stats", "stats --days 30 --under Documents")
@_scoped
def stats(days: float | None, under: str | None) -> None:
    """Show how much was sorted, and how well."""
    from auto_sorter.cli.reports import stats_lines

    _, insights, root = _look_back(days, under)
    figures = insights.stats()
    report(figures, *stats_lines(figures, root))


@command("patterns --days 90")
@_scoped
def patterns(days: float | None, under: str | None) -> None:
    """Show which rules win or fail, and what to do about it."""
    from auto_sorter.cli.reports import findings, findings_lines

    _, insights, root = _look_back(days, under)
    figures = insights.patterns()
    found = findings(figures, root)
    report(figures | {"findings": found}, *findings_lines(found))


@command("prune --older-than 365")
@click.option(
    "--older-than", "--days", type=DAYS, required=True, metavar="DAYS", help="What to archive."
)
@click.option("--under", metavar="FOLDER", help="Only what is about this folder.")
def prune(older_than: float, under: str | None) -> None:
    """Archive old history. What was learned from it stays."""
    from auto_sorter.filing.forgetting import prune

    sorter = open_sorter(last_good_rules=True)
    with sorter.writing():
        count = prune(sorter.store, older_than, sorter.resolve(under) if under else "")
    report({"archived": count}, f"Archived {output.counted(count, 'record')} of history.")
