"""Auto-Sorter keeps a Downloads folder tidy. `Sorter` is the way in for programs."""

__version__ = "0.1.0"
