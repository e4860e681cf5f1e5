"""`stats`, `patterns`, `history` and `review`, in words that fit 80 columns."""

import itertools
import os
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from auto_sorter.cli.render.output import counted, moment_text, percent, place_label
from auto_sorter.files.paths import shorten
from auto_sorter.sorter.records import MoveRecord

_BARS = "▁▂▃▄▅▆▇█"
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_CAUSES = {
    "answer": "",
    "rule": "by rule",
    "trust": "automatic",
    "unconfirmed": "unconfirmed",
    "learned": "filed by you",
}
_ARRIVALS_FOR_A_PATTERN = 10
_MOST_FADED = 8


def chart(values: Sequence[float], top: float) -> str:
    return "".join(_BARS[round(value / top * (len(_BARS) - 1))] for value in values)


def _wrapped(text: str, indent: int) -> list[str]:
    return textwrap.wrap(
        text, 79, initial_indent=" " * indent, subsequent_indent=" " * (indent + 2)
    )


def stats_lines(stats: dict[str, Any], root: str) -> list[str]:
    undone = f", and {stats['undone']:,} undone" if stats["undone"] else ""
    rows = [("Sorted", counted(stats["sorted"]) + undone)]
    if stats["answers"]:
        rate = percent(stats["first_choice_rate"])
        rows.append(("First choice", f"right in {rate} of {counted(stats['answers'], 'answer')}"))
    if len(trend := stats["trend"]) > 1:
        rows.append(
            (
                "Trend",
                f"{percent(trend[0])} {chart(trend, 1)} {percent(trend[-1])}  (oldest to newest)",
            )
        )
    hands_off = "none yet; `auto-sorter suggest FILE` tells how far off that is"
    if stats["automatic"]:
        right = percent(stats["automatic_right_rate"])
        hands_off = (
            f"{percent(stats['hands_off_share'])} of files; {right} of those were left to stand"
        )
    rows.append(("Hands-off", hands_off))
    if stats["median_answer_seconds"] is not None:
        rows.append(
            ("An answer", f"takes you {stats['median_answer_seconds']:.1f} seconds (median)")
        )
    for number, busy in enumerate(stats["busiest_folders"]):
        width = len(f"{stats['busiest_folders'][0]['files']:,}")
        text = f"{busy['files']:>{width},}  {shorten(busy['folder'], root)}"
        rows.append(("" if number else "Busiest", text))
    return [f"{title:13} {text}" for title, text in rows]


def _rule(found: dict[str, Any]) -> str:
    return f"{found['rule']} → {found['destination']}"


def findings(patterns: dict[str, Any], root: str) -> list[dict[str, Any]]:
    """Each with a title, what was found, and what to do about it."""
    by_hour, by_weekday = patterns["arrivals"]["by_hour"], patterns["arrivals"]["by_weekday"]
    arrivals = []
    if sum(by_hour) >= _ARRIVALS_FOR_A_PATTERN:
        hour, day = by_hour.index(max(by_hour)), _WEEKDAYS[by_weekday.index(max(by_weekday))]
        arrivals = [
            f"0h {chart(by_hour, max(by_hour))} 23h"
            f"    Mon {chart(by_weekday, max(by_weekday))} Sun",
            f"Most come between {hour}:00 and {hour + 1}:00, and on {day}s.",
        ]
    faded = [_rule(found) for found in patterns["faded"]]
    faded += [
        f"{shorten(folder, root)} has had no file for a year"
        for folder in patterns["unused_folders"]
    ]
    if len(faded) > _MOST_FADED:
        faded[_MOST_FADED:] = [f"and {len(faded) - _MOST_FADED} more"]
    sections = (
        (
            "Rules that win",
            [f"{_rule(f)}: {counted(f['right'] + f['automatic'])}" for f in patterns["winning"]],
            'To skip the question, give a rule "mode": "always" in `auto-sorter rules edit`.',
        ),
        (
            "Rules that keep being corrected",
            [f"{_rule(f)}: {f['wrong']} wrong, {f['right']} right" for f in patterns["corrected"]],
            'Narrow these with "and" or "unless", or delete them: `auto-sorter rules edit`.',
        ),
        (
            "Folders that get confused",
            [
                f"{shorten(f['proposed'], root)} was proposed for"
                f" {shorten(f['chosen'], root)} {f['times']} times"
                for f in patterns["confused"]
            ],
            "Write a rule for what sets their files apart, or merge the folders.",
        ),
        ("When files arrive", arrivals, "After that is a good time for `auto-sorter sort`."),
        (
            "Rules that have faded",
            faded,
            "Delete what you no longer need, or `auto-sorter rules forget` its folder.",
        ),
    )
    return [
        {"title": title, "found": found, "advice": advice}
        for title, found, advice in sections
        if found
    ]


def findings_lines(found: Sequence[dict[str, Any]]) -> list[str]:
    lines = []
    for finding in found:
        lines += ["", finding["title"]]
        lines += (line for text in finding["found"] for line in _wrapped(text, 2))
        lines += _wrapped(f"▸ {finding['advice']}", 2)
    return lines[1:] or ["No pattern stands out yet. Sort some more files first."]


def move_data(move: MoveRecord) -> dict[str, Any]:
    return {
        "time": move.time,
        "from": move.source,
        "to": move.target,
        "cause": move.cause,
        "state": move.state,
        "verdict": move.verdict or None,
    }


def history_line(entry: dict[str, Any], is_trash: bool, root: str) -> str:
    """From `move_data`, to which a search has added "now"."""
    name, (folder, new_name) = os.path.basename(entry["from"]), os.path.split(entry["to"])
    where = place_label(folder if new_name == name else entry["to"], is_trash, root)
    remarks, now = [_CAUSES.get(entry["cause"], "")], entry.get("now", entry["to"])
    if entry["state"] == "undone":
        remarks.append("undone")
    elif now not in (None, entry["to"]):
        remarks.append(f"now {shorten(now, root)}")
    elif now is None or entry["state"] == "lost":
        remarks.append("moved since")
    elif entry["verdict"] == "wrong":
        remarks.append("corrected")
    what = shorten(entry["to"], root) if entry["from"] == entry["to"] else f"{name} → {where}"
    line = f"{moment_text(entry['time'])}  {what}"
    return f"{line}  ({', '.join(filter(None, remarks))})" if any(remarks) else line


def digest(moves: Mapping[int, MoveRecord], root: str, *, numbered: bool) -> list[str]:
    """Moves under the folders that they went to."""
    lines = []
    by_folder = itertools.groupby(moves.items(), lambda pair: os.path.dirname(pair[1].target))
    for folder, group in by_folder:
        lines.append(shorten(folder, root))
        for number, move in group:
            lead = f"{number:>4}" if numbered else ""
            name, old_name = os.path.basename(move.target), os.path.basename(move.source)
            was = "" if name == old_name else f"  (was {old_name})"
            lines.append(f"{lead}  {moment_text(move.time)}  {name}{was}")
    return lines
