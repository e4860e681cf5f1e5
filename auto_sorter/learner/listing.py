"""The strongest tallies as rules that a person can read, and delete."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from auto_sorter.learner.features import NAME_KINDS, mentions
from auto_sorter.learner.sealing import is_from_inside
from auto_sorter.learner.words import is_unspaced, plain
from auto_sorter.policy.memory import Memory
from auto_sorter.senses.names import fold

Condition = tuple[str, str]
Rules = dict[str, list[float]]  # Feature -> strength, confidence and count; strongest first.

RULES_PER_FOLDER = 3
MOST_RULES = 500
CONTENT_FILES = 3  # People share their rules, so a word from fewer documents stays private.
_UNTESTED_PER_FOLDER = 60
_FOLDERS_AT_ONCE = 64
_FADE = 0.85  # For each newer filing of the feature, so that a changed habit shows.
# Kind of feature -> type of rule, and how much a person would want to see it.
_TYPES = {
    "origin": ("origin", 1.1),
    "sender": ("sender", 1.1),
    "word": ("keyword", 1.0),
    "camera": ("camera", 0.95),
    "mask": ("name", 0.9),
    "ext": ("extension", 0.85),
    "author": ("author", 0.8),
    "head": ("content", 0.7),
}
_KINDS = {rule_type: kind for kind, (rule_type, _) in _TYPES.items()}


class LearnedRule(NamedTuple):
    type: str
    pattern: str
    folder: str
    confidence: float
    seen: int


def feature_of(condition: Condition) -> str:
    rule_type, pattern = condition
    if rule_type == "extension":
        pattern = pattern.lstrip(".")
    elif rule_type == "name":
        pattern = pattern.replace("[[]", "[").replace("[*]", "*").replace("[?]", "?")
    normal = plain if rule_type in ("keyword", "content") else fold
    return f"{_KINDS.get(rule_type)}:{normal(pattern)}"


@lru_cache(4 * MOST_RULES)
def condition_of(feature: str) -> Condition:
    kind, _, value = feature.partition(":")
    if kind == "mask":
        value = "".join(f"[{c}]" if c in "[*?" else c for c in value)
    return _TYPES[kind][0], f".{value}" if kind == "ext" else value


def silences(muted: str, feature: str) -> bool:
    """Whether a muted feature covers this one: a keyword also speaks through pairs and prefixes."""
    kind, _, value = muted.partition(":")
    other = feature.partition(":")[0]
    if kind == "word":
        return other in {*NAME_KINDS, "topic"} and mentions(feature, value)
    if kind == "head":
        return other in ("head", "phrase", "body", "topic") and mentions(feature, value)
    return feature == muted or (kind == "ext" and other in ("type", "sized", "mask", "name"))


def quotable(features: Iterable[str]) -> list[str]:
    """Those from inside a file that could make a rule, once they recur."""
    return [feature for feature in features if _is_listable(feature) and is_from_inside(feature)]


def _is_listable(feature: str) -> bool:
    kind, _, value = feature.partition(":")
    if kind in ("word", "head"):
        return value.isalpha() and (len(value) > 2 or is_unspaced(value))
    return kind in _TYPES and bool(value)


class Listing:
    """The index holds only hashes, so each folder's most promising features are kept here."""

    def __init__(self, state: Mapping[str, Any]) -> None:
        self._rules: dict[str, Rules] = {f: dict(r) for f, r in state.items()}
        self._untested: dict[str, list[Sequence[str]]] = {}
        self._changed: set[str] | None = set()  # Features whose tallies moved; None for any.

    def note(self, features: Sequence[str], folder: str) -> None:
        self._untested[folder] = [features, *self._untested.get(folder, ())[:1]]
        self._rules[folder] = self._rules.pop(folder, {})  # The last taught comes last.
        if self._changed is not None and len(self._changed) < 5000:
            self._changed.update(features)
        else:
            self._changed = None

    def doubt_all(self) -> None:
        self._changed = None

    def rename(self, old: str, new: str) -> None:
        self._rules[new] = self._rules.pop(old, {}) | self._rules.get(new, {})
        self._untested[new] = self._untested.pop(old, []) + self._untested.get(new, [])
        self.doubt_all()

    def settle(self, memory: Memory, is_muted: Callable[[str, str], bool]) -> None:
        changed = self._changed
        stale = [
            folder
            for folder, rules in self._rules.items()
            if changed is None or folder in self._untested or not changed.isdisjoint(rules)
        ]
        for first in range(0, len(stale), _FOLDERS_AT_ONCE):
            candidates = {f: self._candidates(f) for f in stale[first : first + _FOLDERS_AT_ONCE]}
            for folder, ranked in _test(memory, candidates).items():
                spoken = [feature for feature in ranked if not is_muted(feature, folder)]
                spare = set(spoken[RULES_PER_FOLDER:])  # Muted ones stay, to be restored.
                self._rules[folder] = {f: v for f, v in ranked.items() if f not in spare}
        self._untested, self._changed = {}, set()

    def _candidates(self, folder: str) -> list[str]:
        fresh = (feature for features in self._untested.get(folder, ()) for feature in features)
        listable = list(dict.fromkeys(filter(_is_listable, fresh)))[:_UNTESTED_PER_FOLDER]
        return [*self._rules[folder], *listable]

    def rules(self, is_muted: Callable[[str, str], bool]) -> list[LearnedRule]:
        """Each folder's best rule before any folder's second, and lately taught folders first."""
        chosen = []
        for age, (folder, rules) in enumerate(reversed(self._rules.items())):
            spoken = (feature for feature in rules if not is_muted(feature, folder))
            for place, feature in enumerate(spoken):
                if not place or rules[feature][1] >= 0.5:
                    chosen.append((place, age, folder, feature))
        listed = sorted((folder, f) for _, _, folder, f in sorted(chosen)[:MOST_RULES])
        return [
            LearnedRule(*condition_of(feature), folder, confidence, int(seen))
            for folder, feature in listed
            for _, confidence, seen in [self._rules[folder][feature]]
        ]

    def dump(self) -> dict[str, Any]:
        return {folder: dict(rules) for folder, rules in self._rules.items() if rules}


def _test(memory: Memory, candidates: Mapping[str, Sequence[str]]) -> dict[str, Rules]:
    """For each folder, those of its candidate features that make a rule, strongest first."""
    rows = {f: row for row, f in enumerate(dict.fromkeys(chain(*candidates.values())))}
    matches = memory.match(list(rows))
    column_of = np.full(len(memory.actions), len(candidates))  # One more for all other folders.
    column_of[[memory.number(folder) for folder in candidates]] = range(len(candidates))
    shape = len(rows), len(candidates) + 1
    cells = matches.feature * shape[1] + column_of[matches.action]
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    faded = np.bincount(cells, _FADE**matches.place, counts.size).reshape(shape)
    totals = faded.sum(axis=1)
    tested = {}
    for column, (folder, features) in enumerate(candidates.items()):
        rules = {}
        for feature in features:
            row, kind = rows[feature], feature.partition(":")[0]
            seen = counts.item(row, column)
            if seen >= (CONTENT_FILES if kind == "head" else 1):
                confidence = faded.item(row, column) / totals.item(row) * seen / (seen + 1)
                rules[feature] = [
                    round(confidence * _TYPES[kind][1], 3),
                    round(confidence, 2),
                    seen,
                ]
        tested[folder] = dict(sorted(rules.items(), key=lambda rule: -rule[1][0]))
    return tested
