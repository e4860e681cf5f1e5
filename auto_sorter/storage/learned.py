"""The learner and the gate as of a place in the history."""

import os
from collections import deque
from hashlib import sha256

from auto_sorter.learner.learner import Learner
from auto_sorter.policy.gate import Gate
from auto_sorter.storage import events, snapshot
from auto_sorter.storage.cursor import Cursor
from auto_sorter.storage.home import Home

VERSION = 2
BACKTEST_FILES = 500


class Learned:
    def __init__(self, home: Home, root: str) -> None:
        self.root = root
        self.learner = Learner(root, home.key)
        self.gate = Gate()
        self.cursor = self.saved_at = Cursor()
        self.backtest: deque[bool] = deque(maxlen=BACKTEST_FILES)
        # A snapshot holds absolute paths and keyed hashes, so it is good only for all of these.
        user_folder = os.path.realpath(os.path.expanduser("~"))
        self._made_for = [VERSION, root, user_folder, sha256(home.key).hexdigest()[:16]]

    def absorb(self, event: events.Event) -> None:
        learner, gate = self.learner, self.gate
        match event:
            case events.Done(used=folder) if folder:
                learner.use(folder, event.time)
                if event.trusted:
                    gate.acted(folder)
            case events.Example():
                self._absorb_example(event)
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

    def _absorb_example(self, example: events.Example) -> None:
        if example.replaces:  # The file was read again. The lesson keeps its number.
            self.learner.unlearn(example.replaces)
        lesson = example.replaces or example.id, example.features, example.folder, example.filed
        if example.train:
            # Filed files have tidy names and many downloads do not, so both are practised.
            first = self.learner.learn(*lesson, hide_name=example.id % 2 == 0)
            self.backtest.append(first == example.folder)
        else:
            self.learner.remember(*lesson)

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
            self.learner.choose_rules()
        elif answer.proposed:
            self.learner.refuse(answer.features, answer.proposed, answer.time)

    @classmethod
    def load(cls, home: Home, root: str) -> Learned:
        """From the snapshot; blank if that is missing or damaged, as the history has it all."""
        learned = cls(home, root)
        try:
            state, arrays = snapshot.load(home.snapshot)
            if state["made_for"] != learned._made_for:
                return learned
            learned.learner.load(state["learner"], arrays)
        except OSError, ValueError:
            return cls(home, root)
        learned.gate = Gate.restore(state["gate"])
        learned.cursor = learned.saved_at = Cursor(*state["cursor"])
        learned.backtest.extend(state["backtest"])
        return learned

    def save(self, home: Home) -> None:
        """The caller holds the lock."""
        learner, arrays = self.learner.dump()
        state = {
            "made_for": self._made_for,
            "cursor": self.cursor,
            "backtest": list(self.backtest),
            "learner": learner,
            "gate": self.gate.dump(),
        }
        snapshot.save(home.snapshot, state, arrays)
        self.saved_at = self.cursor
