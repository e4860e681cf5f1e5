"""Broken-off downloads and empty files are passed over, except by a rule that names them."""

import re
from typing import NoReturn

from auto_sorter.files.item import Item
from auto_sorter.files.ready import is_partial
from auto_sorter.rules import quantities
from auto_sorter.rules.condition import Condition
from auto_sorter.rules.conditions.sizes import size_limits
from auto_sorter.rules.file_view import FileView, Undecided
from auto_sorter.rules.rule import Rule
from auto_sorter.senses.names import ending_of, fold

# A download may only be paused. A rule with its own limit on age is believed sooner.
STALE_SECONDS = quantities.DAY_SECONDS
LEAST_STALE_SECONDS = 3600


def is_leftover(item: Item) -> bool:
    return (item.stamp.size == 0 and not item.is_folder) or is_partial(item.name)


def names_any(rule: Rule) -> bool:
    """Whether the rule is about leftovers at all."""
    return rule.mode != "never" and any(
        _means_empty(part) or _partial_endings(part) for part in rule.condition.wanted_parts()
    )


def names(rule: Rule, file: FileView) -> bool:
    """Whether the rule speaks of this sort of leftover. It need not match."""
    parts = list(rule.condition.wanted_parts())
    if not is_partial(file.name):
        return any(map(_means_empty, parts))
    has_age = any(part.test.turns for part in parts)
    if file.now - file.modified < (LEAST_STALE_SECONDS if has_age else STALE_SECONDS):
        return False
    return any(file.name.rpartition(".")[2] in _partial_endings(part) for part in parts)


def is_wanted(item: Item, rules: list[Rule], now: float) -> bool:
    file = FileView(item, _NameOnly(), now)
    return any(names(rule, file) and _holds(rule, file) for rule in rules)


def _holds(rule: Rule, file: FileView) -> bool:
    try:
        return rule.condition.holds(file)
    except Undecided:
        return False


def _means_empty(part: Condition) -> bool:
    if part.type != "size":
        return False
    limits = size_limits(part.pattern)
    return quantities.fits(0, limits) and not quantities.fits(1, limits)


def _partial_endings(part: Condition) -> set[str]:
    """`part` and `download` are ordinary words too, so they count only where they are endings."""
    if part.type not in ("extension", "keyword", "name", "regex"):
        return set()
    before = "" if part.type == "extension" else r"(?:[.|(:]|(?=crdownload))"
    words = re.findall(before + r"(!?\w+)", fold(part.pattern))
    return {word for word in words if is_partial("name." + word)}


class _NameOnly:
    """A leftover has nothing in it that is worth reading."""

    def extension(self, item: Item) -> str:
        return ending_of(item.name)

    def _refuse(self, item: Item, *, deep: bool = False) -> NoReturn:
        raise Undecided("it is not read")

    content = facts = date = other_date = date_needs_content = origin = duplicate_of = _refuse
