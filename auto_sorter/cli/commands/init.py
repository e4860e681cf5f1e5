"""`auto-sorter init`."""

import os
from collections.abc import Sequence

import click

from auto_sorter.cli.commands.learn import learn_and_tell
from auto_sorter.cli.context import home_path, report, wants_json
from auto_sorter.cli.options import FOLDER, command
from auto_sorter.cli.prompt.first_run import ask_for_settings
from auto_sorter.cli.prompt.keyboard import is_terminal, open_keyboard
from auto_sorter.cli.render import output
from auto_sorter.files.paths import shorten
from auto_sorter.sorter import setup
from auto_sorter.sorter.status import rules_path


@command("init", "init --watch ~/Downloads --watch ~/Scans --learn-from ~/Work --yes")
@click.option("--watch", multiple=True, type=FOLDER, metavar="DIR", help="A folder to keep tidy.")
@click.option("--root", type=FOLDER, metavar="DIR", help="Where relative destinations start.")
@click.option(
    "--learn-from", multiple=True, type=FOLDER, metavar="DIR", help="A folder you have filed."
)
@click.option("--yes", "-y", is_flag=True, help="Take the defaults without asking.")
def init(watch: Sequence[str], root: str | None, learn_from: Sequence[str], yes: bool) -> None:
    """Write rules.json, and learn from the folders that you have.

    Run again, it changes only the settings that you give.
    """
    given: setup.RawSettings = {}
    if watch:
        given["watch"] = [_as_setting(folder) for folder in watch]
    if root:
        given["root"] = _as_setting(root)
    if learn_from:
        given["learn_from"] = [_as_setting(folder) for folder in learn_from]
    report(_set_up(given, may_ask=not yes))


def set_up_once() -> None:
    """Do what `init` does, if this is the very first run."""
    if not setup.is_set_up(home_path()):
        _set_up({}, may_ask=True)


def _as_setting(folder: str) -> str:
    return shorten(os.path.abspath(folder))


def _set_up(given: setup.RawSettings, *, may_ask: bool) -> dict[str, int]:
    """Returns the figures of what was learned."""
    home = home_path()
    if may_ask and is_terminal() and not wants_json() and not setup.is_set_up(home):
        setup.check_settings(given, {})
        given = ask_for_settings(open_keyboard(), given)
    setup.set_up(home, given, output.warn)
    if not wants_json():
        output.say(f"Your settings and rules are in {shorten(rules_path(home))}")
    return learn_and_tell((), quick=True)
