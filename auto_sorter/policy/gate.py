"""Ranking is not permission: the gate decides whether to act without asking."""

import math
import zlib
from collections.abc import Mapping
from enum import Enum
from types import MappingProxyType
from typing import Any, NamedTuple, Self

CONFIDENT = 0.9  # Answers to proposals at least this sure make up the record.
RECORD_LENGTH = 100
CONFIRMATIONS_TO_REGAIN = 3
MOVES_WATCHED = 50
CORRECTIONS_ALLOWED = 3  # Among the automatic moves watched.
AUDIT_ONE_IN = 20
_Z = 1.645  # One-sided 95%.


class Risk(Enum):
    """How much a wrong action would cost, and so how much evidence it takes."""

    NORMAL = "normal"
    HIGH = "high"


class _Bar(NamedTuple):
    probability: float
    lead: float
    examples: int
    reliability: float


_BARS = {Risk.NORMAL: _Bar(0.95, 0.9, 2, 0.85), Risk.HIGH: _Bar(0.98, 0.96, 8, 0.92)}


class Check(NamedTuple):
    name: str
    actual: float
    required: float
    passed: bool
    text: str  # What to tell a person if it did not pass.


class Report(NamedTuple):
    checks: list[Check]

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    @property
    def summary(self) -> str:
        """The first unmet check, in words."""
        return next((check.text for check in self.checks if not check.passed), "trusted")


def wilson_lower_bound(right: int, total: int) -> float:
    if not total:
        return 0.0
    spread = _Z * math.sqrt(right * (total - right) / total + _Z**2 / 4)
    return (right + _Z**2 / 2 - spread) / (total + _Z**2)


class Gate:
    """The track record on which acting alone is earned, and lost."""

    def __init__(self) -> None:
        self._record: list[tuple[int, bool]] = []  # Lesson, and whether the proposal was right.
        self._regaining: dict[str, list[int]] = {}  # Action -> confirmations since its correction.
        self._corrected_at: list[int] = []
        self._ticks = 0  # Automatic moves and right answers: what corrections age by.

    def answered(self, lesson: int, action: str, probability: float, right: bool) -> None:
        """The user was asked about a proposal whose first choice was `action`."""
        if probability >= CONFIDENT:
            self._record = [*self._record, (lesson, right)][-RECORD_LENGTH:]
            self._ticks += right

    def confirmed(self, lesson: int, action: str) -> None:
        """The user named this action."""
        lessons = self._regaining.get(action)
        if lessons is not None and len(lessons) < CONFIRMATIONS_TO_REGAIN:
            lessons.append(lesson)

    def retract(self, lesson: int) -> None:
        """Take back what an answer earned."""
        self._record = [entry for entry in self._record if entry[0] != lesson]
        for lessons in self._regaining.values():
            if lesson in lessons:
                lessons.remove(lesson)

    def acted(self, action: str) -> None:
        """An action was taken on earned trust. Silence earns nothing more."""
        self._ticks += 1

    def corrected(self, action: str, *, automatic: bool) -> None:
        """Withdraw trust in this action until it has been confirmed again."""
        self._regaining[action] = []
        if automatic:
            self._corrected_at = [*self._corrected_at, self._ticks][-MOVES_WATCHED:]

    def rename(self, old: str, new: str) -> None:
        if old in self._regaining:
            lessons = self._regaining.pop(old)
            self._regaining[new] = min(lessons, self._regaining.get(new, lessons), key=len)

    def judge(
        self,
        action: str,
        probability: float,
        *,
        runner_up: float,
        examples: int,
        risk: Risk = Risk.NORMAL,
        constraints: Mapping[str, bool] = MappingProxyType({}),
        audit_key: str | None = None,
    ) -> Report:
        """Every check, actual against required. A constraint is reported by its name."""
        bar = _BARS[risk]
        checks = [_at_least(name, held, 1, name) for name, held in constraints.items()]
        lead = probability - runner_up
        sure = f"{math.floor(probability * 100)}% sure, needs {bar.probability:.0%}"
        checks += [
            self._track_record(bar.reliability),
            self._recent_corrections(),
            self._regained(action),
            _at_least("examples", examples, bar.examples, f"{examples} of {bar.examples} examples"),
            _at_least("probability", probability, bar.probability, sure),
            _at_least("lead", lead, bar.lead, "a close call"),
        ]
        if audit_key is not None:
            drawn = zlib.crc32(audit_key.encode(errors="surrogatepass")) % AUDIT_ONE_IN == 0
            checks.append(_at_least("audit", not drawn, 1, "a spot check"))
        return Report(checks)

    def _track_record(self, reliability: float) -> Check:
        """Count the right answers, and how many there would be once the bound is reached."""
        outcomes = [right for _, right in self._record]
        actual = required = sum(outcomes)
        while wilson_lower_bound(sum(outcomes), len(outcomes)) < reliability:
            outcomes = [*outcomes, True][-RECORD_LENGTH:]
            required += 1
        return _at_least("record", actual, required, f"{actual} of {required} confirmations")

    def _recent_corrections(self) -> Check:
        count = sum(self._ticks - tick < MOVES_WATCHED for tick in self._corrected_at)
        text = f"{count} recent corrections"
        return Check("corrections", count, CORRECTIONS_ALLOWED, count <= CORRECTIONS_ALLOWED, text)

    def _regained(self, action: str) -> Check:
        required = CONFIRMATIONS_TO_REGAIN if action in self._regaining else 0
        actual = len(self._regaining.get(action, ()))
        text = f"{actual} of {required} confirmations since a correction"
        return _at_least("regained", actual, required, text)

    def dump(self) -> dict[str, Any]:
        return {
            "version": 1,
            "record": [list(entry) for entry in self._record],
            "regaining": {action: list(lessons) for action, lessons in self._regaining.items()},
            "corrected_at": list(self._corrected_at),
            "ticks": self._ticks,
        }

    @classmethod
    def restore(cls, state: Mapping[str, Any]) -> Self:
        if state.get("version") != 1:
            raise ValueError(f"unknown gate snapshot version {state.get('version')!r}")
        gate = cls()
        gate._record = [(lesson, right) for lesson, right in state["record"]]
        gate._regaining = {action: list(ids) for action, ids in state["regaining"].items()}
        gate._corrected_at = list(state["corrected_at"])
        gate._ticks = state["ticks"]
        return gate


def _at_least(name: str, actual: float, required: float, text: str) -> Check:
    return Check(name, actual, required, actual >= required, text)
