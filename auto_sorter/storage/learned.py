"""The learner and the gate as of a place in the history, and their snapshot."""

import contextlib
import json
import os
from collections import deque
from typing import Any

import numpy as np

from auto_sorter.learner.learner import Learner
from auto_sorter.policy.gate import Gate
from auto_sorter.rules.versions import NewerFormat
from auto_sorter.storage import events
from auto_sorter.storage.cursor import Cursor
from auto_sorter.storage.home import Home, drafting, read_bytes

VERSION = 1
BACKTEST_FILES = 500
_STATE = "mind.json"


class Learned:
    def __init__(self, root: str) -> None:
        self.root = root
        self.learner = Learner(root)
        self.gate = Gate()
        self.cursor = Cursor()
        self.backtest: deque[bool] = deque(maxlen=BACKTEST_FILES)
        self.saved_at = Cursor()
        self._lineage = os.urandom(4).hex()  # Array files of one lineage and name are the same.

    def absorb(self, event: events.Event) -> None:
        learner, gate = self.learner, self.gate
        match event:
            case events.Moved(used=folder) if folder:
                learner.use(folder, event.time)
                if event.trusted:
                    gate.acted(folder)
            case events.Example():
                first = learner.learn(
                    event.id, event.features, event.folder, event.filed, train=event.train
                )
                if event.train:
                    self.backtest.append(first == event.folder)
            case events.Answer():
                self._absorb_answer(event)
            case events.Retract():
                learner.unlearn(event.lesson)
                gate.retract(event.lesson)
            case events.Distrust():
                gate.corrected(event.folder, automatic=event.automatic)
            case events.Mute():
                learner.mute(event.condition, event.folder, event.muted)
            case events.Rename():
                learner.rename(event.old, event.new)
                gate.rename(event.old, event.new)

    def _absorb_answer(self, answer: events.Answer) -> None:
        if answer.guess:
            is_right = answer.guess == answer.folder
            self.gate.answered(answer.id, answer.guess, answer.probability, is_right)
        if answer.distrusts:
            self.gate.corrected(answer.distrusts, automatic=answer.overrules_trust)
        if answer.folder:
            self.gate.confirmed(answer.id, answer.folder)
            self.learner.learn(
                answer.id, answer.features, answer.folder, answer.time, meaning=answer.meaning
            )
        elif answer.proposed:
            self.learner.refuse(answer.features, answer.proposed, answer.time)

    @classmethod
    def load(cls, home: Home, root: str) -> "Learned":
        """From the snapshot; blank if that is missing or damaged, as the history has it all."""
        mind, path = cls(root), os.path.join(home.snapshot, _STATE)
        try:
            state = json.loads(read_bytes(path))
            if state["version"] > VERSION:
                raise NewerFormat(path, state["version"])
            if state["version"] == VERSION:
                mind._restore(state, home.snapshot)
        except (OSError, ValueError, LookupError, TypeError, EOFError):
            return cls(root)
        return mind

    def _restore(self, state: dict[str, Any], folder: str) -> None:
        arrays = {
            name: np.asarray(np.load(os.path.join(folder, file), mmap_mode="r"))
            for name, file in state["segments"].items()
        }
        with open(os.path.join(folder, state["arrays"]), "rb") as file:
            arrays |= {name: np.load(file) for name in state["array_names"]}
        self.learner = Learner.restore(self.root, state["learner"], arrays)
        self.gate = Gate.restore(state["gate"])
        self.cursor = Cursor(*state["cursor"])
        self.backtest.extend(state["backtest"])
        self.saved_at, self._lineage = self.cursor, state["lineage"]

    def save(self, home: Home) -> None:
        """The caller holds the lock. Large arrays never change, and are written once."""
        learned, arrays = self.learner.dump()
        segments = {n: f"{self._lineage}-{n}.npy" for n in arrays if n.startswith("segment-")}
        others = [name for name in arrays if name not in segments]
        rest = f"{self._lineage}-{self.cursor.event}-{os.urandom(2).hex()}.npy"
        for file, names in [*((file, [name]) for name, file in segments.items()), (rest, others)]:
            path = os.path.join(home.snapshot, file)
            if not os.path.exists(path):
                with drafting(path) as draft:
                    for name in names:
                        np.save(draft, arrays[name])
        state = {
            "version": VERSION,
            "cursor": self.cursor,
            "lineage": self._lineage,
            "segments": segments,
            "arrays": rest,
            "array_names": others,
            "backtest": list(self.backtest),
            "learner": learned,
            "gate": self.gate.dump(),
        }
        with drafting(os.path.join(home.snapshot, _STATE)) as draft:
            draft.write(json.dumps(state).encode())
        self.saved_at = self.cursor
        for file in set(os.listdir(home.snapshot)) - {rest, *segments.values()}:
            if file.endswith(".npy"):
                with contextlib.suppress(
                    PermissionError
                ):  # Windows, while another process maps it.
                    os.unlink(os.path.join(home.snapshot, file))
