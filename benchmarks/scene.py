"""A scratch user with made-up folders, and the timing of whole commands in it."""

import contextlib
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

SORTER = str(Path(sys.executable).with_name("auto-sorter"))
ENDINGS = ("pdf", "jpg", "png", "zip", "docx", "xlsx", "mp3", "mp4", "txt", "csv")
FOLDERS = 500


class Scene:
    def __init__(self, user: Path, seed: int) -> None:
        self.user, self.inbox, self.home = user, user / "Downloads", user / ".sorter"
        self.inbox.mkdir()
        self.home.mkdir()
        self.random = random.Random(seed)
        self.words = sorted({self.word() for _ in range(40_000)})
        self.random.shuffle(self.words)
        self._zipf = list(itertools.accumulate(1 / n for n in range(1, len(self.words) + 1)))
        self._serial = itertools.count()
        self.topics = {
            f"Documents/{self.words[1000 + n // 20]}/{self.words[2000 + n]}": self.random.sample(
                self.words, 30
            )
            for n in range(FOLDERS)
        }
        desktop = ("XDG_", "DBUS_", "DISPLAY", "WAYLAND_")
        self.env = {name: v for name, v in os.environ.items() if not name.startswith(desktop)}
        self.env |= {"HOME": str(user), "AUTO_SORTER_HOME": str(self.home)}
        self.configure([])

    def word(self) -> str:
        syllables = self.random.randint(2, 4)
        return "".join(
            self.random.choice("bdfgklmnprstvz") + self.random.choice("aeiou")
            for _ in range(syllables)
        )

    def configure(self, rules: list[dict[str, Any]], **settings: Any) -> None:
        chosen = {"watch": ["~/Downloads"], "learn_from": ["~/Documents"]} | settings
        (self.home / "rules.json").write_text(json.dumps({"settings": chosen, "rules": rules}))

    def document(self, folder: Path, topic: str, ending: str = "txt") -> Path:
        """300 words of text, a tenth of them from the topic, under a name that hints at it."""
        own = self.topics[topic]
        name = [
            *self.random.sample(own, 2),
            self.random.choice(self.words),
            str(next(self._serial)),
        ]
        words = self.random.choices(self.words, cum_weights=self._zipf, k=270)
        words += self.random.choices(own, k=30)
        self.random.shuffle(words)
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"{'_'.join(name)}.{ending}"
        path.write_text(" ".join(words))
        return path

    def fill_documents(self, files: int) -> None:
        """Spread evenly over the folders and over three years."""
        for topic in itertools.islice(itertools.cycle(self.topics), files):
            when = time.time() - self.random.uniform(1, 1100) * 86_400
            os.utime(self.document(self.user / topic, topic), (when, when))

    def fill_inbox(self, files: int, keywords: Sequence[str] = ()) -> dict[str, bytes]:
        written = {}
        for _ in range(files):
            parts = [self.random.choice(keywords or self.words), str(next(self._serial))]
            name = f"{'-'.join(parts)}.{self.random.choice(ENDINGS)}"
            written[name] = self.random.randbytes(self.random.randint(200, 4000))
            (self.inbox / name).write_bytes(written[name])
        return written

    def settle(self) -> None:
        """Nothing that was just written is left to slow down what is timed, or to be waited for."""
        os.sync()
        time.sleep(2.1)

    def run(self, *arguments: object, program: str = SORTER) -> tuple[float, float]:
        """The seconds and the peak megabytes of a whole process."""
        started = time.perf_counter()
        quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
        process = subprocess.Popen(
            [program, *map(str, arguments)], env=self.env, cwd=self.user, **quiet
        )
        peak = 0.0
        watcher = threading.Thread(target=process.wait)
        watcher.start()
        while watcher.is_alive():
            peak = max(peak, memory_mb(process.pid, "VmHWM"))
            watcher.join(0.02)
        assert process.returncode == 0, arguments
        return time.perf_counter() - started, peak

    @contextlib.contextmanager
    def daemon(self) -> Iterator[int]:
        try:
            yield json.loads(subprocess.check_output([SORTER, "start", "--json"], env=self.env))[
                "pid"
            ]
        finally:
            self.run("stop")


@contextlib.contextmanager
def scene(seed: int) -> Iterator[Scene]:
    with tempfile.TemporaryDirectory() as user:
        yield Scene(Path(user).resolve(), seed)


def memory_mb(pid: int, field: str = "VmRSS") -> float:
    with contextlib.suppress(OSError):
        for line in Path(f"/proc/{pid}/status").read_text().splitlines():
            if line.startswith(field):
                return int(line.split()[1]) * 1024 / 1e6
    return 0.0


def family_mb(pid: int) -> float:
    """A process and its helpers."""
    children = [
        c
        for task in Path(f"/proc/{pid}/task").iterdir()
        for c in (task / "children").read_text().split()
    ]
    return memory_mb(pid) + sum(family_mb(int(child)) for child in children)


def wait_until(condition: Callable[[], object], every_seconds: float = 0.005) -> None:
    deadline = time.monotonic() + 900
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(every_seconds)
