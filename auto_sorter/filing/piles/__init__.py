"""A plan for many waiting files at once."""

LEAST_FILES = 20  # Fewer are no pile, and are asked about one by one.
