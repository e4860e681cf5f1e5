"""A fresh sorter in a scratch folder that proposes first, and is told the answer afterwards."""

import json
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from auto_sorter import Sorter


class Outcome(NamedTuple):
    first: bool
    top3: bool
    folder_was_empty: bool
    automatic: bool
    seconds: float


class Trial:
    def __init__(self, scratch: Path, senses: dict[str, object]) -> None:
        home, self.inbox, self.root = (scratch / name for name in ("home", "inbox", "root"))
        for folder in (home, self.inbox, self.root):
            folder.mkdir()
        root = str(self.root)
        settings = {"watch": [str(self.inbox)], "root": root, "learn_from": [root], **senses}
        (home / "rules.json").write_text(json.dumps({"settings": settings}))
        self._now = 0.0
        self._used: set[str] = set()
        self.sorter = Sorter(home, clock=lambda: self._now)

    def file(self, path: Path, folder: str, now: float) -> Outcome:
        """A right automatic move gets no confirmation; a wrong one is corrected."""
        self._now, right = now, self.root / folder
        os.utime(path, (now, now))
        start = time.perf_counter()
        proposal = self.sorter.propose(path)
        seconds = time.perf_counter() - start
        options = [option.folder for option in proposal.options]
        first, was_empty = right in options[:1], folder not in self._used
        if proposal.automatic:
            path = self.sorter.apply(proposal)
        if not (proposal.automatic and first):
            self.sorter.teach(path, right)
        self._used.add(folder)
        return Outcome(first, right in options[:3], was_empty, proposal.automatic, seconds)


@contextmanager
def fresh_trial(**senses: object) -> Iterator[Trial]:
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial(Path(scratch).resolve(), senses)
        with trial.sorter:
            yield trial
