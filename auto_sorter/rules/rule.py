"""One rule: how it is written, checked and tested against a file."""

import functools
import json
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from auto_sorter.rules.conditions import TYPES, Reads, Test
from auto_sorter.rules.file_view import FileView, Undecided
from auto_sorter.rules.jsontext import Mistake, unknown
from auto_sorter.rules.templates import DATE_FORMATS, METADATA, Destination, NewName

DEFAULT_CONFIDENCE = 0.9
STARTER_CONFIDENCE = 0.4
HINT_BELOW = 0.5
MAX_CONDITION_DEPTH = 8
MAX_PATTERN_CHARACTERS = 20_000
MODES = ("suggest", "always", "never")
SOURCES = ("starter", "learned")
CONDITION_KEYS = ("type", "pattern", "and", "unless")
RULE_KEYS = (
    *CONDITION_KEYS,
    *("destination", "rename", "mode", "confidence", "seen", "source", "suspended", "note"),
)
_TIE_ORDER = {"extension": 1, "kind": 2}  # Any other type says more about a file than these.

Raw = dict[str, Any]
T = TypeVar("T")


class BadRule(ValueError):
    def __init__(self, mistakes: list[Mistake]) -> None:
        super().__init__("; ".join(map(str, mistakes)))
        self.mistakes = mistakes


class Condition(NamedTuple):
    type: str
    pattern: str
    test: Test
    required: list["Condition"]
    excluded: list["Condition"]

    def holds(self, file: FileView, reading: Reads = Reads.WHOLE) -> bool:
        """Raises Undecided if the result hangs on a test that failed or reads more than allowed."""
        doubt = None
        if self.test.reads == Reads.NAME and not self.test.holds(file):
            return False
        for parts, wanted in ((self.required, True), (self.excluded, False)):
            for part in parts:
                try:
                    if part.holds(file, reading) != wanted:
                        return False
                except Undecided as undecided:
                    doubt = undecided
        if self.test.reads > reading:
            raise Undecided
        if self.test.reads != Reads.NAME and not self.test.holds(file):
            return False
        if doubt:
            raise doubt
        return True

    def parts(self, *, required_only: bool = False) -> Iterator["Condition"]:
        yield self
        for part in self.required if required_only else self.required + self.excluded:
            yield from part.parts(required_only=required_only)

    def __str__(self) -> str:
        words = [f'{self.type} "{self.pattern}"']
        for joint, parts in (("and", self.required), ("unless", self.excluded)):
            words += (
                f"{joint} ({p})" if p.required or p.excluded else f"{joint} {p}" for p in parts
            )
        return " ".join(words)


class Rule:
    def __init__(
        self, raw: Raw, condition: Condition, destination: Destination, rename: NewName | None
    ) -> None:
        self.raw = raw
        self.condition = condition
        self.destination = destination
        self.rename = rename
        self.mode = mode_of(raw)
        self.source = source_of(raw)
        self.confidence = confidence_of(raw)

    @functools.cached_property
    def key(self) -> str:
        return rule_key(self.raw)

    @functools.cached_property
    def text(self) -> str:
        return str(self.condition)

    @property
    def is_hint(self) -> bool:
        return self.mode == "suggest" and (self.source != "" or self.confidence < HINT_BELOW)

    @functools.cached_property
    def precision(self) -> tuple[int, int]:
        """Breaks ties: higher for more conditions, then for a keyword than for an extension."""
        types = [part.type for part in self.condition.parts()]
        return len(types), -min(_TIE_ORDER.get(name, 0) for name in types)

    @functools.cached_property
    def _fields(self) -> set[str]:
        return {*self.destination.fields, *(self.rename.fields if self.rename else ())}

    @functools.cached_property
    def _always_reads(self) -> Reads:
        for_fields = Reads.NAME if self._fields.isdisjoint(METADATA) else Reads.OPENING
        return max(for_fields, *(part.test.reads for part in self.condition.parts()))

    @functools.cached_property
    def _is_dated(self) -> bool:
        return not self._fields.isdisjoint(DATE_FORMATS)

    @functools.cached_property
    def may_read(self) -> bool:
        return self._is_dated or self._always_reads > Reads.NAME

    def reads(self, file: FileView) -> Reads:
        """How much of this file it takes to apply the rule."""
        needs_date = self._is_dated and file.is_dated_inside
        return self._always_reads or (Reads.OPENING if needs_date else Reads.NAME)

    @functools.cached_property
    def is_for_folders(self) -> bool:
        required = self.condition.parts(required_only=True)
        return any(part.type == "kind" and "folder" in part.pattern.lower() for part in required)


def mode_of(raw: Raw) -> str:
    return str(raw.get("mode") or "suggest").strip().lower()


def source_of(raw: Raw) -> str:
    return str(raw.get("source") or "").strip().lower()


def confidence_of(raw: Raw) -> float:
    default = STARTER_CONFIDENCE if source_of(raw) == "starter" else DEFAULT_CONFIDENCE
    return default if raw.get("confidence") is None else float(raw["confidence"])


def rule_key(raw: Raw) -> str:
    """Names a rule by what it matches and does, whatever its confidence, note or place."""
    import hashlib

    meaning = [raw.get(key) for key in (*CONDITION_KEYS, "destination", "rename")]
    text = json.dumps([*meaning, mode_of(raw) == "never"])
    return hashlib.blake2b(text.encode(), digest_size=6).hexdigest()


def parse_rule(raw: Any) -> Rule:
    """Raises BadRule with everything that is wrong."""
    reader = _Reader()
    condition = reader.condition(raw, RULE_KEYS, ())
    if not isinstance(raw, dict):
        raise BadRule(reader.mistakes)
    required = condition.parts(required_only=True) if condition else ()
    groups = [group for part in required for group in part.test.groups]
    destination = reader.text(raw, ("destination",), lambda text: Destination(text, groups))
    rename = None
    if raw.get("rename") is not None:
        rename = reader.text(raw, ("rename",), lambda text: NewName(text, groups))
    reader.check_options(raw)
    if reader.mistakes or condition is None or destination is None:
        raise BadRule(reader.mistakes)
    return Rule(raw, condition, destination, rename)


class _Reader:
    """Goes on after a mistake, so that all of them are told at once."""

    def __init__(self) -> None:
        self.mistakes: list[Mistake] = []

    def condition(
        self, raw: Any, keys: tuple[str, ...], place: tuple[str | int, ...]
    ) -> Condition | None:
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
        required, excluded = (self._parts(raw, (*place, joint)) for joint in ("and", "unless"))
        if name is None or pattern is None or test is None:
            return None
        return Condition(name, pattern, test, required, excluded)

    def _parts(self, raw: Raw, place: tuple[str | int, ...]) -> list[Condition]:
        value = raw.get(str(place[-1]))
        if value is None:
            return []
        entries = enumerate(value if isinstance(value, list) else [value])
        parts = (self.condition(entry, CONDITION_KEYS, (*place, n)) for n, entry in entries)
        return sorted(filter(None, parts), key=lambda part: part.test.reads)

    def text(self, raw: Raw, place: tuple[str | int, ...], build: Callable[[str], T]) -> T | None:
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
        confidence, seen = raw.get("confidence"), raw.get("seen")
        if confidence is not None and not (
            type(confidence) in (int, float) and 0 <= confidence <= 1
        ):
            self._wrong("confidence is a number from 0 to 1; write it like 0.9", "confidence")
        if seen is not None and not (type(seen) is int and seen >= 0):
            self._wrong("seen is a count; write a whole number, or leave it out", "seen")
        if not isinstance(raw.get("note") or "", str):
            self._wrong("a note is text; put it in quotes", "note")
        if not isinstance(raw.get("suspended") or False, bool):
            self._wrong("suspended is true or false; you may leave it out", "suspended")

    def _wrong(self, message: str, *place: str | int) -> None:
        self.mistakes.append(Mistake(message, *place))


def _type_name(text: str) -> str:
    name = text.strip().lower()
    if name not in TYPES:
        raise unknown("type", text, TYPES)
    return name
