"""`sort`: one plan, which is either printed or carried out, and then the questions."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass

from auto_sorter.cli.prompt.keyboard import Keyboard, Quit
from auto_sorter.cli.render import output
from auto_sorter.cli.render.question import label
from auto_sorter.cli.render.tally import LISTED_FILES, Tally, where
from auto_sorter.errors import SorterError
from auto_sorter.files import ready
from auto_sorter.files.item import Item
from auto_sorter.files.paths import is_within
from auto_sorter.filing.mover import Filing
from auto_sorter.filing.proposal import Proposal
from auto_sorter.rules.settings import Watched, user_home
from auto_sorter.sorter.core import Sorter, filing_for, item_at
from auto_sorter.storage.database.core import Marks


@dataclass
class Plan:
    orders: list[Filing]
    questions: list[Proposal]


class SortingRun:
    """`take_from` is the probability from which first options are taken unconfirmed."""

    def __init__(self, sorter: Sorter, take_from: float | None, *, quiet: bool) -> None:
        self._sorter = sorter
        self._take_from = take_from
        self._quiet = quiet
        self._root = sorter.store.settings.root
        self.tally = Tally(self._root, quiet=quiet)
        self._found: list[Item] = []
        self._complete: list[Item] = []
        self._plan = Plan([], [])

    def gather(self, paths: Sequence[str]) -> None:
        """Find what waits at these paths, or else in the inboxes, and wait for it to be quiet."""
        found: dict[str, Item] = {}
        held: set[str] = set()
        for source in paths or self._sorter.store.settings.watch:
            try:
                items, held_here = self._look_at(source)
            except SorterError as error:
                output.complain(error)
                self.tally.errors.append(str(error))
            else:
                found |= {item.path: item for item in items}
                held |= held_here
        self._found = list(found.values())
        self._complete = ready.settle([item for item in self._found if item.path not in held])
        if unready := sorted(found.keys() - {item.path for item in self._complete}):
            names = ", ".join(map(os.path.basename, unready[:3])) + ", …" * (len(unready) > 3)
            output.warn(f"Still being written, downloaded or edited, and so left: {names}")

    def _look_at(self, source: str | Watched) -> tuple[list[Item], set[str]]:
        inboxes = self._sorter.inboxes()
        if isinstance(source, Watched):
            return inboxes.waiting(source)
        watched = {watched.path: watched for watched in self._sorter.store.settings.watch}
        path = os.path.realpath(source)
        if path in watched:
            return inboxes.waiting(watched[path])
        if is_within(user_home(), path):
            raise SorterError(f"{path} holds your whole home folder. Name one such as ~/Downloads.")
        if os.path.isdir(path) and os.path.dirname(path) not in watched:
            return inboxes.waiting(Watched(path))
        item = item_at(source)
        return [item], {item.path} if ready.is_partial(item.name) or ready.is_held(item) else set()

    def _make_plan(self, items: Sequence[Item], *, explain: bool) -> Plan:
        proposer, plan = self._sorter.proposer(), Plan([], [])
        learned = explain or self._take_from is not None or proposer.could_earn()
        with output.progress("Looking") as advance:
            for done, proposal in enumerate(
                proposer.propose(items, thorough=False, learned=learned), 1
            ):
                advance(done, len(items))
                if proposal.is_in_place:
                    continue
                if proposal.automatic or self._is_taken(proposal):
                    plan.orders.append(filing_for(proposal))
                else:
                    plan.questions.append(proposal)
        return plan

    def _is_taken(self, proposal: Proposal) -> bool:
        if self._take_from is None or not proposal.options or proposal.needs_answer:
            return False
        first = proposal.options[0]
        return round(first.probability, 6) >= self._take_from and not first.is_trash

    def _in_order(self) -> list[Item]:
        return sorted(self._complete)

    def rehearse(self) -> None:
        self._plan = plan = self._make_plan(self._in_order(), explain=True)
        self._sorter.mover.plan(plan.orders)
        self.tally.add([order for order in plan.orders if order.error])
        if self._quiet:
            return
        possible = [order for order in plan.orders if not order.error]
        output.say(
            *(f"Would move {order.item.name} → {where(order, self._root)}" for order in possible)
        )
        output.say(*map(self._question_line, plan.questions))
        self._tell_obstacles(plan)
        output.say(
            f"Would file {output.counted(len(possible))} and ask about {len(plan.questions):,}."
        )

    def _question_line(self, proposal: Proposal) -> str:
        guesses = (
            f"{label(o, self._root)}? {output.percent(o.probability)}" for o in proposal.options
        )
        return f"Would ask  {proposal.item.name} → {next(guesses, 'no guess')}"

    def file(self, items: Sequence[Item] | None = None) -> list[Item]:
        """File what needs no answer, and return the rest."""
        self._plan = plan = self._make_plan(
            self._in_order() if items is None else items, explain=False
        )
        with self.tally.moving(len(plan.orders), "Filed") as on_each:
            self._sorter.carry_out(plan.orders, on_each)
        self.tally.add(plan.orders, "Filed")
        self._tell_obstacles(plan)
        return [proposal.item for proposal in plan.questions if not proposal.is_delayed]

    def _tell_obstacles(self, plan: Plan) -> None:
        notes = [f"{p.item.name}: {note}" for p in plan.questions for note in p.notes]
        notes += [f"{p.item.name} waits: {p.asking}." for p in plan.questions if p.is_delayed]
        for note in notes[:LISTED_FILES]:
            output.warn(note)

    def ask(self, keyboard: Keyboard) -> None:
        """Today's files are dealt with before the backlog is so much as read."""
        from auto_sorter.cli.prompt.interview import Interview
        from auto_sorter.daemon.control import Control

        interview = Interview(self._sorter, keyboard, self.tally, files_unasked=True)
        fresh, old = self._sorter.inboxes().split_by_age(self._complete, time.time())
        is_asking = True
        with Control(self._sorter.store.home.path).terminal.attempt():
            for items in (fresh, old):
                rest = self.file(items)
                interview.add(*((rest, []) if items is fresh else ([], rest)))
                try:
                    if is_asking:
                        interview.run()
                except EOFError:
                    is_asking = False
                except Quit:
                    return

    def found_only_errors(self) -> bool:
        return bool(self.tally.errors) and not self._found

    def waiting(self) -> list[str]:
        done = {order.item.path for order in self.tally.done}
        rest = [
            item for item in self._found if item.path not in done and os.path.lexists(item.path)
        ]
        marks = Marks(self._sorter.store.database, rest)
        return [item.path for item in rest if "left" not in marks.of(item)]

    def as_data(self, *, is_dry_run: bool) -> dict[str, object]:
        moves = (
            [order for order in self._plan.orders if not order.error]
            if is_dry_run
            else self.tally.done
        )
        sources = {order.item.path for order in moves}
        return {
            "dry_run": is_dry_run,
            "moves": [{"from": o.item.path, "to": o.target, "cause": o.cause} for o in moves],
            "waiting": [path for path in self.waiting() if path not in sources],
            "errors": self.tally.errors,
        }
