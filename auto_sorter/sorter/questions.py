"""The question queue, as `sorter.questions()` gives it to the prompt."""

from auto_sorter.filing.questions import Question, Questions

__all__ = ["Question", "Questions"]
