"""A pile's plan: known folders first, then new ones for what belongs together."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from auto_sorter.filing.piles.places import Places
from auto_sorter.filing.proposal import Action, Option, Proposal
from auto_sorter.learner.groups.description import Description, describe
from auto_sorter.learner.groups.grouping import group
from auto_sorter.learner.groups.layout import Layout
from auto_sorter.learner.groups.placing import Placing
from auto_sorter.learner.groups.traits import traits_of
from auto_sorter.learner.groups.vectors import Collector
from auto_sorter.policy.arrays import Ints
from auto_sorter.senses.names import is_meaningless

if TYPE_CHECKING:
    from auto_sorter.filing.parts import Parts

PLANNED_PROBABILITY = 0.5  # Below what `--yes` takes by default: nobody has seen the plan yet.
_CLAIMS_FROM = 0.5
_CLAIMS_WITH_ITS_GROUP_FROM = 0.25


def with_group_options(parts: Parts, proposals: Iterable[Proposal]) -> list[Proposal]:
    """The same proposals, each with its planned folder as the first option."""
    return Plan(parts, proposals).proposals


class Plan:
    """Give it proposals as they are made, while the reader still remembers their files."""

    def __init__(self, parts: Parts, proposals: Iterable[Proposal]) -> None:
        self._parts = parts
        self.places = Places(parts)
        self.proposals: list[Proposal] = []
        self.unruled: list[Proposal] = []  # Those that no rule of the user's leads, by number.
        self.private: set[str] = set()  # Paths.
        self._descriptions: list[Description] = []
        self._plain_names: dict[str, Option] = {}
        collector = Collector()
        for proposal in proposals:
            self.proposals.append(proposal)
            if proposal.facts is not None and parts.reader.is_private(proposal.item):
                self.private.add(proposal.item.path)
            if not is_ruled(proposal):
                self._take(proposal, collector)
        vectors = collector.vectors()
        self.sketches = vectors.sketches()
        self.layout = Layout(self._descriptions, self.places.documents)
        groups = group(vectors, self.sketches, lambda *done: parts.progress("Grouping", *done))
        unclaimed = [files for members in _members(groups) for files in self._unclaimed(members)]
        placings = self.layout.plan(unclaimed, lambda *done: parts.progress("Naming", *done))
        for file, placing in placings.items():
            self._put_first(self.unruled[file], placing)

    def option_in(self, proposal: Proposal, folder: str) -> Option:
        """The file's option for any folder. Only one that exists can have a way of naming."""
        if option := proposal.option_for(folder):
            return option
        option = Option(folder, 0.0, [], proposal.item.name)
        if plain := self._plain_names.get(proposal.item.path):
            option.name, option.name_reason = plain.name, plain.name_reason
        return option

    def _take(self, proposal: Proposal, collector: Collector) -> None:
        item, reader = proposal.item, self._parts.reader
        content, extension = reader.content(item), reader.extension(item)
        self.unruled.append(proposal)
        collector.add(traits_of(item.name, extension, item.stamp.size, content, proposal.origin))
        general, special = self.places.of_hints(proposal)
        facts = proposal.facts or reader.facts(item)
        self._descriptions.append(
            describe(item.name, extension, content, facts, self.places.documents, general, special)
        )
        if is_meaningless(item.name) and (offer := self._parts.name_offer(item, "")):
            self._plain_names[item.path] = Option("", 0, [], offer.name, name_reason=offer.reason)

    def _unclaimed(self, members: list[int]) -> Iterator[list[int]]:
        """Settle those that a known folder claims; give the rest. A whole folder stands alone."""
        rest = []
        claims = {file: self._claim(self.unruled[file]) for file in members}
        leaning = Counter(folder for folder, _ in claims.values())
        favourite, votes = leaning.most_common(1)[0]
        is_carried = votes >= max(2, 0.6 * len(members)) and (favourite, True) in claims.values()
        for file, (folder, is_firm) in claims.items():
            proposal = self.unruled[file]
            if is_firm:
                self._promote(proposal, folder, "")
            elif proposal.item.path in self.private:
                private = (self.places.documents, "Private")
                self._put_first(proposal, Placing(private, "may hold keys or passwords"))
            elif proposal.item.is_folder:
                yield [file]
            elif is_carried and (folder == favourite or not self._descriptions[file].special):
                self._promote(proposal, favourite, "like other waiting files that belong there")
            else:
                rest.append(file)
        if rest:
            yield rest

    def _claim(self, proposal: Proposal) -> tuple[str, bool]:
        """The known folder that the file leans to, and whether it does so firmly."""
        guess, here = proposal.guess, _folder_of(proposal)
        known = guess.folder if guess else ""
        learned = (o for o in proposal.options if o.place == known or not o.rules)
        option = next(learned, None) if guess else None
        if not guess or not option or option.probability < _CLAIMS_WITH_ITS_GROUP_FROM:
            return "", False
        if self.places.is_general(option.place) or option.place == here:
            return "", False  # A heap is no place to add to.
        is_apt = guess.is_familiar or option.place != known  # The latter is by analogy.
        return option.place, is_apt and option.probability >= _CLAIMS_FROM

    def _put_first(self, proposal: Proposal, placing: Placing) -> None:
        folder = self.places.folder(placing)
        if placing.reason or proposal.option_for(folder):
            self._promote(proposal, folder, placing.reason)

    def _promote(self, proposal: Proposal, folder: str, reason: str) -> None:
        if proposal.forbids(folder) or self.places.is_refused(folder, proposal.item):
            return
        is_new_option = not proposal.option_for(folder)
        option = self.option_in(proposal, folder)
        if is_new_option and folder in self._parts.folders.existing:
            offer = self._parts.name_offer(proposal.item, folder)
            option.name, option.name_reason = offer[:2] if offer else (proposal.item.name, "")
        others = [other for other in proposal.options if other is not option]
        if is_new_option or option is not proposal.options[0]:
            option.is_planned = True
            option.probability = PLANNED_PROBABILITY
            rest = sum(other.probability for other in others)
            for other in others:
                other.probability *= min(1, (1 - option.probability) / (rest or 1))
        if reason:
            option.reasons.insert(0, reason)
            option.is_specific = True
        proposal.options = [option, *others]


def is_ruled(proposal: Proposal) -> bool:
    """Whether its first option stands, whatever else is in the pile."""
    if proposal.automatic or proposal.facts is None or stays_whole(proposal):
        return True
    first = proposal.options[:1]
    return any(option.stub or not all(rule.is_hint for rule in option.rules) for option in first)


def stays_whole(proposal: Proposal) -> bool:
    """Whether it is a folder that must not be offered, such as the running installation."""
    return proposal.item.is_folder and proposal.verdict.action is Action.LEAVE


def _folder_of(proposal: Proposal) -> str:
    return proposal.item.path.rpartition(os.sep)[0]


def _members(groups: Ints) -> Iterable[list[int]]:
    members = defaultdict(list)
    for file, number in enumerate(groups.tolist()):
        members[number].append(file)
    return members.values()
