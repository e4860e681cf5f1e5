"""How a proposal looks: as a question, and with all of its reasons."""

import json
import os
import shlex
import textwrap
from collections.abc import Sequence

from auto_sorter.cli.render import output
from auto_sorter.cli.render.cells import cut, padded, width_of
from auto_sorter.files.paths import printable, shorten
from auto_sorter.sorter.records import Option, Proposal

SHOWN_OPTIONS = 3
_PREVIEW_LINES = 16
_DIM = {"dim": True}
HELP = (
    "  y  move it to 1          2, 3  move it to that one     n  none of these",
    "  r  edit the name first   k     keep the old name       (r 2, k 2: for 2)",
    "  a  always do this        l     leave it for good       t  move it to the trash",
    "  w  why?                  p     preview                 u  undo the last answer",
    "  s  skip it for now       e     ask about each file     q  quit",
    "  Or type a folder. Tab completes it, and {year} or {issuer} is filled in.",
)


def label(option: Option, root: str) -> str:
    return output.place_label(option.place, option.is_trash, root)


def destination(proposal: Proposal, root: str) -> str:
    """The first option's folder, and its name for the file if that is a new one."""
    first = proposal.options[0]
    is_renamed = first.name != proposal.item.name
    place = os.path.join(first.place, first.name) if is_renamed else first.place
    return output.place_label(place, first.is_trash, root)


def step_lines(option: Option, root: str) -> list[str]:
    """The further steps of an option that is not planned yet."""
    lines = []
    for kind, argument in option.steps:
        if kind == "run":
            argument = shlex.join(json.loads(argument))
        elif os.path.isabs(argument):
            argument = f"to {shorten(argument, root)}"
        lines.append(f"and {kind} {argument}")
    return lines


def what_it_is(proposal: Proposal) -> str:
    """Such as "Invoice · Acme Ltd · 7 Nov 2026 · with 2 companions"; empty if nothing is known."""
    parts = [proposal.facts.summary()] if proposal.facts else []
    if companions := proposal.item.companions:
        parts.append(f"with {output.counted(len(companions), 'companion')}")
    return " · ".join(filter(None, parts))


def explanation(proposal: Proposal, root: str) -> list[str]:
    """Every option with all of its reasons, and why the file is not filed unasked."""
    lines: list[str] = []
    if facts := proposal.facts:
        named = {name: fact for name, fact in facts._asdict().items() if fact}
        lines += (f"  {name:11} {fact.value}  ({fact.where})" for name, fact in named.items())
    lines += (f"  {'companion':11} {companion.name}" for companion in proposal.item.companions)
    for number, option in enumerate(proposal.shown_options, 1):
        lines.append(f"  {number}  {label(option, root)}  {output.percent(option.probability)}")
        lines += (f"     {line}" for line in _consequences(proposal, option, root, explain=True))
        lines += (f"       {reason}" for reason in option.reasons)
    lines += (f"  Note: {note}" for note in proposal.notes)
    if proposal.duplicate_of:
        lines.append(f"  The same, byte for byte, as {shorten(proposal.duplicate_of, root)}")
    if proposal.automatic:
        return [*lines, "  Would be filed without asking."]
    return [*lines, f"  asking: {proposal.asking}"]


def _consequences(proposal: Proposal, option: Option, root: str, explain: bool) -> list[str]:
    """What choosing the option does besides the move."""
    lines = []
    if option.name != proposal.item.name:
        why = f"  ({option.name_reason})" if explain and option.name_reason else ""
        lines.append(f"as {option.name}{why}")
    if option.stub:
        lines.append(f"in place of the incomplete {option.stub.name}, which goes to the trash")
    return lines + step_lines(option, root)


def show_question(group: Sequence[Proposal], root: str) -> None:
    proposal, item = group[0], group[0].item
    details = ["folder" if item.is_folder else output.size_text(item.stamp.size)]
    if proposal.origin:
        details.append(f"from {proposal.origin}")
    output.say("")
    output.say_in_parts((item.name, {"bold": True}), ("   " + " · ".join(details), _DIM))
    if summary := what_it_is(proposal):
        output.say(cut(summary, output.columns()), fg="cyan")
    if others := [other.item.name for other in group[1:]]:
        output.say(f"and {len(others):,} like it: {output.some_of(others)}")
    _show_options(proposal, root)
    if proposal.duplicate_of:
        original = shorten(proposal.duplicate_of, root)
        output.say(f"  A duplicate of {original}", "  t moves this copy to the trash.", fg="yellow")
    output.say(*(f"  Note: {note}" for note in proposal.notes), fg="yellow")


def _show_options(proposal: Proposal, root: str) -> None:
    columns = output.columns()
    options = proposal.shown_options[:SHOWN_OPTIONS]
    if not options:
        output.say("  Nothing to go on yet.", dim=True)
    labels = [printable(label(option, root)) + _remark(proposal, option) for option in options]
    width = min(max(map(width_of, labels), default=0), columns // 2)
    for number, (option, text) in enumerate(zip(options, labels, strict=True), 1):
        lead = f"  {number}  {padded(text, width)}  {output.percent(option.probability):>4}   "
        room, style = columns - width_of(lead) - 1, {"fg": "green"} if number == 1 else {}
        below = [f"     {line}" for line in _consequences(proposal, option, root, explain=False)]
        # The strongest reason for the first option is never cut.
        has_own_line = number == 1 and any(width_of(text) > room for text in option.reasons[:1])
        reasons = "" if has_own_line else _fitting(option.reasons, room)
        output.say_in_parts((lead, style), (reasons, _DIM))
        for line in below:
            output.say_in_parts((line, style))
        if has_own_line:
            output.say(f"     {_fitting(option.reasons, columns - 6)}", dim=True)


def _remark(proposal: Proposal, option: Option) -> str:
    if option.place == os.path.dirname(proposal.item.path):
        return " (where it is)"
    return "" if option.is_trash or os.path.isdir(option.place) else " (new)"


def _fitting(reasons: Sequence[str], room: int) -> str:
    """As many whole reasons as there is room for, the strongest first, and at least that one."""
    for count in range(len(reasons), 1, -1):
        if width_of(line := " · ".join(reasons[:count])) <= room:
            return cut(line, room)
    return cut("".join(reasons[:1]), room) if room > 1 else ""


def keys_line(group: Sequence[Proposal]) -> str:
    """It stands above the prompt, which leaves that line free for a long folder."""
    options = group[0].shown_options
    keys = ["y yes"] if options else []
    if len(options) > 1:
        keys.append("2 pick")
    if len(group) > 1:
        keys.append("e each")
    elif options:
        keys.append("r rename")
    if any(option.name != p.item.name for p in group for option in p.shown_options):
        keys.append("k keep name")
    keys += ["or a folder" if options else "type a folder", "s skip", "? more"]
    return "  " + " · ".join(keys)


def prompt_line(group: Sequence[Proposal]) -> str:
    if not group[0].shown_options:
        return "Where to? ▸ "
    return f"Move all {len(group):,} to 1? ▸ " if len(group) > 1 else "Move to 1? ▸ "


def show_preview(lines: Sequence[str]) -> None:
    wrapped = [part for line in lines[:_PREVIEW_LINES] for part in textwrap.wrap(line, 74)]
    output.say(*(f"  │ {part}" for part in wrapped[:_PREVIEW_LINES]))
