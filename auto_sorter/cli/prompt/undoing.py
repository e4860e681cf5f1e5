"""Telling what an undo did, and asking about a file that may not be the one that was moved."""

from collections.abc import Sequence

from auto_sorter.cli.prompt.keyboard import Keyboard, keyword
from auto_sorter.cli.render import output
from auto_sorter.cli.render.moves import MoveReport
from auto_sorter.cli.render.question import show_preview
from auto_sorter.files.paths import shorten
from auto_sorter.sorter.core import Sorter
from auto_sorter.sorter.records import Filing, Replaced

_PREVIEW_LINES = 4


def finish_undo(
    sorter: Sorter, keyboard: Keyboard | None, report: MoveReport, filings: Sequence[Filing]
) -> list[Filing]:
    """Returns the filings that brought back replaced files. With no keyboard, those stay."""
    report.add(filings, "Put back")
    taken = []
    for error in (filing.error for filing in filings):
        if not isinstance(error, Replaced):
            continue
        if keyboard and _wants_it_back(sorter, keyboard, error):
            with report.moving(1, "Put back") as on_each:
                back = sorter.moves.undo([error.move], on_each, take_replaced=True)
            report.add(back, "Put back")
            taken += back
        else:
            sorter.moves.give_up([error.move])
            report.errors.append(
                f"{shorten(error.item.path)} is no longer the file that was moved there, so it"
                " stays. The next undo takes the move before it."
            )
            output.warn(report.errors[-1])
    return taken


def _wants_it_back(sorter: Sorter, keyboard: Keyboard, replaced: Replaced) -> bool:
    item = replaced.item
    saved = output.moment_text(item.stamp.modified_ns / 1e9)
    output.say(f"{shorten(item.path)} has been replaced since it was moved there.", bold=True)
    output.say(f"  It is now {output.size_text(item.stamp.size)}, saved {saved}.")
    show_preview(sorter.questions().preview(item)[:_PREVIEW_LINES])
    try:
        return keyword(keyboard.ask("Put this one back?  y yes · n no ▸ ")) == "y"
    except EOFError:
        return False
