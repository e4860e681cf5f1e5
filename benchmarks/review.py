"""How long the full-screen review takes to answer each key, from the key to the drawn screen.

python benchmarks/review.py [FILES]
"""

import collections
import datetime
import io
import random
import sys
import tempfile
import time
from pathlib import Path

from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.vt100 import Vt100_Output

from auto_sorter import Sorter
from auto_sorter.cli import sample_files
from auto_sorter.cli.prompt.pile.controls import Controls
from auto_sorter.cli.prompt.pile.screen import Screen
from auto_sorter.files.scratch import use_as_user_folder
from auto_sorter.sorter.setup import set_up

UP, DOWN, RIGHT, LEFT, HOME = (f"\x1b[{letter}" for letter in "ABCDH")
PAGE_DOWN, ENTER = "\x1b[6~", "\r"


def typed(text):
    return [("a typed letter", letter) for letter in text]


ROUND = [
    *[("cursor", key) for key in (HOME, DOWN, DOWN, PAGE_DOWN, UP)],
    *[("accept", "y"), ("undo", "u"), ("leave", "l"), ("undo", "u")],
    *[("split", "s"), ("open an entry", "r"), *typed("s"), ("rename", ENTER)],
    *[("open an entry", "d"), *typed("Documents/Work"), ("redirect", ENTER)],
    *[("cursor", "m"), ("cursor", UP), ("merge", ENTER)],
    *[("cursor", key) for key in (RIGHT, DOWN, PAGE_DOWN)],
    *[("open an entry", "m"), *typed("Documents/Tax"), ("move a file", ENTER)],
    *[("open an entry", "/"), *typed("e"), ("search", ENTER)],
    *[("mark all", "*"), ("keep all names", "k"), ("cursor", LEFT)],
    *[("accept all", "a"), ("confirm", "c"), ("cursor", "n"), ("undo", "u")],
]


def write_pile(folder, count):
    """A tenth are invoices; the rest are notes on one topic for each hundred files."""
    chance = random.Random(0)

    def word():
        return "".join(chance.choice("bdfklmnprst") + chance.choice("aeiou") for _ in range(3))

    topics = [[word() for _ in range(12)] for _ in range(count // 100 + 1)]
    for number in range(count):
        if number % 10:
            words = chance.choice(topics)
            text = " ".join(chance.choices(words, k=80))
            (folder / f"{words[0]} {chance.choice(words)} {number}.txt").write_text(text)
        else:
            day = datetime.date(2026, 1, 1) - datetime.timedelta(days=number // 10)
            (folder / f"download ({number}).pdf").write_bytes(sample_files.invoice(day))


def time_keys(review, keys):
    """Processor seconds, by what the key does."""
    seconds, waiting, pressed = collections.defaultdict(list), iter(keys), None

    def on_drawn(app):
        nonlocal pressed
        if pressed and not arrived:
            return
        if pressed:
            seconds[pressed[0]].append(time.process_time() - pressed[1])
        name, key = next(waiting, (None, None))
        pressed = name and (name, time.process_time())
        arrived.clear()
        if name:
            keyboard.send_text(key)
        elif not app.is_done:
            app.exit()

    arrived = []
    output = Vt100_Output(io.StringIO(), lambda: Size(24, 80), "xterm", enable_cpr=False)
    with create_pipe_input() as keyboard, create_app_session(keyboard, output):
        app = Screen(Controls(review, lambda file: []), lambda: "").app
        app.key_processor.after_key_press += arrived.append
        app.after_render += on_drawn
        app.run()
    return seconds


def main():
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 20_000
    with tempfile.TemporaryDirectory() as scratch:
        user = Path(scratch).resolve()
        use_as_user_folder(str(user))
        set_up(str(user / ".home"), {}, print)
        write_pile(user / "Downloads", count)
        with Sorter(user / ".home") as sorter:
            review = sorter.pile(sorter.sorting.waiting_at(str(user / "Downloads")).items, None)
            print(f"{count:,} files in {len(review.tree()):,} rows")
            for name, taken in time_keys(review, ROUND * 3).items():
                mean, slowest = 1000 * sum(taken) / len(taken), 1000 * max(taken)
                print(f"{name:16} mean {mean:5.1f} ms   slowest {slowest:5.1f} ms")


if __name__ == "__main__":
    main()
