"""`auto-sorter watch`."""

import contextlib

from auto_sorter.cli.context import (
    open_sorter,
)
from auto_sorter.cli.options import command
from auto_sorter.cli.prompt.keyboard import open_keyboard
from auto_sorter.cli.prompt.watching import Watch
from auto_sorter.cli.render import output


@command("watch")
def watch() -> None:
    """Watch in this terminal, and ask about new files."""
    sorter = open_sorter()
    watching = Watch(sorter, open_keyboard())
    with contextlib.suppress(KeyboardInterrupt):
        watching.run()
    output.say(watching.report.summary(sorter.sorting.count_waiting()[0]))
