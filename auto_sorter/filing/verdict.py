"""The one place that decides whether a file is filed now, filed later, asked about or left."""

import functools
import os
from collections.abc import Mapping
from typing import NamedTuple

from auto_sorter.files import drives, projects
from auto_sorter.files.paths import shorten
from auto_sorter.files.ready import is_being_written
from auto_sorter.filing.proposal import Action, Option, Proposal, Verdict
from auto_sorter.filing.reading import FileReader
from auto_sorter.policy.gate import Risk
from auto_sorter.rules.file_view import FileView
from auto_sorter.storage.database.lessons import has_answers
from auto_sorter.storage.store import Store

_BY_RULE = Verdict(Action.FILE_NOW, cause="rule")
_MARK_REASONS = {
    "left": "you chose to leave it",
    "undone": "you took it back before",
    "returned": "you took it back before",
    "replaced": "you left or took back a file of this name",
}


class Occasion(NamedTuple):
    """Who wants the verdict. With no field set: a person or program that can answer."""

    accept_from: float | None = None  # `--yes`: take first options that are at least this likely.
    quiet_since: Mapping[str, float] | None = None  # The daemon: when each path last changed.


class Judge:
    """Serves one batch, during which it takes the rules and the drives to stay as they are."""

    def __init__(self, store: Store, reader: FileReader) -> None:
        self._store = store
        self._reader = reader
        self._settings = store.settings
        self._now = store.clock()
        self._inboxes = {watched.path for watched in self._settings.watch}
        self.absent_drive = functools.cache(
            lambda folder: drives.absent_drive(folder, store.database.places("drive"))
        )
        self._is_shared = functools.cache(drives.is_shared)
        self._project_of = functools.cache(
            lambda folder: projects.project_above(os.path.join(folder, "_"), self._inboxes)
        )

    def could_trust(self) -> bool:
        """Whether any file at all could be moved on earned trust."""
        if not self._settings.autonomy or not has_answers(self._store.database):
            return False
        return self._store.learned().gate.judge("", 1.0, runner_up=0.0, examples=10**9).passed

    def verdict(self, proposal: Proposal, occasion: Occasion) -> Verdict:
        item = proposal.item
        if item.is_folder and projects.holds_installation(item.path):
            return Verdict(Action.LEAVE, "Auto-Sorter itself is installed in it")
        if not proposal.options:
            return Verdict(Action.ASK, proposal.doubt_about("") or "nothing to go on")
        first = proposal.options[0]
        if first.place == item.path.rpartition(os.sep)[0] and _is_settled_here(proposal):
            return Verdict(Action.LEAVE, "it is where it belongs")
        if reason := self._needs_own_answer(proposal, first):
            return Verdict(Action.ASK, reason)
        if "filed" in proposal.marks:
            verdict = Verdict(Action.ASK, "it was filed before")
        else:
            verdict = self._by_rule(proposal) if proposal.granted else self._by_trust(proposal)
        if occasion.quiet_since is not None and verdict.action is not Action.ASK:
            return self._unattended(proposal, verdict, occasion.quiet_since)
        if occasion.accept_from is None or verdict.action is not Action.ASK:
            return verdict
        if round(first.probability, 6) < occasion.accept_from:
            return verdict
        if reason := self.objection(proposal, first):
            return Verdict(Action.ASK, reason)
        return Verdict(Action.FILE_NOW, verdict.reason)

    def objection(self, proposal: Proposal, option: Option) -> str:
        """Why a yes to many files at once does not cover this option; empty if it does."""
        item = proposal.item
        if reason := self._needs_own_answer(proposal, option):
            return reason
        if option.is_trash:
            return "only an answer or an always rule trashes"
        if self._is_shared(os.path.dirname(item.path), option.place):
            if self._reader.is_private(item):
                return "it looks private, and others may see that folder"
            if not option.is_specific:
                return "only its type speaks for a folder that others may see"
        return ""

    def _needs_own_answer(self, proposal: Proposal, option: Option) -> str:
        item = proposal.item
        for mark, reason in _MARK_REASONS.items() if proposal.marks else ():
            if mark in proposal.marks:
                return reason
        if doubt := proposal.doubt_about(option.place):
            return doubt
        if option.stub:
            return f"it completes {option.stub.name}, which is filed already"
        if project := self._project_of(item.path.rpartition(os.sep)[0]):
            return f"it is part of {shorten(project)}"
        if item.is_folder and projects.is_in_use(item.path):
            return "a program is running in it"
        return ""

    def _by_rule(self, proposal: Proposal) -> Verdict:
        first = proposal.options[0]
        if proposal.granted > 1:
            return Verdict(Action.ASK, "two always rules disagree")
        is_plain_folder = proposal.item.is_folder and not projects.is_package(proposal.item.name)
        if is_plain_folder and not any(rule.is_for_folders for rule in first.rules):
            return Verdict(Action.ASK, "a whole folder")
        drive = self.absent_drive(first.place)
        for step in first.steps:
            if os.path.isabs(step.argument):
                drive = drive or self.absent_drive(step.argument)
        if drive:
            return Verdict(Action.FILE_LATER, f"{shorten(drive)} is not plugged in", "rule")
        return _BY_RULE

    def _by_trust(self, proposal: Proposal) -> Verdict:
        item, first, guess = proposal.item, proposal.options[0], proposal.guess
        if not self._settings.autonomy:
            return Verdict(Action.ASK, 'the setting "autonomy" is off')
        if guess is None or first.place != guess.folder or first.is_planned:
            return Verdict(Action.ASK, "nothing learned supports this yet")
        if not os.path.lexists(item.path):
            return Verdict(Action.LEAVE, "it is gone")
        kind = FileView(item, self._reader, self._now).kind
        lasting = {
            "a program or installer": kind not in ("program", "installer"),
            "a whole folder": not item.is_folder,
            "a duplicate": proposal.duplicate_of is None,
            "it looks private": not self._reader.is_private(item),
            "it looks cut short": not self._reader.is_cut_short(item),
            "a rule that only suggests has further steps": not first.steps,
            "it is unlike the files in that folder": guess.is_familiar,
            "it has no date to choose the folder by": not guess.is_undated,
        }
        passing = {
            "its drive is not plugged in": not self.absent_drive(guess.folder),
            "it is still being written": item.is_folder or not is_being_written(item),
        }
        report = self._store.learned().gate.judge(
            guess.folder,
            guess.probability,
            runner_up=proposal.runner_up,
            examples=guess.examples,
            risk=Risk.HIGH if drives.is_risky(item.path, guess.folder) else Risk.NORMAL,
            constraints=lasting | passing,
            audit_key=f"{item.name}:{item.stamp.size}",
        )
        failed = {check.name for check in report.checks if not check.passed}
        proposal.is_trusted = failed <= {"audit", *passing}
        if not failed <= passing.keys():
            return Verdict(Action.ASK, report.summary)
        if not first.is_name_earned:
            return Verdict(Action.ASK, "the folder is trusted, but not yet its new names")
        if failed:
            return Verdict(Action.FILE_LATER, report.summary, "trust")
        return Verdict(Action.FILE_NOW, cause="trust")

    def _unattended(
        self, proposal: Proposal, verdict: Verdict, quiet_since: Mapping[str, float]
    ) -> Verdict:
        """Nobody has asked for this move, so it is held to more."""
        item = proposal.item
        if "backlog" in proposal.marks:
            return Verdict(Action.ASK, "it was there before the folder was watched")
        if not proposal.options[0].is_trash and self._reader.is_cut_short(item):
            return Verdict(Action.ASK, "it looks cut short")
        due = quiet_since[item.path] + self._settings.auto_delay_seconds
        if verdict.action is Action.FILE_NOW and self._now < due:
            return Verdict(Action.FILE_LATER, "it has only just arrived", verdict.cause, due)
        return verdict


def _is_settled_here(proposal: Proposal) -> bool:
    """For a first option that is the file's own folder: whether there is nothing more to do."""
    first = proposal.options[0]
    return "filed" in proposal.marks or (first.name == proposal.item.name and not first.steps)
