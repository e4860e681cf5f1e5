"""Reviewing the plan for a pile: on the full screen, or line by line for piped answers."""
