"""Which rule wins: `never`, `always`, the user's rules, then what was learned and hints."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from auto_sorter.files.paths import is_within
from auto_sorter.filing.proposal import Option
from auto_sorter.filing.steps.step import Step
from auto_sorter.rules.rule import Rule

if TYPE_CHECKING:
    from auto_sorter.learner.learner import Guess

MOST_OPTIONS = 5
_LEAST_PROBABILITY_LEFT = 0.02  # What even a rule at confidence 1 leaves for the options below it.


class Match(Struct):
    """What one rule would do with one file."""

    rule: Rule
    place: str
    name: str
    steps: Sequence[Step]
    reasons: list[str]


def granted(matches: Sequence[Match]) -> list[Option]:
    """What the `always` rules of the highest priority say. Several options are a disagreement."""
    winners = [match for match in matches if match.rule.mode == "always"]
    if len(winners) == 1:  # By far the most common case in a large sort.
        return [_option(winners[0], 1.0)]
    highest = max((match.rule.priority for match in winners), default=0)
    options = _by_folder([match for match in winners if match.rule.priority == highest])
    if len(options) == 1:
        options[0].probability = 1.0
        return options
    return _strongest_first(options, _added_up)


def ranked(
    matches: Sequence[Match],
    guesses: Sequence[Guess],
    name: str,
    faded: Callable[[Rule], float],
) -> list[Option]:
    """All options, best first. Each rule takes its share of what those above it left."""
    settled = granted(matches)
    # What a mere suggestion would rename or do must not ride along with an `always` rule.
    taken = {option.place for option in settled}
    winners = {rule for option in settled for rule in option.rules}
    rest = [match for match in matches if match.place not in taken and match.rule not in winners]
    firm = _by_folder([match for match in rest if not match.rule.is_hint])
    hints = _by_folder([match for match in rest if match.rule.is_hint])
    hints = _strongest_first(hints, lambda rules: max(map(faded, rules)))
    leading = settled + _strongest_first(firm, _added_up)
    trailing = []
    for hint in hints:
        if all(_outranks(hint, guess) for guess in guesses):
            leading.append(hint)
        else:
            trailing.append(hint)
    learned = [
        Option(guess.folder, guess.probability, list(guess.reasons), name) for guess in guesses
    ]

    options: dict[str, Option] = {}
    left = 1.0
    for option in leading:
        if option.place not in options:
            option.probability = min(option.probability * left, _lowest(options))
            left = max(left - option.probability, left * _LEAST_PROBABILITY_LEFT)
        _merge(options, option)
    ceiling = _lowest(options)
    for option in learned:
        option.probability = min(option.probability * left, ceiling)
    left -= sum(option.probability for option in learned if option.place not in options)
    for hint in trailing:
        hint.probability = min(hint.probability * max(left, 0.0), ceiling)
        left -= hint.probability
    # Learned options come first, so that a folder keeps the learner's figure.
    for option in (*learned, *trailing):
        _merge(options, option)
    return sorted(options.values(), key=lambda option: -option.probability)[:MOST_OPTIONS]


def _outranks(hint: Option, guess: Guess) -> bool:
    """A folder that holds nothing like the file says nothing against a hint for one inside it."""
    is_inside = hint.place != guess.folder and is_within(hint.place, guess.folder)
    is_specific = any(rule.condition.type not in ("extension", "kind") for rule in hint.rules)
    is_unlike = not guess.examples or (is_specific and not guess.is_familiar)
    return hint.probability > guess.probability or (is_inside and is_unlike)


def _by_folder(matches: Sequence[Match]) -> list[Option]:
    """Rules for one folder make one option. One with no destination joins its equals."""
    options: dict[str, Option] = {}
    for match in sorted(matches, key=lambda m: (m.rule.destination is None, -m.rule.priority)):
        option = _option(match)
        joined = [o for o in options.values() if o.rules[0].priority <= match.rule.priority]
        if match.rule.destination is None and joined:
            for other in joined:
                _absorb(other, option)
        else:
            _merge(options, option)
    return list(options.values())


def _option(match: Match, probability: float = 0.0) -> Option:
    rule, reasons, steps = match.rule, [*match.reasons], [*match.steps]
    return Option(match.place, probability, reasons, match.name, [rule], rule.is_trash, steps)


def _merge(options: dict[str, Option], option: Option) -> None:
    first = options.setdefault(option.place, option)
    if first is not option:
        _absorb(first, option)


def _absorb(first: Option, later: Option) -> None:
    if any(rule.rename for rule in later.rules) and not any(rule.rename for rule in first.rules):
        first.name = later.name
    first.reasons += [reason for reason in later.reasons if reason not in first.reasons]
    first.steps += [step for step in later.steps if step not in first.steps]
    first.rules += later.rules


def _strongest_first(
    options: list[Option], strength: Callable[[Iterable[Rule]], float]
) -> list[Option]:
    """File order breaks the last ties."""

    def rank(option: Option) -> tuple[tuple[bool, int], float, tuple[int, int]]:
        standing = max((rule.mode == "always", rule.priority) for rule in _choosers(option))
        precision = max(rule.precision for rule in _choosers(option))
        return standing, round(option.probability, 6), precision

    for option in options:
        option.probability = strength(_choosers(option))
    return sorted(options, key=rank, reverse=True)


def _choosers(option: Option) -> list[Rule]:
    """The rules that chose the option's folder."""
    return [rule for rule in option.rules if rule.destination] or option.rules


def _added_up(rules: Iterable[Rule]) -> float:
    return 1 - math.prod(1 - rule.confidence for rule in rules)


def _lowest(options: dict[str, Option]) -> float:
    return min((option.probability for option in options.values()), default=1.0)
