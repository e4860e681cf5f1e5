"""The options that commands share, and the worked example in each `--help`."""

import os
from collections.abc import Callable
from typing import Any

import click

Function = Callable[..., Any]

DAYS = click.FloatRange(0, 10**6)


class _Path(click.Path):
    """A path that may start with `~`, which Windows shells leave as it is."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        is_meant_literally = os.path.lexists(value)  # Such as Word's `~$letter.docx`.
        path = value if is_meant_literally else os.path.expanduser(value)
        return super().convert(path, param, ctx)


ANY_PATH = _Path(readable=False)
FOLDER = _Path(file_okay=False, readable=False)


def expand_wildcards(
    context: click.Context, option: click.Parameter, paths: tuple[str, ...]
) -> list[str]:
    """Do for `*.pdf` what Windows shells do not. No name there can hold `*` or `?`."""
    if os.name != "nt":
        return list(paths)
    import glob

    found = []
    for path in paths:
        found += sorted(glob.glob(path.replace("[", "[[]"))) or [path]
    return found


def _remember(context: click.Context, option: click.Parameter, value: object) -> None:
    if value:
        context.meta[str(option.name)] = value


def shared_options(function: Function) -> Function:
    """Add `--home` and `--json`, which may stand before or after the command's name."""
    as_json = click.option(
        "--json", is_flag=True, expose_value=False, callback=_remember, help="Report as JSON."
    )
    home = click.option(
        "--home",
        type=click.Path(),
        metavar="DIR",
        expose_value=False,
        callback=_remember,
        help="Where rules and history are kept.",
    )
    return home(as_json(function))


def scope_options(function: Function) -> Function:
    """Add `--days` and `--under`."""
    days = click.option("--days", type=DAYS, metavar="N", help="Only the last N days.")
    under = click.option("--under", metavar="FOLDER", help="Only this folder and those below it.")
    return days(under(function))


def examples(*lines: str) -> str:
    title = "Example:" if len(lines) == 1 else "Examples:"
    return f"\b\n{title}\n" + "\n".join(f"  auto-sorter {line}" for line in lines)


def command(*example_lines: str, name: str | None = None) -> Callable[[Function], click.Command]:
    """Make a function a command, with the shared options and these examples."""

    def decorate(function: Function) -> click.Command:
        return click.command(name, epilog=examples(*example_lines))(shared_options(function))

    return decorate
