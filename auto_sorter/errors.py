"""The errors that users see."""


class SorterError(Exception):
    """Something went wrong. The message is one line, with the cause and the remedy."""
