"""`auto-sorter patterns`."""

from auto_sorter.cli.context import open_sorter, report
from auto_sorter.cli.options import command, scope_options
from auto_sorter.cli.render import output
from auto_sorter.cli.render.reports import findings, findings_lines


@command("patterns --days 90")
@scope_options
def patterns(days: float | None, under: str | None) -> None:
    """Show which rules win or fail, and what to do about it."""
    sorter = open_sorter(last_good_rules=True)
    with output.progress("Counting"):
        figures = sorter.reports(days, under).patterns()
    found = findings(figures, sorter.root)
    report(figures | {"findings": found}, *findings_lines(found))
