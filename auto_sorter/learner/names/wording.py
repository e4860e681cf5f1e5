"""Names and patterns for people to read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from auto_sorter.learner.names.clues import Clues, brand
from auto_sorter.learner.names.examples import Example, Voter, backers_by_shape
from auto_sorter.learner.names.filling import Vote, elect_style, votes_on
from auto_sorter.learner.names.spelling import letters, spell
from auto_sorter.learner.names.vote import Choice
from auto_sorter.senses.facts import IN_METADATA, YEAR_IN_NAME

_LONGEST_TITLE = 90
_TIMELESS = ("manual", "paper", "cv")
_FEWEST_FOR_A_HABIT = 3
_PLACEHOLDERS = {
    **{source: source for source in ("issuer", "doctype", "title", "name", "folder")},
    "issuer.whole": "issuer",
    "line1": "title",
    "meta.title": "title",
    "parent": "folder",
    "meta.author": "author",
    "meta.artist": "artist",
    "meta.album": "album",
}


def plain_stem(clues: Clues) -> str:
    """`2026-11-07 Acme invoice`, for a folder with no habit. Empty if the facts say too little."""
    facts = clues.facts
    issuer = brand(facts.issuer.value) if facts.issuer else ""
    doctype = facts.doctype.value if facts.doctype else ""
    title = facts.title.value if facts.title else ""
    date = _plain_date(clues)
    is_telling = " " in title or not title.isascii() or clues.main_source == "title"
    if letters(title) == letters(doctype) or letters(brand(title)) == letters(issuer):
        is_telling = False
    if issuer and doctype:
        words = f"{issuer} {_noun(doctype, issuer)}"
    elif is_telling and len(title) <= _LONGEST_TITLE:
        words = title
    elif date and (issuer or doctype):
        words = issuer or doctype.capitalize()
    else:
        return ""
    return spell(words if date[:4] in words else f"{date} {words}", {})


def _plain_date(clues: Clues) -> str:
    """Empty if it is unsure, or of no interest, as that of a manual is."""
    facts = clues.facts
    date, doctype = facts.date, facts.doctype.value if facts.doctype else ""
    if not date or facts.other_date or doctype in _TIMELESS:
        return ""
    if date.where == IN_METADATA and not clues.is_paperwork:
        return ""
    return date.value if date.has_day else date.value[: 4 if date.where == YEAR_IN_NAME else 7]


def _noun(doctype: str, issuer: str) -> str:
    """`Acme Bank statement`, not `Acme Bank bank statement`."""
    return " ".join(word for word in doctype.split() if word not in issuer.lower())


def reason(choice: Choice) -> str:
    """Such as `named like "2026-10-07 Acme" and others`."""
    nearest = max((backer.voter for backer in choice.backers), key=lambda voter: voter.weight)
    text = f'named like "{nearest.example.name.stem}"'
    if len(choice.backers) > 1:
        text += " and others"
    return text + (", in part by a guess" if choice.is_in_part_a_guess else "")


def habits(examples: Sequence[Example]) -> Iterator[tuple[str, int]]:
    """The patterns that several of the names share, such as `{date} {issuer}`, with how many."""
    voters = [Voter(example, 1.0, False) for example in examples]
    while shapes := [entry for entry in backers_by_shape(voters).items() if entry[0].kinds]:
        shape, backers = max(shapes, key=lambda entry: (len(entry[1]), -len(entry[0].kinds)))
        if len(backers) < _FEWEST_FOR_A_HABIT:
            return
        slots = [
            _placeholder(kind, votes_on(index, backers)) for index, kind in enumerate(shape.kinds)
        ]
        if slots != ["{text}"]:  # That is true of any name.
            yield shape.filled(slots), len(backers)
        voters = [voter for voter in voters if shape not in voter.example.name.shapes]


def _placeholder(kind: str, votes: Sequence[Vote]) -> str:
    if kind == "date":
        layout = elect_style(votes)["layout"]
        codes = re.sub("[YymBd](?!e )", r"%\g<0>", layout).replace("Q", "Q%q")
        return "{date}" if layout == "Y-m-d" else f"{{date:{codes}}}"
    if kind == "number":
        return "{number}"
    sources = Counter(source.partition(":")[0] for vote in votes for source in vote.slot.sources)
    commonest = max(sources, key=sources.__getitem__, default="")
    is_usual = sources[commonest] > len(votes) / 2
    return "{" + (_PLACEHOLDERS.get(commonest, "text") if is_usual else "text") + "}"
