"""One rule, and what follows from how it is written."""

import functools
import json
from collections.abc import Sequence
from typing import Any

from auto_sorter.rules.condition import Condition
from auto_sorter.rules.file_view import FileView, Reads
from auto_sorter.rules.placeholders import Placeholder
from auto_sorter.rules.steps import StepTemplate
from auto_sorter.rules.templates import Destination, NewName

DEFAULT_CONFIDENCE = 0.9
STARTER_CONFIDENCE = 0.4
HINT_BELOW = 0.5
_TIE_ORDER = {"extension": 1, "kind": 2}  # Any other type says more about a file than these.

Raw = dict[str, Any]


class Rule:
    def __init__(
        self,
        raw: Raw,
        condition: Condition,
        destination: Destination | None,
        rename: NewName | None,
        steps: Sequence[StepTemplate],
    ) -> None:
        self.raw = raw
        self.included_from = ""  # The path of its file, unless that is rules.json.
        self.condition = condition
        self.destination = destination  # None leaves the file in its folder.
        self.rename = rename
        self.steps = steps
        self.mode = mode_of(raw)
        self.source = source_of(raw)
        self.confidence = confidence_of(raw)
        self.is_hint = self.mode == "suggest" and (
            self.source != "" or self.confidence < HINT_BELOW
        )
        self.priority = int(raw.get("priority") or 0)
        self.is_enabled = raw.get("enabled") is not False
        self.is_trash = destination is not None and destination.is_trash
        self.runs_program = any(step.kind == "run" for step in steps)

    @functools.cached_property
    def key(self) -> str:
        return rule_key(self.raw)

    @functools.cached_property
    def text(self) -> str:
        return str(self.condition)

    def reason(self, file: FileView) -> str:
        """How an option says that it comes from this rule. Of a starter's words, one is enough."""
        if self.source != "starter":
            return f"{'always' if self.mode == 'always' else 'your rule'}: {self.text}"
        test = self.condition.test
        found = test.found(file) if test.found else ""
        word = next((needle for needle in test.needles if needle in file.name), "")
        return f"starter rule: {self.condition.type} {found or word or self.condition.pattern}"

    @property
    def action_text(self) -> str:
        """Such as `Archives, extract Unpacked/{name}`."""
        parts = [self.raw["destination"] if self.destination else "stays"]
        if self.rename:
            parts.append(f"as {self.raw['rename']}")
        return ", ".join([*parts, *(step.text for step in self.steps)])

    @property
    def folders(self) -> list[Destination]:
        """Everywhere that the rule puts something, apart from the trash."""
        places = (self.destination, *(step.argument for step in self.steps))
        return [place for place in places if isinstance(place, Destination) and not place.is_trash]

    @functools.cached_property
    def precision(self) -> tuple[int, int]:
        """Breaks ties: higher for more conditions, then for a keyword than for an extension."""
        parts = list(self.condition.parts())
        narrowing = len(parts) - sum(len(part.alternatives) for part in parts)
        return narrowing, -min(_TIE_ORDER.get(part.type, 0) for part in parts)

    @functools.cached_property
    def _placeholders(self) -> list[Placeholder]:
        templates = (self.destination, self.rename, *(step.argument for step in self.steps))
        return [known for template in templates if template for known in template.placeholders]

    @functools.cached_property
    def _reads_apart_from_date(self) -> Reads:
        tests = (part.test for part in self.condition.parts())
        return max([*(test.reads for test in tests), *(p.reads for p in self._placeholders)])

    @functools.cached_property
    def is_dated(self) -> bool:
        return any(placeholder.is_dated for placeholder in self._placeholders)

    @functools.cached_property
    def may_read(self) -> bool:
        return self.is_dated or self._reads_apart_from_date > Reads.NAME

    def reads(self, file: FileView) -> Reads:
        """How much of this file it takes to apply the rule."""
        if self._reads_apart_from_date or not self.is_dated:
            return self._reads_apart_from_date
        return Reads.OPENING if file.is_dated_inside else Reads.NAME

    @functools.cached_property
    def is_for_folders(self) -> bool:
        parts = self.condition.wanted_parts()
        return any(part.type == "kind" and "folder" in part.pattern.lower() for part in parts)


def mode_of(raw: Raw) -> str:
    return str(raw.get("mode") or "suggest").strip().lower()


def source_of(raw: Raw) -> str:
    return str(raw.get("source") or "").strip().lower()


def confidence_of(raw: Raw) -> float:
    default = STARTER_CONFIDENCE if source_of(raw) == "starter" else DEFAULT_CONFIDENCE
    return default if raw.get("confidence") is None else float(raw["confidence"])


def meaning_of(raw: Raw) -> list[Any]:
    """What a rule matches and does. Histories hold hashes of this list, so its layout is fixed."""
    keys = ("type", "pattern", "and", "unless", "destination", "rename")
    meaning = [*(raw.get(key) for key in keys), mode_of(raw) == "never"]
    return meaning + [{key: raw[key]} for key in ("or", "then") if raw.get(key)]


def rule_key(raw: Raw) -> str:
    """Names a rule by what it matches and does, whatever its confidence, note or place."""
    import hashlib

    return hashlib.blake2b(json.dumps(meaning_of(raw)).encode(), digest_size=6).hexdigest()
