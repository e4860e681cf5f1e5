"""Why a rule that the user may have expected to match a file did not."""

from collections.abc import Sequence
from typing import NamedTuple

from auto_sorter.filing.rule_outcome import RuleOutcome
from auto_sorter.rules.condition import Condition
from auto_sorter.rules.file_view import FileView, Undecided
from auto_sorter.rules.rule import Rule

_MOST_NEAR_MISSES = 5
_FEW_RULES = 3
_BROAD_TYPES = ("extension", "kind", "folder", "parent", "size", "age", "arrived", "duplicate")


class Miss(NamedTuple):
    rule: str
    destination: str
    reason: str  # Such as 'extension "pdf" does not hold (found: docx)'.


def misses(
    file: FileView, rules: Sequence[Rule], outcome: RuleOutcome, *, every: bool = False
) -> list[Miss]:
    """The user's rules that came near. Where none matched and there are few, all of them."""
    matched = {match.rule for match in outcome.matches}
    near, partly, far = list[Miss](), list[Miss](), list[Miss]()
    for rule in rules:
        if rule.source or rule in matched or (rule.mode == "never" and not every):
            continue
        failures = _failures(rule.condition, file)
        if not rule.is_enabled:
            if failures and not every:
                continue
            near.append(_miss(rule, ['it is turned off, by "enabled": false']))
        elif not failures:
            if rule.mode != "never":
                near.append(_miss(rule, ["it matches, but its folder is ruled out for this file"]))
        else:
            passed = [part for part in rule.condition.wanted_parts() if _passes(part, file)]
            is_near = any(part.type not in _BROAD_TYPES for part in passed)
            (near if is_near else partly if passed else far).append(_miss(rule, failures))
    if every:
        return near + partly + far
    for more in (partly, far):
        if any(not rule.source for rule in matched) or len(near) + len(more) > _FEW_RULES:
            break
        near += more
    return near[:_MOST_NEAR_MISSES]


def _miss(rule: Rule, reasons: list[str]) -> Miss:
    return Miss(rule.text, rule.action_text, "; ".join(reasons))


def _failures(condition: Condition, file: FileView) -> list[str]:
    """Empty if the condition holds."""
    failures = []
    head = condition._replace(required=(), excluded=())
    if failure := _failure(head, file, wanted=True):
        failures.append(failure)
    for part in condition.required:
        failures += _failures(part, file)
    return failures + [
        f for part in condition.excluded if (f := _failure(part, file, wanted=False))
    ]


def _failure(part: Condition, file: FileView, *, wanted: bool) -> str:
    try:
        if part.holds(file) == wanted:
            return ""
        if not wanted:
            return f"the exception {part} holds"
        if part.test.found and not part.alternatives:
            return f"{part} does not hold (found: {part.test.found(file) or 'none'})"
    except Undecided as reason:
        return f"{part} could not be checked ({reason})"
    return f"{part} does not hold"


def _passes(part: Condition, file: FileView) -> bool:
    try:
        return part.test.holds(file)
    except Undecided:
        return False
