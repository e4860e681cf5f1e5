"""`auto-sorter suggest`."""

from collections.abc import Sequence

import click

from auto_sorter.cli.context import fail_if, open_sorter, report, wants_json
from auto_sorter.cli.options import ANY_PATH, command, expand_wildcards
from auto_sorter.cli.render import output
from auto_sorter.cli.render.question import explanation
from auto_sorter.errors import SorterError
from auto_sorter.sorter.records import Proposal
from auto_sorter.sorter.rules import Miss


@command("suggest ~/Downloads/invoice.pdf", "suggest --why scan.pdf")
@click.argument("files", nargs=-1, required=True, type=ANY_PATH, callback=expand_wildcards)
@click.option("--why", is_flag=True, help="Tell for each of your rules why it did not match.")
def suggest(files: Sequence[str], why: bool) -> None:
    """Show what files are, where they would go, and why. Nothing moves.

    A rule of yours that nearly matched is shown with the condition that failed.
    """
    sorter, found = open_sorter(), []
    for file in files:
        try:
            with output.progress("Reading"):
                proposal = sorter.propose(file)
                misses = sorter.rules.why_not(file, every=why)
        except SorterError as error:
            output.complain(error)
            continue
        found.append(_as_data(proposal, misses))
        if not wants_json():
            output.say(proposal.item.name, bold=True)
            output.say(*explanation(proposal, sorter.root))
            for miss in misses:
                output.say(f"  not {miss.rule} → {miss.destination}", f"       {miss.reason}")
    report(found)
    fail_if(len(found) < len(files))


def _as_data(proposal: Proposal, misses: Sequence[Miss]) -> dict[str, object]:
    facts = proposal.facts._asdict() if proposal.facts else {}
    return {
        "file": proposal.item.path,
        "automatic": proposal.automatic,
        "options": [
            {"folder": o.place, "probability": o.probability, "reasons": o.reasons, "name": o.name}
            for o in proposal.shown_options
        ],
        "asking": proposal.asking or None,
        "duplicate_of": proposal.duplicate_of,
        "notes": proposal.notes,
        "facts": {name: fact._asdict() for name, fact in facts.items() if fact},
        "companions": [companion.path for companion in proposal.item.companions],
        "not_matched": [miss._asdict() for miss in misses],
    }
