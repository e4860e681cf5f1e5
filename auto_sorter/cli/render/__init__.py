"""Turning records into text on the screen."""
