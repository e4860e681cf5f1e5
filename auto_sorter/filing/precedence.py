"""Which rule wins: `never`, `always`, the user's rules, then what was learned and hints."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from auto_sorter.filing.proposal import Option
from auto_sorter.rules.rule import Rule

if TYPE_CHECKING:
    from auto_sorter.learner.learner import Guess

MOST_OPTIONS = 5
_LEAST_PROBABILITY_LEFT = 0.02  # What even a rule at confidence 1 leaves for the options below it.


class Match(NamedTuple):
    rule: Rule
    place: str
    name: str


def _reason(rule: Rule) -> str:
    if rule.source == "starter":
        return f"starter rule: {rule.condition.type} {rule.condition.pattern}"
    return f"{'always' if rule.mode == 'always' else 'your rule'}: {rule.text}"


def _by_folder(matches: Iterable[Match]) -> list[Option]:
    options: dict[str, Option] = {}
    for rule, place, name in matches:
        option = options.get(place)
        if option is None:
            option = options[place] = Option(place, 0.0, [], name, [], rule.destination.is_trash)
        elif rule.rename and not any(earlier.rename for earlier in option.rules):
            option.name = name
        option.rules.append(rule)
        option.reasons.append(_reason(rule))
    return list(options.values())


def _strongest_first(
    options: list[Option], strength: Callable[[list[Rule]], float]
) -> list[Option]:
    """File order breaks the last ties."""
    for option in options:
        option.probability = strength(option.rules)
    return sorted(
        options,
        key=lambda o: (round(o.probability, 6), max(rule.precision for rule in o.rules)),
        reverse=True,
    )


def _added_up(rules: list[Rule]) -> float:
    return 1 - math.prod(1 - rule.confidence for rule in rules)


def granted(matches: Sequence[Match]) -> list[Option]:
    """What the `always` rules say."""
    options = _by_folder([match for match in matches if match.rule.mode == "always"])
    if len(options) == 1:
        options[0].probability = 1.0
        return options
    return _strongest_first(options, _added_up)


def ranked(
    matches: Sequence[Match],
    guesses: Sequence["Guess"],
    name: str,
    faded: Callable[[Rule], float],
) -> list[Option]:
    """All options, best first. Each rule takes its share of what those above it left."""
    firm = (m for m in matches if m.rule.mode == "suggest" and not m.rule.is_hint)
    leading = granted(matches) + _strongest_first(_by_folder(firm), _added_up)
    hints = _by_folder(match for match in matches if match.rule.is_hint)
    hints = _strongest_first(hints, lambda rules: max(map(faded, rules)))
    learned = [
        Option(guess.folder, guess.probability, list(guess.reasons), name) for guess in guesses
    ]

    best_learned = learned[0].probability if learned else 0.0
    leading += [hint for hint in hints if hint.probability > best_learned]
    trailing = [hint for hint in hints if hint.probability <= best_learned]
    options: dict[str, Option] = {}
    left = 1.0
    for option in leading:
        if option.place not in options:
            option.probability = min(option.probability * left, _last(options))
            left = max(left - option.probability, left * _LEAST_PROBABILITY_LEFT)
        _merge(options, option)
    floor = _last(options)
    for option in learned:
        option.probability = min(option.probability * left, floor)
    left -= sum(option.probability for option in learned if option.place not in options)
    for hint in trailing:
        hint.probability = min(hint.probability * max(left, 0.0), floor)
        left -= hint.probability
    # Learned options come first, so that a folder keeps the learner's figure.
    for option in (*learned, *trailing):
        _merge(options, option)
    return sorted(options.values(), key=lambda option: -option.probability)[:MOST_OPTIONS]


def _last(options: dict[str, Option]) -> float:
    return min((option.probability for option in options.values()), default=1.0)


def _merge(options: dict[str, Option], option: Option) -> None:
    first = options.setdefault(option.place, option)
    if first is not option:
        if any(rule.rename for rule in option.rules) and not any(r.rename for r in first.rules):
            first.name = option.name
        first.reasons += option.reasons
        first.rules += option.rules
