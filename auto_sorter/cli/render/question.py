"""How a question looks."""

import os
from collections.abc import Sequence

from auto_sorter.cli.render import output
from auto_sorter.files.paths import printable, shorten
from auto_sorter.filing.proposal import Option, Proposal
from auto_sorter.senses.content import Content

SHOWN_OPTIONS = 3
_PREVIEW_LINES = 12
HELP = (
    "  y  move it to 1          2, 3  move it to that one     n  none of these",
    "  a  always do this        l     leave it for good       t  move it to the trash",
    "  w  why?                  p     preview                 u  undo the last answer",
    "  s  skip it for now       q     quit",
    "  Or type a folder. Tab completes it from a few letters.",
)


def label(option: Option, root: str) -> str:
    return output.place_label(option.place, option.is_trash, root)


def describe_options(proposal: Proposal, root: str) -> list[str]:
    """Every option with all of its reasons, and why the file is not filed unasked."""
    lines = []
    for number, option in enumerate(proposal.options, 1):
        lines.append(f"  {number}  {label(option, root)}  {output.percent(option.probability)}")
        lines += (f"       {reason}" for reason in option.reasons)
    lines += (f"  Note: {note}" for note in proposal.notes)
    if proposal.duplicate_of:
        lines.append(f"  The same, byte for byte, as {shorten(proposal.duplicate_of, root)}")
    return [
        *lines,
        "  Would be filed without asking."
        if proposal.automatic
        else f"  asking: {proposal.asking}",
    ]


def show_question(group: Sequence[Proposal], root: str) -> None:
    from rich.filesize import decimal
    from rich.text import Text

    proposal, screen = group[0], output.console()
    size = proposal.item.stamp.size
    facts = ["folder" if proposal.item.is_folder else decimal(size, precision=int(size >= 10**6))]
    facts += [f"from {proposal.origin}"] if proposal.origin else []
    screen.print()
    title = Text.assemble(
        (printable(proposal.item.name), "bold"), "   ", (" · ".join(facts), "dim")
    )
    screen.print(title, soft_wrap=True)
    if others := [other.item.name for other in group[1:]]:
        output.say(f"and {len(others)} like it: {', '.join(others[:3])}{', …' * (len(others) > 3)}")
    options = proposal.options[:SHOWN_OPTIONS]
    labels = [Text(printable(label(option, root))) for option in options]
    for option, text in zip(options, labels, strict=True):
        text.append("" if option.is_trash or os.path.isdir(option.place) else " (new)", "dim")
    width = min(max((text.cell_len for text in labels), default=0), screen.width // 2)
    for number, (option, text) in enumerate(zip(options, labels, strict=True), 1):
        text.pad_right(max(0, width - text.cell_len))
        line = Text(f"  {number}  ") + text + Text(f"  {output.percent(option.probability):>4}   ")
        line.stylize("green" if number == 1 else "none")
        reasons = Text(printable(_fitting(option.reasons, screen.width - line.cell_len)), "dim")
        reasons.truncate(max(1, screen.width - line.cell_len - 1), overflow="ellipsis")
        screen.print(line + reasons, soft_wrap=True)
        if option.name != proposal.item.name:
            output.say(f"     as {option.name}", dim=True)
    if not options:
        output.say("  Nothing to go on yet.", dim=True)
    if proposal.duplicate_of:
        first = shorten(proposal.duplicate_of, root)
        output.say(f"  A duplicate of {first}", "  t moves this copy to the trash.", fg="yellow")
    output.say(*(f"  Note: {note}" for note in proposal.notes), fg="yellow")


def _fitting(reasons: Sequence[str], room: int) -> str:
    """As many whole reasons as there is room for, and at least one."""
    lines = (" · ".join(reasons[:count]) for count in range(len(reasons), 1, -1))
    return next((line for line in lines if len(line) < room), "".join(reasons[:1]))


def question_line(group: Sequence[Proposal]) -> str:
    options = group[0].options
    if not options:
        return "Where to?  type a folder · s skip · ? more ▸ "
    if len(group) > 1:
        return (
            f"Move all {len(group)} to 1?  y yes · e each · n no · or a folder · s skip · ? more ▸ "
        )
    pick = "2 pick · " if len(options) > 1 else ""
    return f"Move to 1?  y yes · {pick}n no · or type a folder · s skip · ? more ▸ "


def show_preview(content: Content) -> None:
    import textwrap

    lines = [f"{key}: {value}"[:76] for key, value in content.metadata.items()]
    paragraphs = (line for line in content.text.splitlines() if line.strip())
    lines += [part for line in paragraphs for part in textwrap.wrap(line, 74)][:_PREVIEW_LINES]
    output.say(*(f"  │ {line}" for line in lines or [content.problem or "Nothing to show."]))
