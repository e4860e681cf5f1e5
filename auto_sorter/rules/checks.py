"""Rules that can never win. It finds the plain cases, and raises no false alarm."""

from collections.abc import Iterator, Sequence

from auto_sorter.rules.condition import Condition
from auto_sorter.rules.rule import Rule
from auto_sorter.senses.names import fold

_LONGEST_KEYWORD = 64


def _implies(narrow: Condition, wide: Condition) -> bool:
    """Whether one test passing means that the other does, `and` and `unless` aside."""
    if wide.type == "keyword" and narrow.type in ("keyword", "name") and narrow.test.needles:
        return all(any(part in word for part in wide.test.needles) for word in narrow.test.needles)
    if narrow.type == wide.type == "extension":
        return all(ending.endswith(wide.test.needles) for ending in narrow.test.needles)
    return (wide.type, wide.pattern) == ("name", "*") or _identity(narrow) == _identity(wide)


def _identity(condition: Condition) -> tuple[str, str]:
    return condition.type, condition.pattern if "regex" in condition.type else fold(
        condition.pattern
    )


def _covers(wide: Condition, narrow: Condition) -> bool:
    """Whether every file that passes `narrow` passes `wide`."""
    given = list(narrow.necessary_parts())
    exceptions = {str(part) for known in given for part in known.excluded}
    return all(
        any(_implies(known, needed) for known in given)
        and exceptions.issuperset(map(str, needed.excluded))
        for needed in wide.necessary_parts()
    )


def _contradicts_itself(rule: Rule) -> bool:
    required = list(rule.condition.necessary_parts())
    plain = Condition(*rule.condition[:3], (), [Condition(*part[:3]) for part in required])
    endings = [part.test.needles for part in required if part.type == "extension"]
    return any(_covers(part, plain) for known in required for part in known.excluded) or any(
        not any(a.endswith(b) or b.endswith(a) for a in first for b in second)
        for first in endings
        for second in endings
    )


def _standing(rule: Rule, number: int) -> tuple[int, float, tuple[int, int], int]:
    return (
        2 if rule.mode == "always" else int(not rule.is_hint),
        rule.confidence,
        rule.precision,
        -number,
    )


def _keys(condition: Condition, *, as_wide: bool) -> list[tuple[str, str]]:
    """A wide test has a key in common with each narrow test that implies it."""
    needles = condition.test.needles
    if as_wide:
        is_literal = condition.type in ("keyword", "extension")
        return [("", needle) for needle in needles] if is_literal else [_identity(condition)]
    word = needles[0][:_LONGEST_KEYWORD] if needles else ""
    pieces = [("", word[a:b]) for b in range(len(word) + 1) for a in range(b)]
    return [*pieces, _identity(condition), ("name", "*")]


def never_winning(rules: Sequence[Rule]) -> Iterator[tuple[Rule, str]]:
    """Each of the user's rules that cannot come first, with the reason and the remedy."""
    by_key: dict[tuple[str, str], list[int]] = {}
    for number, rule in enumerate(rules):
        rarest = min(
            rule.condition.necessary_parts(), key=lambda p: p.type in ("extension", "kind")
        )
        for key in _keys(rarest, as_wide=True):
            by_key.setdefault(key, []).append(number)
    for number, rule in enumerate(rules):
        if rule.source:
            continue
        if _contradicts_itself(rule):
            yield rule, "its conditions contradict each other; remove one"
        elif rule.mode != "never":
            keys = (k for p in rule.condition.necessary_parts() for k in _keys(p, as_wide=False))
            rivals = sorted({other for key in keys for other in by_key.get(key, ())} - {number})
            reasons = (_why_beaten(rule, number, rules[other], other) for other in rivals)
            if reason := next(filter(None, reasons), None):
                yield rule, reason


def _why_beaten(rule: Rule, number: int, rival: Rule, rival_number: int) -> str | None:
    is_same_place = fold(rival.raw["destination"]) == fold(rule.raw["destination"])
    if (
        rival.source
        or is_same_place != (rival.mode == "never")
        or not _covers(rival.condition, rule.condition)
    ):
        return None
    if rival.mode == "never":
        return f"the never rule for {rival.text} rules its folder out; remove one of them"
    if rival.mode == rule.mode == "always":
        return (
            f'the always rule for {rival.text} disagrees, so it will ask; give that one an "unless"'
        )
    if _standing(rival, rival_number) > _standing(rule, number):
        return f'the rule for {rival.text} always outranks it; give that one an "unless"'
    return None
