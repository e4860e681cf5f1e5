"""The rules that "always do this" can write for a file, each tried on the known files first."""

import itertools
import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from auto_sorter.errors import SorterError
from auto_sorter.files.item import Item, Stamp
from auto_sorter.filing.parts import Parts
from auto_sorter.filing.proposal import Option, Proposal
from auto_sorter.learner.features import name_pattern
from auto_sorter.rules.file_view import FileView, Reads, Undecided
from auto_sorter.rules.parsing import ACTION_KEYS, CONDITION_KEYS, BadRule, parse_rule
from auto_sorter.rules.rule import Raw, Rule
from auto_sorter.rules.templates import as_destination
from auto_sorter.rules.wording import in_words
from auto_sorter.senses.names import is_meaningless
from auto_sorter.storage.database.rules import KnownFile, known_files

MOST_OFFERS = 3
MOST_FILES_READ = (
    100  # Of the filed ones, and again of the waiting ones. Someone waits at a prompt.
)
# An ending says nothing about what files of these kinds are for.
_CARRIERS = ("document", "spreadsheet", "presentation", "mail")


class AlwaysOffer(NamedTuple):
    rule: Raw  # As it would be written to rules.json.
    words: str  # Such as 'invoices from "Acme"'.
    filed: int  # How many filed files it fits. All of them are where it would put them.
    waiting: list[Item]  # The other waiting files that it would catch.
    is_sampled: bool  # Not every file was read, so there may be more.


def always_offers(parts: Parts, proposal: Proposal, waiting: Sequence[Item]) -> list[AlwaysOffer]:
    """Rules that send this file to its first option, the best supported and narrowest first."""
    option, file = proposal.options[0], FileView(proposal.item, parts.reader, parts.store.clock())
    root = parts.store.settings.root
    action = {"destination": _destination(option, file, root)}
    written = [*_own_rules(option), *(c | action for c in _conditions(parts, proposal, file))]
    rules = {
        rule.key: rule for raw in written if (rule := _fitting(raw | {"mode": "always"}, file))
    }

    known = _known_files(parts, proposal)
    filed = _try_on(parts, list(rules.values()), known)
    sound = [
        rule
        for rule in rules.values()
        if all(_agrees(rule, option, item, root) for item in filed.caught[rule])
    ][:MOST_OFFERS]
    others = _try_on(parts, sound, [item for item in waiting if item.path != proposal.item.path])
    return [
        AlwaysOffer(
            rule.raw,
            in_words(rule.condition),
            len(filed.caught[rule]),
            others.caught[rule],
            rule in filed.sampled or rule in others.sampled,
        )
        for rule in sound
    ]


def _own_rules(option: Option) -> Iterator[Raw]:
    for rule in option.rules:
        if not rule.source and not rule.runs_program:
            yield {key: rule.raw[key] for key in (*CONDITION_KEYS, *ACTION_KEYS) if key in rule.raw}


def _conditions(parts: Parts, proposal: Proposal, file: FileView) -> Iterator[Raw]:
    """What may set the file apart, the most telling first."""
    option, name = proposal.options[0], proposal.item.name
    same_type = _test("extension", file.extension) if file.extension else None
    if proposal.item.is_folder:
        same_type = _test("kind", "folder")
    issuer, doctype = file.facts.issuer, file.facts.doctype
    same_sort = _test("doctype", doctype.value) if doctype else same_type
    if issuer:
        yield _joined(_test("issuer", issuer.value.partition(",")[0]), same_sort)
    elif sender := file.content.metadata.get("sender"):
        yield _test("sender", sender.partition(",")[0])
    listing = parts.store.learned().learner.listing(file.now)
    for line in sorted(listing, key=lambda line: -line.confidence):
        is_telling = line.type != "extension" and line.seen > 1
        is_default = line.type in ("name", "keyword") and not _has_telling_name(file)
        if line.folder == option.place and is_telling and not is_default:
            yield _joined(_test(line.type, line.pattern), same_type)
    if proposal.origin:
        yield _joined(_test("origin", proposal.origin), same_sort)
    for rule in option.rules:
        if rule.source == "starter" and rule.condition.type == "keyword":
            yield {key: rule.raw[key] for key in CONDITION_KEYS if key in rule.raw}
    if _has_telling_name(file):
        yield _joined(_test("name", name_pattern(name)), same_type)
    if doctype:
        yield _test("doctype", doctype.value)
    if camera := file.content.metadata.get("camera"):
        yield _test("camera", camera.partition(",")[0])
    if file.extension and file.kind not in _CARRIERS:
        yield _test("extension", file.extension)


def _has_telling_name(file: FileView) -> bool:
    """A camera's `IMG_0042` tells something; a browser's `document (3)` does not."""
    is_counted = re.fullmatch(r"[a-z]{2,8}[-_ ]?[\d_-]{3,}\.\w+", file.name)
    return not is_meaningless(file.item.name) or bool(is_counted and file.kind not in _CARRIERS)


def _test(kind: str, pattern: str) -> Raw:
    return {"type": kind, "pattern": pattern}


def _joined(first: Raw, second: Raw | None) -> Raw:
    names_ending = first["type"] == "name" and "." in first["pattern"]
    if second is None or (names_ending and second["type"] == "extension"):
        return first
    return first | {"and": [second]}


def _destination(option: Option, file: FileView, root: str) -> str:
    """Folders named after the file's year or month become placeholders."""
    if option.is_trash:
        return "{trash}"
    text = as_destination(option.place, root)
    if text is None:
        raise SorterError("No rule can name that folder. Rename it, without backslashes.")
    year, month = f"{file.date.year}", f"{file.date.month:02}"
    text = re.sub(rf"(?<!\d){year}([-_./ ]){month}(?![^/])", r"{year}\1{month}", text)
    return re.sub(rf"(?<![^/ _-]){year}(?![^/])", "{year}", text)


def _fitting(raw: Raw, file: FileView) -> Rule | None:
    try:
        rule = parse_rule(raw)
        return rule if rule.condition.holds(file) else None
    except BadRule, Undecided:
        return None


def _agrees(rule: Rule, option: Option, filed: Item, root: str) -> bool:
    """Whether a filed file is where the rule would have put it."""
    folder = os.path.dirname(filed.path)
    if rule.destination is None or folder == option.place:
        return True
    return not rule.is_trash and rule.destination.could_give(folder, root)


def _known_files(parts: Parts, proposal: Proposal) -> list[Item]:
    """Under the names that they arrived with. Those most likely to be caught come first."""
    item, places = proposal.item, [option.place for option in proposal.options]
    sender = parts.namer.explain(item, places[0], item.name).sender
    by_folder: dict[str, list[KnownFile]] = {}
    from_sender = []
    for known in known_files(parts.store.database):
        if known.path == item.path:
            continue
        if sender and known.sender == sender:
            from_sender.append(known)
        else:
            by_folder.setdefault(os.path.dirname(known.path), []).append(known)
    # A file in another folder can speak against an offer. One in its own only adds to a count.
    from_sender.sort(key=lambda known: os.path.dirname(known.path) == places[0])
    rivals = [known for place in places[1:] for known in by_folder.get(place, ())[:10]]
    in_turns = itertools.chain.from_iterable(itertools.zip_longest(*by_folder.values()))
    ordered = dict.fromkeys([*from_sender, *rivals, *filter(None, in_turns)])
    return [
        Item(k.path, k.arrived_as, Stamp(k.inode, k.size, k.modified), False, k.modified / 1e9)
        for k in ordered
    ]


class _Trial(NamedTuple):
    caught: dict[Rule, list[Item]]
    sampled: set[Rule]


def _try_on(parts: Parts, rules: list[Rule], items: Sequence[Item]) -> _Trial:
    trial, now = _Trial({rule: [] for rule in rules}, set()), parts.store.clock()
    unread: dict[Item, list[Rule]] = {}
    asks_origin = any(part.type == "origin" for rule in rules for part in rule.condition.parts())
    for item in items:
        file = FileView(item, parts.reader, now)
        if asks_origin:  # A browser's history is too slow to ask about every file.
            file.origin = parts.reader.marked_origin(item)
        for rule in rules:
            try:
                if rule.condition.holds(file, Reads.NAME):
                    trial.caught[rule].append(item)
            except Undecided:
                unread.setdefault(item, []).append(rule)
    chosen = list(unread)[:MOST_FILES_READ]
    for item in list(unread)[MOST_FILES_READ:]:
        trial.sampled.update(unread[item])
    parts.reader.read_ahead(chosen)
    for item in chosen:
        file = FileView(item, parts.reader, now)
        for rule in unread[item]:
            if _holds(rule, file):
                trial.caught[rule].append(item)
    return trial


def _holds(rule: Rule, file: FileView) -> bool:
    try:
        return rule.condition.holds(file)
    except Undecided:
        return False
