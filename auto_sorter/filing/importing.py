"""`rules import`. Nothing in an import is executed, and importing twice adds nothing."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from auto_sorter.errors import SorterError
from auto_sorter.files.item import Stamp
from auto_sorter.files.paths import absolute, canonical, shorten
from auto_sorter.filing.folders import new_places
from auto_sorter.filing.learning import TRAINED_FILES
from auto_sorter.importers import organize, sorter_knowledge
from auto_sorter.rules import jsontext
from auto_sorter.rules.document import MAX_RULES, Document
from auto_sorter.rules.parsing import BadRule, parse_rule
from auto_sorter.rules.rule import Raw, rule_key, source_of
from auto_sorter.senses.content import Content
from auto_sorter.storage import events
from auto_sorter.storage.store import Store

_WARNING = "warning: "


class Imported(NamedTuple):
    rules: int
    answers: int
    skipped: list[str]
    warnings: list[str]


def import_file(store: Store, path: str) -> Imported:
    text = jsontext.decode(jsontext.read_limited(path), path)
    feedback: list[sorter_knowledge.Feedback] = []
    if path.lower().endswith(".json"):
        raw, _ = jsontext.parse(text, path)
        if not isinstance(raw, dict) or not raw.keys() & {"rules", "feedback_history"}:
            raise SorterError(f'{shorten(path)} has no "rules". Give a sorter_knowledge.json.')
        converted, feedback, remarks = sorter_knowledge.convert(raw)
    else:
        converted, remarks = organize.convert(text)
    skipped = [remark for remark in remarks if not remark.startswith(_WARNING)]
    warnings = [remark.removeprefix(_WARNING) for remark in remarks if remark.startswith(_WARNING)]
    sound: dict[str, Raw] = {}
    for rule in converted:
        try:
            sound.setdefault(parse_rule(rule).key, rule)
        except BadRule as bad:
            skipped.append(f"the rule for {rule['pattern'][:60]!r}: {bad}")
    added: list[Raw] = []

    def with_imported(document: Document) -> Document:
        written = [raw for raw in document.raw_rules if source_of(raw) != "learned"]
        own = [raw for raw in written if not source_of(raw)]
        known = set(map(rule_key, own))
        added[:] = (rule for key, rule in sound.items() if key not in known)
        others = [
            raw for raw in document.raw_rules if source_of(raw) and rule_key(raw) not in sound
        ]
        if len(own) + len(added) + len(others) > MAX_RULES - 1000:  # Learned rules need room too.
            raise SorterError(f"That would make over {MAX_RULES:,} rules. Import fewer.")
        return document.changed(rules=own + added + others)

    store.rules_file.update(with_imported)
    answers = _record_feedback(store, feedback)
    return Imported(len(added), answers, skipped, warnings)


def _record_feedback(store: Store, feedback: Sequence[sorter_knowledge.Feedback]) -> int:
    """It teaches, but earns no autonomy: those proposals were another program's."""
    from auto_sorter.learner.features import extract

    known = {path for (path,) in store.database.rows("SELECT path FROM lessons")}
    lessons: list[events.Answer | events.Example] = []
    for number, entry in enumerate(feedback):
        label, when = (
            os.path.join(f"imported {entry.time}", entry.name),
            min(entry.time, store.clock()),
        )
        if label in known:
            continue
        features = extract(entry.name, 0, when, Content(), None)
        folder = canonical(absolute(entry.chosen or entry.suggested, store.settings.root))
        if entry.chosen:
            train = len(feedback) - number <= TRAINED_FILES
            lessons.append(events.Example(label, Stamp(0, 0, 0), features, folder, when, train))
        else:
            lessons.append(events.Answer(label, Stamp(0, 0, 0), features, "", "imported", folder))
    folders = sorted({lesson.folder for lesson in lessons if lesson.folder})
    store.record([*new_places(store, folders), *lessons])
    return len(lessons)
