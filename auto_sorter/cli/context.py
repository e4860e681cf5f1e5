"""What all commands share: the home, `--json`, and a worked example in `--help`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from auto_sorter.cli import output

if TYPE_CHECKING:
    from auto_sorter.sorter.core import Sorter
    from auto_sorter.storage.home import Home

Function = Callable[..., Any]


def _keep(context: click.Context, option: click.Parameter, value: object) -> None:
    if value:
        context.meta[str(option.name)] = value


def shared_options(function: Function) -> Function:
    """They may stand before or after the command's name."""
    for name, extras in (
        ("--json", {"is_flag": True, "help": "Report as JSON."}),
        (
            "--home",
            {"type": click.Path(), "metavar": "DIR", "help": "Where rules and history are kept."},
        ),
    ):
        function = click.option(name, expose_value=False, callback=_keep, **extras)(function)  # type: ignore[arg-type]
    return function


def examples(*lines: str) -> str:
    title = "Example:" if len(lines) == 1 else "Examples:"
    return f"\b\n{title}\n" + "\n".join(f"  auto-sorter {line}" for line in lines)


def command(*example_lines: str, name: str | None = None) -> Callable[[Function], click.Command]:
    return lambda function: click.command(name, epilog=examples(*example_lines))(
        shared_options(function)
    )


def wants_json() -> bool:
    return bool(click.get_current_context().meta.get("json"))


def report(data: object, *lines: str) -> None:
    """The data if `--json` was given, else the lines."""
    if wants_json():
        output.emit_json(data)
    else:
        output.say(*lines)


def chosen_home() -> "Home":
    from auto_sorter.storage.home import Home

    return Home(click.get_current_context().meta.get("home"))


def open_sorter(*, last_good_rules: bool = False) -> "Sorter":
    """It is closed when the command ends. Beside a daemon, it goes by the same rules as that."""
    from auto_sorter.daemon.control import Control
    from auto_sorter.sorter.core import Sorter

    home = chosen_home()
    last_good_rules = last_good_rules or Control(home).daemon.is_taken()
    sorter = Sorter(home.path, warn=output.warn, last_good_rules=last_good_rules)
    return click.get_current_context().with_resource(sorter)


def fail_if(something_failed: object) -> None:
    if something_failed:
        raise click.exceptions.Exit(1)
