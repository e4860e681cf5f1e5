"""Asking the user: the line prompt and the full-screen review."""
