"""`auto-sorter patterns`."""

from auto_sorter.cli.context import open_sorter, report
from auto_sorter.cli.options import command, scope_options
from auto_sorter.cli.render.reports import findings, findings_lines
from auto_sorter.filing.reports import Reports


@command("patterns --days 90")
@scope_options
def patterns(days: float | None, under: str | None) -> None:
    """Show which rules win or fail, and what to do about it."""
    sorter = open_sorter(last_good_rules=True)
    insights = Reports(sorter.store, days, sorter.resolve(under) if under else None)
    root = sorter.store.settings.root
    figures = insights.patterns()
    found = findings(figures, root)
    report(figures | {"findings": found}, *findings_lines(found))
