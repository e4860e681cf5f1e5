"""The texts of notifications."""

import os
from collections.abc import Sequence

from auto_sorter.files.item import Item
from auto_sorter.files.paths import shorten
from auto_sorter.sorter.percent import percent
from auto_sorter.sorter.records import Filing, Option, Proposal

ANSWER_THERE = "Run `auto-sorter sort` to answer."
TRASH = "Trash"
IN_TURN = "Ask one by one"
_LONGEST_LABEL = 28
_MOST_FOLDERS = 3


def title(item: Item, name: str = "") -> str:
    count = len(item.companions)
    companions = "1 companion" if count == 1 else f"{count} companions"
    return f"{name or item.name} with {companions}" if count else name or item.name


def question(proposal: Proposal, root: str) -> str:
    """What the file is, and then what is suggested."""
    lines = [proposal.facts.summary() if proposal.facts else ""]
    if proposal.duplicate_of:
        lines.append(f"The same as {shorten(proposal.duplicate_of, root)}.")
    options = proposal.shown_options[:2]
    for option, opening in zip(options, ("Move to", "Or to"), strict=False):
        place = "the trash" if option.is_trash else shorten(option.place, root)
        name = "" if option.name == proposal.item.name else f" as {option.name}"
        stub = ", in place of its cut-off start" if option.stub else ""
        lines.append(f"{opening} {place}{name}{stub}? ({percent(option.probability)})")
    if not options and not proposal.duplicate_of:
        lines.append(f"No guess for this one. {ANSWER_THERE}")
    return "\n".join(filter(None, lines))


def labels(options: Sequence[Option], root: str) -> list[str]:
    """For buttons: the end of each folder's path, or all of it where the ends are alike."""
    whole = [TRASH if option.is_trash else shorten(option.place, root) for option in options]
    short = [_end_of(path) for path in whole]
    return short if len(set(short)) == len(short) else whole


def _end_of(path: str) -> str:
    parts = path.split("/")
    while len(parts) > 1 and len("/".join(parts)) > _LONGEST_LABEL:
        del parts[0]
    return "/".join(parts)


def filed(filing: Filing, summary: str, root: str) -> tuple[str, str]:
    """The title and the body."""
    folder, name = os.path.split(filing.target)
    if filing.is_trash:
        return f"Trashed {title(filing.item)}", summary
    old_name = "" if name == filing.item.name else f"It came as {filing.item.name}"
    lines = summary, f"In {shorten(folder, root)}", old_name
    return f"Filed {title(filing.item, name)}", "\n".join(filter(None, lines))


def folders(paths: Sequence[str], root: str) -> str:
    named = ", ".join(shorten(path, root) for path in paths[:_MOST_FOLDERS])
    return f"In {named}…" if len(paths) > _MOST_FOLDERS else f"In {named}"
