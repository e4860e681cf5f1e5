"""Paperwork, photos and music go by their facts. Likeness only fills in those that are missing."""

from collections import Counter

from auto_sorter.learner.groups.description import Description, usual
from auto_sorter.learner.groups.naming import FILES_TO_RECUR
from auto_sorter.learner.groups.phrases import Wording
from auto_sorter.learner.groups.placing import MOST_LEVELS, Placing
from auto_sorter.learner.words import plain
from auto_sorter.senses.facts.issuer import key_of

_UNDIVIDED_FILES = 12  # A year of monthly statements.


def as_special(members: dict[int, Description]) -> dict[int, Description]:
    """The group with its gaps filled in, if most of it is special; else nothing."""
    if sum(bool(member.special) for member in members.values()) < len(members) / 2:
        return {}
    special = usual([member.special for member in members.values()], 0.6)
    sender = usual([member.sender for member in members.values()], 0.6) or ""
    general = usual([member.general for member in members.values()], 0)
    if not special or len(members) < FILES_TO_RECUR:
        return members
    for file, member in members.items():
        is_alike = member.special or not sender or key_of(sender) in _letters(member.wording)
        if is_alike and member.special in ((), special) and member.general == general:
            members[file] = member._replace(special=special, sender=member.sender or sender)
    return members


def place_special(files: dict[int, Description], least: int) -> dict[int, Placing]:
    """A sender with `least` files gets a folder."""
    spellings: dict[str, str] = {}
    senders = Counter((file.special, key_of(file.sender)) for file in files.values())
    places = {}
    for number, file in files.items():
        if file.sender and senders[file.special, key_of(file.sender)] >= least:
            sender = spellings.setdefault(key_of(file.sender), file.sender)
            places[number] = Placing(
                (*file.special, sender), f"from {sender}", (sender, *file.special[1:][-1:])
            )
        else:
            places[number] = Placing(file.special, "by what it is", file.special[1:][-1:])
    sizes = Counter(placing.place for placing in places.values())
    for number, placing in places.items():
        place, period = placing.place, files[number].period
        if period and sizes[place] > _UNDIVIDED_FILES and len(place) <= MOST_LEVELS:
            places[number] = placing._replace(place=(*place, period))
    return places


def _letters(wording: Wording) -> str:
    return "".join(filter(str.isalnum, plain(wording.name + wording.text)))
