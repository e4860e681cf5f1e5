"""What the rules say about each file of a batch."""

import functools
import os
from collections.abc import Sequence

from msgspec import Struct

from auto_sorter.files.item import Item
from auto_sorter.files.paths import canonical, is_within
from auto_sorter.files.trash import trash_folder
from auto_sorter.filing.precedence import Match
from auto_sorter.filing.reading import FileReader
from auto_sorter.filing.steps.step import Step
from auto_sorter.rules import leftovers
from auto_sorter.rules.file_view import FileView, Reads, Textless, Undecided
from auto_sorter.rules.quantities import DAY_SECONDS
from auto_sorter.rules.rule import Rule
from auto_sorter.rules.templates import Destination
from auto_sorter.senses.facts import FILE_TIME
from auto_sorter.senses.names import fold
from auto_sorter.storage import approvals
from auto_sorter.storage.database.rules import last_confirmed
from auto_sorter.storage.store import Store

STARTER_HALF_LIFE_DAYS = 365
_UNCHECKED = "a rule could not be checked"


class RuleOutcome(Struct):
    matches: list[Match] = []
    notes: list[str] = []  # What could not be checked or done, and why.
    doubt: str = ""  # If set, why nothing but the user's answer may file it.
    never: tuple[str, ...] = ()  # Folded paths.
    perhaps_never: tuple[str, ...] = ()  # Of never rules that went unchecked.

    @property
    def has_limits(self) -> bool:
        """Whether any folder is forbidden or in doubt."""
        return bool(self.doubt or self.never or self.perhaps_never)

    def forbids(self, folder: str) -> bool:
        """Whether a `never` rule covers the folder."""
        return _covers(self.never, folder)

    def doubt_about(self, folder: str) -> str:
        """Why only the user's answer may put the file there; empty if nothing stands against it."""
        return self.doubt or (_UNCHECKED if _covers(self.perhaps_never, folder) else "")


def _covers(tops: tuple[str, ...], folder: str) -> bool:
    return bool(tops) and any(is_within(fold(folder), top) for top in tops)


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
        self._may_read = any(rule.may_read for rule in self._document.rules)
        self._canonical = functools.cache(canonical)
        self._is_allowed = functools.cache(lambda rule: approvals.is_allowed(store.home, rule))
        self.faded = functools.cache(lambda rule: faded_confidence(rule, store))

    def apply(self, files: Sequence[FileView], *, thorough: bool = True) -> list[RuleOutcome]:
        """Takes up to FILES_REMEMBERED files, and reads only those that some rule needs to.

        Unless `thorough`, a file that an `always` rule settles gets no hints, and is not read.
        """
        candidates = self._document.index.candidates(files)
        if self._may_read:
            if not thorough:
                candidates = list(map(_without_costly_suggestions, files, candidates, strict=True))
            self._read_ahead(files, candidates)
        return list(map(self._outcome, files, candidates, strict=True))

    def _read_ahead(self, files: Sequence[FileView], candidates: list[list[Rule]]) -> None:
        wanted: dict[Reads, dict[Item, None]] = {Reads.OPENING: {}, Reads.WHOLE: {}}
        for file, rules in zip(files, candidates, strict=True):
            for rule in rules:
                if not rule.may_read or not (reads := rule.reads(file)):
                    continue
                if file.item not in wanted[reads] and _by_name(rule, file) is not False:
                    wanted[reads][file.item] = None
        for reads, items in wanted.items():
            self._reader.read_ahead(list(items), deep=reads == Reads.WHOLE)

    def _outcome(self, file: FileView, rules: list[Rule]) -> RuleOutcome:
        outcome = RuleOutcome()
        unchecked: list[tuple[Rule, Undecided]] = []
        if self._document.leftover_rules and leftovers.is_leftover(file.item):
            naming = [rule for rule in rules if rule.mode == "never" or leftovers.names(rule, file)]
            rules = naming if any(rule.mode != "never" for rule in naming) else rules
        doubts: list[tuple[Rule, str]] = []
        for rule in rules:
            file.captures.clear()
            try:
                if rule.condition.holds(file) and (doubt := self._add(outcome, rule, file)):
                    doubts.append((rule, doubt))
            except Undecided as reason:
                unchecked.append((rule, reason))
        for rule, doubt in doubts:
            if not _is_outranked(rule, outcome.matches):
                outcome.doubt = doubt
        if unchecked:
            self._heed_unchecked(outcome, unchecked)
        if outcome.never or outcome.perhaps_never:
            _heed_never(outcome)
        if not self._document.is_complete:
            outcome.doubt = "an included file of rules cannot be read"
        return outcome

    def _heed_unchecked(
        self, outcome: RuleOutcome, unchecked: list[tuple[Rule, Undecided]]
    ) -> None:
        matches = outcome.matches
        would_trash = any(match.rule.is_trash for match in matches)
        for rule, reason in unchecked:
            # One rule on contents must not make a question of every photo.
            is_routine = isinstance(reason, Textless) and not would_trash
            if rule.source != "starter" and not (is_routine and rule.mode == "suggest"):
                outcome.notes.append(f"could not check {rule.text}: {reason}")
            if rule.mode == "never":
                outcome.perhaps_never += (fold(self._top(rule)),)
            elif rule.mode == "always" and not is_routine and not _is_outranked(rule, matches):
                outcome.doubt = _UNCHECKED

    def _add(self, outcome: RuleOutcome, rule: Rule, file: FileView) -> str:
        """Add a rule that holds; tell why it may not act unasked, if there is a reason."""
        match, doubt = self._match(rule, file), ""
        twin = file.with_other_date() if rule.is_dated else None
        other = self._match(rule, twin) if twin else match
        if rule.mode == "never":
            outcome.never += (fold(match.place), fold(other.place))
            return ""
        if file.item.is_folder and is_within(match.place, file.item.path):
            return ""
        outcome.matches.append(match)
        if twin and other != match:
            outcome.notes.append(f"its date is {file.date} or {twin.date}")
            if other.place != match.place:
                outcome.matches.append(other)
            if not rule.is_hint:
                doubt = "its day and month cannot be told apart"
        if rule.runs_program and not self._is_allowed(rule):
            outcome.notes.append(
                f"the rule for {rule.text} runs no program until `auto-sorter rules allow`"
            )
            doubt = "a rule waits for `auto-sorter rules allow`"
        return doubt

    def _match(self, rule: Rule, file: FileView) -> Match:
        if rule.destination is None:
            place = os.path.dirname(file.item.path)
        elif rule.is_trash:
            place = trash_folder(self._home.path)
        else:
            place = self._canonical(rule.destination.render(file, self._root))
        name = rule.rename.render(file) if rule.rename else file.item.name
        reasons = [rule.reason(file)]
        if rule.is_dated and file.date_fact.where == FILE_TIME:
            reasons.append(f"dated by {FILE_TIME}")
        return Match(rule, place, name, self._steps(rule, file) if rule.steps else (), reasons)

    def _steps(self, rule: Rule, file: FileView) -> list[Step]:
        steps = []
        for kind, argument, _ in rule.steps:
            if kind != "run" or self._is_allowed(rule):
                text = argument.render(file, self._root)
                is_folder = isinstance(argument, Destination)
                steps.append(Step(kind, self._canonical(text) if is_folder else text))
        return steps

    def _top(self, rule: Rule) -> str:
        """The folder that holds every place that the rule could name."""
        if rule.destination is None or rule.is_trash:
            return trash_folder(self._home.path)
        return self._canonical(rule.destination.fixed(self._root))


def _heed_never(outcome: RuleOutcome) -> None:
    """A copy or a link in a forbidden folder gives away as much as a move does."""
    allowed = []
    for match in outcome.matches:
        step_folders = [step.argument for step in match.steps if os.path.isabs(step.argument)]
        if any(map(outcome.forbids, (match.place, *step_folders))):
            continue
        allowed.append(match)
        for folder in step_folders:
            outcome.doubt = outcome.doubt_about(folder)
        if match.rule.mode == "always":
            outcome.doubt = outcome.doubt_about(match.place)
    outcome.matches = allowed


def _is_outranked(rule: Rule, matches: list[Match]) -> bool:
    """Whether an `always` rule settles the file, whatever this one says."""
    priorities = (match.rule.priority for match in matches if match.rule.mode == "always")
    return any(rule.mode != "always" or priority > rule.priority for priority in priorities)


def _without_costly_suggestions(file: FileView, rules: list[Rule]) -> list[Rule]:
    if not any(rule.mode == "always" and _by_name(rule, file) for rule in rules):
        return rules
    return [rule for rule in rules if rule.mode != "suggest" or not (rule.is_hint or rule.may_read)]


def _by_name(rule: Rule, file: FileView) -> bool | None:
    """Whether the rule matches; None if the file would have to be read."""
    try:
        return rule.condition.holds(file, Reads.NAME)
    except Undecided:
        return None
