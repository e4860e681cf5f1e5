"""The rules, as the commands see them: `sorter.rules`."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from auto_sorter.errors import plain_errors
from auto_sorter.files.item import Item
from auto_sorter.files.paths import shorten
from auto_sorter.filing import rule_misses
from auto_sorter.filing.always_rules import AlwaysOffer, always_offers
from auto_sorter.filing.parts import Parts
from auto_sorter.filing.proposal import Proposal
from auto_sorter.filing.reports import Record, Reports
from auto_sorter.filing.rule_misses import Miss
from auto_sorter.filing.rule_outcome import RuleMatcher, faded_confidence
from auto_sorter.rules import checks
from auto_sorter.rules.file_view import FileView
from auto_sorter.rules.parsing import parse_rule
from auto_sorter.rules.rule import Rule, source_of
from auto_sorter.storage import approvals

if TYPE_CHECKING:  # Loading the importers would add a sixth to the time of `suggest`.
    from auto_sorter.filing.importing import Imported

__all__ = ["AlwaysOffer", "Miss", "Rules"]


class NamePattern(NamedTuple):
    folder: str
    pattern: str  # Such as "{date} {issuer}".
    files: int


class ProgramRule(NamedTuple):
    """A rule that runs a program."""

    condition: str
    action: str
    mode: str
    note: str
    file: str
    caution: str
    rule: Rule


class Rules:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._store = parts.store

    def listed(self) -> list[dict[str, Any]]:
        """Each rule as written, with its confidence today and its record."""
        document = self._store.rules_file.document
        learned = (parse_rule(raw) for raw in document.raw_rules if source_of(raw) == "learned")
        records = Reports(self._store).records()
        return [
            self._row(rule) | records.get(rule.key, Record(0, 0, 0))._asdict()
            for rule in (*document.all_rules, *learned)
        ]

    def _row(self, rule: Rule) -> dict[str, Any]:
        row = rule.raw | {
            "condition": rule.text,
            "action": rule.action_text,
            "mode": rule.mode,
            "source": "included" if rule.included_from else rule.source or "user",
            "confidence": round(faded_confidence(rule, self._store), 4),
        }
        if rule.included_from:
            row["file"] = rule.included_from
        if rule.runs_program:
            row["allowed"] = approvals.is_allowed(self._store.home, rule)
        return row

    def name_patterns(self) -> list[NamePattern]:
        """How the files of each folder are named, as far as that was learned."""
        root = self._store.settings.root
        return [
            NamePattern(shorten(habit.folder, root), habit.pattern_text, habit.files)
            for habit in self._parts.namer.habits()
        ]

    def import_file(self, path: str, *, keep_always: bool = False) -> Imported:
        from auto_sorter.filing.importing import import_file

        with self._parts.writing():
            return import_file(self._store, path, keep_always=keep_always)

    def import_starter_rules(self) -> Imported:
        from auto_sorter.filing.importing import import_starter_rules

        with self._parts.writing():
            return import_starter_rules(self._store)

    def waiting_for_approval(self) -> list[ProgramRule]:
        home = self._store.home
        return [
            ProgramRule(
                rule.text,
                rule.action_text,
                rule.mode,
                rule.raw.get("note") or "",
                rule.included_from or home.rules,
                checks.script_caution(rule),
                rule,
            )
            for rule in self._store.rules_file.document.rules
            if rule.runs_program and not approvals.is_allowed(home, rule)
        ]

    def allow(self, shown: Iterable[ProgramRule]) -> None:
        """Approve these rules as they were shown, whatever their file says by now."""
        with plain_errors():
            approvals.allow(self._store.home, [entry.rule for entry in shown])

    def always_offers(self, proposal: Proposal, waiting: Sequence[Item] = ()) -> list[AlwaysOffer]:
        """Empty if nothing sets the file apart from files that were filed elsewhere."""
        with plain_errors():
            return always_offers(self._parts, proposal, waiting)

    def why_not(self, path: str | os.PathLike[str], *, every: bool = False) -> list[Miss]:
        """The user's rules that nearly matched the file, or else `every` one that did not."""
        store, reader = self._store, self._parts.reader
        with plain_errors():
            folder, name = os.path.split(os.path.abspath(path))
            item = Item.at(os.path.join(os.path.realpath(folder), name))
            file = FileView(item, reader, store.clock())
            (outcome,) = RuleMatcher(store, reader).apply([file])
            rules = store.rules_file.document.all_rules
            return rule_misses.misses(file, rules, outcome, every=every)
