"""Rules from another home's rules.json."""

import os
from typing import Any

from auto_sorter.rules.parsing import RULE_KEYS
from auto_sorter.rules.rule import Raw, Rule, mode_of, source_of

_PLAIN_KEYS = {"type", "pattern", "destination", "confidence"}
_ITS_RECORD = ("seen", "suspended")


def is_rules_json(path: str, raw: Raw) -> bool:
    """Its plainest form is also that of a sorter_knowledge.json, and then the name decides."""
    name = os.path.basename(path).lower()
    if "feedback_history" in raw or "knowledge" in name:
        return False
    if "rules" in name or raw.keys() & {"$schema", "settings", "revision"}:
        return True
    return isinstance(raw["rules"], list) and any(map(_is_ours, raw["rules"]))


def _is_ours(entry: Any) -> bool:
    return isinstance(entry, dict) and (
        not (entry.keys() - _PLAIN_KEYS).isdisjoint(RULE_KEYS)
        or str(entry.get("type")).lower() not in ("keyword", "extension")
        or "{" in str(entry.get("destination"))
        or "," in str(entry.get("pattern"))
    )


def convert(rules: list[Rule], *, keep_always: bool) -> tuple[list[Raw], list[str]]:
    """The rules that its user wrote, and a line for each that was skipped and each warning."""
    taken, lines, softened = [], [], 0
    for rule in rules:
        if source_of(rule.raw):
            continue
        if rule.runs_program:
            lines.append(f"the rule for {rule.text}: one that runs a program is never imported")
            continue
        raw = {key: value for key, value in rule.raw.items() if key not in _ITS_RECORD}
        if mode_of(raw) == "always" and not keep_always:
            del raw["mode"]
            softened += 1
        taken.append(raw)
    if softened:
        lines.append(
            f'warning: always rules come in as suggestions ({softened} here); set their "mode" to'
            ' "always" once you have seen them work'
        )
    return taken, lines
