"""The rules as a table, and what `rules check` finds in them."""

from typing import TYPE_CHECKING, Any

from auto_sorter.cli import output
from auto_sorter.cli.glance import sense_problems
from auto_sorter.rules import document, jsontext
from auto_sorter.rules.checks import never_winning
from auto_sorter.rules.parsing import parse_rule

if TYPE_CHECKING:
    from auto_sorter.storage.store import Store

Problems = list[tuple[int, str]]
_TITLES = {"user": "Your rules", "learned": "Learned", "starter": "Starter rules"}


def review_file(path: str) -> tuple[int, Problems, Problems]:
    """The number of rules, the errors and the warnings."""
    try:
        data = jsontext.read_limited(path)
        checked = document.read(data, path)
    except jsontext.BrokenFile as broken:
        return 0, broken.problems, []
    numbers = {id(raw): number for number, raw in enumerate(checked.raw_rules)}
    found: list[tuple[jsontext.Place, str]] = [
        (("rules", numbers[id(rule.raw)]), f"{rule.text} can never win: {reason}")
        for rule, reason in never_winning(checked.rules)
    ]
    found += (
        (("settings", key), problem) for key, problem in sense_problems(checked.settings).items()
    )
    lines = jsontext.locate(jsontext.decode(data, path))[0] if found else {}
    return (
        len(checked.raw_rules),
        [],
        [(jsontext.line_of(place, lines), text) for place, text in found],
    )


def listed(store: "Store") -> list[dict[str, Any]]:
    """Each rule as written, with its confidence today and its record."""
    from auto_sorter.filing.proposing import faded_confidence
    from auto_sorter.filing.reports import Record, Reports

    records = Reports(store).records()
    return [
        rule.raw
        | {"condition": rule.text, "mode": rule.mode, "source": rule.source or "user"}
        | {"confidence": round(faded_confidence(rule, store), 4)}
        | records.get(rule.key, Record(0, 0, 0))._asdict()
        for rule in map(parse_rule, store.rules_file.document.raw_rules)
    ]


def show(rows: list[dict[str, Any]]) -> None:
    folder_width = output.console().width * 2 // 5
    for source, title in _TITLES.items():
        if some := [row for row in rows if row["source"] == source]:
            output.say(title, bold=True)
            cells = (
                (
                    row["condition"],
                    output.elided(row["destination"], folder_width),
                    _standing(row),
                    _record(row),
                )
                for row in some
            )
            output.table(("When", "Folder", ">Sure", ">Record"), cells)
            output.say("")
    if not rows:
        output.say(
            "There are no rules yet. Answers make them, and so can you: `auto-sorter rules edit`."
        )


def _standing(row: dict[str, Any]) -> str:
    if row["mode"] != "suggest":
        return str(row["mode"])
    return "suspended" if row.get("suspended") else output.percent(row["confidence"])


def _record(row: dict[str, Any]) -> str:
    if row["source"] == "learned":
        return f"{row.get('seen') or 0} seen"
    counts = {"right": row["right"], "wrong": row["wrong"], "auto": row["automatic"]}
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) or "-"
