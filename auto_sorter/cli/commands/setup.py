"""init, learn, senses, completion, demo."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from auto_sorter.cli import output
from auto_sorter.cli.context import chosen_home, command, open_sorter, report, wants_json
from auto_sorter.errors import SorterError
from auto_sorter.files.paths import shorten

if TYPE_CHECKING:
    from auto_sorter.sorter.core import Sorter

FOLDER = click.Path(file_okay=False, readable=False)
_SMALLEST_BACKTEST = 20


@command("init", "init --watch ~/Downloads --watch ~/Scans --learn-from ~/Work --yes")
@click.option("--watch", multiple=True, type=FOLDER, metavar="DIR", help="A folder to keep tidy.")
@click.option("--root", type=FOLDER, metavar="DIR", help="Where relative destinations start.")
@click.option(
    "--learn-from", multiple=True, type=FOLDER, metavar="DIR", help="A folder you have filed."
)
@click.option("--yes", "-y", is_flag=True, help="Take the defaults without asking.")
def init(
    watch: Sequence[str] = (),
    root: str | None = None,
    learn_from: Sequence[str] = (),
    yes: bool = False,
) -> None:
    """Write rules.json, and learn from the folders that you have.

    Run again, it changes only the settings that you give.
    """
    from auto_sorter.cli import first_run

    given: dict[str, Any] = {
        "watch": [shorten(os.path.abspath(folder)) for folder in watch],
        "root": root and shorten(os.path.abspath(root)),
        "learn_from": [shorten(os.path.abspath(folder)) for folder in learn_from],
    }
    home = chosen_home()
    first_run.set_up(
        home, {key: value for key, value in given.items() if value}, not (yes or wants_json())
    )
    if not wants_json():
        output.say(f"Your settings and rules are in {shorten(home.rules)}")
    _study(open_sorter(), (), quick=True)


@command("learn", "learn ~/Documents/Work")
@click.argument("folders", nargs=-1, type=FOLDER)
def learn(folders: tuple[str, ...]) -> None:
    """Learn from folders that you have filed already. Nothing moves.

    FOLDERS are those of the setting learn_from if none is given.
    """
    _study(open_sorter(), folders, quick=False)


def _study(sorter: "Sorter", folders: Sequence[str], *, quick: bool) -> None:
    from auto_sorter.filing.learning import Learning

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
    report(studied._asdict(), *lines)


@command("senses", "senses ocr on", "senses meaning on --model ~/models/minilm")
@click.argument("sense", required=False, type=click.Choice(["ocr", "meaning", "browser-history"]))
@click.argument("switch", required=False, type=click.Choice(["on", "off"]))
@click.option("--model", help="For meaning: a Hugging Face name, or a folder.")
def senses(sense: str | None, switch: str | None, model: str | None) -> None:
    """Show the deeper senses, or turn one on or off."""
    from auto_sorter.cli.glance import SENSES, sense_problems
    from auto_sorter.rules.settings import Settings

    store = open_sorter().store
    if sense and switch:
        key, value = sense.replace("-", "_"), switch == "on"
        if model and os.path.isdir(model):
            model = shorten(os.path.abspath(model))
        change = {key: model if key == "meaning" and value and model else value}
        wanted = Settings(change)
        if wanted.meaning and sense_problems(wanted):
            _download(wanted.meaning_model)
        for problem in sense_problems(wanted).values():
            raise SorterError(problem)
        store.rules_file.update(
            lambda document: document.changed(settings=document.raw_settings | change)
        )
    states = {name: bool(getattr(store.settings, name)) for name in SENSES}
    lines = (
        f"{name.replace('_', '-'):16} {'on ' if on else 'off'}  {SENSES[name]}"
        for name, on in states.items()
    )
    report(states, *lines)
    for problem in sense_problems(store.settings).values():
        output.warn(problem)


def _download(model: str) -> None:
    from auto_sorter.senses import meaning

    if meaning.can_download(model):
        output.warn(f"Downloading {model} from huggingface.co, once. Nothing of yours is sent.")
        meaning.download(model)


@command(
    "completion bash >> ~/.bashrc", "completion fish > ~/.config/fish/completions/auto-sorter.fish"
)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that lets a shell complete commands."""
    from click.shell_completion import shell_complete

    group = click.get_current_context().find_root().command
    shell_complete(group, {}, "auto-sorter", "_AUTO_SORTER_COMPLETE", f"{shell}_source")


@command("demo")
def demo() -> None:
    """Try the whole loop on sample files in a scratch folder."""
    from auto_sorter.cli.demo import run

    run()
