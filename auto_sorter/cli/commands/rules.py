"""rules, and its subcommands."""

import os
import sys
from typing import Literal

import click

from auto_sorter.cli.context import fail_if, home_path, open_sorter, report, wants_json
from auto_sorter.cli.options import ANY_PATH, command, examples, shared_options
from auto_sorter.cli.prompt.keyboard import is_terminal
from auto_sorter.cli.render import output
from auto_sorter.cli.render.rules import show_rules
from auto_sorter.errors import SorterError
from auto_sorter.files.paths import shorten
from auto_sorter.sorter.rules import ProgramRule
from auto_sorter.sorter.rules_check import Problem, check_rules
from auto_sorter.sorter.setup import is_set_up, set_up
from auto_sorter.sorter.status import rules_path


@command("rules check")
def check() -> None:
    """List every error in the rules, and rules that cannot fire."""
    fail_if(not _check())


def _check() -> bool:
    review = check_rules(home_path())

    def line(problem: Problem, kind: str) -> str:
        file = "" if problem.file == review.path else f"{shorten(problem.file)}, "
        return f"{file}line {problem.line}: {kind}: {problem.message}"

    def entry(problem: Problem) -> dict[str, object]:
        file = {} if problem.file == review.path else {"file": problem.file}
        return {"line": problem.line, "message": problem.message, **file}

    verdict = f"{output.counted(review.rules, 'rule')}, no errors"
    if review.errors:
        verdict = output.counted(len(review.errors), "error")
    report(
        {
            "ok": not review.errors,
            "errors": list(map(entry, review.errors)),
            "warnings": list(map(entry, review.warnings)),
        },
        *(line(problem, "error") for problem in review.errors),
        *(line(problem, "warning") for problem in review.warnings),
        f"{shorten(review.path)}: {verdict}.",
    )
    return not review.errors


@command("rules edit")
def edit() -> None:
    """Open rules.json in your editor, and check it afterwards."""
    if not is_set_up(home_path()):
        set_up(home_path(), {}, output.warn)
    while True:
        click.edit(filename=rules_path(home_path()))
        if _check():
            open_sorter()  # It takes the edit in.
            return
        fail_if(not is_terminal() or not click.confirm("Edit it again?", default=True))


@command("rules allow", "rules allow lp")
@click.argument("text", required=False, default="")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def allow(text: str, yes: bool) -> None:
    """Approve the rules that run a program, on this machine.

    With TEXT, only those that contain it. A rule that changes needs a new approval.
    """
    rules = open_sorter().rules
    waiting = [
        rule
        for rule in rules.waiting_for_approval()
        if text.lower() in f"{rule.condition} {rule.action} {rule.note}".lower()
    ]
    if text and not waiting:
        raise SorterError(f'No waiting rule contains "{text}". Leave the text out to see them all.')
    approved = [rule for rule in waiting if _is_approved(rule, yes)]
    rules.allow(approved)
    summary = f"Allowed {output.counted(len(approved), 'rule')}."
    data = [{"condition": rule.condition, "action": rule.action} for rule in approved]
    report({"allowed": data}, summary if waiting else "No rule waits for approval.")


def _is_approved(rule: ProgramRule, yes: bool) -> bool:
    asking = "without asking" if rule.mode == "always" else "after asking"
    lines = [
        f"In {shorten(rule.file)}:",
        f"  when {rule.condition}",
        f"  then {rule.action} ({asking})",
    ]
    output.say(*lines, err=wants_json())
    if rule.caution:
        output.warn(f"  It {rule.caution}.")
    if yes:
        return True
    if is_terminal():
        return click.confirm("Allow it?", err=wants_json())
    # A script may pipe in a no. With no answer at all, the command itself is the approval.
    return not sys.stdin.readline().strip().lower().startswith("n")


@command("rules forget Documents/Old", 'rules forget --word "Acme Bank"')
@click.argument("what")
@click.option("--folder", "kind", flag_value="folder", help="WHAT is a folder.")
@click.option("--word", "kind", flag_value="word", help="WHAT is a word or phrase.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def forget(what: str, kind: Literal["folder", "word"] | None, yes: bool) -> None:
    """Erase a folder or a word from all that was learned.

    The history forgets it too, so those moves can no longer be undone. No file is touched.
    """
    history = open_sorter().history
    with output.progress("Looking through the history"):
        plan = history.plan_forgetting(what, kind)
    subject = f'the {plan.kind} "{plan.name}"'
    amount = f"learned from {output.counted(plan.files)}"
    if plan.moves:
        amount += f", and {output.counted(plan.moves, 'move')} in the history"
    if is_terminal() and not yes and (plan.files or plan.moves):
        output.say(f"This erases {subject} for good: {amount}.", err=wants_json())
        fail_if(not click.confirm("Go on?", err=wants_json()))
    with output.progress("Forgetting"):
        history.forget(plan)
    lines = [f"Forgot {subject}, {amount}."]
    if not plan.files and not plan.moves:
        lines = [f"No learned file and no move had {subject}."]
    if os.path.isdir(plan.folder):
        lines.append('To keep `learn` from reading it again, add it to the setting "exclude".')
    if plan.is_in_own_rules:
        lines.append("Rules of your own still name it; `auto-sorter rules edit` opens them.")
    data = {"forgot": plan.kind, "name": plan.name, "files": plan.files, "moves": plan.moves}
    report(data, *lines)


@command(
    "rules import ~/Dropbox/rules.json",
    "rules import ~/.config/organize/config.yaml",
    "rules import --starter",
    name="import",
)
@click.argument("file", type=ANY_PATH, required=False)
@click.option("--keep-always", is_flag=True, help="Let its always rules act without asking.")
@click.option("--starter", is_flag=True, help="Replace the starter rules with this release's.")
def import_(file: str | None, keep_always: bool, starter: bool) -> None:
    """Add rules from another file.

    FILE is a rules.json, organize's YAML or a sorter_knowledge.json.
    """
    if bool(file) == starter:
        raise click.UsageError("Give either a FILE or --starter.")
    rules = open_sorter().rules
    with output.progress("Importing"):
        if file:
            imported = rules.import_file(file, keep_always=keep_always)
        else:
            imported = rules.import_starter_rules()
    answers = f" and {output.counted(imported.answers, 'answer')}" if imported.answers else ""
    added = output.counted(imported.rules, "rule") + answers
    report(
        imported._asdict(),
        *(f"Skipped {reason}" for reason in imported.skipped),
        *(f"Note: {warning}" for warning in imported.warnings),
        f"Imported {added}; skipped {len(imported.skipped)}.",
    )


@click.group(
    commands=[allow, check, edit, forget, import_],
    invoke_without_command=True,
    epilog=examples("rules", "rules edit"),
)
@shared_options
@click.pass_context
def rules(context: click.Context) -> None:
    """Show, check, edit, allow, forget or import rules."""
    if context.invoked_subcommand is not None:
        return
    known = open_sorter().rules
    rows, names = known.listed(), known.name_patterns()
    if wants_json():
        output.emit_json(rows)
    else:
        show_rules(rows, names)
