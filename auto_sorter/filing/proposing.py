"""From files to proposals: rules, the learner, names, the verdict. It moves and teaches nothing."""

import contextlib
import functools
import itertools
import os
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING

from auto_sorter.files.item import Item
from auto_sorter.files.paths import canonical, is_within
from auto_sorter.filing import precedence
from auto_sorter.filing.duplicates import is_copy_of, unnumbered
from auto_sorter.filing.proposal import Action, Option, Proposal
from auto_sorter.filing.reading import FILES_REMEMBERED
from auto_sorter.filing.rule_outcome import RuleMatcher, RuleOutcome
from auto_sorter.filing.stubs import Stubs
from auto_sorter.filing.verdict import Judge, Occasion
from auto_sorter.rules.file_view import FileView, Undecided
from auto_sorter.storage.database.core import Marks
from auto_sorter.storage.database.lessons import has_accepted_names, has_lessons

if TYPE_CHECKING:
    from auto_sorter.filing.parts import Parts
    from auto_sorter.learner.learner import Guess

UNSURE_BELOW = 0.7  # Then the slow senses are consulted.
FALLBACK_BELOW = 0.25
ANSWERING = Occasion()
_UNSPECIFIC_CONDITIONS = {"extension", "kind", "size", "age", "arrived", "time", "weekday"}


class Proposer:
    """Serves one batch, during which it takes the rules and the drives to stay as they are."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._store = store = parts.store
        self._reader = parts.reader
        self._settings = store.settings
        self._now = store.clock()
        self._matcher = RuleMatcher(store, parts.reader)
        self._stubs = Stubs(store.database, self._now)
        self.judge = Judge(store, parts.reader)

    def propose(
        self,
        items: Sequence[Item],
        *,
        thorough: bool,
        occasion: Occasion = ANSWERING,
        learned: bool = True,
    ) -> Iterator[Proposal]:
        """Unless `thorough`, a file that an `always` rule settles gets no further options.

        Without `learned`, only `always` rules are looked at.
        """
        marks = Marks(self._store.database, items)
        has_always = any(rule.mode == "always" for rule in self._store.rules_file.document.rules)
        for chunk in self._chunks(items, reads_all=learned and (thorough or not has_always)):
            files = [FileView(item, self._reader, self._now) for item in chunk]
            ruled = [
                (self._by_rules(file.item, outcome, marks.of(file.item), occasion), file, outcome)
                for file, outcome in zip(
                    files, self._matcher.apply(files, thorough=thorough), strict=True
                )
            ]
            unsettled = {
                proposal.item.path: proposal.item
                for proposal, _, _ in ruled
                if learned and (thorough or not _is_settled(proposal))
            }
            self._reader.read_ahead(list(unsettled.values()))
            for proposal, file, outcome in ruled:
                if file.item.path in unsettled:
                    self._complete(proposal, file, outcome)
                    proposal.verdict = self.judge.verdict(proposal, occasion)
                yield proposal

    def _chunks(self, items: Sequence[Item], *, reads_all: bool) -> Iterator[Sequence[Item]]:
        """If all are to be read, the workers read the next chunk while this one is proposed for."""
        size = FILES_REMEMBERED // 2
        if not reads_all or len(items) <= size:
            yield from itertools.batched(items, size, strict=False)
            return
        with contextlib.closing(self._reader.read_each(items)) as read:
            yield from itertools.batched(read, size, strict=False)

    def _by_rules(
        self, item: Item, outcome: RuleOutcome, marks: Collection[str], occasion: Occasion
    ) -> Proposal:
        options = precedence.granted(outcome.matches)
        proposal = Proposal(item, options, notes=outcome.notes, granted=len(options))
        proposal.marks = marks
        if outcome.has_limits:  # Otherwise a large sort need not keep it in memory.
            proposal.forbids, proposal.doubt_about = outcome.forbids, outcome.doubt_about
        if options and self._has_accepted_names:
            self._name(proposal, options[0])
        self._add_stub_option(proposal)
        proposal.verdict = self.judge.verdict(proposal, occasion)
        return proposal

    @functools.cached_property
    def _has_accepted_names(self) -> bool:
        """Until then, no name can be earned, and a rule need not read the files that it moves."""
        return has_accepted_names(self._store.database)

    @functools.cached_property
    def _knows_nothing(self) -> bool:
        """With no lesson and no folder of the user's own, the learner adds nothing to a rule."""
        if has_lessons(self._store.database):
            return False
        self._parts.folders.look()
        return self._parts.folders.existing <= set(self._settings.learn_from)

    @functools.cached_property
    def _hidden(self) -> set[str]:
        return self._store.database.hidden_folders()

    def _complete(self, proposal: Proposal, file: FileView, outcome: RuleOutcome) -> None:
        item = file.item
        matches = [m for m in outcome.matches if not (m.rule.is_hint and m.place in self._hidden)]
        if matches and self._knows_nothing:
            guesses = []
            if all(match.rule.is_hint for match in matches):
                self._reader.look_closer(item)
        else:
            is_ruled = any(not match.rule.is_hint for match in matches)
            guesses = self._guesses(proposal, file, is_ruled)
        if guesses:
            proposal.guess = guesses[0]
            proposal.runner_up = guesses[1].probability if len(guesses) > 1 else 0.0
        familiar = {guess.folder for guess in guesses if guess.is_familiar}
        guesses = self._parts.new_folders.options(item, guesses)
        guesses = [
            g for g in guesses if not outcome.forbids(g.folder) and g.folder not in self._hidden
        ]
        proposal.options = precedence.ranked(matches, guesses, item.name, self._matcher.faded)
        self._add_fallback(proposal, file)
        for option in proposal.options:
            option.is_specific = option.place in familiar or _has_specific_rule(option)
            self._name(proposal, option)
        self._add_stub_option(proposal)
        proposal.facts = self._reader.facts(item)
        proposal.origin = self._reader.marked_origin(item)
        proposal.duplicate_of = file.duplicate_of or _namesake(proposal)

    def _guesses(self, proposal: Proposal, file: FileView, is_ruled: bool) -> list[Guess]:
        item, folders = file.item, self._parts.folders
        folders.learner()  # Before the features, so that it loads while the worker starts.
        without = self._hidden | {member.path for member in item.members if member.is_folder}
        guesses = self._rank(proposal, file, without)
        if not is_ruled and (not guesses or guesses[0].probability < UNSURE_BELOW):
            found_more = self._reader.look_closer(item)
            if self._settings.meaning:
                proposal.meaning = self._reader.meaning(item, sorted(folders.existing - without))
            if found_more or proposal.meaning:
                guesses = self._rank(proposal, file, without)
        return guesses

    def _rank(self, proposal: Proposal, file: FileView, without: set[str]) -> list[Guess]:
        folders, meaning = self._parts.folders, proposal.meaning
        features = self._reader.features(file.item, file.arrived)
        guesses = folders.learner().rank(features, self._now, without=without, meaning=meaning)
        if any(
            folders.has_vanished(g.folder) and not self.judge.absent_drive(g.folder)
            for g in guesses
        ):
            learner = folders.learner(look_again=True)
            guesses = learner.rank(features, self._now, without=without, meaning=meaning)
        if any(proposal.forbids(guess.folder) for guess in guesses):
            without = without | set(filter(proposal.forbids, folders.existing))
            guesses = folders.learner().rank(features, self._now, without=without, meaning=meaning)
        return [
            guess
            for guess in guesses
            if not is_within(guess.folder, file.item.path) and not proposal.forbids(guess.folder)
        ]

    def _add_fallback(self, proposal: Proposal, file: FileView) -> None:
        fallback, options = self._settings.fallback, proposal.options
        if fallback is None or (options and options[0].probability >= FALLBACK_BELOW):
            return
        try:
            place = canonical(fallback.render(file, self._settings.root))
        except Undecided:
            return
        if not proposal.forbids(place) and not is_within(place, file.item.path):
            others = [option for option in options if option.place != place]
            for option in others:
                option.probability *= 1 - FALLBACK_BELOW
            reasons = ["your fallback: nothing else fits"]
            first = Option(place, FALLBACK_BELOW, reasons, file.item.name)
            proposal.options = [first, *others][: precedence.MOST_OPTIONS]

    def _name(self, proposal: Proposal, option: Option) -> None:
        """A rule's `rename` comes first, and an `always` rule takes only a name that is earned."""
        if option.is_trash or any(rule.rename for rule in option.rules):
            return
        offer = self._parts.name_offer(proposal.item, option.place)
        if offer and (offer.is_earned or not any(rule.mode == "always" for rule in option.rules)):
            option.name, option.name_reason, option.is_name_earned = offer

    def _add_stub_option(self, proposal: Proposal) -> None:
        if stub := self._stubs.begun_by(proposal.item):
            reason = f"the whole of {stub.name}, whose shorter copy there goes to the trash"
            first = Option(os.path.dirname(stub.path), 0.9, [reason], stub.name, stub=stub)
            others = [option for option in proposal.options if option.place != first.place]
            for option in others:
                option.probability *= 1 - first.probability
            if not proposal.forbids(first.place):
                proposal.options = [first, *others][: precedence.MOST_OPTIONS]


def _is_settled(proposal: Proposal) -> bool:
    return proposal.granted == 1 and proposal.verdict.action is not Action.ASK


def _has_specific_rule(option: Option) -> bool:
    parts = (part for rule in option.rules for part in rule.condition.necessary_parts())
    return any(part.type not in _UNSPECIFIC_CONDITIONS and part.pattern != "*" for part in parts)


def _namesake(proposal: Proposal) -> str | None:
    """A copy in a proposed folder, which `learn` may have passed over."""
    here = os.path.dirname(proposal.item.path)
    elsewhere = (o for o in proposal.options if not o.is_trash and o.place != here)
    names = unnumbered(proposal.item.name)
    paths = (os.path.join(o.place, name) for o in elsewhere for name in {names, unnumbered(o.name)})
    return next((path for path in paths if is_copy_of(proposal.item, path)), None)
