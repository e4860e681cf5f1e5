"""The step that runs a program on the filed file."""

import json
import os
import shlex
import time

from auto_sorter.errors import SorterError
from auto_sorter.files import programs
from auto_sorter.files.item import Item
from auto_sorter.files.paths import printable, shorten
from auto_sorter.files.system import open_private
from auto_sorter.filing.steps.step import PlannedStep, StepKind, Surroundings

TIME_LIMIT_SECONDS = 60.0


class Run(StepKind):
    """Its argument is the command as a JSON list, in which `{path}` is still to be filled in."""

    def plan(self, item: Item, argument: str, promised: set[str]) -> list[PlannedStep]:
        return [PlannedStep("run", item.alone(), argument=argument)]

    def describe(self, step: PlannedStep, root: str) -> str:
        command = shlex.join(_command(step))
        doubt = " (it may have run, and is not repeated)" if step.is_uncertain else ""
        return f"run {command}{doubt}"

    def do(self, step: PlannedStep, surroundings: Surroundings) -> None:
        command = _command(step)
        outcome = programs.run(command, os.path.dirname(step.item.path), TIME_LIMIT_SECONDS)
        if outcome.status is None:
            ending = f"was stopped after {TIME_LIMIT_SECONDS:g} seconds"
        else:
            ending = f"ended with status {outcome.status}"
        lines = [f"{time.strftime('%Y-%m-%d %H:%M:%S')} {shlex.join(command)} {ending}"]
        lines += (f"  | {line}" for line in outcome.output.splitlines())
        with open(surroundings.log, "a", encoding="utf-8", opener=open_private) as log:
            log.writelines(printable(line) + "\n" for line in lines)
        if outcome.status != 0:
            raise SorterError(
                f"{command[0]} {ending}. Its output is in {shorten(surroundings.log)}."
            )

    def recover(self, step: PlannedStep) -> bool:
        step.is_uncertain = True
        return False

    def undo(
        self, done: PlannedStep, result: Item | None, trash: str, promised: set[str]
    ) -> list[PlannedStep]:
        program = _command(done)[0]
        raise SorterError(f"{program} was run on {done.item.name}, and that cannot be taken back.")


def _command(step: PlannedStep) -> list[str]:
    """The path is absolute, so no program takes it for an option."""
    return [word.replace("{path}", step.item.path) for word in json.loads(step.argument)]
