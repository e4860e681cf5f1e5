"""Printing. Names and contents pass through here, and stay text."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from auto_sorter.files.paths import printable, shorten

if TYPE_CHECKING:
    from rich.console import Console

_PROGRESS_AFTER_SECONDS = 0.5


def say(*lines: str, err: bool = False, **style: Any) -> None:
    text = "\n".join(map(printable, lines))
    if lines:
        click.echo(
            click.style(text, **style) if style and not os.environ.get("NO_COLOR") else text,
            err=err,
        )


def warn(message: str) -> None:
    say(message, err=True, fg="yellow")


def complain(message: object) -> None:
    say(f"Error: {message}", err=True, fg="red")


def emit_json(value: object) -> None:
    import json

    click.echo(json.dumps(value, indent=2 if sys.stdout.isatty() else None))


def counted(number: int, noun: str = "file") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float) -> str:
    """Only certainty reads as 100%."""
    return f"{share if share >= 1 else min(share, 0.99):.0%}"


def place_label(path: str, is_trash: bool, root: str) -> str:
    return "the trash" if is_trash else shorten(path, root)


def elided(text: str, most: int) -> str:
    """Cut in the middle, as the end of a path or a name says the most."""
    most = max(most, 12)
    start = most // 3
    return text if len(text) <= most else f"{text[:start]}…{text[start + 1 - most :]}"


def moment_text(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False, stderr=stderr)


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
    """Gives a function to call with what is done and the total. A bar shows if that takes long."""
    show_at = time.monotonic() + _PROGRESS_AFTER_SECONDS if sys.stderr.isatty() else float("inf")
    update: Callable[[int, int], None] | None = None

    def advance(done: int, total: int) -> None:
        nonlocal update
        if update is None and time.monotonic() > show_at:
            from rich.progress import Progress

            bar = stack.enter_context(
                Progress(console=console(stderr=True), transient=True, redirect_stdout=False)
            )
            task = bar.add_task(label)
            update = lambda done, total: bar.update(task, completed=done, total=total)  # noqa: E731
        if update:
            update(done, total)

    with contextlib.ExitStack() as stack:
        yield advance
