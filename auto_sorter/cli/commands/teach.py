"""`auto-sorter teach`."""

import os

import click

from auto_sorter.cli.context import open_sorter, report
from auto_sorter.cli.options import ANY_PATH, command
from auto_sorter.files.paths import shorten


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
