"""`sort`: one plan, which is either printed or carried out, and then the questions."""

import os
from collections.abc import Sequence

from auto_sorter.cli.prompt.keyboard import Keyboard, Quit
from auto_sorter.cli.render import output, question
from auto_sorter.cli.render.moves import LISTED_FILES, MoveReport, filing_lines
from auto_sorter.daemon.control import Control
from auto_sorter.errors import SorterError
from auto_sorter.files import ready
from auto_sorter.files.item import Gone, Item
from auto_sorter.sorter.core import Sorter
from auto_sorter.sorter.questions import is_open
from auto_sorter.sorter.records import Action, Filing, Occasion, Proposal


class SortingRun:
    """`accept_from` is the probability from which first options are taken unconfirmed."""

    def __init__(self, sorter: Sorter, accept_from: float | None, *, quiet: bool) -> None:
        self._sorter = sorter
        self._sorting = sorter.sorting
        self._occasion = Occasion(accept_from)
        self._quiet = quiet
        self.report = MoveReport(sorter, quiet=quiet)
        self._tidying = False
        self._found: list[Item] = []
        self._complete: list[Item] = []
        self._planned: list[Filing] = []
        self._to_ask: list[Proposal] = []

    def gather(self, paths: Sequence[str]) -> None:
        """Find what waits at these paths, or else in the inboxes, and wait for it to be quiet."""
        found: dict[str, Item] = {}
        held: set[str] = set()
        self._tidying = bool(paths)
        with output.progress("Looking for files"):
            for path in paths or self._sorting.inboxes():
                try:
                    waiting = self._sorting.waiting_at(path)
                except SorterError as error:
                    output.complain(error)
                    self.report.errors.append(str(error))
                else:
                    found |= {item.path: item for item in waiting.items}
                    held |= waiting.held
            self._found = list(found.values())
            self._complete = ready.settle([item for item in self._found if item.path not in held])
        if unready := sorted(found.keys() - {item.path for item in self._complete}):
            names = output.some_of([os.path.basename(path) for path in unready])
            output.warn(f"Still being written, downloaded or edited, and so left: {names}")

    def _decide(self, items: Sequence[Item], *, explain: bool) -> list[Proposal]:
        with output.progress("Reading") as advance:
            proposals = self._sorting.decide(
                items, self._occasion, explain=explain, progress=advance
            )
        self._to_ask = [
            proposal
            for proposal in proposals
            if proposal.verdict.action in (Action.ASK, Action.LEAVE)
            and is_open(proposal, tidying=self._tidying)
        ]
        return proposals

    def rehearse(self) -> None:
        proposals = self._decide(sorted(self._complete), explain=True)
        with output.progress("Planning"):
            filings = self._sorting.file(proposals, dry_run=True)
        self._planned = [filing for filing in filings if not filing.error]
        self.report.add([filing for filing in filings if filing.error])
        if self._quiet:
            return
        lines = [filing_lines(self._sorter, filing, "Would move") for filing in self._planned]
        lines += map(self._question_lines, self._to_ask)
        output.say(*(line for some in lines for line in some))
        self._tell_obstacles(proposals)
        filed = output.counted(len(self._planned))
        output.say(f"Would file {filed} and ask about {len(self._to_ask):,}.")

    def _question_lines(self, proposal: Proposal) -> list[str]:
        lead, root = f"Would ask  {proposal.item.name} →", self._sorter.root
        if not proposal.shown_options:
            return [f"{lead} no guess"]
        first = proposal.options[0]
        below = [f"with {companion.name}" for companion in proposal.item.companions]
        below += question.step_lines(first, root)
        return [
            f"{lead} {question.destination(proposal, root)}? {output.percent(first.probability)}",
            *(f"  {line}" for line in below),
        ]

    def file(self, items: Sequence[Item] | None = None) -> list[Filing]:
        """File what needs no answer, of these items or of all."""
        proposals = self._decide(sorted(self._complete) if items is None else items, explain=False)
        count = sum(proposal.verdict.action is Action.FILE_NOW for proposal in proposals)
        with self.report.moving(count, "Filed") as on_each:
            filings = self._sorting.file(proposals, on_each)
        # A file that someone else has taken meanwhile leaves nothing to do or to mend.
        self.report.add([f for f in filings if not isinstance(f.error, Gone)], "Filed")
        self._tell_obstacles(proposals)
        return filings

    def _tell_obstacles(self, proposals: Sequence[Proposal]) -> None:
        """Why files stay that the user may have expected to move."""
        notes: list[str] = []
        bar = self._occasion.accept_from
        for proposal in proposals:
            action, name = proposal.verdict.action, proposal.item.name
            if action is Action.FILE_NOW:
                continue
            notes += (f"{name}: {note}" for note in proposal.notes)
            is_likely = bar is not None and any(o.probability >= bar for o in proposal.options[:1])
            if action is Action.FILE_LATER or (action is Action.ASK and is_likely):
                notes.append(f"{name} waits: {proposal.asking}.")
        for note in notes[:LISTED_FILES]:
            output.warn(note)

    def ask(self, keyboard: Keyboard) -> None:
        """Today's files are dealt with before a pile is so much as read."""
        from auto_sorter.cli.prompt.interview import Interview  # Only questions need it.

        interview = Interview(
            self._sorter, keyboard, self.report, files_unasked=True, tidying=self._tidying
        )
        questions, has_input = interview.questions, True
        singly, pile = questions.divide(*self._sorting.split_by_age(self._complete))
        with Control(self._sorter.home).terminal.attempt():
            for items in filter(None, (singly, pile)):
                questions.note_filed(self.file(items))
                questions.add(*self._sorting.split_by_age([p.item for p in self._to_ask]))
                try:
                    if has_input:
                        interview.run()
                except EOFError:
                    has_input = False
                except Quit:
                    return

    def found_only_errors(self) -> bool:
        return bool(self.report.errors) and not self._found

    def waiting(self) -> list[str]:
        gone = {filing.item.path for filing in (*self.report.done, *self._planned)}
        rest = [item for item in self._found if item.path not in gone]
        return [item.path for item in self._sorting.still_waiting(rest)]

    def as_data(self, *, is_dry_run: bool) -> dict[str, object]:
        return {
            "dry_run": is_dry_run,
            "moves": [self._move_data(filing) for filing in self._planned or self.report.done],
            "waiting": self.waiting(),
            "questions": [_question_data(proposal) for proposal in self._to_ask if is_dry_run],
            "errors": self.report.errors,
        }

    def _move_data(self, filing: Filing) -> dict[str, object]:
        steps = self._sorting.describe_steps(filing)
        return {
            "from": filing.item.path,
            "to": filing.target,
            "cause": filing.cause,
            "steps": steps,
        }


def _question_data(proposal: Proposal) -> dict[str, object]:
    places = (os.path.join(option.place, option.name) for option in proposal.shown_options)
    return {"from": proposal.item.path, "to": next(places, None), "asking": proposal.asking}
