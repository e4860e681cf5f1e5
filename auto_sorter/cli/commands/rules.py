"""rules, and its subcommands."""

import os
from typing import Any

import click

from auto_sorter.cli import output
from auto_sorter.cli.context import (
    chosen_home,
    command,
    examples,
    fail_if,
    open_sorter,
    report,
    shared_options,
    wants_json,
)
from auto_sorter.errors import SorterError
from auto_sorter.files.paths import is_within, shorten


@command("rules check")
def check() -> None:
    """List every error in rules.json, and rules that cannot win."""
    fail_if(not _check())


def _check() -> bool:
    from auto_sorter.cli.rules_view import review_file

    home = chosen_home()
    if not os.path.exists(home.rules):
        raise SorterError(f"There is no {shorten(home.rules)} yet. `auto-sorter init` writes it.")
    count, errors, warnings = review_file(home.rules)
    found = {"errors": errors, "warnings": warnings}
    lines = [
        f"line {line}: {kind[:-1]}: {message}"
        for kind, problems in found.items()
        for line, message in problems
    ]
    verdict = (
        output.counted(len(errors), "error")
        if errors
        else f"{output.counted(count, 'rule')}, no errors"
    )
    data = {
        kind: [{"line": n, "message": text} for n, text in problems]
        for kind, problems in found.items()
    }
    report({"ok": not errors} | data, *lines, f"{shorten(home.rules)}: {verdict}.")
    return not errors


@command("rules edit")
def edit() -> None:
    """Open rules.json in your editor, and check it afterwards."""
    from auto_sorter.cli import first_run
    from auto_sorter.cli.keyboard import is_terminal

    home = chosen_home()
    if not os.path.exists(home.rules):
        first_run.set_up(home, {}, may_ask=False)
    while True:
        click.edit(filename=home.rules)
        if _check():
            open_sorter()  # It takes the edit in.
            return
        fail_if(not is_terminal() or not click.confirm("Edit it again?", default=True))


@command("rules forget Documents/Old", "rules forget --word acme")
@click.argument("what")
@click.option("--folder", "kind", flag_value="folder", help="WHAT is a folder.")
@click.option("--word", "kind", flag_value="word", help="WHAT is a word.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def forget(what: str, kind: str | None, yes: bool) -> None:
    """Erase a folder or a word from all that was learned.

    The history forgets it too, so those moves can no longer be undone. No file is touched.
    """
    from auto_sorter.cli.keyboard import is_terminal
    from auto_sorter.filing import forgetting

    sorter = open_sorter()
    folder, store = sorter.resolve(what), sorter.store
    is_known = any(is_within(place, folder) for place in store.database.places("folder"))
    kind = kind or ("folder" if is_known or "/" in what or os.sep in what else "word")
    name = shorten(folder, store.settings.root) if kind == "folder" else what.strip()
    if is_terminal() and not yes:
        output.say(f'This erases the {kind} "{name}" from what was learned, for good.')
        fail_if(not click.confirm("Go on?"))
    with sorter.writing():
        count = (
            forgetting.forget_folder(store, folder)
            if kind == "folder"
            else forgetting.forget_word(store, name)
        )
    lines = [f'Forgot the {kind} "{name}", learned from {output.counted(count)}.']
    if kind == "folder" and os.path.isdir(folder):
        lines.append('To keep `learn` from reading it again, add it to the setting "exclude".')
    if any(
        name.lower() in str(rule.raw).lower()
        for rule in store.rules_file.document.rules
        if not rule.source
    ):
        lines.append("Rules of your own still name it; `auto-sorter rules edit` opens them.")
    report({"forgot": kind, "name": name, "files": count}, *lines)


@command(
    "rules import ~/.config/organize/config.yaml",
    "rules import sorter_knowledge.json",
    name="import",
)
@click.argument("file", type=click.Path(readable=False))
def import_(file: str) -> None:
    """Add rules from organize's YAML or a sorter_knowledge.json."""
    from auto_sorter.filing.importing import import_file

    sorter = open_sorter()
    with sorter.writing():
        imported = import_file(sorter.store, file)
    answers = f" and {output.counted(imported.answers, 'answer')}" if imported.answers else ""
    added = output.counted(imported.rules, "rule") + answers
    report(
        imported._asdict(),
        *(f"Skipped {reason}" for reason in imported.skipped),
        *(f"Note: {warning}" for warning in imported.warnings),
        f"Imported {added}; skipped {len(imported.skipped)}.",
    )


@click.group(
    commands=[check, edit, forget, import_],
    invoke_without_command=True,
    epilog=examples("rules", "rules edit"),
)
@shared_options
@click.pass_context
def rules(context: click.Context) -> None:
    """Show, check, edit, forget or import rules."""
    if context.invoked_subcommand is None:
        from auto_sorter.cli.rules_view import listed, show

        rows: list[dict[str, Any]] = listed(open_sorter().store)
        (output.emit_json if wants_json() else show)(rows)
