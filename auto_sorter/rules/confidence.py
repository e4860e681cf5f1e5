"""How answers change the rules in rules.json."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from auto_sorter.rules.rule import Raw, confidence_of, mode_of, rule_key, source_of

CONFIRMATION_GAIN = 0.2
CORRECTION_FACTOR = 0.7


def credited(rules: list[Raw], changes: Iterable[Sequence[Any]]) -> list[Raw]:
    """Apply each (rule, change, direction). Direction -1 takes a change back.

    `rule` is a rule's key or, for the change "pinned", the whole rule as JSON.
    """
    keyed = [(rule_key(raw), dict(raw)) for raw in rules if source_of(raw) != "learned"]
    for rule, change, direction in changes:
        if change == "pinned":
            _pin(keyed, json.loads(rule), direction)
            continue
        for raw in (raw for key, raw in keyed if key == rule):
            (_confirm if change == "right" else _correct)(raw, direction)
    return [raw for _, raw in keyed]


def _pin(keyed: list[tuple[str, Raw]], pinned: Raw, direction: int) -> None:
    key = rule_key(pinned)
    same = next((raw for other, raw in keyed if other == key), None)
    if same is None:
        if direction > 0:
            keyed.append((key, pinned))
    elif direction > 0:
        same["mode"] = "always"
        same.pop("suspended", None)
        same.pop("source", None)
    elif same == pinned:
        keyed.remove((key, same))
    else:
        same.pop("mode", None)


def _confirm(raw: Raw, direction: int) -> None:
    _set_confidence(raw, 1 - (1 - confidence_of(raw)) * (1 - CONFIRMATION_GAIN) ** direction)
    raw["seen"] = max(0, (raw.get("seen") or 0) + direction)


def _correct(raw: Raw, direction: int) -> None:
    _set_confidence(raw, confidence_of(raw) * CORRECTION_FACTOR**direction)
    if direction > 0 and mode_of(raw) == "always":
        raw.update(mode="suggest", suspended=True)
    elif direction < 0 and raw.get("suspended") and mode_of(raw) == "suggest":
        raw["mode"] = "always"
        del raw["suspended"]


def _set_confidence(raw: Raw, confidence: float) -> None:
    raw["confidence"] = round(min(1.0, max(0.0, confidence)), 4)
