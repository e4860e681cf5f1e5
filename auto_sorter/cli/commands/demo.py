"""`auto-sorter demo`."""

import contextlib
import datetime
import os
import tempfile
from pathlib import Path

from auto_sorter.cli import sample_files
from auto_sorter.cli.options import command
from auto_sorter.cli.prompt.interview import Interview
from auto_sorter.cli.prompt.keyboard import Keyboard, Lines, Quit, is_terminal, open_keyboard
from auto_sorter.cli.render import output
from auto_sorter.cli.render.moves import MoveReport
from auto_sorter.files.item import Item
from auto_sorter.files.scratch import use_as_user_folder
from auto_sorter.sorter.core import Sorter
from auto_sorter.sorter.setup import set_up

_SCRIPT = ("all", "s", "y")  # The answers when nobody is at the keyboard


@command("demo")
def demo() -> None:
    """Turn a pile of sample files into a tree, in a scratch folder."""
    keyboard = open_keyboard() if is_terminal() else Lines(_SCRIPT)
    with tempfile.TemporaryDirectory(prefix="auto-sorter-demo-") as scratch:
        user = Path(scratch).resolve()
        use_as_user_folder(str(user))
        for name in ("Downloads", "Documents"):
            (user / name).mkdir(exist_ok=True)
        home = str(user / ".auto-sorter")
        set_up(home, {"watch": ["~/Downloads"], "learn_from": ["~/Documents"]}, output.warn)
        with (
            Sorter(home, warn=output.warn) as sorter,
            contextlib.suppress(Quit, EOFError, KeyboardInterrupt),
        ):
            _play(sorter, keyboard, user)
    output.say("", "The scratch folder is gone. `auto-sorter` starts on your own Downloads.")


def _play(sorter: Sorter, keyboard: Keyboard, user: Path) -> None:
    inbox, year = user / "Downloads", datetime.date.today().year - 1
    sample_files.write_pile(inbox, year)
    pile = sorter.sorting.waiting_at(str(inbox)).items
    output.say("This demo works in a scratch folder, and touches none of your files.", bold=True)
    names = output.some_of(sorted(item.name for item in pile)[::9], 4)
    _tell(f"Its Downloads holds {len(pile)} files, and there is no filing system yet:")
    output.say(f"  {names}")
    if keyboard.is_person:
        keyboard.ask("Enter shows the plan. There, try a, then c and y ▸ ")
    report = MoveReport(sorter)
    interview = Interview(sorter, keyboard, report)
    interview.questions.add_pile(pile)
    interview.run()
    if report.done:
        _tell("The pile has become a tree:")
        output.say(*_tree_lines(user / "Documents"))
    _tell("A month later, the next invoice arrives. It goes and is named like the others.")
    arrival = inbox / "download.pdf"
    arrival.write_bytes(sample_files.invoice(datetime.date(year, 11, 7)))
    interview.questions.add([Item.at(str(arrival))])
    interview.run()
    _tell("Any answer can be taken back, along with what it taught:")
    interview.undo()


def _tell(remark: str) -> None:
    output.say("", remark, fg="cyan")


def _tree_lines(top: Path) -> list[str]:
    lines = []
    for folder, _, names in sorted(os.walk(top)):
        depth = len(Path(folder).relative_to(top).parts)
        label = f"{'  ' * (depth + 1)}{Path(folder).name}/"
        files = f"{output.counted(len(names))}, such as {min(names)}" if names else ""
        lines.append(f"{label:24} {files}".rstrip())
    return lines
