"""The command in a pseudo-terminal, seen through a terminal emulator."""

import contextlib
import os
import time

from support.world import COMMAND

ENTER, ESCAPE, TAB, CLEAR_LINE = "\r", "\x1b", "\t", "\x05\x15"
UP, DOWN, RIGHT, LEFT, HOME, END = (f"\x1b[{letter}" for letter in "ABCDHF")


class Terminal:
    """What a person would see on the screen, and their keyboard."""

    def __init__(self, process, columns, rows):
        import pyte

        self.process = process
        self.screen = pyte.Screen(columns, rows)
        self.screen.write_process_input = process.send  # It answers where the cursor is.
        self._stream = pyte.Stream(self.screen)
        self.printed = ""

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def read(self, seconds):
        """Take in what the program prints. False if it has ended."""
        import pexpect

        try:
            printed = self.process.read_nonblocking(1 << 16, seconds)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        self.printed += printed
        self._stream.feed(printed)
        return True

    def until(self, condition, seconds=60):
        """Wait for the screen's text to meet the condition, and return it."""
        deadline = time.monotonic() + seconds
        while not condition(self.text):
            assert self.read(0.1) and time.monotonic() < deadline, self.text
        return self.text

    def shows(self, *texts):
        return self.until(lambda screen: all(text in screen for text in texts))

    def press(self, keys, *then_shown):
        self.process.send(keys)
        return self.shows(*then_shown)

    def asks(self, question):
        """Wait until the cursor stands after this question, with nothing typed yet."""

        def is_asking(_):
            line = self.screen.display[self.screen.cursor.y].rstrip()
            return question in line and line.endswith("▸")

        return self.until(is_asking)

    def answer(self, question, text):
        """Returns the screen as it was before the answer."""
        shown, before = self.asks(question), len(self.printed)
        self.process.send(text + ENTER)
        self.until(lambda _: "\x1b[?2004l" in self.printed[before:])  # The prompt has ended.
        return shown

    def highlighted(self):
        """The text under the review's cursor."""
        cells = (self.screen.buffer[row] for row in range(self.screen.lines))
        letters = (row[x].data for row in cells for x in sorted(row) if row[x].reverse)
        return "".join(letters).strip()

    def select(self, label):
        """Move the review's cursor down from the top to the row with this text."""
        self.process.send(HOME)
        self.settle()
        while label not in (before := self.highlighted()):
            self.process.send(DOWN)
            self.until(lambda _: self.highlighted() not in ("", before), seconds=10)
            self.settle()

    def settle(self, seconds=0.3):
        """Read until the program has been silent for a moment."""
        length = -1
        while length != len(self.printed):
            length = len(self.printed)
            self.read(seconds)

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.process.setwinsize(rows, columns)

    def ends(self, last_words=""):
        deadline = time.monotonic() + 60
        while self.read(0.1):
            assert time.monotonic() < deadline, self.text
        assert last_words in self.text and "Traceback" not in self.printed, self.text
        assert self.process.wait() == 0


@contextlib.contextmanager
def terminal(world, *arguments, command=COMMAND, columns=80, rows=24):
    import pexpect

    env = os.environ | {"TERM": "xterm", "AUTO_SORTER_HOME": str(world.home)}
    program, *before = map(str, command)
    options = {"encoding": "utf-8", "dimensions": (rows, columns), "cwd": world.root, "env": env}
    with pexpect.spawn(program, [*before, *map(str, arguments)], **options) as process:
        process.delaybeforesend = None
        yield Terminal(process, columns, rows)
