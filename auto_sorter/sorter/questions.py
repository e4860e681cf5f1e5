"""The question queue, as `sorter.questions()` gives it to the prompt."""

from auto_sorter.filing.questions import Question, Questions, is_open

__all__ = ["Question", "Questions", "is_open"]
