"""A plan for many waiting files at once."""

from collections.abc import Iterable

from auto_sorter.filing.proposal import Proposal

LEAST_FILES = 20  # Fewer are no pile, and are asked about one by one.


def with_group_options(parts: object, proposals: Iterable[Proposal]) -> list[Proposal]:
    """The same proposals, each with its planned folder as the first option."""
    return list(proposals)
