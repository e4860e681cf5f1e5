"""Printing. Names and contents pass through here, and stay text."""

import contextlib
import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from auto_sorter.files.paths import printable, shorten
from auto_sorter.sorter.percent import percent as percent

if TYPE_CHECKING:
    from rich.console import Console

    from auto_sorter.cli.render.progress import Bar

_bars: list[Bar] = []


def say(*lines: str, err: bool = False, **style: Any) -> None:
    if not lines:
        return
    shown = map(printable, lines)
    if not err and sys.stdout and sys.stdout.isatty():
        shown = map(_broken_at_arrow, shown)
    text = "\n".join(shown)
    click.echo(_styled(text, style), err=err)


def say_in_parts(*parts: tuple[str, dict[str, Any]]) -> None:
    """One line, of texts that each have a style."""
    click.echo("".join(_styled(printable(text), style) for text, style in parts))


def _styled(text: str, style: dict[str, Any]) -> str:
    return click.style(text, **style) if style and not os.environ.get("NO_COLOR") else text


def columns() -> int:
    import shutil  # `status` is quicker without it.

    return shutil.get_terminal_size().columns


def _broken_at_arrow(line: str) -> str:
    """A long move reads better on two lines than wrapped inside a name."""
    is_long_move = " → " in line and len(line) > columns()
    return line.replace(" → ", "\n    → ", 1) if is_long_move else line


def warn(message: str) -> None:
    say(message, err=True, fg="yellow")


def complain(message: object) -> None:
    say(f"Error: {message}", err=True, fg="red")


def emit_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2 if sys.stdout.isatty() else None))


def counted(number: int, noun: str = "file") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some_of(names: Sequence[str], most: int = 3) -> str:
    """The first few, with an ellipsis if there are more."""
    listed = ", ".join(names[:most])
    return f"{listed}, …" if len(names) > most else listed


def size_text(size: int) -> str:
    from rich.filesize import decimal

    return decimal(size, precision=1 if size >= 10**6 else 0)


def place_label(path: str, is_trash: bool, root: str) -> str:
    return "the trash" if is_trash else shorten(path, root)


def moment_text(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def until_text(seconds: float) -> str:
    """How long a pause lasts."""
    return f"until {'`auto-sorter pause 0`' if seconds == float('inf') else moment_text(seconds)}"


def console() -> Console:
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A heading that starts with `>` aligns its column to the right."""
    from rich.table import Table

    grid = Table(
        box=None,
        pad_edge=False,
        header_style="dim",
        show_header=any(h.strip(">") for h in headings),
    )
    for heading in headings:
        is_number = heading.startswith(">")
        grid.add_column(
            heading.lstrip(">"),
            justify="right" if is_number else "left",
            no_wrap=is_number,
            overflow="fold",
        )
    for row in rows:
        grid.add_row(*(printable(str(cell)) for cell in row))
    console().print(grid)


@contextlib.contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Show a bar on a terminal if the block takes long, whether or not it tells how far it is.

    It can tell by calling the function that it is given, with what is done and the total.
    """
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    from auto_sorter.cli.render.progress import Bar

    with contextlib.closing(Bar(label)) as bar:
        _bars.append(bar)
        try:
            yield bar.advance
        finally:
            _bars.remove(bar)


def note_progress(label: str, done: int, total: int) -> None:
    """Let the open bar, if any, tell of a long piece of its work, such as one large copy."""
    for bar in _bars[-1:]:
        bar.advance_piece(label, done, total)
