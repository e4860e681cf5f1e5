"""A plan for many waiting files at once."""

from auto_sorter.filing.piles.plan import LEAST_FILES, with_group_options

__all__ = ["LEAST_FILES", "with_group_options"]
