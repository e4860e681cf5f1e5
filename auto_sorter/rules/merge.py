"""What a person's save of rules.json means, given the version that it started from."""

from collections.abc import Callable
from typing import Any, NamedTuple

from auto_sorter.rules.document import Document
from auto_sorter.rules.parsing import parse_rule
from auto_sorter.rules.rule import Raw, rule_key, source_of


class Line(NamedTuple):
    """A learned rule, by what it stands for."""

    type: str
    pattern: str
    folder: str

    @classmethod
    def of(cls, raw: Raw, root: str) -> Line:
        rule = parse_rule(raw)
        folder = rule.destination.fixed(root) if rule.destination else ""
        return cls(rule.condition.type, rule.condition.pattern, folder)


WasLearned = Callable[[Line, str], bool]  # Takes the root too.


class Edit(NamedTuple):
    merged: Document
    deleted: list[Line]  # Each no longer speaks for its folder.
    emptied: set[str]  # Folders whose learned rules were all deleted.
    restored: list[Line]


def merge(
    saved: Document, base: Document, latest: Document, was_deleted: Callable[[Line], bool]
) -> Edit:
    """The save, plus whatever changed between its base and the latest version."""
    before, now = _by_key(base), _by_key(latest)
    root = base.settings.root
    rules, restored, kept = [], [], set()
    for raw in saved.raw_rules:
        key = rule_key(raw)
        old, new = before.get(key), now.get(key)
        kept.add(key)
        if source_of(raw) and raw != old:
            if old is None and _is_plain_learned(raw) and was_deleted(Line.of(raw, root)):
                restored.append(Line.of(raw, root))
            else:
                raw = _adopted(raw)
        if old is not None and new is not None:
            rules.append(_three_way(raw, old, new))
        elif raw != old:
            rules.append(raw)
    rules += [raw for key, raw in now.items() if key not in before and key not in kept]

    listed = {key: raw for key, raw in before.items() if source_of(raw) == "learned"}
    gone = [Line.of(raw, root) for key, raw in listed.items() if key not in kept]
    added = [Line.of(raw, root) for raw in saved.raw_rules if gone and rule_key(raw) not in before]
    remaining = [Line.of(raw, root) for key, raw in listed.items() if gone and key in kept]
    # A line that was rewritten is gone too, but its folder was not given up.
    rewritten = {line[:2] for line in added}
    wanted = {line.folder for line in (*remaining, *added)}
    wanted |= {line.folder for line in gone if line[:2] in rewritten}
    emptied = {line.folder for line in gone} - wanted

    outline = _three_way(saved.raw, base.raw, latest.raw)
    settings = _three_way(saved.raw_settings, base.raw_settings, latest.raw_settings)
    merged = Document(outline).changed(settings=settings, rules=rules)
    return Edit(merged, [line for line in gone if line.folder not in emptied], emptied, restored)


def unedited_learned(saved: Document, was_learned: WasLearned) -> list[Raw]:
    """The lines that the program seems to have written, where no copy is left to tell."""
    root = saved.settings.root
    plain = filter(_is_plain_learned, saved.raw_rules)
    return [raw for raw in plain if was_learned(Line.of(raw, root), root)]


def without_base(saved: Document, was_learned: WasLearned) -> Document:
    """A save with no known base deletes nothing that was learned.

    Learned lines that some home wrote stay that home's. Those that a person wrote are the user's.
    """
    if saved.revision or saved.writer:
        written = list(filter(_is_plain_learned, saved.raw_rules))
    else:
        written = unedited_learned(saved, was_learned)
    kept = set(map(id, written))
    return saved.changed(
        rules=[
            _adopted(raw) if source_of(raw) == "learned" and id(raw) not in kept else raw
            for raw in saved.raw_rules
        ]
    )


def guess_base(saved: Document, latest: Document) -> Document:
    """A base under which the save wins throughout, but arms no suspended rule again."""
    stale = _by_key(saved)
    rules = list(filter(_is_plain_learned, saved.raw_rules))
    for key, raw in _by_key(latest).items():
        was_unaware = raw.get("suspended") and key in stale and not stale[key].get("suspended")
        if source_of(raw) != "learned":
            rules.append(stale[key] if key in stale and (was_unaware or source_of(raw)) else raw)
    return latest.changed(rules=rules)


def _by_key(document: Document) -> dict[str, Raw]:
    return {rule_key(raw): raw for raw in document.raw_rules}


def _is_plain_learned(raw: Raw) -> bool:
    written = {"type", "pattern", "destination", "confidence", "seen", "source"}
    return source_of(raw) == "learned" and raw.keys() <= written


def _adopted(raw: Raw) -> Raw:
    return {key: value for key, value in raw.items() if key != "source"}


def _three_way(saved: Raw, base: Raw, latest: Raw) -> Raw:
    """Key by key: the person's value where they changed it, else the latest."""
    absent: Any = object()
    merged = {}
    for key in saved | latest:
        theirs = saved.get(key, absent)
        value = latest.get(key, absent) if theirs == base.get(key, absent) else theirs
        if value is not absent:
            merged[key] = value
    return merged
