"""Choosing from a numbered list."""

import re
from collections.abc import Collection


def numbers_in(text: str, known: Collection[int]) -> list[int] | None:
    """From `1 3-5, 8`; None if that is anything else."""
    if not re.fullmatch(r"(\d{1,6}(-\d{1,6})?([\s,]+|$))+", text):
        return None
    spans = re.findall(r"(\d+)(?:-(\d+))?", text)
    numbers = [n for first, last in spans for n in range(int(first), int(last or first) + 1)]
    return list(dict.fromkeys(numbers)) if numbers and all(n in known for n in numbers) else None
