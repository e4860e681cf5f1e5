"""`auto-sorter senses`."""

import os

import click

from auto_sorter.cli.context import home_path, report
from auto_sorter.cli.options import command
from auto_sorter.cli.render import output
from auto_sorter.files.paths import shorten
from auto_sorter.sorter import setup
from auto_sorter.sorter.status import SENSES


@command("senses", "senses ocr on", "senses meaning on --model ~/models/minilm")
@click.argument("sense", required=False, type=click.Choice(["ocr", "meaning", "browser-history"]))
@click.argument("switch", required=False, type=click.Choice(["on", "off"]))
@click.option("--model", help="For meaning: a Hugging Face name, or a folder.")
def senses(sense: str | None, switch: str | None, model: str | None) -> None:
    """Show the optional senses, or turn one on or off."""
    if sense and switch:
        value: bool | str = switch == "on"
        if value and model and sense == "meaning":
            value = shorten(os.path.abspath(model)) if os.path.isdir(model) else model
        setup.switch_sense(home_path(), sense.replace("-", "_"), value, output.warn)
    states, problems = setup.read_senses(home_path())
    lines = (
        f"{name.replace('_', '-'):16} {'on ' if is_on else 'off'}  {SENSES[name]}"
        for name, is_on in states.items()
    )
    report(states, *lines)
    for problem in problems:
        output.warn(problem)
