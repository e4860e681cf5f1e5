"""Looking back: what the history says about a period and a folder."""

import itertools
import os
import statistics
import time
from collections import Counter, defaultdict
from typing import Any, NamedTuple

from auto_sorter.files.paths import absolute, is_within
from auto_sorter.filing.rule_outcome import faded_confidence
from auto_sorter.rules.quantities import DAY_SECONDS
from auto_sorter.rules.rule import Rule, confidence_of, source_of
from auto_sorter.storage.database import reports as queries
from auto_sorter.storage.database.core import MoveRecord
from auto_sorter.storage.store import Store

TREND_POINTS = 12
_ANSWERS_PER_POINT = 5
_TOP = 5
_UNUSED_DAYS = 365
_MOST_UNUSED_FOLDERS = 50
_FADED_TO = 0.75  # Of its written confidence
_SEEN_TO_WIN = 3


class Record(NamedTuple):
    """How a rule has fared."""

    right: int
    wrong: int
    automatic: int


class Reports:
    def __init__(self, store: Store, days: float | None = None, under: str | None = None) -> None:
        self._store = store
        self._database = store.database
        since = float("-inf") if days is None else store.clock() - days * DAY_SECONDS
        self.scope = queries.Scope(since, under or "")

    def history(self, most: int) -> list[MoveRecord]:
        """The newest moves that have not been pruned; all of them if `most` is 0."""
        return queries.latest_moves(self._database, self.scope, most)

    def moves(self, numbers: list[int]) -> dict[int, MoveRecord]:
        """By these numbers. That of an undo gives the move that it took back."""
        moves = self._database.moves_among(numbers)
        undone = self._database.moves_among([move.undoes for move in moves if move.undoes])
        by_number = {move.id: move for move in undone}
        return {move.id: by_number.get(move.undoes, move) for move in moves}

    def unreviewed(self) -> list[MoveRecord]:
        """Moves that the user has not vouched for, by folder."""
        moves = [
            move
            for move in queries.filings(self._database, self.scope)
            if move.state == "done" and not move.verdict and move.cause != "answer"
        ]
        return sorted(moves, key=lambda move: os.path.dirname(move.target))

    def stats(self) -> dict[str, Any]:
        moves = queries.filings(self._database, self.scope)
        first_moves = [move for move in moves if not move.follows]
        undone = sum(move.state == "undone" for move in first_moves)
        automatic = [_stands(move) for move in first_moves if move.cause in ("rule", "trust")]
        lessons = queries.lessons(self._database, self.scope)
        answers = [lesson for lesson in lessons if lesson.is_first_answer]
        hits = [answer.proposed == answer.folder for answer in answers]
        seconds = [answer.seconds for answer in answers if answer.seconds is not None]
        folders = Counter(move.target.rpartition(os.sep)[0] for move in moves if _stands(move))
        return {
            "sorted": len(first_moves) - undone,
            "undone": undone,
            "answers": len(hits),
            "first_choice_rate": _share(hits),
            "trend": _trend(hits),
            "automatic": len(automatic),
            "hands_off_share": len(automatic) / len(first_moves) if first_moves else None,
            "automatic_right_rate": _share(automatic),
            "busiest_folders": [{"folder": f, "files": n} for f, n in folders.most_common(_TOP)],
            "median_answer_seconds": statistics.median(seconds) if seconds else None,
        }

    def records(self) -> dict[str, Record]:
        """By the key of each rule that has one."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for key, outcome, count in queries.rule_counts(self._database, self.scope):
            counts[key][outcome] += count
        return {key: Record(c["right"], c["wrong"], c["automatic"]) for key, c in counts.items()}

    def patterns(self) -> dict[str, Any]:
        records, lessons = self.records(), queries.lessons(self._database, self.scope)
        rules = [rule for rule in self._store.rules_file.document.rules if self._covers(rule)]
        judged = [_finding(r) | records[r.key]._asdict() for r in rules if r.key in records]
        winning = [f for f in judged if f["right"] + f["automatic"] > 2 * f["wrong"]]
        winning += self._best_learned({lesson.folder for lesson in lessons})
        corrected = [f for f in judged if f["wrong"] >= max(2, f["right"] / 2)]
        confusions = Counter(
            (lesson.proposed, lesson.folder)
            for lesson in lessons
            if lesson.folder and lesson.proposed not in ("", lesson.folder)
        )
        moves = queries.filings(self._database, self.scope)
        arrivals = [time.localtime(move.arrived) for move in moves if not move.follows]
        return {
            "winning": sorted(winning, key=lambda f: -f["right"] - f["automatic"])[:_TOP],
            "corrected": sorted(corrected, key=lambda f: -f["wrong"])[:_TOP],
            "confused": [
                {"proposed": proposed, "chosen": chosen, "times": times}
                for (proposed, chosen), times in confusions.most_common(_TOP)
                if times > 1
            ],
            "arrivals": {
                "by_hour": _histogram([moment.tm_hour for moment in arrivals], 24),
                "by_weekday": _histogram([moment.tm_wday for moment in arrivals], 7),
            },
            "faded": [_finding(rule) for rule in rules if self._has_faded(rule, records)],
            "unused_folders": self._unused_folders(),
        }

    def _covers(self, rule: Rule) -> bool:
        """Whether the rule puts anything in the folder that is reported on."""
        root, under = self._store.settings.root, self.scope.under
        return not under or any(is_within(folder.fixed(root), under) for folder in rule.folders)

    def _best_learned(self, folders: set[str]) -> list[dict[str, Any]]:
        """The strongest learned rule of each of these folders."""
        root, rules = self._store.settings.root, self._store.rules_file.document.raw_rules
        best: dict[str, dict[str, Any]] = {}
        for raw in sorted((r for r in rules if source_of(r) == "learned"), key=confidence_of):
            if raw.get("seen", 0) >= _SEEN_TO_WIN and absolute(raw["destination"], root) in folders:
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
        cutoff, under = self._store.clock() - _UNUSED_DAYS * DAY_SECONDS, self.scope.under
        idle = [
            folder
            for folder in queries.folders_last_taught_before(self._database, cutoff)
            if (not under or is_within(folder, under)) and os.path.isdir(folder)
        ]
        return [
            folder
            for folder in idle[:_MOST_UNUSED_FOLDERS]
            if not queries.has_move_since(self._database, queries.Scope(cutoff, folder))
        ]


def _stands(move: MoveRecord) -> bool:
    return move.state != "undone" and move.verdict != "wrong"


def _trend(hits: list[bool]) -> list[float | None]:
    """The share of hits in each of some equal stretches, oldest first."""
    points = min(TREND_POINTS, len(hits) // _ANSWERS_PER_POINT)
    bounds = [point * len(hits) // points for point in range(points + 1)] if points else []
    return [_share(hits[start:end]) for start, end in itertools.pairwise(bounds)]


def _finding(rule: Rule) -> dict[str, Any]:
    return {
        "rule": rule.text,
        "destination": rule.raw.get("destination") or rule.action_text,
        "mode": rule.mode,
        "source": rule.source or "user",
    }


def _share(outcomes: list[bool]) -> float | None:
    return sum(outcomes) / len(outcomes) if outcomes else None


def _histogram(values: list[int], bins: int) -> list[int]:
    counted = Counter(values)
    return [counted[number] for number in range(bins)]
