"""`auto-sorter teach`."""

import os

import click

from auto_sorter.cli.context import open_sorter, report
from auto_sorter.cli.options import ANY_PATH, FOLDER, command
from auto_sorter.cli.render import output
from auto_sorter.files.paths import shorten


@command("teach lease.pdf Documents/Flat", 'teach scan.pdf "Bills/{year}" --name "Gas.pdf"')
@click.argument("file", type=ANY_PATH)
@click.argument("folder", type=FOLDER)
@click.option("--name", help="The name that it gets there. Without it, it keeps its own.")
def teach(file: str, folder: str, name: str | None) -> None:
    """Move a file to a folder, and learn from that.

    A relative FOLDER starts at the root, as in rules.json; ./ starts here.
    """
    sorter = open_sorter()
    is_from_here = folder.replace("\\", "/").split("/")[0] in (".", "..")
    with output.progress("Moving"):
        moved = str(sorter.teach(file, os.path.abspath(folder) if is_from_here else folder, name))
    where = shorten(moved, sorter.root)
    report({"from": os.path.abspath(file), "to": moved}, f"Filed as {where}, and learned from it.")
