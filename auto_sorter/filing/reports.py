"""Looking back: what the history says about a period and a folder."""

import os
import statistics
import time
from collections import Counter
from typing import Any, NamedTuple

from auto_sorter.files.paths import absolute, is_within
from auto_sorter.filing.rule_outcome import faded_confidence
from auto_sorter.rules.quantities import DAY_SECONDS
from auto_sorter.rules.rule import Rule, confidence_of, source_of
from auto_sorter.senses.names import fold
from auto_sorter.storage.database.core import MoveRecord, below, blob
from auto_sorter.storage.store import Store

TREND_POINTS = 12
_ANSWERS_PER_POINT = 5
_TOP = 5
_UNUSED_DAYS = 365
_FADED_TO = 0.75  # Of its written confidence
_AUTOMATIC = "cause IN ('rule', 'trust')"


class Record(NamedTuple):
    """How a rule has fared."""

    right: int
    wrong: int
    automatic: int


class Reports:
    def __init__(self, store: Store, days: float | None = None, under: str | None = None) -> None:
        self._store = store
        self._database = store.database
        self._since = store.clock() - days * DAY_SECONDS if days is not None else float("-inf")
        self._under = under
        self._paths = below(under or "")

    def _moves(self, columns: str, condition: str = "1") -> list[list[Any]]:
        """Filings in scope: no undos, nothing failed, and nothing trashed."""
        query = f"""SELECT {columns} FROM moves WHERE time >= ? AND target BETWEEN ? AND ?
            AND state IN ('done', 'lost', 'undone') AND NOT undoes AND NOT trash AND {condition}"""
        return list(self._database.rows(query, self._since, *self._paths))

    def _lessons(self, columns: str, condition: str) -> list[list[Any]]:
        query = f"""SELECT {columns} FROM lessons WHERE time >= ?1 AND NOT retracted AND {condition}
            AND (folder BETWEEN ?2 AND ?3 OR folder = ?4) ORDER BY id"""
        return list(self._database.rows(query, self._since, *self._paths, blob(self._under or "")))

    def history(self, text: str, most: int) -> list[MoveRecord]:
        """The newest moves that have not been pruned, whose paths hold the text."""
        rows = self._database.rows(
            """SELECT id, source, target FROM moves WHERE time >= ? AND NOT archived AND NOT undoes
               AND state IN ('done', 'lost', 'undone') AND target BETWEEN ? AND ?
               ORDER BY id DESC""",
            *(self._since, *self._paths),
        )
        wanted, root, found = fold(text), self._store.settings.root, []
        for number, source, target in rows:
            if (
                wanted in fold(f"{os.path.basename(source)}\0{target.removeprefix(root)}")
                or text == source
            ):
                found.append(number)
                if len(found) == most:
                    break
        return self._database.moves_among(found, "1 ORDER BY id DESC")

    def unreviewed(self) -> list[MoveRecord]:
        """Moves that the user has not vouched for, by folder."""
        condition = "state = 'done' AND verdict = '' AND cause != 'answer'"
        moves = self._database.moves_among([row[0] for row in self._moves("id", condition)], "1")
        return sorted(moves, key=lambda move: (os.path.dirname(move.target), move.id))

    def stats(self) -> dict[str, Any]:
        filings = self._moves(f"{_AUTOMATIC}, state = 'undone', verdict = 'wrong', follows, target")
        first_filings = [row for row in filings if not row[3]]
        standing = [row for row in first_filings if not row[1]]
        automatic = [
            not (undone or wrong) for is_auto, undone, wrong, *_ in first_filings if is_auto
        ]
        answers = self._lessons(
            "proposed = folder, seconds",
            "channel IN ('asked', 'taught') AND NOT judges AND NOT replaces",
        )
        hits = [bool(hit) for hit, _ in answers]
        seconds = [taken for _, taken in answers if taken is not None]
        points = min(TREND_POINTS, len(hits) // _ANSWERS_PER_POINT)
        folders = Counter(
            row[4].rpartition(os.sep)[0] for row in filings if not row[1] and not row[2]
        )
        return {
            "sorted": len(standing),
            "undone": len(first_filings) - len(standing),
            "answers": len(hits),
            "first_choice_rate": _share(hits),
            "trend": [
                _share(hits[n * len(hits) // points : (n + 1) * len(hits) // points])
                for n in range(points)
            ],
            "automatic": len(automatic),
            "hands_off_share": len(automatic) / len(first_filings) if first_filings else None,
            "automatic_right_rate": _share(automatic),
            "busiest_folders": [{"folder": f, "files": n} for f, n in folders.most_common(_TOP)],
            "median_answer_seconds": statistics.median(seconds) if seconds else None,
        }

    def records(self) -> dict[str, Record]:
        """By the key of each rule that has one."""
        counts: dict[str, Counter[str]] = {change: Counter() for change in Record._fields}
        for rule, change, total in self._database.rows(
            """SELECT rule, change, sum(direction) FROM credits WHERE change != 'pinned'
               AND (SELECT time FROM lessons WHERE id = lesson) >= ? GROUP BY rule, change""",
            self._since,
        ):
            counts[change][rule] = total
        for keys, total in self._moves("rules, count(*)", "cause = 'rule' GROUP BY rules"):
            counts["automatic"].update(dict.fromkeys(keys.split(), total))
        known = {key for counted in counts.values() for key in counted}
        return {key: Record(*(counted[key] for counted in counts.values())) for key in known}

    def patterns(self) -> dict[str, Any]:
        records, root = self.records(), self._store.settings.root
        rules = [
            r
            for r in self._store.rules_file.document.rules
            if self._is_in_scope(r.destination.fixed(root))
        ]
        judged = [
            _finding(rule) | records[rule.key]._asdict() for rule in rules if rule.key in records
        ]
        winning = [
            found for found in judged if found["right"] + found["automatic"] > 2 * found["wrong"]
        ]
        corrected = [found for found in judged if found["wrong"] >= max(2, found["right"] / 2)]
        confusions = self._lessons(
            "proposed, folder", "length(proposed) AND length(folder) AND proposed != folder"
        )
        arrivals = [time.localtime(row[0]) for row in self._moves("arrived", "NOT follows")]
        return {
            "winning": sorted(
                winning + self._learned(), key=lambda f: -f["right"] - f["automatic"]
            )[:_TOP],
            "corrected": sorted(corrected, key=lambda found: -found["wrong"])[:_TOP],
            "confused": [
                {"proposed": proposed, "chosen": chosen, "times": times}
                for (proposed, chosen), times in Counter(map(tuple, confusions)).most_common(_TOP)
                if times > 1
            ],
            "arrivals": {
                "by_hour": _histogram([moment.tm_hour for moment in arrivals], 24),
                "by_weekday": _histogram([moment.tm_wday for moment in arrivals], 7),
            },
            "faded": [_finding(rule) for rule in rules if self._has_faded(rule, records)],
            "unused_folders": self._unused_folders(),
        }

    def _is_in_scope(self, folder: str) -> bool:
        return self._under is None or is_within(folder, self._under)

    def _learned(self) -> list[dict[str, Any]]:
        """The strongest learned rule of each folder that was filed to in the period."""
        root = self._store.settings.root
        used = {row[0] for row in self._lessons("folder", "1")}
        best: dict[str, dict[str, Any]] = {}
        listed = (
            raw for raw in self._store.rules_file.document.raw_rules if source_of(raw) == "learned"
        )
        for raw in sorted(listed, key=confidence_of):
            if raw.get("seen", 0) >= 3 and absolute(raw["destination"], root) in used:
                best[raw["destination"]] = {
                    "rule": f'{raw["type"]} "{raw["pattern"]}"',
                    "destination": raw["destination"],
                    "mode": "suggest",
                    "source": "learned",
                } | Record(raw["seen"], 0, 0)._asdict()
        return list(best.values())

    def _has_faded(self, rule: Rule, records: dict[str, Record]) -> bool:
        if rule.source == "starter":
            return faded_confidence(rule, self._store) < _FADED_TO * rule.confidence
        return rule.is_hint and rule.key in records and records[rule.key].wrong > 0

    def _unused_folders(self) -> list[str]:
        cutoff = self._store.clock() - _UNUSED_DAYS * DAY_SECONDS
        rows = self._database.rows(
            "SELECT folder FROM lessons GROUP BY folder HAVING max(time) < ?", cutoff
        )
        query = "SELECT 1 FROM moves WHERE time > ? AND target BETWEEN ? AND ? LIMIT 1"
        idle = (
            row[0] for row in rows if row[0] and self._is_in_scope(row[0]) and os.path.isdir(row[0])
        )
        return [
            folder
            for folder in list(idle)[:50]
            if not self._database.value(query, cutoff, *below(folder))
        ]


def _finding(rule: Rule) -> dict[str, Any]:
    return {
        "rule": rule.text,
        "destination": rule.raw["destination"],
        "mode": rule.mode,
        "source": rule.source or "user",
    }


def _share(outcomes: list[bool]) -> float | None:
    return sum(outcomes) / len(outcomes) if outcomes else None


def _histogram(values: list[int], bins: int) -> list[int]:
    counted = Counter(values)
    return [counted[number] for number in range(bins)]
