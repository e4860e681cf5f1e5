"""The rules that "always do this" can write for a file."""

import os

from auto_sorter.errors import SorterError
from auto_sorter.filing.proposal import Proposal
from auto_sorter.learner.features import name_pattern
from auto_sorter.rules.file_view import FileView, Senses, Undecided
from auto_sorter.rules.parsing import CONDITION_KEYS, BadRule, parse_rule
from auto_sorter.rules.rule import Raw, rule_key
from auto_sorter.rules.templates import as_destination
from auto_sorter.storage.store import Store

_MOST_CHOICES = 3


def rules_to_pin(proposal: Proposal, store: Store, senses: Senses) -> list[Raw]:
    """Rules that send this file to its first option; the best supported and narrowest first."""
    option, file = proposal.options[0], FileView(proposal.item, senses, store.clock())
    kept = (*CONDITION_KEYS, "destination", "rename")
    ruled = [{key: rule.raw[key] for key in kept if key in rule.raw} for rule in option.rules]
    own = [raw for raw, rule in zip(ruled, option.rules, strict=True) if rule.source == ""]
    same_type = [{"type": "extension", "pattern": file.extension}] if file.extension else []
    if proposal.item.is_folder:
        same_type = [{"type": "kind", "pattern": "folder"}]
    learned = sorted(store.learned().learner.listing(file.now), key=lambda rule: -rule.confidence)
    narrow = [
        {"type": rule.type, "pattern": rule.pattern}
        for rule in learned
        if rule.folder == option.place and rule.type != "extension" and rule.seen > 1
    ]
    narrow += [{"type": "origin", "pattern": proposal.origin}] if proposal.origin else []
    narrow.append({"type": "name", "pattern": name_pattern(proposal.item.name)})
    conditions = [c | {"and": same_type} if same_type and not _has_ending(c) else c for c in narrow]
    destination = "{trash}" if option.is_trash else _destination(option.place, file, store)
    built = [condition | {"destination": destination} for condition in (*conditions, *same_type)]
    # A starter keyword says more than a name seen once; a starter for a whole kind says less.
    starters = [raw for raw in ruled if raw["type"] == "keyword" and len(narrow) == 1]
    choices = {rule_key(raw): raw for raw in (*own, *starters, *built) if _holds(raw, file)}
    return [raw | {"mode": "always"} for raw in choices.values()][:_MOST_CHOICES]


def _has_ending(condition: Raw) -> bool:
    return condition["type"] == "name" and "." in condition["pattern"]


def _destination(folder: str, file: FileView, store: Store) -> str:
    text = as_destination(folder, store.settings.root)
    if text is None:
        raise SorterError("No rule can name that folder. Rename it, without backslashes.")
    year = str(file.date.year)
    return text.removesuffix(year) + "{year}" if os.path.basename(folder) == year else text


def _holds(raw: Raw, file: FileView) -> bool:
    try:
        return parse_rule(raw).condition.holds(file)
    except (BadRule, Undecided):
        return False
