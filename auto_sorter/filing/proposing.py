"""From files to proposals: rules, then the learner, then the gate. It moves and teaches nothing."""

import contextlib
import functools
import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from auto_sorter.files import drives
from auto_sorter.files.item import Item
from auto_sorter.files.paths import canonical, is_within, shorten
from auto_sorter.files.ready import is_being_written
from auto_sorter.files.trash import trash_folder
from auto_sorter.filing import precedence
from auto_sorter.filing.duplicates import is_copy_of, unnumbered
from auto_sorter.filing.folders import Folders
from auto_sorter.filing.precedence import Match
from auto_sorter.filing.proposal import Option, Proposal
from auto_sorter.filing.reading import FILES_REMEMBERED, FileReader
from auto_sorter.policy.gate import Risk
from auto_sorter.rules.conditions import Reads
from auto_sorter.rules.file_view import FileView, Undecided
from auto_sorter.rules.quantities import DAY_SECONDS
from auto_sorter.rules.rule import Rule
from auto_sorter.storage.database.core import Marks
from auto_sorter.storage.store import Store

if TYPE_CHECKING:
    from auto_sorter.learner.learner import Guess

UNSURE_BELOW = 0.7  # Then the slow senses are consulted.
FALLBACK_BELOW = 0.25
STARTER_HALF_LIFE_DAYS = 365


def faded_confidence(rule: Rule, store: Store) -> float:
    """A starter rule loses half its confidence for each year without a confirmation."""
    if rule.source != "starter":
        return rule.confidence
    last_used = store.database.value(
        """SELECT coalesce(max(time), (SELECT began FROM progress))
           FROM credits WHERE rule = ? AND change = 'right' """,
        rule.key,
    )
    idle_days = 0 if last_used is None else max(0, store.clock() - last_used) // DAY_SECONDS
    return float(rule.confidence * 0.5 ** (idle_days / STARTER_HALF_LIFE_DAYS))


class Proposer:
    """Serves one batch, during which it takes the rules and the drives to stay as they are."""

    def __init__(self, store: Store, senses: FileReader, folders: Folders) -> None:
        self._store = store
        self._reader = senses
        self._folders = folders
        self._document = store.rules_file.document
        self._settings = store.settings
        self._now = store.clock()
        self._canonical = functools.cache(canonical)
        self._faded = functools.cache(lambda rule: faded_confidence(rule, store))
        self._absent_drive = functools.cache(
            lambda folder: drives.absent_drive(folder, store.database.places("drive"))
        )

    def propose(
        self, items: Sequence[Item], *, thorough: bool, learned: bool = True
    ) -> Iterator[Proposal]:
        """Unless `thorough`, a file that an `always` rule settles gets no further options."""
        marks = Marks(self._store.database, items)
        for start in range(0, len(items), FILES_REMEMBERED):
            chunk = items[start : start + FILES_REMEMBERED]
            files = [FileView(item, self._reader, self._now) for item in chunk]
            candidates = self._document.index.candidates(files)
            self._read_for_rules(files, candidates)
            ruled = [self._by_rules(*pair, marks) for pair in zip(files, candidates, strict=True)]
            open_ones = [
                (file, *found)
                for file, found in zip(files, ruled, strict=True)
                if learned and (thorough or not found[0].automatic)
            ]
            self._reader.read_ahead([file.item for file, *_ in open_ones])
            for file, proposal, matches, never in open_ones:
                self._complete(proposal, file, matches, never)
            yield from (proposal for proposal, _, _ in ruled)

    def could_earn(self) -> bool:
        """Whether any file at all could be moved on earned trust."""
        query = "SELECT 1 FROM lessons WHERE channel != 'example' LIMIT 1"
        if not self._settings.autonomy or not self._store.database.value(query):
            return False
        return self._store.learned().gate.judge("", 1.0, runner_up=0.0, examples=10**9).passed

    def _read_for_rules(self, files: list[FileView], candidates: list[list[Rule]]) -> None:
        wanted: dict[Reads, dict[Item, None]] = {Reads.OPENING: {}, Reads.WHOLE: {}}
        for file, rules in zip(files, candidates, strict=True):
            for rule in rules:
                if rule.may_read and (reads := rule.reads(file)) and _may_hold(rule, file):
                    wanted[reads][file.item] = None
        for reads, items in wanted.items():
            self._reader.read_ahead(list(items), deep=reads == Reads.WHOLE)

    def _by_rules(
        self, file: FileView, rules: list[Rule], marks: Marks
    ) -> tuple[Proposal, list[Match], set[str]]:
        item = file.item
        proposal, matches, never = Proposal(item), [], set()
        for rule in rules:
            try:
                if not rule.condition.holds(file):
                    continue
            except Undecided as reason:
                proposal.notes.append(f"could not check {rule.text}: {reason}")
                if rule.mode != "suggest":
                    proposal.asking = "a rule could not be checked"
                continue
            place = self._place(rule, file)
            if rule.mode == "never":
                never.add(place)
            elif not (item.is_folder and is_within(place, item.path)):
                matches.append(
                    Match(rule, place, rule.rename.render(file) if rule.rename else item.name)
                )
        if never:
            matches = [match for match in matches if match.place not in never]
        if marks.of(item) - {"backlog"}:
            proposal.asking = "it was filed before, or you chose to leave it"
        proposal.needs_answer = bool(proposal.asking)
        proposal.options = precedence.granted(matches)
        if proposal.options:
            self._judge_granted(proposal)
        return proposal, matches, never

    def _place(self, rule: Rule, file: FileView) -> str:
        if rule.destination.is_trash:
            return trash_folder(self._store.home.path)
        return self._canonical(rule.destination.render(file, self._settings.root))

    def _judge_granted(self, proposal: Proposal) -> None:
        first = proposal.options[0]
        proposal.is_granted = True
        if len(proposal.options) > 1:
            proposal.asking = "two always rules disagree"
        elif proposal.item.is_folder and not any(rule.is_for_folders for rule in first.rules):
            proposal.asking = "a whole folder"
        elif not proposal.asking and (drive := self._absent_drive(first.place)):
            proposal.asking, proposal.is_delayed = f"{shorten(drive)} is not plugged in", True
        proposal.automatic = not proposal.asking

    def _complete(
        self, proposal: Proposal, file: FileView, matches: list[Match], never: set[str]
    ) -> None:
        item, hidden = file.item, self._store.database.hidden_folders()
        matches = [m for m in matches if not (m.rule.is_hint and m.place in hidden)]
        without = never | hidden | ({item.path} if item.is_folder else set())
        guesses = self._guess(file, without, None)
        is_ruled = any(not match.rule.is_hint for match in matches)
        if not is_ruled and (not guesses or guesses[0].probability < UNSURE_BELOW):
            found_more = self._reader.look_closer(item)
            proposal.meaning = self._reader.meaning(item, sorted(self._folders.existing - without))
            if found_more or proposal.meaning:
                guesses = self._guess(file, without, proposal.meaning)
        if guesses:
            proposal.guess, proposal.guess_probability = guesses[0].folder, guesses[0].probability
        proposal.options = precedence.ranked(matches, guesses, item.name, self._faded)
        self._add_fallback(proposal, file, never)
        proposal.origin = self._reader.marked_origin(item)
        proposal.duplicate_of = file.duplicate_of or _namesake(proposal)
        if not proposal.is_granted and not proposal.asking:
            with contextlib.suppress(FileNotFoundError):
                self._judge_earned(proposal, file, guesses)

    def _guess(
        self, file: FileView, without: set[str], meaning: dict[str, float] | None
    ) -> list["Guess"]:
        learner = self._folders.learner()  # Before the features: it overlaps the worker's start.
        features = self._reader.features(file.item, file.arrived)
        guesses = learner.rank(features, self._now, without=without, meaning=meaning)
        if not all(os.path.isdir(g.folder) or self._absent_drive(g.folder) for g in guesses):
            learner = self._folders.learner(look_again=True)
            guesses = learner.rank(features, self._now, without=without, meaning=meaning)
        return [guess for guess in guesses if not is_within(guess.folder, file.item.path)]

    def _add_fallback(self, proposal: Proposal, file: FileView, never: set[str]) -> None:
        fallback, options = self._settings.fallback, proposal.options
        if fallback is None or (options and options[0].probability >= FALLBACK_BELOW):
            return
        place = self._canonical(fallback.render(file, self._settings.root))
        if place not in never and not is_within(place, file.item.path):
            others = [option for option in options if option.place != place]
            for option in others:
                option.probability *= 1 - FALLBACK_BELOW
            first = Option(
                place, FALLBACK_BELOW, ["your fallback: nothing else fits"], file.item.name
            )
            proposal.options = [first, *others][: precedence.MOST_OPTIONS]

    def _judge_earned(self, proposal: Proposal, file: FileView, guesses: list["Guess"]) -> None:
        if not self._settings.autonomy:
            proposal.asking = 'the setting "autonomy" is off'
            return
        if not guesses or proposal.options[0].place != proposal.guess:
            proposal.asking = (
                "nothing learned supports this yet" if proposal.options else "nothing to go on"
            )
            return
        item, best = file.item, guesses[0]
        lasting = {
            "a program or installer": file.kind not in ("program", "installer"),
            "a whole folder": not item.is_folder,
            "a duplicate": proposal.duplicate_of is None,
        }
        passing = {
            "its drive is not plugged in": not self._absent_drive(best.folder),
            "it is still being written": item.is_folder or not is_being_written(item),
        }
        report = self._store.learned().gate.judge(
            best.folder,
            best.probability,
            runner_up=guesses[1].probability if len(guesses) > 1 else 0.0,
            examples=best.examples,
            risk=Risk.HIGH if drives.is_risky(item.path, best.folder) else Risk.NORMAL,
            constraints=lasting | passing,
            audit_key=f"{item.name}:{item.stamp.size}",
        )
        failed = {check.name for check in report.checks if not check.passed}
        proposal.automatic = not failed
        proposal.is_trusted = failed <= {"audit", *passing}
        proposal.is_delayed = bool(failed) and failed <= passing.keys()
        proposal.asking = report.summary if failed else ""


def _may_hold(rule: Rule, file: FileView) -> bool:
    try:
        return rule.condition.holds(file, Reads.NAME)
    except Undecided:
        return True


def _namesake(proposal: Proposal) -> str | None:
    """A copy in a proposed folder, which `learn` may have passed over."""
    paths = (os.path.join(o.place, unnumbered(o.name)) for o in proposal.options if not o.is_trash)
    return next((path for path in paths if is_copy_of(proposal.item, path)), None)
