"""From one rule as it is written to a Rule, or to everything that is wrong with it."""

from collections.abc import Callable, Collection
from typing import Any

from auto_sorter.rules.condition import Condition
from auto_sorter.rules.conditions import TYPES
from auto_sorter.rules.jsontext import Mistake, Place, unknown
from auto_sorter.rules.rule import Raw, Rule, mode_of, source_of
from auto_sorter.rules.steps import MAX_STEPS, StepTemplate, parse_step
from auto_sorter.rules.templates import Destination, NewName

MAX_CONDITION_DEPTH = 8
MAX_PATTERN_CHARACTERS = 20_000
MAX_PRIORITY = 1_000_000
MODES = ("suggest", "always", "never")
SOURCES = ("starter", "learned", "included")
CONDITION_KEYS = ("type", "pattern", "or", "and", "unless")
ACTION_KEYS = ("destination", "rename", "then")
RULE_KEYS = (
    *CONDITION_KEYS,
    *ACTION_KEYS,
    *("mode", "priority", "enabled", "confidence", "seen", "source", "suspended", "note"),
)


class BadRule(ValueError):
    def __init__(self, mistakes: list[Mistake]) -> None:
        super().__init__("; ".join(map(str, mistakes)))
        self.mistakes = mistakes


def parse_rule(raw: Any) -> Rule:
    """Raises BadRule with everything that is wrong."""
    reader = _Reader()
    condition = reader.condition(raw, RULE_KEYS, ())
    if not isinstance(raw, dict):
        raise BadRule(reader.mistakes)
    parts = condition.wanted_parts() if condition else ()
    groups = [group for part in parts for group in part.test.groups]
    destination = rename = None
    acts_in_place = bool(raw.get("then") or raw.get("rename")) and mode_of(raw) != "never"
    if raw.get("destination") is not None or not acts_in_place:
        destination = reader.text(raw, ("destination",), lambda text: Destination(text, groups))
    if raw.get("rename") is not None:
        rename = reader.text(raw, ("rename",), lambda text: NewName(text, groups))
    steps = reader.steps(raw, groups)
    reader.check_options(raw)
    if reader.mistakes or condition is None:
        raise BadRule(reader.mistakes)
    return Rule(raw, condition, destination, rename, steps)


class _Reader:
    """Goes on after a mistake, so that all of them are told at once."""

    def __init__(self) -> None:
        self.mistakes: list[Mistake] = []

    def condition(self, raw: Any, keys: tuple[str, ...], place: Place) -> Condition | None:
        if not isinstance(raw, dict):
            self._wrong('write this as {"type": "keyword", "pattern": "invoice"}', *place)
            return None
        if len(place) > 2 * MAX_CONDITION_DEPTH:
            self._wrong(f"conditions nest over {MAX_CONDITION_DEPTH} deep; flatten them", *place)
            return None
        self.mistakes += [unknown("key", key, keys, *place, key) for key in raw if key not in keys]
        name = self.text(raw, (*place, "type"), _type_name)
        pattern = self.text(raw, (*place, "pattern"), str)
        test = self.text(raw, (*place, "pattern"), TYPES[name]) if name and pattern else None
        alternatives = self._conditions(raw, "or", place)
        required = self._conditions(raw, "and", place)
        excluded = self._conditions(raw, "unless", place)
        if name is None or pattern is None or test is None:
            return None
        return Condition(name, pattern, test, alternatives, required, excluded)

    def _conditions(self, raw: Raw, key: str, place: Place) -> list[Condition]:
        if raw.get(key) is None:
            return []
        parts = (
            self.condition(entry, CONDITION_KEYS, (*place, key, number))
            for number, entry in enumerate(_as_list(raw[key]))
        )
        return sorted(filter(None, parts), key=lambda part: part.test.reads)

    def steps(self, raw: Raw, groups: Collection[str]) -> list[StepTemplate]:
        if raw.get("then") is None:
            return []
        entries, steps = _as_list(raw["then"]), []
        if len(entries) > MAX_STEPS:
            self._wrong(f"there are over {MAX_STEPS} steps; put some in a script", "then")
        if entries and mode_of(raw) == "never":
            self._wrong('a never rule does nothing with a file; remove "then"', "then")
        for number, entry in enumerate(entries[:MAX_STEPS]):
            try:
                steps.append(parse_step(entry, groups))
            except Mistake as mistake:
                self.mistakes.append(mistake.under("then", number))
        return steps

    def text[T](self, raw: Raw, place: Place, build: Callable[[str], T]) -> T | None:
        key = str(place[-1])
        value = raw.get(key)
        if key == "pattern" and isinstance(value, int):  # A year, or true.
            value = str(value)
        if not isinstance(value, str) or not value.strip():
            # A misspelt key has been told already.
            if not any(f"mean '{key}'" in str(mistake) for mistake in self.mistakes):
                state = "is missing; add it" if value is None else "must be some text in quotes"
                self._wrong(f'"{key}" {state}', *place)
        elif len(value) > MAX_PATTERN_CHARACTERS:
            self._wrong(f'"{key}" is over {MAX_PATTERN_CHARACTERS} characters; split it', *place)
        else:
            try:
                return build(value)
            except Mistake as mistake:
                self.mistakes.append(mistake.under(*place))
        return None

    def check_options(self, raw: Raw) -> None:
        if mode_of(raw) not in MODES:
            self.mistakes.append(unknown("mode", raw["mode"], MODES, "mode"))
        if source_of(raw) not in ("", *SOURCES):
            self.mistakes.append(unknown("source", raw["source"], SOURCES, "source"))
        for key, (is_valid, remedy) in _OPTIONS.items():
            if raw.get(key) is not None and not is_valid(raw[key]):
                self._wrong(f"{key} is {remedy}", key)

    def _wrong(self, message: str, *place: str | int) -> None:
        self.mistakes.append(Mistake(message, *place))


_OPTIONS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "confidence": (
        lambda value: type(value) in (int, float) and 0 <= value <= 1,
        "a number from 0 to 1; write it like 0.9",
    ),
    "priority": (
        lambda value: type(value) in (int, float) and abs(value) <= MAX_PRIORITY and value % 1 == 0,
        "a whole number up to a million; write it like 10, without quotes",
    ),
    "seen": (
        lambda value: type(value) is int and value >= 0,
        "a count; write a whole number, or leave it out",
    ),
    "note": (lambda value: isinstance(value, str) or not value, "text; put it in quotes"),
    "enabled": (lambda value: isinstance(value, bool), "true or false; write it without quotes"),
    "suspended": (
        lambda value: isinstance(value, bool) or not value,
        "true or false; you may leave it out",
    ),
}


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _type_name(text: str) -> str:
    name = text.strip().lower()
    if name not in TYPES:
        raise unknown("type", text, TYPES)
    return name
