"""Makes review.svg and prompt.svg from `auto-sorter demo`, as a terminal of 80 by 24 shows it.

python docs/make_pictures.py
"""

import io
import itertools
import sys
import types
from pathlib import Path

from rich.console import Console
from rich.style import Style
from rich.text import Text

DOCS = Path(__file__).parent
sys.path.insert(0, str(DOCS.parent / "tests"))

from support.terminal import terminal  # noqa: E402

COLOURS = {"default": None, "brown": "yellow", "brightblack": "bright_black"}  # pyte's, as rich's


def save(name, screen, rows):
    console = Console(file=io.StringIO(), record=True, width=screen.columns)
    for row in rows:
        line = Text(no_wrap=True)
        for cell in (screen.buffer[row][column] for column in range(screen.columns)):
            colour = COLOURS.get(cell.fg, cell.fg)
            line.append(cell.data, Style(color=colour, bold=cell.bold, reverse=cell.reverse))
        line.spans = list(joined(line.spans))
        console.print(line)
    picture = console.export_svg(title="auto-sorter", unique_id=name)
    # The picture must not make a reader's browser fetch a font.
    before, _, rest = picture.partition("@font-face")
    (DOCS / f"{name}.svg").write_text(before + rest[rest.index(f".{name}-matrix") :], "utf-8")


def joined(spans):
    for _, run in itertools.groupby(spans, lambda span: span.style):
        run = list(run)
        yield run[0]._replace(end=run[-1].end)


def main():
    with terminal(types.SimpleNamespace(root=DOCS, home=""), "demo") as demo:
        demo.answer("Enter shows the plan", "")
        demo.shows("Plan for")
        demo.press("yyy", "18 accepted")
        demo.settle()
        save("review", demo.screen, range(demo.screen.lines))
        demo.press("acy")
        demo.answer("Ask about the other", "n")
        lines = demo.asks("Move to 1?").splitlines()
        first = next(row for row, line in enumerate(lines) if line.startswith("download.pdf"))
        save("prompt", demo.screen, range(first, demo.screen.cursor.y + 1))
        demo.answer("Move to 1?", "y")
        demo.ends()


if __name__ == "__main__":
    main()
