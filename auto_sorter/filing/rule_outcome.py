"""What the rules say about each file of a batch."""

import functools
import os
from collections.abc import Sequence
from dataclasses import dataclass, field

from auto_sorter.files.item import Item
from auto_sorter.files.paths import canonical, is_within
from auto_sorter.files.trash import trash_folder
from auto_sorter.filing.precedence import Match
from auto_sorter.filing.reading import FileReader
from auto_sorter.filing.steps.step import Step
from auto_sorter.rules.conditions import Reads
from auto_sorter.rules.file_view import FileView, Undecided
from auto_sorter.rules.quantities import DAY_SECONDS
from auto_sorter.rules.rule import Rule
from auto_sorter.senses.names import fold
from auto_sorter.storage import approvals
from auto_sorter.storage.database.rules import last_confirmed
from auto_sorter.storage.store import Store

STARTER_HALF_LIFE_DAYS = 365


@dataclass(slots=True)
class RuleOutcome:
    matches: list[Match] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # What could not be checked or done, and why.
    doubt: str = ""  # If set, why nothing but the user's answer may file it.
    never: list[str] = field(default_factory=list)  # Folded paths.

    def forbids(self, folder: str) -> bool:
        """Whether a `never` rule covers the folder."""
        return any(is_within(fold(folder), top) for top in self.never)


def faded_confidence(rule: Rule, store: Store) -> float:
    """A starter rule loses half its confidence for each year without a confirmation."""
    if rule.source != "starter":
        return rule.confidence
    last_used = last_confirmed(store.database, rule.key)
    idle_days = 0 if last_used is None else max(0, store.clock() - last_used) // DAY_SECONDS
    return float(rule.confidence * 0.5 ** (idle_days / STARTER_HALF_LIFE_DAYS))


class RuleMatcher:
    """Serves one batch, during which it takes the rules and the folders to stay as they are."""

    def __init__(self, store: Store, reader: FileReader) -> None:
        self._home = store.home
        self._reader = reader
        self._document = store.rules_file.document
        self._root = store.settings.root
        self._canonical = functools.cache(canonical)
        self._is_allowed = functools.cache(lambda rule: approvals.is_allowed(store.home, rule))
        self.faded = functools.cache(lambda rule: faded_confidence(rule, store))

    def apply(self, files: Sequence[FileView]) -> list[RuleOutcome]:
        """Takes up to FILES_REMEMBERED files, and reads only those that some rule needs to."""
        candidates = self._document.index.candidates(files)
        self._read_ahead(files, candidates)
        return [self._outcome(*pair) for pair in zip(files, candidates, strict=True)]

    def _read_ahead(self, files: Sequence[FileView], candidates: list[list[Rule]]) -> None:
        wanted: dict[Reads, dict[Item, None]] = {Reads.OPENING: {}, Reads.WHOLE: {}}
        for file, rules in zip(files, candidates, strict=True):
            for rule in rules:
                if rule.may_read and (reads := rule.reads(file)) and _may_hold(rule, file):
                    wanted[reads][file.item] = None
        for reads, items in wanted.items():
            self._reader.read_ahead(list(items), deep=reads == Reads.WHOLE)

    def _outcome(self, file: FileView, rules: list[Rule]) -> RuleOutcome:
        outcome = RuleOutcome()
        for rule in rules:
            file.captures.clear()
            try:
                if rule.condition.holds(file):
                    self._add(outcome, rule, file)
            except Undecided as reason:
                outcome.notes.append(f"could not check {rule.text}: {reason}")
                if rule.mode != "suggest":
                    outcome.doubt = "a rule could not be checked"
        if outcome.never:
            outcome.matches = [m for m in outcome.matches if not outcome.forbids(m.place)]
        return outcome

    def _add(self, outcome: RuleOutcome, rule: Rule, file: FileView) -> None:
        item, place = file.item, self._place(rule, file)
        if rule.mode == "never":
            outcome.never.append(fold(place))
            return
        if item.is_folder and is_within(place, item.path):
            return
        steps = [Step(step.kind, step.argument.render(file, self._root)) for step in rule.steps]
        if rule.runs_program and not self._is_allowed(rule):
            steps = [step for step in steps if step.kind != "run"]
            outcome.notes.append(
                f"the rule for {rule.text} runs no program until `auto-sorter rules allow`"
            )
            outcome.doubt = "a rule waits for `auto-sorter rules allow`"
        name = rule.rename.render(file) if rule.rename else item.name
        outcome.matches.append(Match(rule, place, name, steps))

    def _place(self, rule: Rule, file: FileView) -> str:
        if rule.destination is None:
            return os.path.dirname(file.item.path)
        if rule.is_trash:
            return trash_folder(self._home.path)
        return self._canonical(rule.destination.render(file, self._root))


def _may_hold(rule: Rule, file: FileView) -> bool:
    try:
        return rule.condition.holds(file, Reads.NAME)
    except Undecided:
        return True
