"""watch, sort, suggest, teach, undo."""

import contextlib
import os
from typing import TYPE_CHECKING

import click

from auto_sorter.cli import output
from auto_sorter.cli.context import command, fail_if, open_sorter, report, wants_json
from auto_sorter.errors import SorterError
from auto_sorter.files.paths import shorten

if TYPE_CHECKING:
    from auto_sorter.filing.proposal import Proposal

ANY_PATH = click.Path(readable=False)
DEFAULT_MIN_CONFIDENCE = 60


@command("watch")
def watch() -> None:
    """Watch in this terminal, and ask about new files."""
    from auto_sorter.cli.keyboard import open_keyboard
    from auto_sorter.cli.watching import Watch

    sorter = open_sorter()
    watching = Watch(sorter, open_keyboard())
    with contextlib.suppress(KeyboardInterrupt):
        watching.run()
    output.say(watching.tally.summary(sorter.inboxes().count()[0]))


@command("sort", "sort --dry-run ~/Desktop", "sort --yes --min-confidence 80")
@click.argument("paths", nargs=-1, type=ANY_PATH)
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
    paths: tuple[str, ...], dry_run: bool, no_input: bool, yes: bool, min_confidence: float | None
) -> None:
    """File what is automatic, and ask about the rest of what waits.

    PATHS are files, or folders to tidy; the watched folders if none is given.
    """
    import gc

    from auto_sorter.cli.keyboard import open_keyboard
    from auto_sorter.cli.sorting_run import SortingRun

    if min_confidence is not None and not yes:
        raise click.UsageError("--min-confidence sets the bar for --yes; give both.")
    least = DEFAULT_MIN_CONFIDENCE if min_confidence is None else min_confidence
    gc.set_threshold(100_000)  # A large plan is many small objects, none of them garbage.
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
        output.say(run.tally.summary(len(run.waiting())))
    fail_if(run.tally.errors or is_cut_short)


@command("suggest ~/Downloads/invoice.pdf")
@click.argument("files", nargs=-1, required=True, type=ANY_PATH)
def suggest(files: tuple[str, ...]) -> None:
    """Show where files would go, and why. Nothing moves."""
    from auto_sorter.cli.card import describe_options

    sorter, proposals = open_sorter(), []
    for file in files:
        try:
            proposals.append(proposal := sorter.propose(file))
        except SorterError as error:
            output.complain(error)
            continue
        if not wants_json():
            output.say(proposal.item.name, bold=True)
            output.say(*describe_options(proposal, sorter.store.settings.root))
    report([_as_data(proposal) for proposal in proposals])
    fail_if(len(proposals) < len(files))


def _as_data(proposal: "Proposal") -> dict[str, object]:
    return {
        "file": proposal.item.path,
        "automatic": proposal.automatic,
        "options": [
            {"folder": o.place, "probability": o.probability, "reasons": o.reasons, "name": o.name}
            for o in proposal.options
        ],
        "asking": proposal.asking or None,
        "duplicate_of": proposal.duplicate_of,
        "notes": proposal.notes,
    }


@command("teach ~/Downloads/lease.pdf Documents/Flat")
@click.argument("file", type=ANY_PATH)
@click.argument("folder", type=click.Path(file_okay=False, readable=False))
def teach(file: str, folder: str) -> None:
    """Move a file to a folder, and learn from that.

    A relative FOLDER starts at the root, as in rules.json; ./ starts here.
    """
    sorter = open_sorter()
    is_from_here = folder.replace("\\", "/").split("/")[0] in (".", "..")
    moved = str(sorter.teach(file, os.path.abspath(folder) if is_from_here else folder))
    where = shorten(moved, sorter.store.settings.root)
    report({"from": os.path.abspath(file), "to": moved}, f"Filed as {where}, and learned from it.")


@command("undo", "undo 3", "undo --batch")
@click.argument("count", default=1, type=click.IntRange(1, 10**9), metavar="[N]")
@click.option("--batch", is_flag=True, help="Count whole runs or groups, not single files.")
def undo(count: int, batch: bool) -> None:
    """Take back the last N moves, and what they taught."""
    from auto_sorter.cli.tally import Tally
    from auto_sorter.filing.undo import last_moves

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
