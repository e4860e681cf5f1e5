"""`auto-sorter review`."""

import contextlib

from auto_sorter.cli.context import open_sorter, wants_json
from auto_sorter.cli.options import command, scope_options
from auto_sorter.cli.prompt.keyboard import is_terminal, open_keyboard
from auto_sorter.cli.prompt.review import Review
from auto_sorter.cli.render import output
from auto_sorter.cli.render.reports import digest, move_data

_REVIEW_DAYS = 7


@command("review", "review --days 30 --under Documents")
@scope_options
def review(days: float | None, under: str | None) -> None:
    """Confirm or correct the automatic moves of the last 7 days.

    Without a terminal it prints a digest, or nothing if there were none.
    """
    days = _REVIEW_DAYS if days is None else days
    sorter = open_sorter(last_good_rules=True)
    moves = sorter.reports(days, under).unreviewed()
    title = f"{output.counted(len(moves), 'move')} of the last {days:g} days went unconfirmed"
    if wants_json():
        output.emit_json([move_data(move) for move in moves])
    elif not is_terminal():
        listed = digest(dict(enumerate(moves)), sorter.root, numbered=False)
        if moves:
            output.say(f"{title}:", *listed, "`auto-sorter review` in a terminal corrects them.")
    elif moves:
        output.say(f"{title}.", bold=True)
        reviewing = Review(sorter, open_keyboard())
        with contextlib.suppress(KeyboardInterrupt, EOFError):
            reviewing.run(moves)
        output.say(f"Confirmed {reviewing.confirmed}, corrected {reviewing.corrected}.")
    else:
        output.say(f"No move of the last {days:g} days needs a review.")
