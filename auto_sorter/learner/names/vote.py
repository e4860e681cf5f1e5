"""Choosing a name: the most alike and most recent examples vote on its shape."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from auto_sorter.learner.names.clues import Clues
from auto_sorter.learner.names.examples import (
    Backer,
    Example,
    Kinship,
    Shape,
    backers_by_shape,
)
from auto_sorter.learner.names.filling import Filler, Part, Place
from auto_sorter.learner.names.likeness import weighed
from auto_sorter.learner.names.pattern import pieces
from auto_sorter.learner.names.spelling import letters

_LEAST_CONFIDENCE = 0.1
_SHARE_FOR_FIXED_WORDS = 0.3  # That only unlike files have, and this one does not mention.
_COMMON = 0.6  # With this share, fixed words belong to the folder rather than to some files.
_IF_TAKEN = 0.3  # A name that is there already suggests a wrong date or number.
_MOST_SHAPES_TRIED = 40
_SURE = 0.9


class Choice(NamedTuple):
    stem: str
    confidence: float  # The share of the vote that stands behind every part of it.
    shape: Shape
    parts: list[Part]
    backers: list[Backer]
    is_taken: bool  # A file in the folder has that stem already.

    @property
    def is_sure(self) -> bool:
        is_contested = any(part.is_contested for part in self.parts)
        return self.confidence >= _SURE and not is_contested and not self.is_taken

    @property
    def has_free_text(self) -> bool:
        """Whether it quotes a title or the like, which people often reword."""
        pairs = zip(self.shape.kinds, self.parts, strict=True)
        return any(kind == "words" and not part.source.startswith("issuer") for kind, part in pairs)

    @property
    def is_in_part_a_guess(self) -> bool:
        """Whether a date or a number in it is not from the document."""
        return any(part.is_guess for part in self.parts)


def elect(clues: Clues, place: Place, examples: Sequence[Example]) -> Choice | None:
    """`examples` start with the newest."""
    voters = weighed(examples, clues)
    total = sum(voter.weight for voter in voters)
    taken = {example.name.stem for example in examples if example.kinship is Kinship.SAME}
    shapes = backers_by_shape(voters)
    shares = {
        shape: sum(backer.voter.weight for backer in backers) / total
        for shape, backers in shapes.items()
    }
    filler = Filler(clues, place, examples)
    winner, best = None, 0.0
    for shape in sorted(shapes, key=shares.__getitem__, reverse=True)[:_MOST_SHAPES_TRIED]:
        backers, share = shapes[shape], shares[shape]
        if share < _LEAST_CONFIDENCE:
            break
        if share * _preference(shape) <= best or not (shape.kinds or len(backers) > 1):
            continue
        is_alike = any(backer.voter.is_alike for backer in backers)
        may_recur = clues.is_paperwork or (clues.facts.date and len(backers) == 1)
        if may_recur and not is_alike and set(shape.kinds) <= {"words"}:
            continue  # Each month's bill would get the same name.
        if _names_another_sender(backers, clues):
            continue
        if not _fixed_text_suits(shape, backers, share, clues, place.folders):
            continue
        if (parts := filler.parts(shape, backers)) is None:
            continue
        stem = shape.filled([part.text for part in parts])
        confidence = share * math.prod(part.share for part in parts)
        score = confidence * _preference(shape) * (_IF_TAKEN if stem in taken else 1)
        if score > best and confidence >= _LEAST_CONFIDENCE and (parts or stem not in taken):
            winner, best = Choice(stem, confidence, shape, parts, backers, stem in taken), score
    return winner


def _preference(shape: Shape) -> float:
    """In a near tie, words are fixed, which keeps the owner's spelling, and numbers are not."""
    return math.prod(0.9 if kind == "words" else 1.02 for kind in shape.kinds)


def _names_another_sender(backers: Sequence[Backer], clues: Clues) -> bool:
    """Whether the fixed text holds the issuer of its examples, and this file is not from them."""
    if clues.sender and any(backer.voter.example.sender == clues.sender for backer in backers):
        return False
    for voter, slots in backers:
        name = voter.example.name
        for start, end, _, _, sources, _ in name.pattern.slots:
            is_fixed = "issuer" in sources and not any(slot.overlaps(start, end) for slot in slots)
            if is_fixed and (clues.sender or not clues.mentions(name.stem[start:end])):
                return True
    return False


def _fixed_text_suits(
    shape: Shape, backers: Sequence[Backer], share: float, clues: Clues, folders: Sequence[str]
) -> bool:
    """Whether it is true of this file, and not just of those that it was taken from."""
    place = letters(" ".join(folders))
    words = [piece[0] for text in shape.texts for piece in pieces(text)]
    words = [word for word in words if len(word) < 3 or letters(word) not in place]
    foreign = [word for word in words if not clues.mentions(word)]
    examples = [backer.voter.example for backer in backers]
    is_alike = any(backer.voter.is_alike for backer in backers)
    if not foreign:
        return is_alike or len(examples) > 1 or not words or bool(clues.facts.doctype)
    if len(examples) == 1 and (not is_alike or any(word.isdecimal() for word in foreign)):
        return False
    # A word that the backers took from their own text is about them, as `Acme` or `savings` is.
    is_common = share >= _COMMON and (is_alike or len(examples) >= 5)
    for word in foreign:
        quoting = sum(word in example.name.quoted for example in examples)
        if quoting >= (1 if is_common else 0.5) * len(examples):
            return False
    if all(example.is_borrowed for example in examples):
        return len({example.folder for example in examples}) > 1
    if is_alike:
        return True
    # Words that have not served several senders may well name one.
    senders = {example.sender for example in examples} - {""}
    return share >= _SHARE_FOR_FIXED_WORDS and (len(senders) > 1 or not clues.is_paperwork)
