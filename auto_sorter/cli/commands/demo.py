"""`demo`: the whole loop on sample files, with a scratch folder as the home folder."""

import contextlib
import json
import os
import tempfile
from pathlib import Path

from auto_sorter.cli.options import command
from auto_sorter.cli.prompt.interview import Interview
from auto_sorter.cli.prompt.keyboard import Keyboard, Lines, Quit, is_terminal, open_keyboard
from auto_sorter.cli.render import output
from auto_sorter.cli.render.tally import Tally
from auto_sorter.files.item import Item
from auto_sorter.filing.learning import Learning
from auto_sorter.rules.rule import source_of
from auto_sorter.sorter.core import Sorter
from auto_sorter.sorter.setup import set_up
from auto_sorter.storage.home import Home

_FILED = {
    "Recipes/lentil soup.txt": "Recipe. Ingredients: lentils, onion, salt. Simmer for 30 minutes.",
    "Recipes/flatbread.txt": "Recipe. Ingredients: flour, water, salt. Bake for 10 minutes.",
    "Recipes/tomato sauce.txt": "Recipe. Ingredients: tomatoes, onion, oil. Simmer for 20 minutes.",
    "Flat/lease.txt": "Lease agreement for the flat, between landlord and tenant.",
    "Flat/heating repair.txt": "The landlord will have the heating of the flat repaired.",
}
# What is said, the file that arrives, its text, and the answer when nobody is at the keyboard.
_ROUNDS = (
    (
        "Its name says nothing, but its words are like those in one of your folders.",
        *(
            "download (3).txt",
            "Recipe. Ingredients: rice, onion, salt. Simmer for 15 minutes.",
            "y",
        ),
    ),
    (
        "This is a new sort of file. Type a folder for it, such as Documents/Choir.",
        *("choir rehearsal week 1.txt", "Choir rehearsal: sopranos and altos.", "Documents/Choir"),
    ),
    (
        "Another one like it arrives. Your last answer counts already.",
        *("choir rehearsal week 2.txt", "Choir rehearsal: tenors and basses.", "y"),
    ),
)


@command("demo")
def demo() -> None:
    """Try it on sample files in a scratch folder."""
    keyboard = open_keyboard() if is_terminal() else Lines(answer for *_, answer in _ROUNDS)
    with tempfile.TemporaryDirectory(prefix="auto-sorter-demo-") as scratch:
        user = Path(scratch).resolve()
        os.environ.update(HOME=str(user), USERPROFILE=str(user), XDG_DATA_HOME=str(user / ".data"))
        (user / "Downloads").mkdir()
        for name, text in _FILED.items():
            (user / "Documents" / name).parent.mkdir(parents=True, exist_ok=True)
            (user / "Documents" / name).write_text(text)
        home = Home(user / ".auto-sorter")
        set_up(home.path, {"watch": ["~/Downloads"], "learn_from": ["~/Documents"]}, output.warn)
        output.say(
            "This demo works in a scratch folder, and touches none of your files.", bold=True
        )
        with (
            Sorter(home.path, warn=output.warn) as sorter,
            contextlib.suppress(Quit, EOFError, KeyboardInterrupt),
        ):
            _play(sorter, keyboard, user)
    output.say("", "The scratch folder is gone. `auto-sorter` starts on your own Downloads.")


def _play(sorter: Sorter, keyboard: Keyboard, user: Path) -> None:
    study = Learning(sorter.store, sorter.reader, sorter.folders)
    studied = study.run([str(user / "Documents")], quick=True, progress=lambda done, total: None)
    output.say(
        f"It has read {studied.learned} sample files in Documents/Recipes and Documents/Flat."
    )
    tally = Tally(str(user))
    interview = Interview(sorter, keyboard, tally, files_unasked=False)
    for remark, name, text, _ in _ROUNDS:
        (user / "Downloads" / name).write_text(text)
        output.say("", remark, fg="cyan")
        interview.add([Item.at(str(user / "Downloads" / name))])
        interview.run()
    learned = [
        raw for raw in sorter.store.rules_file.document.raw_rules if source_of(raw) == "learned"
    ]
    output.say("", "What it learned is in rules.json, where you can edit it:", fg="cyan")
    rows = (
        (f"{r['type']} {json.dumps(r['pattern'])}", r["destination"], r["seen"]) for r in learned
    )
    output.table(("Rule", "Folder", ">Seen"), rows)
    if tally.done:
        output.say("", "Any move can be undone, along with what it taught:", fg="cyan")
        interview.undo()
