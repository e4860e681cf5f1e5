"""rules.json as a whole: from bytes to checked rules, and back to text."""

import functools
import json
from collections.abc import Sequence
from typing import Any

from auto_sorter.errors import SorterError
from auto_sorter.files.item import Item
from auto_sorter.rules import jsontext, leftovers
from auto_sorter.rules.jsontext import BrokenFile, Mistake, unknown
from auto_sorter.rules.matching import RuleIndex
from auto_sorter.rules.parsing import BadRule, parse_rule
from auto_sorter.rules.rule import Raw, Rule, source_of
from auto_sorter.rules.settings import Settings
from auto_sorter.rules.sharing import IncludedFile, included_rules
from auto_sorter.rules.versions import NewerFormat

VERSION = 1
MAX_RULES = 100_000
_MAX_MISTAKES = 1000
KEYS = ("$schema", "version", "revision", "writer", "note", "settings", "rules")
_ACTING_SOURCES = ("", "starter")


class Document:
    """A document that is known to be sound, with the files that it includes."""

    def __init__(
        self, raw: Raw, included: Sequence[IncludedFile] = (), *, is_complete: bool = True
    ) -> None:
        self.raw = raw
        self.included = included
        self.is_complete = is_complete  # False while an included file cannot be read.
        self.revision: int = raw.get("revision") or 0
        self.writer: str = raw.get("writer") or ""  # The home that counts that revision.
        self.raw_settings: Raw = raw.get("settings") or {}
        self.raw_rules: list[Raw] = raw.get("rules") or []

    @functools.cached_property
    def settings(self) -> Settings:
        return Settings(self.raw_settings)

    @functools.cached_property
    def own_rules(self) -> list[Rule]:
        """Learned lines are not among them: they only show what the learner counts."""
        try:
            return [parse_rule(raw) for raw in self.raw_rules if source_of(raw) in _ACTING_SOURCES]
        except BadRule as bad:  # It was sound on the system that it came from.
            raise SorterError(f"rules.json: {bad}. Run `auto-sorter rules check`.") from None

    @functools.cached_property
    def all_rules(self) -> list[Rule]:
        """Its own and the included ones, whether enabled or not."""
        rules = list(self.own_rules)
        for path, raw in included_rules(self.included, self.raw_rules):
            rules.append(parse_rule(raw))
            rules[-1].included_from = path
        return rules

    @functools.cached_property
    def rules(self) -> list[Rule]:
        """The rules in force."""
        return [rule for rule in self.all_rules if rule.is_enabled]

    @functools.cached_property
    def index(self) -> RuleIndex:
        return RuleIndex(self.rules)

    @functools.cached_property
    def leftover_rules(self) -> list[Rule]:
        return [rule for rule in self.rules if not rule.source and leftovers.names_any(rule)]

    def wants_leftovers(self, item: Item, now: float) -> bool:
        """Whether a rule names this broken-off download or empty file, and matches it."""
        return leftovers.is_leftover(item) and leftovers.is_wanted(item, self.leftover_rules, now)

    def folders(self) -> set[str]:
        """The fixed part of every folder in which a rule puts something."""
        filing = (rule for rule in self.rules if rule.mode != "never")
        return {folder.fixed(self.settings.root) for rule in filing for folder in rule.folders}

    def changed(self, **parts: Any) -> Document:
        changed = Document(self.raw | parts)
        if "own_rules" in vars(self) and changed.raw_rules == self.raw_rules:
            changed.own_rules = self.own_rules
        return changed

    def render(self) -> bytes:
        """One setting and one rule to a line."""
        entries = []
        for key in KEYS:
            if key == "settings":
                rows = [f"{_dumps(name)}: {_dumps(v)}" for name, v in self.raw_settings.items()]
                entries.append(f'"settings": {{{_indented(rows)}}}')
            elif key == "rules":
                entries.append(f'"rules": [{_indented(list(map(_dumps, self.raw_rules)))}]')
            elif key in self.raw:
                entries.append(f'"{key}": {_dumps(self.raw[key])}')
        text = "{\n  " + ",\n  ".join(entries) + "\n}\n"
        # A name that is not UTF-8 becomes an escape that JSON reads back.
        return text.encode(errors="backslashreplace")


_dumps = json.JSONEncoder(ensure_ascii=False).encode


def _indented(rows: list[str]) -> str:
    return "\n    " + ",\n    ".join(rows) + "\n  " if rows else ""


def read_sound(data: bytes, path: str) -> Document:
    """Read what has passed `read` before."""
    return Document(jsontext.parse(jsontext.decode(data, path), path)[0])


def read(data: bytes, path: str, *, with_settings: bool = True) -> Document:
    """Raises BrokenFile with every mistake and its line.

    The settings of another home's file are not used here, so they need not be valid here.
    """
    text = jsontext.decode(data, path)
    raw, repeats = jsontext.parse(text, path)
    if not isinstance(raw, dict):
        raise BrokenFile(path, [(1, 'the file must be an object; write {"rules": [...]}')])
    if type(raw.get("version")) in (int, float) and raw["version"] > VERSION:
        raise NewerFormat(path, raw["version"])
    document, mistakes = Document(raw), _outline_mistakes(raw)
    if with_settings and isinstance(document.raw_settings, dict):
        mistakes += [mistake.under("settings") for mistake in document.settings.mistakes]
    rules = []
    if isinstance(document.raw_rules, list) and len(document.raw_rules) <= MAX_RULES:
        for number, entry in enumerate(document.raw_rules):
            try:
                rules.append(parse_rule(entry))
            except BadRule as bad:
                mistakes += [mistake.under("rules", number) for mistake in bad.mistakes]
                if len(mistakes) > _MAX_MISTAKES:
                    break
    if mistakes or repeats:
        lines, problems = jsontext.locate(text)
        problems += [(jsontext.line_of(m.place, lines), str(m)) for m in mistakes]
        raise BrokenFile(path, problems)
    document.own_rules = [rule for rule in rules if rule.source in _ACTING_SOURCES]
    return document


def _outline_mistakes(raw: Raw) -> list[Mistake]:
    mistakes = [unknown("key", key, KEYS, key) for key in raw if key not in KEYS]
    if raw.get("version") not in (None, VERSION):
        mistakes.append(Mistake(f'"version" must be the number {VERSION}', "version"))
    for key, kind, remedy in (
        ("$schema", str, "text in quotes"),
        ("writer", str, "text in quotes, or left out"),
        ("note", str, "text in quotes"),
        ("revision", int, "a whole number, or left out"),
        ("settings", dict, "an object: {...}"),
        ("rules", list, "a list: [...]"),
    ):
        if raw.get(key) is not None and type(raw[key]) is not kind:
            mistakes.append(Mistake(f'"{key}" must be {remedy}', key))
    if isinstance(raw.get("rules"), list) and len(raw["rules"]) > MAX_RULES:
        mistakes.append(
            Mistake(f"there are over {MAX_RULES:,} rules; merge or remove some", "rules")
        )
    return mistakes
