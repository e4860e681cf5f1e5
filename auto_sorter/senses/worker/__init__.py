"""The limited process in which files are parsed, and the handle on it."""
