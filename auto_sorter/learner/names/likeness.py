"""How much say each example has: more for a like file, and less once it is out of date."""

import math
from collections.abc import Sequence
from functools import reduce
from operator import and_

from auto_sorter.learner.names.clues import Clues
from auto_sorter.learner.names.examples import Example, Voter

# Likeness is the share of sketch bits that two files have in common, plus these.
_SAME_SENDER = 0.4
_WITHOUT_MARKS = -0.4
_LIKENESS_OF_BLANKS = 0.3  # Of two files without text.
_ALIKE = 0.4
_SHARPNESS = 12.0  # A file that is 0.06 less alike has half the vote.
_FADING = 0.85  # For each newer file of its sort.
_TYPED_AGAIN = 10  # Enough to outvote a habit of any length.
_FEWEST_FOR_MARKS = 3
_NEGLIGIBLE = 0.05  # Of the heaviest vote. Leaving these out halves the time.
NEWEST = 8  # They always vote, as a count runs through them whoever sent them.


def weighed(examples: Sequence[Example], clues: Clues) -> list[Voter]:
    """`examples` start with the newest."""
    scores = [
        _shared(example.name.sketch, clues.sketch)
        + (_SAME_SENDER if clues.sender and example.sender == clues.sender else 0)
        for example in examples
    ]
    # Many firms' invoices have one layout, as one billing service makes them.
    alike = [
        score >= _ALIKE and not (clues.sender and example.sender not in ("", clues.sender))
        for example, score in zip(examples, scores, strict=True)
    ]
    penalties = _by_marks(
        [e for e, is_alike in zip(examples, alike, strict=True) if is_alike], clues
    )
    for index, example in enumerate(examples):
        scores[index] += penalties.get(example.name.words, 0) if alike[index] else 0
    best, age, voters = max(scores, default=0), 0.0, []
    for example, score, is_alike in zip(examples, scores, alike, strict=True):
        nearness = math.exp(_SHARPNESS * (score - best))
        voters.append(Voter(example, example.weight * nearness * _FADING**age, is_alike))
        age += min(example.weight, 1) * nearness
    least = _NEGLIGIBLE * max((voter.weight for voter in voters), default=0)
    return voters[:NEWEST] + [voter for voter in voters[NEWEST:] if voter.weight >= least]


def with_new_habits(examples: Sequence[Example]) -> list[Example]:
    """One name typed for a sender may be an exception. The same words twice in a row are not."""
    weighted = []
    before: dict[str, Example] = {}
    for example in reversed(examples):
        last = before.get(example.sender)
        before[example.sender] = example
        if last and last.is_typed and example.is_typed and last.name.words == example.name.words:
            example = example._replace(weight=example.weight * _TYPED_AGAIN)
        weighted.append(example)
    return weighted[::-1]


def _shared(first: int, second: int) -> float:
    either = first | second
    return (first & second).bit_count() / either.bit_count() if either else _LIKENESS_OF_BLANKS


def _by_marks(alike: Sequence[Example], clues: Clues) -> dict[str, float]:
    """Tell apart like files that get different words, such as the statements of two accounts.

    The marks of a group are the bits that all its files have, but not all files of all groups.
    """
    groups: dict[str, list[int]] = {}
    for example in alike:
        groups.setdefault(example.name.words, []).append(example.name.sketch)
    common = {
        words: reduce(and_, sketches)
        for words, sketches in groups.items()
        if len(sketches) >= _FEWEST_FOR_MARKS
    }
    shared_by_all = reduce(and_, common.values(), -1)
    found = {
        words: (marks & clues.sketch).bit_count() / marks.bit_count()
        for words, bits in common.items()
        if (marks := bits & ~shared_by_all)
    }
    best = max(found.values(), default=0)
    return {words: _WITHOUT_MARKS * (best - share) for words, share in found.items()}
