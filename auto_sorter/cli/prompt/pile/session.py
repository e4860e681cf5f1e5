"""A pile, from planning it to carrying out what was accepted."""

import os
import shutil

from auto_sorter.cli.prompt.keyboard import Interrupted, Keyboard, Quit, keyword
from auto_sorter.cli.prompt.numbers import numbers_in
from auto_sorter.cli.render import output
from auto_sorter.cli.render.cells import elided
from auto_sorter.cli.render.moves import MoveReport
from auto_sorter.errors import SorterError
from auto_sorter.sorter.core import Sorter
from auto_sorter.sorter.piles import PileGroup
from auto_sorter.sorter.questions import Questions

_SMALLEST_SCREEN = os.terminal_size((60, 14))
_LEAST_EXAMPLE_COLUMNS = 16
_NUMBER_COLUMNS = 15
_LISTED_FILES = 200
_KEYS = "  1 3-5 accept · all · p 2 list · e 2 ask about each · t 9 trash · s skip"


class PileSession:
    def __init__(
        self, sorter: Sorter, questions: Questions, keyboard: Keyboard, report: MoveReport
    ) -> None:
        self._questions = questions
        self._keyboard = keyboard
        self._report = report
        items = questions.take_pile()
        with output.progress(f"Planning for {output.counted(len(items))}") as advance:
            self._review = sorter.pile(items, advance)
        self._numbers: dict[str, int] = {}  # A group keeps its number as others are accepted.

    def run(self) -> None:
        if not self._review.tree():
            return
        if self._keyboard.is_person and _has_room_for_a_screen():
            self._run_on_screen()
        else:
            self._run_by_lines()

    def _carry_out(self) -> None:
        totals = self._review.totals()
        with self._report.moving(totals.to_move + totals.to_trash) as on_each:
            filings = self._review.carry_out(on_each)
        self._questions.note_filed(filings)
        self._report.add(filings)

    def _run_on_screen(self) -> None:
        from auto_sorter.cli.prompt.pile.controls import Controls
        from auto_sorter.cli.prompt.pile.screen import Screen

        def remark() -> str:
            count = self._questions.count()
            return f"{count:,} new, for afterwards" if count else "nothing has moved yet"

        review = self._review
        controls = Controls(review, lambda file: self._questions.preview(review.item(file.id)))
        if not Screen(controls, remark).run():
            output.say("Nothing has moved. `auto-sorter sort` shows the plan again.")
            return
        rest = review.open_items()
        self._carry_out()
        output.say("`auto-sorter undo --batch` takes all of that back.", dim=True)
        question = f"Ask about the other {output.counted(len(rest))} now?  y yes · n no ▸ "
        if rest and keyword(self._keyboard.ask(question)) == "y":
            self._questions.ask_next(rest, grouped=True)

    def _run_by_lines(self) -> None:
        while groups := self._open_groups():
            self._show(groups)
            try:
                if not self._take_answer(groups):
                    return
            except Interrupted:
                self._questions.add_pile(self._review.open_items())
                return

    def _open_groups(self) -> dict[int, PileGroup]:
        groups = self._review.groups()
        for group in groups:
            self._numbers.setdefault(group.key, len(self._numbers) + 1)
        return dict(sorted((self._numbers[group.key], group) for group in groups))

    def _take_answer(self, groups: dict[int, PileGroup]) -> bool:
        """False once the user is done with the pile."""
        while True:
            answer = self._keyboard.ask("Accept which? ▸ ", unless=self._is_overtaken).lower()
            word, _, rest = answer.partition(" ")
            action = keyword(word)
            if action == "q":
                raise Quit
            if action == "s" or not (answer or self._keyboard.is_person):
                return False
            if action not in ("p", "e", "t"):
                action, rest = "accept", answer
            is_all = action != "t" and rest.strip() in ("all", "") and bool(answer)
            numbers = list(groups) if is_all else numbers_in(rest.strip(), groups)
            chosen = [groups[number] for number in numbers or ()]
            if not chosen:
                output.warn("  Give the numbers of the groups, such as 1 3-5, or all.")
            elif action == "p":
                self._list(chosen)
            elif action == "e" or [group.key for group in chosen] == ["unsure"]:
                return self._ask_about_each(chosen)
            else:
                self._decide(action, chosen, is_all)
                return True

    def _is_overtaken(self) -> bool:
        return self._questions.count() > 0

    def _decide(self, action: str, groups: list[PileGroup], is_all: bool) -> None:
        decide = self._review.trash if action == "t" else self._review.accept
        if is_all:
            self._review.accept_all()
        for group in [] if is_all else groups:
            try:
                decide(group.key)
            except SorterError as error:
                output.complain(error)
        self._carry_out()

    def _ask_about_each(self, groups: list[PileGroup]) -> bool:
        """The rest of the pile comes up again afterwards, planned with those answers."""
        items = [item for group in groups for item in self._review.items(group.key)]
        asked = {item.path for item in items}
        self._questions.add_pile([i for i in self._review.open_items() if i.path not in asked])
        self._questions.ask_next(items)
        return False

    def _list(self, groups: list[PileGroup]) -> None:
        files = [file for group in groups for file in self._review.files(group.key)]
        for file in files[:_LISTED_FILES]:
            new_name = f" → {file.new_name}" if file.new_name != file.name else ""
            held = f"  (needs its own answer: {file.held})" if file.held else ""
            output.say(f"  {file.name}{new_name}{held}")
        if len(files) > _LISTED_FILES:
            more = len(files) - _LISTED_FILES
            output.say(f"  and {more:,} more; `sort --dry-run` lists them all.")

    def _show(self, groups: dict[int, PileGroup]) -> None:
        titles = {n: g.title + (" (new)" if g.is_new else "") for n, g in groups.items()}
        room, rows = output.columns() - _NUMBER_COLUMNS, []
        title_room = min(max(map(len, titles.values())), room - _LEAST_EXAMPLE_COLUMNS)
        for number, group in groups.items():
            example = self._review.files(group.key)[0].new_name
            if group.is_clutter:
                example = f"frees {output.size_text(group.size)}"
            title, example = elided(titles[number], title_room), elided(example, room - title_room)
            rows.append((number, title, f"{group.count:,}", example))
        total = output.counted(sum(group.count for group in groups.values()))
        output.say("", f"{total}, by where they would go:", bold=True)
        output.table((">", "Folder", ">Files", "Such as"), rows)
        output.say(_KEYS, dim=True)


def _has_room_for_a_screen() -> bool:
    size = shutil.get_terminal_size()
    is_large = size.columns >= _SMALLEST_SCREEN.columns and size.lines >= _SMALLEST_SCREEN.lines
    return is_large and os.environ.get("TERM") not in ("dumb", "unknown")
