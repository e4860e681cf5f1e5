"""The `auto-sorter` command."""

import io
import os
import signal
import sys

import click

from auto_sorter import __version__
from auto_sorter.cli import output
from auto_sorter.cli.commands import background, looking_back, rules, setup, sorting
from auto_sorter.cli.context import chosen_home, examples, shared_options
from auto_sorter.errors import SorterError, plain_errors

SECTIONS = {
    "Sorting": (sorting.watch, sorting.sort, sorting.suggest, sorting.teach, sorting.undo),
    "In the background": (
        *(background.start, background.stop, background.pause, background.status),
        background.service,
    ),
    "Looking back": (
        *(looking_back.history, looking_back.review, looking_back.stats, looking_back.patterns),
        looking_back.prune,
    ),
    "Setting up": (
        setup.init,
        setup.learn,
        rules.rules,
        setup.senses,
        setup.completion,
        setup.demo,
    ),
}


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{c.name:10}", c.get_short_help_str(66)) for c in commands])


@click.group(
    cls=_Commands,
    commands=[command for commands in SECTIONS.values() for command in commands],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=examples("demo", "sort --dry-run"),
)
@click.version_option(__version__, prog_name="auto-sorter")
@shared_options
@click.pass_context
def auto_sorter(context: click.Context) -> None:
    """Keep your Downloads folder tidy. With no command: set up if need be, then watch."""
    if context.invoked_subcommand is None:
        if not os.path.exists(chosen_home().rules):
            context.invoke(setup.init)
        context.invoke(sorting.watch)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Ranking multiplies tiny matrices. A thread for each core would only cost time and memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with plain_errors():
            auto_sorter(prog_name="auto-sorter")
    except SorterError as error:
        output.complain(error)
    except KeyboardInterrupt:
        pass
    sys.exit(1)
