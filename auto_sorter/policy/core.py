"""The policy: rank actions for some features, and learn from what turns out right."""

import base64
import json
import random
import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np

from auto_sorter.policy import version_1
from auto_sorter.policy.advice import Advice
from auto_sorter.policy.arrays import Array
from auto_sorter.policy.candidates import Candidates, columns, shortlist
from auto_sorter.policy.choice import Choice
from auto_sorter.policy.layout import Coded, Layout
from auto_sorter.policy.memory import Memory
from auto_sorter.policy.outcomes import Outcomes
from auto_sorter.policy.query import Query
from auto_sorter.policy.recency import Recency
from auto_sorter.policy.weights import StartingWeights, Weights

VERSION = 2
_ONE_KIND = Layout({"features": {"features": []}})
_NO_ADVICE = Advice()
_PLAIN_WEIGHTS = {"best": 2.0, "mean": 2.0, "latest_best": 1.5, "seen": 1.0}
_PLAIN_CONSTANT = -2.5


def _plain_start(layout: Layout) -> StartingWeights:
    weights = [_PLAIN_WEIGHTS.get(name.rpartition(".")[2], 0) for name in columns(layout)]
    weights.append(_PLAIN_CONSTANT)
    return StartingWeights(np.zeros((len(weights), 0), np.float32), np.array(weights, np.float32))


def _outcome(candidates: Candidates, action: str) -> Array:
    """A mask over the candidates, with a last place for none of them."""
    mask = [candidate == action for candidate in candidates.actions]
    return np.array([*mask, not any(mask)])


class Policy:
    """With `actions`, one of them is always right. Without, "none of these" keeps a share."""

    def __init__(
        self,
        actions: Sequence[str] = (),
        *,
        half_life_days: float = 1095,
        layout: Layout = _ONE_KIND,
        start: StartingWeights | None = None,
    ) -> None:
        if not half_life_days > 0:
            raise ValueError(f"half_life_days must be above 0, not {half_life_days}")
        self.half_life_days = half_life_days
        self._declared, self._layout = list(actions), layout
        self._start = start or _plain_start(layout)
        self.memory = Memory(len(layout.views), {}, {})
        self.weights = Weights(self._start, {})

    def rank(
        self, features: Iterable[str], now: float, advice: Advice = _NO_ADVICE
    ) -> list[Choice]:
        """Best first. It changes nothing."""
        candidates = self.candidates(features, now, advice)
        return self._choices(candidates) if candidates else []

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
        candidates = self.candidates(features, now, advice)
        if not candidates:
            return []
        choices = self._choices(candidates)
        self.weights.step(candidates.evidence, _outcome(candidates, action))
        return choices

    def remember(
        self,
        features: Iterable[str] | Coded,
        action: str,
        now: float,
        lesson: int | None = None,
        flags: Sequence[bool] = (),
    ) -> int:
        """The half of `learn` that adds to the tallies. It is cheap, and suits old records.

        `flags` are yes-or-no facts, which the memory counts by action for advice to use.
        """
        return self._add(features, action, now, lesson, None, flags)

    def reward(self, features: Iterable[str], action: str, reward: float, now: float) -> int:
        """The action was tried and did this well, from 0 to 1. Gives the lesson's number."""
        if not 0 <= reward <= 1:
            raise ValueError(f"a reward must be from 0 to 1, not {reward}")
        return self._add(features, action, now, None, reward, ())

    def refuse(
        self, features: Iterable[str], action: str, now: float, advice: Advice = _NO_ADVICE
    ) -> None:
        """A bare no: any other outcome would have been better."""
        candidates = self.candidates(features, now, advice)
        if candidates and action in candidates.actions:
            self.weights.step(candidates.evidence, ~_outcome(candidates, action))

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
        features: Iterable[str] | Coded,
        action: str,
        now: float,
        lesson: int | None,
        reward: float | None,
        flags: Sequence[bool],
    ) -> int:
        coded = self._layout.encode(features)
        lesson = len(self.memory.examples) if lesson is None else lesson
        self.memory.add(
            lesson, coded.codes, self._layout.lengths(coded), action, now, reward, flags
        )
        return lesson

    def candidates(
        self, features: Iterable[str] | Coded, now: float, advice: Advice
    ) -> Candidates | None:
        """The actions worth weighing, with their evidence; None if there is none."""
        coded = self._layout.encode(features)
        query = Query(self.memory, self._layout, coded, now, self.half_life_days)
        lately = Recency(self.memory, now)
        actions = shortlist(query, lately, self._declared, advice)
        return Candidates(actions, query, lately, advice) if actions else None

    def _choices(self, candidates: Candidates) -> list[Choice]:
        tallies = candidates.tallies
        if tallies.query.matches.records["tried"].any():
            chances = Outcomes(tallies.query, tallies.actions).chance_of_being_best()
        else:
            chances = self.weights.probabilities(candidates.evidence)[:-1]
            if self._declared:
                chances /= chances.sum()
        actions, sizes = candidates.actions, candidates.sizes.tolist()
        return [
            Choice(actions[column], float(chances[column]), sizes[column], tallies, column)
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
        return state, arrays | self.weights.dump()

    def load(self, state: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
        """Become what `dump` gave. The arrays may be read-only."""
        if state.get("version") == 1:
            state, arrays = version_1.upgrade(state, arrays, self._layout)
        elif state.get("version") != VERSION:
            raise ValueError(f"unknown snapshot version {state.get('version')!r}")
        elif state["start"] != self._fingerprint():
            raise ValueError("the snapshot was made with another layout or other starting weights")
        self._declared, self.half_life_days = list(state["actions"]), state["half_life_days"]
        self.memory = Memory(len(self._layout.views), state["memory"], arrays)
        self.weights = Weights(self._start, arrays)

    def _fingerprint(self) -> int:
        return zlib.crc32(self._start.weights.tobytes() + repr(self._layout).encode())

    def to_json(self) -> str:
        state, arrays = self.dump()
        state["arrays"] = {
            name: [array.dtype.str, array.shape, base64.b64encode(array.tobytes()).decode()]
            for name, array in arrays.items()
        }
        return json.dumps(state)

    @classmethod
    def from_json(
        cls, text: str, *, layout: Layout = _ONE_KIND, start: StartingWeights | None = None
    ) -> Self:
        state, policy = json.loads(text), cls(layout=layout, start=start)
        arrays = {
            name: np.frombuffer(base64.b64decode(data), dtype).reshape(shape)
            for name, (dtype, shape, data) in state.get("arrays", {}).items()
        }
        policy.load(state, arrays)
        return policy
