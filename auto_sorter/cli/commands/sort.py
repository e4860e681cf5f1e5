"""`auto-sorter sort`."""

from collections.abc import Sequence

import click

from auto_sorter.cli.context import fail_if, open_sorter, wants_json
from auto_sorter.cli.options import ANY_PATH, command, expand_wildcards
from auto_sorter.cli.prompt.keyboard import open_keyboard
from auto_sorter.cli.prompt.sorting_run import SortingRun
from auto_sorter.cli.render import output

DEFAULT_MIN_CONFIDENCE = 60


@command("sort", "sort --dry-run ~/Desktop", "sort --yes --min-confidence 80")
@click.argument("paths", nargs=-1, type=ANY_PATH, callback=expand_wildcards)
@click.option("--dry-run", "-n", is_flag=True, help="Show the plan; move nothing.")
@click.option("--no-input", is_flag=True, help="Ask nothing; leave the rest.")
@click.option("--yes", "-y", is_flag=True, help="Take first options, unconfirmed; leave the rest.")
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 100),
    metavar="0-100",
    help="For --yes; 60 if not given.",
)
def sort(
    paths: Sequence[str], dry_run: bool, no_input: bool, yes: bool, min_confidence: float | None
) -> None:
    """File what is automatic, and ask about the rest of what waits.

    PATHS are files, or folders to tidy; the watched folders if none is given.
    """
    if min_confidence is not None and not yes:
        raise click.UsageError("--min-confidence sets the bar for --yes; give both.")
    least = DEFAULT_MIN_CONFIDENCE if min_confidence is None else min_confidence
    run = SortingRun(open_sorter(), least / 100 if yes else None, quiet=wants_json())
    asks, is_cut_short = not (dry_run or no_input or yes or wants_json()), False
    try:
        run.gather(paths)
        if dry_run:
            run.rehearse()
        elif asks:
            run.ask(open_keyboard())
        else:
            run.file()
    except KeyboardInterrupt:
        is_cut_short = not asks
    if wants_json():
        output.emit_json(run.as_data(is_dry_run=dry_run))
    elif not dry_run and not run.found_only_errors():
        output.say(run.report.summary(len(run.waiting())))
    fail_if(run.report.errors or is_cut_short)
