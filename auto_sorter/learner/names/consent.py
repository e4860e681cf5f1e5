"""Whether a file's own name may be replaced, and whether without asking."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import NamedTuple

from auto_sorter.learner.names.clues import Clues
from auto_sorter.learner.names.dates import MONTHS, dates_in_name
from auto_sorter.learner.names.pattern import pieces
from auto_sorter.learner.names.spelling import letters
from auto_sorter.senses.names import is_meaningless, split_name

RIGHT_IN_A_ROW = 5
OFFERS_REMEMBERED = 20
_WRONG_ALLOWED = 1
_REFUSALS_TO_STOP = 3
# Beside a date or alone, people do write `2026_1`, `12` or `D4`.
_TERSE = r"(?:(?:19|20)\d\d)?(?:[\W_]|[A-Za-z](?![A-Za-z])|\d{1,3}(?!\d)){0,10}"


class Author(Enum):
    """Who made up a name."""

    NOBODY = "nobody"  # download (3).pdf
    MACHINE = "machine"  # Hetzner_R0021984412.pdf
    PERSON = "person"  # Notes for the tax adviser.pdf


class Decision(NamedTuple):
    """What became of a name when the user answered."""

    arrived_as: str
    offered: str
    name: str
    sender: str

    @property
    def is_rename(self) -> bool:
        return bare_stem(self.name) != bare_stem(self.arrived_as)

    @property
    def is_accepted(self) -> bool:
        return bare_stem(self.name) == bare_stem(self.offered)


def bare_stem(name: str) -> str:
    """Without its ending, and without the number that tells a copy."""
    stem = split_name(name)[0]
    return re.sub(r" ?\(\d{1,3}\)$", "", stem) or stem


def author_of(name: str, clues: Clues | None = None) -> Author:
    """With the clues of a bill or the like, more names are seen to be a machine's."""
    stem = bare_stem(name)
    dates = [w for readings in dates_in_name(stem) for w in readings if w.is_unmistakable]
    undated = stem[: dates[0].start] + stem[dates[0].end :] if dates else stem
    is_paperwork = clues is not None and clues.is_paperwork
    could_be_typed = re.fullmatch(_TERSE, undated) and (dates or not is_paperwork)
    if is_meaningless(name) and not could_be_typed:
        return Author.NOBODY
    if re.search(r"\d{5}|\d[A-Z]+\d+[A-Z]", undated):
        return Author.MACHINE
    if not clues or not is_paperwork:
        return Author.PERSON
    words = [piece[0] for piece in pieces(undated) if not piece[0].isdecimal()]
    is_coded = " " not in stem and (len(words) == 1 or re.search(r"\d\d", stem))
    # Such as `Your Acme invoice` or `Statement November 2026`: it adds nothing to the document.
    is_generic = len(words) <= 4 and all(
        clues.mentions(word) or letters(word) in MONTHS for word in words
    )
    return Author.MACHINE if is_coded or is_generic else Author.PERSON


def latest_of_such(name: str, sender: str, decisions: Iterable[Decision]) -> Decision | None:
    """About a file that came under the same sort of name: `Acme_123` is like `Acme_456`."""
    outline, is_machines = _outline(name), author_of(name) is Author.MACHINE
    for decision in decisions:
        if _outline(decision.arrived_as) == outline:
            return decision
        is_same_source = is_machines and sender and decision.sender == sender
        if is_same_source and author_of(decision.arrived_as) is Author.MACHINE:
            return decision
    return None


def keeps_refusing(author: Author, decisions: Iterable[Decision]) -> bool:
    """Whether the user kept the latest names by such an author, though a new one was to be had."""
    refusals, is_nameless = 0, author is Author.NOBODY
    for decision in decisions:
        # A drag or a `teach` shows no offer, but a file with an issuer would have had one.
        is_telling = decision.is_rename or decision.offered or (is_nameless and decision.sender)
        if is_telling and (author_of(decision.arrived_as) is Author.NOBODY) == is_nameless:
            if decision.is_rename:
                return False
            refusals += 1
            if refusals == _REFUSALS_TO_STOP:
                return True
    return False


def has_earned(decisions: Sequence[Decision], *, has_free_text: bool) -> bool:
    """`decisions` are those of one folder or series, newest first."""
    right = [d.is_accepted for d in decisions if d.offered][:OFFERS_REMEMBERED]
    wrong = right.count(False)
    # A miss may be the start of a new habit, which other senders have yet to show.
    needed = OFFERS_REMEMBERED if has_free_text else RIGHT_IN_A_ROW * (1 + wrong)
    return sum(right[:needed]) == needed and wrong <= _WRONG_ALLOWED


def _outline(name: str) -> tuple[str, ...]:
    words = (
        letters(piece[0]) for piece in pieces(re.sub(r"[A-Z]*\d[\dA-Z]*", "0", bare_stem(name)))
    )
    return tuple("0" if word in MONTHS else word for word in words)
