"""Between the history and rules.json: lessons become lines there, and deleted lines events."""

import functools
from collections.abc import Iterator

from auto_sorter.rules import merge
from auto_sorter.rules.confidence import credited
from auto_sorter.rules.document import Document
from auto_sorter.rules.rule import Raw, rule_key
from auto_sorter.rules.sharing import with_lines_for
from auto_sorter.rules.templates import as_destination
from auto_sorter.storage import events
from auto_sorter.storage.database.rules import last_teaching_event, rule_changes, was_deleted
from auto_sorter.storage.recorder import Recorder
from auto_sorter.storage.rules_file import RulesFile


class LearnedLines:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._database = recorder.database
        self._written = functools.cache(as_destination)

    def last_event(self) -> int:
        return self._recorder.last_event()

    def are_behind(self, rules_file: RulesFile) -> bool:
        taught = last_teaching_event(self._database)
        return rules_file.problem is None and taught > rules_file.reflected_event()

    def publish(self, rules_file: RulesFile) -> None:
        """The caller holds the lock."""
        rules_file.update(
            lambda document: self._with_lessons(document, rules_file.reflected_event()),
            self.last_event(),
        )

    def _with_lessons(self, document: Document, since: int) -> Document:
        changes = rule_changes(self._database, since)
        corrected = {rule for rule, change, _ in changes if change == "wrong"}
        rules = credited(with_lines_for(corrected, document.included, document.raw_rules), changes)
        adopted = {rule_key(raw) for raw in rules}
        taken = {(raw["type"], raw["pattern"]) for raw in rules}
        learned = [
            raw
            for raw in self._learned_lines(document.settings.root)
            if (raw["type"], raw["pattern"]) not in taken or rule_key(raw) not in adopted
        ]
        return document.changed(rules=rules + learned)

    def _learned_lines(self, root: str) -> Iterator[Raw]:
        hidden = self._database.hidden_folders()
        for rule in self._recorder.learned(root).learner.listing(self._recorder.clock()):
            if rule.folder not in hidden and (destination := self._written(rule.folder, root)):
                yield {
                    "type": rule.type,
                    "pattern": rule.pattern,
                    "destination": destination,
                    "confidence": round(rule.confidence, 2),
                    "seen": rule.seen,
                    "source": "learned",
                }

    def was_learned(self, line: merge.Line, root: str) -> bool:
        return self._recorder.learned(root).learner.knows((line.type, line.pattern), line.folder)

    def was_deleted(self, line: merge.Line) -> bool:
        return was_deleted(self._database, line.type, line.pattern, line.folder)

    def note_edit(self, edit: merge.Edit) -> None:
        batch: list[events.Event] = [events.Hide(folder, True) for folder in sorted(edit.emptied)]
        for lines, muted in ((edit.deleted, True), (edit.restored, False)):
            batch += (events.Mute((line.type, line.pattern), line.folder, muted) for line in lines)
        batch += (events.Hide(folder, False) for folder in {line.folder for line in edit.restored})
        self._recorder.record(batch)
