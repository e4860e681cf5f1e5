"""Rules that another file holds: what is taken from it, and how corrections here stick to them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from auto_sorter.rules.rule import Raw, rule_key, source_of

CORRECTED = "included"  # The source of a line that holds this home's record of an included rule.


class IncludedFile(NamedTuple):
    path: str
    raw_rules: list[Raw]


def written_by_hand(raw_rules: Iterable[Raw]) -> list[Raw]:
    """Another home's learned and starter rules are its own affair."""
    return [raw for raw in raw_rules if not source_of(raw)]


def included_rules(files: Sequence[IncludedFile], own: Sequence[Raw]) -> Iterator[tuple[str, Raw]]:
    """Each with its file. The same rule in rules.json, or in an earlier file, takes its place."""
    if not files:
        return
    corrected = {rule_key(raw): raw for raw in own if source_of(raw) == CORRECTED}
    taken = {rule_key(raw) for raw in written_by_hand(own)}
    for file in files:
        for raw in written_by_hand(file.raw_rules):
            if (key := rule_key(raw)) not in taken:
                taken.add(key)
                yield file.path, _with_record(raw, corrected[key]) if key in corrected else raw


def _with_record(raw: Raw, record: Raw) -> Raw:
    merged = raw | {key: record[key] for key in ("confidence", "seen") if key in record}
    return merged | {"mode": "suggest", "suspended": True} if record.get("suspended") else merged


def with_lines_for(
    corrected: Collection[str], files: Sequence[IncludedFile], own: Sequence[Raw]
) -> list[Raw]:
    """`own`, with a line for each included rule that was corrected, and none for one that left."""
    included = {rule_key(raw): raw for _, raw in included_rules(files, written_by_hand(own))}
    kept = [raw for raw in own if source_of(raw) != CORRECTED or rule_key(raw) in included]
    listed = {rule_key(raw) for raw in kept if source_of(raw) == CORRECTED}
    new = (raw for key, raw in included.items() if key in corrected and key not in listed)
    return kept + [raw | {"source": CORRECTED} for raw in new]
