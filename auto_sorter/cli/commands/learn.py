"""`auto-sorter learn`."""

from collections.abc import Sequence

import click

from auto_sorter.cli.context import open_sorter, report, wants_json
from auto_sorter.cli.options import FOLDER, command
from auto_sorter.cli.render import output

_SMALLEST_BACKTEST = 20


@command("learn", "learn ~/Documents/Work")
@click.argument("folders", nargs=-1, type=FOLDER)
def learn(folders: Sequence[str]) -> None:
    """Learn from folders that you have filed already. Nothing moves.

    FOLDERS are those of the setting learn_from if none is given.
    """
    report(learn_and_tell(folders, quick=False))


def learn_and_tell(folders: Sequence[str], *, quick: bool) -> dict[str, int]:
    """Returns the figures, for `--json`."""
    sorter = open_sorter()
    try:
        with output.progress("Learning") as advance:
            result = sorter.learn(folders, quick=quick, progress=advance)
    except KeyboardInterrupt:
        output.warn("Stopped. `auto-sorter learn` goes on from here.")
        raise click.exceptions.Exit(1) from None
    where = output.counted(result.folders, "folder")
    lines = [f"Learned from {output.counted(result.learned)} in {where}."]
    if not result.learned:
        lines = ["Nothing new to learn from."]
    if result.tested >= _SMALLEST_BACKTEST and result.folders > 1:
        share = output.percent(result.right / result.tested)
        lines.append(
            f"Of your last {result.tested} files, {share} would have been right"
            " at the first choice."
        )
    if result.remaining:
        lines.append(
            f"`auto-sorter learn` reads {output.counted(result.remaining, 'older file')} too."
        )
    if not wants_json():
        output.say(*lines)
    return result._asdict()
