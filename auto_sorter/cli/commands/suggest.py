"""`auto-sorter suggest`."""

from collections.abc import Sequence

import click

from auto_sorter.cli.context import fail_if, open_sorter, report, wants_json
from auto_sorter.cli.options import ANY_PATH, command, expand_wildcards
from auto_sorter.cli.render import output
from auto_sorter.cli.render.question import describe_options
from auto_sorter.errors import SorterError
from auto_sorter.filing.proposal import Proposal


@command("suggest ~/Downloads/invoice.pdf")
@click.argument("files", nargs=-1, required=True, type=ANY_PATH, callback=expand_wildcards)
def suggest(files: Sequence[str]) -> None:
    """Show where files would go, and why. Nothing moves."""
    sorter, proposals = open_sorter(), []
    for file in files:
        try:
            proposals.append(proposal := sorter.propose(file))
        except SorterError as error:
            output.complain(error)
            continue
        if not wants_json():
            output.say(proposal.item.name, bold=True)
            output.say(*describe_options(proposal, sorter.store.settings.root))
    report([_as_data(proposal) for proposal in proposals])
    fail_if(len(proposals) < len(files))


def _as_data(proposal: Proposal) -> dict[str, object]:
    return {
        "file": proposal.item.path,
        "automatic": proposal.automatic,
        "options": [
            {"folder": o.place, "probability": o.probability, "reasons": o.reasons, "name": o.name}
            for o in proposal.options
        ],
        "asking": proposal.asking or None,
        "duplicate_of": proposal.duplicate_of,
        "notes": proposal.notes,
    }
