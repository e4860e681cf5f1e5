"""What a running command can ask for: its home, its sorter, and a way to report."""

from typing import TYPE_CHECKING

import click

from auto_sorter.cli.render import output
from auto_sorter.daemon.control import Control
from auto_sorter.sorter.status import find_home

if TYPE_CHECKING:
    from auto_sorter.sorter.core import Sorter


def wants_json() -> bool:
    return bool(click.get_current_context().meta.get("json"))


def report(data: object, *lines: str) -> None:
    """Print the data if `--json` was given, else the lines."""
    if wants_json():
        output.emit_json(data)
    else:
        output.say(*lines)


def home_path() -> str:
    return find_home(click.get_current_context().meta.get("home"))


def control() -> Control:
    """The way to the daemon."""
    return Control(home_path())


def open_sorter(*, last_good_rules: bool = False) -> Sorter:
    """A sorter that closes with the command. Beside a daemon, it goes by the same rules as that."""
    from auto_sorter.sorter.core import Sorter  # `status` does without it.

    last_good_rules = last_good_rules or control().daemon.is_taken()
    with output.progress("Reading the history"):
        sorter = Sorter(
            home_path(),
            warn=output.warn,
            progress=output.note_progress,
            last_good_rules=last_good_rules,
        )

    def close() -> None:
        with output.progress("Saving"):
            sorter.close()

    click.get_current_context().call_on_close(close)
    return sorter


def fail_if(something_failed: object) -> None:
    if something_failed:
        raise click.exceptions.Exit(1)
