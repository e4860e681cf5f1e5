"""Rules that match only files for which another rule comes first."""

from collections.abc import Iterator, Sequence

from auto_sorter.rules.condition import Condition
from auto_sorter.rules.rule import Rule
from auto_sorter.senses.names import fold

_LONGEST_KEYWORD = 64


def outranked(rules: Sequence[Rule]) -> Iterator[tuple[Rule, str]]:
    """Each of the user's rules that cannot come first, with the reason and the remedy."""
    numbered = [(n, rule) for n, rule in enumerate(rules) if rule.destination and not rule.source]
    by_key: dict[tuple[str, str], list[int]] = {}
    for number, rule in numbered:
        parts = list(rule.condition.necessary_parts())
        if parts:
            rarest = min(parts, key=lambda part: part.type in ("extension", "kind"))
            for key in _keys_as_wide(rarest):
                by_key.setdefault(key, []).append(number)
    for number, rule in numbered:
        if rule.mode != "never":
            keys = (k for part in rule.condition.necessary_parts() for k in _keys_as_narrow(part))
            rivals = sorted({other for key in keys for other in by_key.get(key, ())} - {number})
            reasons = (_why_beaten(rule, number, rules[other], other) for other in rivals)
            if reason := next(filter(None, reasons), None):
                yield rule, reason


def covers(wide: Condition, narrow: Condition) -> bool:
    """Whether every file that passes `narrow` passes `wide`."""
    given = list(narrow.necessary_parts())
    exceptions = {str(part) for known in given for part in known.excluded}
    return (
        (
            any(_implies(known, wide) for known in given)
            or any(covers(other, narrow) for other in wide.alternatives)
        )
        and all(covers(needed, narrow) for needed in wide.required)
        and exceptions.issuperset(map(str, wide.excluded))
    )


def _implies(narrow: Condition, wide: Condition) -> bool:
    """Whether one test passing means that the other does, further conditions aside."""
    if wide.type == "keyword" and narrow.type in ("keyword", "name") and narrow.test.needles:
        return all(any(part in word for part in wide.test.needles) for word in narrow.test.needles)
    if narrow.type == wide.type == "extension":
        return all(ending.endswith(wide.test.needles) for ending in narrow.test.needles)
    return (wide.type, wide.pattern) == ("name", "*") or _identity(narrow) == _identity(wide)


def _identity(condition: Condition) -> tuple[str, str]:
    pattern = condition.pattern if "regex" in condition.type else fold(condition.pattern)
    return condition.type, pattern


def _keys_as_wide(condition: Condition) -> list[tuple[str, str]]:
    """A wide test has a key in common with each narrow test that implies it."""
    if condition.type in ("keyword", "extension"):
        return [("", needle) for needle in condition.test.needles]
    return [_identity(condition)]


def _keys_as_narrow(condition: Condition) -> list[tuple[str, str]]:
    word = condition.test.needles[0][:_LONGEST_KEYWORD] if condition.test.needles else ""
    pieces = [("", word[start:end]) for end in range(len(word) + 1) for start in range(end)]
    return [*pieces, _identity(condition), ("name", "*")]


def _why_beaten(rule: Rule, number: int, rival: Rule, rival_number: int) -> str | None:
    if not covers(rival.condition, rule.condition):
        return None
    if rival.mode == "never":
        if _place(rule).startswith(_place(rival)):
            return f"the never rule for {rival.text} rules its folder out; remove one of them"
        return None
    if _place(rule) == _place(rival):
        return None
    if rival.mode == rule.mode == "always" and rival.priority == rule.priority:
        return (
            f"the always rule for {rival.text} disagrees, so it will ask; give this one a higher"
            ' "priority"'
        )
    if _standing(rival, rival_number) > _standing(rule, number):
        return f'the rule for {rival.text} always outranks it; give that one an "unless"'
    return None


def _place(rule: Rule) -> str:
    return fold(rule.raw["destination"]).replace("\\", "/").rstrip("/") + "/"


def _standing(rule: Rule, number: int) -> tuple[int, int, float, tuple[int, int], int]:
    tier = 2 if rule.mode == "always" else int(not rule.is_hint)
    return tier, rule.priority, rule.confidence, rule.precision, -number
