"""Names and patterns for people to read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from auto_sorter.learner.names.clues import brand
from auto_sorter.learner.names.examples import Example, Voter, backers_by_shape
from auto_sorter.learner.names.filling import Vote, elect_style, votes_on
from auto_sorter.learner.names.spelling import spell
from auto_sorter.learner.names.vote import Choice
from auto_sorter.senses.facts import YEAR_IN_NAME, Facts

_LONGEST_TITLE = 60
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


def plain_stem(facts: Facts) -> str:
    """`2026-11-07 Acme invoice`, for a folder with no habit. Empty if the facts say too little."""
    issuer = brand(facts.issuer.value) if facts.issuer else ""
    doctype = facts.doctype.value if facts.doctype else ""
    title = facts.title.value if facts.title else ""
    date = facts.date.value if facts.date and not facts.other_date else ""
    if facts.date and not facts.date.has_day:
        date = date[: 4 if facts.date.where == YEAR_IN_NAME else 7]
    if issuer and doctype:
        words = f"{issuer} {doctype}"
    elif 3 < len(title) <= _LONGEST_TITLE:
        words = title
    elif date and (issuer or doctype):
        words = issuer or doctype.capitalize()
    else:
        return ""
    return (
        spell(words if date[:4] in words else f"{date} {words}", {}) if date else spell(words, {})
    )


def reason(choice: Choice) -> str:
    """Such as `like "2026-10-07 Acme" and 22 more`."""
    nearest = max((backer.voter for backer in choice.backers), key=lambda voter: voter.weight)
    text = f'named like "{nearest.example.name.stem}"'
    if others := len(choice.backers) - 1:
        text += f" and {others} more"
    return text + (", but dated by the file's own time" if choice.rests_on_a_time else "")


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
    return "{" + _PLACEHOLDERS.get(sources.most_common(1)[0][0], "text") + "}"
