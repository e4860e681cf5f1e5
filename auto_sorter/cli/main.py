"""The `auto-sorter` command."""

import _thread
import gc
import importlib
import io
import os
import signal
import sys
import threading

import click

from auto_sorter import __version__
from auto_sorter.cli.options import examples, shared_options
from auto_sorter.errors import SorterError, plain_errors

# Each name is a module in commands/ with a command of that name. It is imported only to be run,
# so that `--help` and `status` do not pay for what sorting needs.
COMMANDS = {
    "Sorting": {
        "watch": "Watch in this terminal, and ask about new files.",
        "sort": "Sort what waits, or tidy any folder.",
        "suggest": "Show where files would go, and why. Nothing moves.",
        "teach": "Move a file to a folder, and learn from that.",
        "undo": "Take back the last moves, and what they taught.",
    },
    "In the background": {
        "start": "Start the daemon, which watches without a terminal.",
        "stop": "Stop the daemon.",
        "pause": "Move and announce nothing for a while.",
        "status": "Tell what is watched, what waits and what is wrong.",
        "service": "Start the daemon at login, or no longer.",
    },
    "Looking back": {
        "history": "Find where a file went, by its name, sender or words.",
        "review": "Confirm or correct the latest automatic moves.",
        "stats": "Show how much was sorted, and how well.",
        "patterns": "Show which rules win or fail, and what to do about it.",
        "prune": "Archive old history. What was learned from it stays.",
    },
    "Setting up": {
        "init": "Write rules.json, and learn from the folders that you have.",
        "learn": "Learn from folders that you have filed already.",
        "rules": "Show, check, edit, allow, forget or import rules.",
        "senses": "Turn OCR and the other optional senses on or off.",
        "completion": "Print the script that lets a shell complete commands.",
        "demo": "Try it on sample files in a scratch folder.",
    },
}


def _load(name: str) -> click.Command:
    module = importlib.import_module(f"auto_sorter.cli.commands.{name}")
    command: click.Command = getattr(module, name)
    return command


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in COMMANDS.values() for name in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in self.list_commands(ctx) else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:10}", text) for name, text in section.items()])


@click.group(
    cls=_Commands,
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
        from auto_sorter.cli.commands.init import set_up_once

        set_up_once()
        context.invoke(_load("watch"))


def _prepare_output() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows writes to a pipe in an old code page, which lacks most characters.
            is_old_code_page = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
            encoding = "utf-8" if is_old_code_page else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _repeat_lost_interrupt(lost: sys.UnraisableHookArgs) -> None:
    """Python drops an interrupt that comes while a finalizer runs, and the command would go on."""
    if lost.exc_type is KeyboardInterrupt:
        # From here it would be dropped again.
        threading.Timer(0.01, _thread.interrupt_main, [signal.SIGTERM]).start()
    else:
        sys.__unraisablehook__(lost)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.unraisablehook = _repeat_lost_interrupt
    # Ranking multiplies tiny matrices. A thread for each core would only cost time and memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Loading modules and planning make many small objects, and hardly any garbage.
    gc.set_threshold(300_000)
    _prepare_output()
    try:
        with plain_errors():
            # On Windows, click would take `b[2].txt` for a pattern and `%OS%` for a variable.
            auto_sorter(prog_name="auto-sorter", windows_expand_args=False)
    except SorterError as error:
        from auto_sorter.cli.render import output

        output.complain(error)
    except KeyboardInterrupt:
        pass
    finally:
        gc.freeze()  # Or else Python would search all of them for garbage as it ends.
    sys.exit(1)
