"""`rules import`. Nothing in an import is executed, and importing twice adds nothing."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from auto_sorter.errors import SorterError
from auto_sorter.files.item import Stamp
from auto_sorter.files.paths import absolute, canonical, shorten
from auto_sorter.filing.folders import new_places
from auto_sorter.filing.learning import TRAINED_FILES
from auto_sorter.importers import organize, rules_json, sorter_knowledge
from auto_sorter.importers.sorter_knowledge import Feedback
from auto_sorter.learner.features import FEATURES_VERSION, extract
from auto_sorter.rules import document, jsontext
from auto_sorter.rules.document import MAX_RULES, Document
from auto_sorter.rules.parsing import BadRule, parse_rule
from auto_sorter.rules.rule import Raw, rule_key, source_of
from auto_sorter.rules.sharing import written_by_hand
from auto_sorter.rules.starter import starter_document
from auto_sorter.senses.content import Content
from auto_sorter.storage import events
from auto_sorter.storage.database.rules import lesson_paths
from auto_sorter.storage.store import Store

_WARNING = "warning: "
_ROOM_FOR_LEARNED_RULES = 1000


class Imported(NamedTuple):
    rules: int
    answers: int
    skipped: list[str]
    warnings: list[str]


def import_file(store: Store, path: str, *, keep_always: bool = False) -> Imported:
    converted, feedback, remarks = _convert(path, keep_always)
    skipped = [remark for remark in remarks if not remark.startswith(_WARNING)]
    warnings = [remark.removeprefix(_WARNING) for remark in remarks if remark.startswith(_WARNING)]
    sound: dict[str, Raw] = {}
    for rule in converted:
        try:
            sound.setdefault(parse_rule(rule).key, rule)
        except BadRule as bad:
            skipped.append(f"the rule for {rule['pattern'][:60]!r}: {bad}")
    added: list[Raw] = []

    def with_imported(current: Document) -> Document:
        own = written_by_hand(current.raw_rules)
        known = set(map(rule_key, own))
        added[:] = (rule for key, rule in sound.items() if key not in known)
        others = [raw for raw in current.raw_rules if source_of(raw) and rule_key(raw) not in sound]
        if len(own) + len(added) + len(others) > MAX_RULES - _ROOM_FOR_LEARNED_RULES:
            raise SorterError(f"That would make over {MAX_RULES:,} rules. Import fewer.")
        return current.changed(rules=own + added + others)

    store.rules_file.update(with_imported)
    return Imported(len(added), _record_feedback(store, feedback), skipped, warnings)


def import_starter_rules(store: Store) -> Imported:
    """Replace the starter rules with this release's. Those that stay keep their record."""
    added: list[Raw] = []

    def with_starters(current: Document) -> Document:
        present = {rule_key(raw): raw for raw in current.raw_rules}
        shipped = {rule_key(raw): raw for raw in starter_document(current.raw_settings).raw_rules}
        added[:] = (raw for key, raw in shipped.items() if key not in present)
        starters = (present.get(key, raw) for key, raw in shipped.items())
        others = [raw for raw in current.raw_rules if source_of(raw) != "starter"]
        return current.changed(rules=others + [r for r in starters if source_of(r) == "starter"])

    store.rules_file.update(with_starters)
    return Imported(len(added), 0, [], [])


def _convert(path: str, keep_always: bool) -> tuple[list[Raw], list[Feedback], list[str]]:
    data = jsontext.read_limited(path)
    text = jsontext.decode(data, path)
    if not path.lower().endswith(".json"):
        rules, remarks = organize.convert(text)
        return rules, [], remarks
    raw, _ = jsontext.parse(text, path)
    if not isinstance(raw, dict) or not raw.keys() & {"rules", "feedback_history"}:
        raise SorterError(
            f'{shorten(path)} has no "rules". Give a rules.json or a sorter_knowledge.json.'
        )
    if not rules_json.is_rules_json(path, raw):
        return sorter_knowledge.convert(raw)
    theirs = document.read(data, path, with_settings=False).own_rules
    rules, remarks = rules_json.convert(theirs, keep_always=keep_always)
    return rules, [], remarks


def _record_feedback(store: Store, feedback: Sequence[Feedback]) -> int:
    """It teaches, but earns no autonomy: those proposals were another program's."""
    known = lesson_paths(store.database)
    lessons: list[events.Example | events.Answer] = []
    for number, entry in enumerate(feedback):
        label = os.path.join(f"imported {entry.time}", entry.name)
        if label in known:
            continue
        when = min(entry.time, store.clock())
        folder = canonical(absolute(entry.chosen or entry.suggested, store.settings.root))
        fields: dict[str, Any] = {
            "path": label,
            "stamp": Stamp(0, 0, 0),
            "features": store.learned().learner.seal(extract(entry.name, 0, when, Content(), None)),
            "version": FEATURES_VERSION,
        }
        if entry.chosen:
            train = len(feedback) - number <= TRAINED_FILES
            lessons.append(events.Example(**fields, folder=folder, filed=when, train=train))
        else:
            lessons.append(events.Answer(**fields, folder="", channel="imported", proposed=folder))
    folders = sorted({lesson.folder for lesson in lessons if lesson.folder})
    store.record([*new_places(store, folders), *lessons])
    return len(lessons)
