"""The policy: rank actions for some features, and learn from what turns out right."""

import base64
import json
import random
import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from auto_sorter.policy import recency
from auto_sorter.policy.advice import Advice
from auto_sorter.policy.arrays import Array, Floats
from auto_sorter.policy.choice import Choice
from auto_sorter.policy.evidence import Layout, Query, Tallies
from auto_sorter.policy.memory import Memory
from auto_sorter.policy.outcomes import Outcomes
from auto_sorter.policy.recency import Recency
from auto_sorter.policy.trust import Start, Trust

VERSION = 1
SHORTLIST = 40  # Actions weighed in full; this keeps the cost flat however many there are.
_ONE_KIND = Layout({"features": {"features": []}})
_NO_ADVICE = Advice()
_PLAIN_WEIGHTS = {"best": 2.0, "mean": 2.0, "latest_best": 1.5, "seen": 1.0}
_PLAIN_CONSTANT = -2.5


class Weighing(NamedTuple):
    actions: list[str]
    evidence: Floats
    tallies: Tallies

    def standing_for(self, action: str, advice: Advice) -> Array:
        """A mask over the candidates, with a last place for none of them."""
        mask = [advice.stands_for(candidate, action) for candidate in self.actions]
        return np.array([*mask, not any(mask)])


def columns(layout: Layout) -> list[str]:
    """The names of the evidence, before any that advice adds."""
    return [*layout.columns, *recency.COLUMNS]


def _plain_start(layout: Layout) -> Start:
    weights = [_PLAIN_WEIGHTS.get(name.rpartition(".")[2], 0) for name in columns(layout)]
    weights.append(_PLAIN_CONSTANT)
    return Start(np.zeros((len(weights), 0), np.float32), np.array(weights, np.float32))


class Policy:
    """With `actions`, one of them is always right. Without, "none of these" keeps a share."""

    def __init__(
        self,
        actions: Sequence[str] = (),
        *,
        half_life_days: float = 1095,
        layout: Layout = _ONE_KIND,
        start: Start | None = None,
    ) -> None:
        if not half_life_days > 0:
            raise ValueError(f"half_life_days must be above 0, not {half_life_days}")
        self.half_life_days = half_life_days
        self._declared, self._layout = list(actions), layout
        self._start = start or _plain_start(layout)
        self.memory, self._trust = Memory(len(layout.views), {}, {}), Trust(self._start, {})

    def rank(
        self, features: Iterable[str], now: float, advice: Advice = _NO_ADVICE
    ) -> list[Choice]:
        """Best first. It changes nothing."""
        weighing = self.weigh(features, now, advice)
        return self._choices(weighing) if weighing else []

    def sample(
        self, features: Iterable[str], now: float, rng: random.Random, advice: Advice = _NO_ADVICE
    ) -> Choice | None:
        """Draw an action by its probability, in order to explore."""
        choices = self.rank(features, now, advice)
        return rng.choices(choices, [c.probability for c in choices])[0] if choices else None

    def learn(self, features: Sequence[str], action: str, now: float) -> int:
        """This was the right action. Gives the lesson's number, for `unlearn`."""
        self.adapt(features, action, now)
        return self.remember(features, action, now)

    def adapt(
        self, features: Iterable[str], action: str, now: float, advice: Advice = _NO_ADVICE
    ) -> list[Choice]:
        """The half of `learn` that steps the weights. Gives the ranking from before the step."""
        weighing = self.weigh(features, now, advice)
        if not weighing:
            return []
        choices = self._choices(weighing)
        self._trust.step(weighing.evidence, weighing.standing_for(action, advice))
        return choices

    def remember(
        self,
        features: Iterable[str],
        action: str,
        now: float,
        lesson: int | None = None,
        marks: Sequence[bool] = (),
    ) -> int:
        """The half of `learn` that adds to the tallies. It is cheap, and suits old records.

        `marks` are yes-or-no facts, which the memory counts by action for advice to use.
        """
        return self._add(features, action, now, lesson, None, marks)

    def reward(self, features: Iterable[str], action: str, reward: float, now: float) -> int:
        """The action was tried and did this well, from 0 to 1. Gives the lesson's number."""
        if not 0 <= reward <= 1:
            raise ValueError(f"a reward must be from 0 to 1, not {reward}")
        return self._add(features, action, now, None, reward, ())

    def refuse(
        self, features: Iterable[str], action: str, now: float, advice: Advice = _NO_ADVICE
    ) -> None:
        """A bare no: any other outcome would have been better."""
        if weighing := self.weigh(features, now, advice):
            refused = weighing.standing_for(action, advice)
            if not refused[-1]:
                self._trust.step(weighing.evidence, ~refused)

    def use(self, action: str, now: float) -> None:
        """The action was taken, and nobody said whether rightly."""
        self.memory.use(action, now)

    def unlearn(self, lesson: int) -> None:
        """Take a lesson out of the tallies. The weights stay."""
        self.memory.withdraw(lesson)

    def rename(self, old: str, new: str) -> None:
        self.memory.rename(old, new)
        self._declared = list(dict.fromkeys(new if a == old else a for a in self._declared))

    def _add(
        self,
        features: Iterable[str],
        action: str,
        now: float,
        lesson: int | None,
        reward: float | None,
        marks: Sequence[bool],
    ) -> int:
        unique = list(dict.fromkeys(features))
        lesson = len(self.memory.examples) if lesson is None else lesson
        self.memory.add(lesson, unique, self._layout.lengths(unique), action, now, reward, marks)
        return lesson

    def weigh(self, features: Iterable[str], now: float, advice: Advice) -> Weighing | None:
        """The evidence for each candidate; None if there is no candidate."""
        query = Query(self.memory, self._layout, features, now, self.half_life_days)
        lately = Recency(self.memory, now)
        actions = self._shortlist(query, lately, advice)
        if not actions:
            return None
        numbers = np.array([self.memory.number(action) for action in actions])
        muted = {column: m for column, action in enumerate(actions) if (m := advice.muted(action))}
        tallies = Tallies(query, numbers, muted)
        advised = advice.evidence(actions, query, lately)
        parts = tallies.evidence(), lately.evidence(numbers), advised
        return Weighing(actions, np.hstack(parts, dtype=np.float32), tallies)

    def _shortlist(self, query: Query, lately: Recency, advice: Advice) -> list[str]:
        """The actions worth weighing in full: those near the top by any cheap measure."""
        measures = np.vstack([query.votes, query.votes / np.sqrt(query.sizes + 1), lately.nearness])
        promise = (measures / (measures.max(axis=1, keepdims=True) + 1e-9)).sum(axis=0)
        nominees = [*self._declared, *advice.nominees(self.memory.latest(3))]
        chosen = dict.fromkeys(filter(advice.allows, nominees))
        for number in np.argsort(-promise, kind="stable"):
            if len(chosen) >= SHORTLIST:
                break
            action = self.memory.actions[number]
            if (query.sizes[number] or promise[number] > 0) and advice.allows(action):
                chosen[action] = None
        return list(chosen)

    def _choices(self, weighing: Weighing) -> list[Choice]:
        tallies = weighing.tallies
        if tallies.query.matches.records["tried"].any():
            chances = Outcomes(tallies.query, tallies.actions).chance_of_being_best()
        else:
            chances = self._trust.probabilities(weighing.evidence)[:-1]
            if self._declared:
                chances /= chances.sum()
        sizes = tallies.query.sizes[tallies.actions].tolist()
        return [
            Choice(weighing.actions[column], float(chances[column]), sizes[column], tallies, column)
            for column in np.argsort(-chances, kind="stable").tolist()
        ]

    def dump(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """JSON-able state and named arrays. An array named `segment-…` never changes."""
        memory, arrays = self.memory.dump()
        state = {
            "version": VERSION,
            "actions": list(self._declared),
            "half_life_days": self.half_life_days,
            "start": self._fingerprint(),
            "memory": memory,
        }
        return state, arrays | self._trust.dump()

    def load(self, state: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
        """Become what `dump` gave. The arrays may be read-only."""
        if state.get("version") != VERSION:
            raise ValueError(f"unknown snapshot version {state.get('version')!r}")
        if state["start"] != self._fingerprint():
            raise ValueError("the snapshot was made with another layout or other starting weights")
        self._declared, self.half_life_days = list(state["actions"]), state["half_life_days"]
        self.memory = Memory(len(self._layout.views), state["memory"], arrays)
        self._trust = Trust(self._start, arrays)

    def _fingerprint(self) -> int:
        return zlib.crc32(self._start.weights.tobytes())

    def to_json(self) -> str:
        state, arrays = self.dump()
        state["arrays"] = {
            name: [array.dtype.str, array.shape, base64.b64encode(array.tobytes()).decode()]
            for name, array in arrays.items()
        }
        return json.dumps(state)

    @classmethod
    def from_json(
        cls, text: str, *, layout: Layout = _ONE_KIND, start: Start | None = None
    ) -> Self:
        state, policy = json.loads(text), cls(layout=layout, start=start)
        arrays = {
            name: np.frombuffer(base64.b64decode(data), dtype).reshape(shape)
            for name, (dtype, shape, data) in state.get("arrays", {}).items()
        }
        policy.load(state, arrays)
        return policy
