"""`auto-sorter learn`."""

import os
from collections.abc import Sequence

import click

from auto_sorter.cli.context import open_sorter, report, wants_json
from auto_sorter.cli.options import FOLDER, command
from auto_sorter.cli.render import output
from auto_sorter.files.paths import shorten
from auto_sorter.filing.learning import Learning

_SMALLEST_BACKTEST = 20


@command("learn", "learn ~/Documents/Work")
@click.argument("folders", nargs=-1, type=FOLDER)
def learn(folders: Sequence[str]) -> None:
    """Learn from folders that you have filed already. Nothing moves.

    FOLDERS are those of the setting learn_from if none is given.
    """
    report(learn_and_tell(folders, quick=False))


def learn_and_tell(folders: Sequence[str], *, quick: bool) -> dict[str, int]:
    sorter = open_sorter()
    roots = [os.path.realpath(folder) for folder in folders]
    for root in () if folders else sorter.store.settings.learn_from:
        if os.path.isdir(root):
            roots.append(root)
        elif not quick:
            output.warn(f"Skipped {shorten(root)}, which is not there.")
    try:
        with output.progress("Learning") as advance:
            studied = Learning(sorter.store, sorter.reader, sorter.folders).run(
                roots, quick, advance
            )
    except KeyboardInterrupt:
        output.warn("Stopped. `auto-sorter learn` goes on from here.")
        raise click.exceptions.Exit(1) from None
    sorter.store.publish()
    where = output.counted(studied.folders, "folder")
    lines = [f"Learned from {output.counted(studied.learned)} in {where}."]
    if not studied.learned:
        lines = ["Nothing new to learn from."]
    if studied.tested >= _SMALLEST_BACKTEST:
        share = output.percent(studied.right / studied.tested)
        lines.append(
            f"Of your last {studied.tested} files, {share} would have been right"
            " at the first choice."
        )
    if studied.remaining:
        lines.append(
            f"`auto-sorter learn` reads {output.counted(studied.remaining, 'older file')} too."
        )
    if not wants_json():
        output.say(*lines)
    return studied._asdict()
