"""The strongest tallies as rules that a person can read, and delete."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import batched, chain
from typing import Any, NamedTuple

import numpy as np

from auto_sorter.learner.coding import Coder
from auto_sorter.learner.features import NAME_KINDS, TEXT_KINDS
from auto_sorter.learner.sealing import FILES_TO_RECUR, is_from_inside
from auto_sorter.learner.words import FILLERS, is_unspaced, plain, words
from auto_sorter.policy.layout import Coded
from auto_sorter.policy.memory import Memory
from auto_sorter.senses.names import fold

Condition = tuple[str, str]

RULES_PER_FOLDER = 3
MOST_RULES = 500
_FRESH_PER_FOLDER = 20
_FOLDERS_AT_ONCE = 64
_FADE = 0.85  # For each newer filing of the feature, so that a changed habit shows.
# Kind of feature -> type of rule, and how much a person would want to see it.
_TYPES = {
    "issuer": ("issuer", 1.15),
    "origin": ("origin", 1.1),
    "sender": ("sender", 1.1),
    "word": ("keyword", 1.0),
    "camera": ("camera", 0.95),
    "mask": ("name", 0.9),
    "ext": ("extension", 0.85),
    "author": ("author", 0.8),
    "head": ("content", 0.7),
}
_QUOTABLE = tuple(f"{kind}:" for kind in _TYPES if is_from_inside(kind))
_KINDS = {rule_type: kind for kind, (rule_type, _) in _TYPES.items()}


class LearnedRule(NamedTuple):
    type: str
    pattern: str
    folder: str
    confidence: float
    seen: int


class _Tally(NamedTuple):
    feature: str
    confidence: float
    seen: int


def appeal(feature: str) -> float:
    return _TYPES[feature.partition(":")[0]][1]


def feature_of(condition: Condition) -> str:
    rule_type, pattern = condition
    if rule_type == "extension":
        pattern = pattern.lstrip(".")
    elif rule_type == "name":
        pattern = pattern.replace("[[]", "[").replace("[*]", "*").replace("[?]", "?")
    normal = plain if rule_type in ("keyword", "content") else fold
    return f"{_KINDS.get(rule_type)}:{normal(pattern)}"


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
        return other in {*NAME_KINDS, "topic"} and _holds_piece(feature, value)
    if kind == "head":
        return other in (*TEXT_KINDS, "lead", "phrase", "topic") and _holds_piece(feature, value)
    if other == "who":
        return kind != "origin" and feature.removeprefix("who:") in words(value)
    return feature == muted or (kind == "ext" and other in ("type", "sized", "mask", "name"))


def _holds_piece(feature: str, word: str) -> bool:
    """Whether the feature has the word, or breaks off inside it."""
    kind, _, value = feature.partition(":")
    held = words(value)
    if word in held or (kind == "char" and value in word):
        return True
    if kind == "end":
        return bool(held) and len(held[0]) > 1 and word.endswith(held[0])
    may_break_off = kind in ("root", "start", "stem", "name", "topic")
    return may_break_off and bool(held) and len(held[-1]) > 1 and word.startswith(held[-1])


def quotable(features: Iterable[str]) -> list[str]:
    """Those from inside a file that could make a rule, once they recur."""
    return [f for f in features if f.startswith(_QUOTABLE) and _is_listable(f)]


def _is_listable(feature: str) -> bool:
    kind, _, value = feature.partition(":")
    if kind in ("word", "head"):
        return value.isalpha() and (len(value) > 2 or is_unspaced(value)) and value not in FILLERS
    return kind in _TYPES and bool(value)


class Listing:
    """The index holds only hashes, so each folder's most promising features are kept here."""

    def __init__(self, coder: Coder, state: Mapping[str, Any]) -> None:
        self._coder = coder
        self._chosen: dict[str, list[str]] = dict(state.get("chosen", {}))  # Last taught last.
        self._fresh: dict[str, list[str]] = dict(state.get("fresh", {}))  # From the newest lessons.
        self.muted = {folder: set(muted) for folder, muted in state.get("muted", {}).items()}

    def dump(self) -> dict[str, Any]:
        muted = {folder: sorted(features) for folder, features in self.muted.items()}
        return {"chosen": dict(self._chosen), "fresh": dict(self._fresh), "muted": muted}

    def note(self, features: Iterable[str], folder: str) -> None:
        fresh = dict.fromkeys([*filter(_is_listable, features), *self._fresh.get(folder, ())])
        self._fresh[folder] = list(fresh)[:_FRESH_PER_FOLDER]
        self._chosen[folder] = self._chosen.pop(folder, [])

    def rename(self, old: str, new: str) -> None:
        for table in (self._chosen, self._fresh):
            if old in table:
                table[new] = list(dict.fromkeys(table.pop(old) + table.get(new, [])))
        if muted := self.muted.pop(old, None):
            self.muted.setdefault(new, set()).update(muted)

    def mute(self, feature: str, folder: str, muted: bool) -> None:
        features = self.muted.pop(folder, set()) - {feature}
        if muted:
            features.add(feature)
        elif feature not in self._chosen.setdefault(folder, []):
            self._chosen[folder] = [*self._chosen[folder], feature]
        if features:
            self.muted[folder] = features

    def choose(self, memory: Memory) -> None:
        for folder, rules in self._best(memory, list(self._fresh)):
            self._chosen[folder] = [rule.feature for rule in rules]
        self._fresh = {}

    def rules(self, memory: Memory) -> list[LearnedRule]:
        """Each folder's best rule before any folder's second, and lately taught folders first."""
        folders = [folder for folder in reversed(self._chosen) if folder in memory][:MOST_RULES]
        ranked = sorted(
            (place, age, folder, rule)
            for age, (folder, rules) in enumerate(self._best(memory, folders))
            for place, rule in enumerate(rules)
            if not place or rule.confidence >= 0.5
        )
        listed = sorted((folder, rule) for _, _, folder, rule in ranked[:MOST_RULES])
        return [
            LearnedRule(*condition_of(rule.feature), folder, rule.confidence, rule.seen)
            for folder, rule in listed
        ]

    def _best(self, memory: Memory, folders: list[str]) -> Iterator[tuple[str, list[_Tally]]]:
        """Each folder with the few of its features that make the best rules, strongest first."""
        for some in batched(folders, _FOLDERS_AT_ONCE, strict=False):
            candidates = {f: self._candidates(f) for f in some}
            coded = self._coder.encode(chain(*candidates.values()))
            for folder, tallies in zip(candidates, _count(memory, coded, candidates), strict=True):
                tallies.sort(key=lambda tally: -tally.confidence * appeal(tally.feature))
                yield folder, tallies[:RULES_PER_FOLDER]

    def _candidates(self, folder: str) -> list[str]:
        features = dict.fromkeys([*self._chosen.get(folder, ()), *self._fresh.get(folder, ())])
        return [f for f in features if f not in self.muted.get(folder, ()) and _is_listable(f)]


def _count(
    memory: Memory, features: Coded, candidates: Mapping[str, Sequence[str]]
) -> Iterator[list[_Tally]]:
    """For each folder, those of its candidate features that were seen there often enough."""
    rows = {feature: row for row, feature in enumerate(features.names)}
    matches = memory.match(features.codes)
    column_of = np.full(len(memory.actions), len(candidates))  # One more for all other folders.
    column_of[[memory.number(folder) for folder in candidates]] = range(len(candidates))
    shape = len(rows), len(candidates) + 1
    cells = matches.feature * shape[1] + column_of[matches.action]
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    faded = np.bincount(cells, _FADE**matches.place, counts.size).reshape(shape)
    totals = faded.sum(axis=1)
    for column, own in enumerate(candidates.values()):
        tallies = []
        for feature in own:
            row = rows[feature]
            seen = counts.item(row, column)
            if seen >= (FILES_TO_RECUR if is_from_inside(feature) else 1):
                confidence = faded.item(row, column) / totals.item(row) * seen / (seen + 1)
                tallies.append(_Tally(feature, round(confidence, 2), seen))
        yield tallies
