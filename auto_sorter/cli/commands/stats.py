"""`auto-sorter stats`."""

from auto_sorter.cli.context import open_sorter, report
from auto_sorter.cli.options import command, scope_options
from auto_sorter.cli.render import output
from auto_sorter.cli.render.reports import stats_lines


@command("stats", "stats --days 30 --under Documents")
@scope_options
def stats(days: float | None, under: str | None) -> None:
    """Show how much was sorted, and how well."""
    sorter = open_sorter(last_good_rules=True)
    with output.progress("Counting"):
        figures = sorter.reports(days, under).stats()
    report(figures, *stats_lines(figures, sorter.root))
