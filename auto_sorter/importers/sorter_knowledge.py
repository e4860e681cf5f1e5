"""Reading sorter_knowledge.json: keyword and extension rules, and a history of feedback."""

import datetime
from typing import Any, NamedTuple

from auto_sorter.rules.rule import DEFAULT_CONFIDENCE, STARTER_CONFIDENCE, Raw
from auto_sorter.rules.templates import check_path_text, escape
from auto_sorter.senses.names import fold

_RULE_KEYS = {"type", "pattern", "destination", "confidence"}


class Feedback(NamedTuple):
    name: str
    suggested: str
    chosen: str  # Empty if the suggestion was refused and no folder given.
    time: float


def convert(raw: Raw) -> tuple[list[Raw], list[Feedback], list[str]]:
    """The rules, the feedback from oldest to newest, and why each other entry was skipped."""
    rules: list[Raw] = []
    feedback: list[Feedback] = []
    skipped = []
    for key, read, found in (("rules", _rule, rules), ("feedback_history", _feedback, feedback)):
        entries = raw.get(key) or []
        for number, entry in enumerate(entries if isinstance(entries, list) else [entries], 1):
            try:
                if not isinstance(entry, dict):
                    raise ValueError("it is not an object")
                found.append(read(entry))  # type: ignore[arg-type]
            except (ValueError, OverflowError) as error:
                skipped.append(f"{key} entry {number}: {error}")
    return rules, sorted(feedback, key=lambda entry: entry.time), skipped


def _text(entry: Raw, key: str, *, optional: bool = False) -> str:
    value = entry.get(key) or ""
    if not isinstance(value, str) or not (value.strip() or optional):
        raise ValueError(f'"{key}" is missing, or is not text')
    return value


def _rule(entry: Raw) -> Raw:
    kind, pattern = _text(entry, "type").strip().lower(), _text(entry, "pattern")
    if extra := entry.keys() - _RULE_KEYS:
        raise ValueError(f"it has no equivalent for {', '.join(sorted(extra))}")
    if kind == "keyword" and "," in pattern:
        raise ValueError("a comma in a keyword would separate alternatives here")
    confidence = DEFAULT_CONFIDENCE if entry.get("confidence") is None else entry["confidence"]
    if type(confidence) not in (int, float) or not 0 <= confidence <= 100:
        raise ValueError('"confidence" is not a number from 0 to 1')
    confidence = confidence / 100 if confidence > 2 else min(confidence, 1.0)
    return {
        "type": kind,
        "pattern": pattern,
        "destination": escape(_text(entry, "destination")),
        # An ending alone says little, and should not outrank what is learned.
        "confidence": min(confidence, STARTER_CONFIDENCE) if kind == "extension" else confidence,
    }


def _feedback(entry: Raw) -> Feedback:
    name = _text(entry, "file_name").replace("\\", "/").rpartition("/")[2]
    ending = "." + _text(entry, "extension", optional=True).lstrip(".")
    if ending != "." and not fold(name).endswith(fold(ending)):
        name += ending
    suggested = _text(entry, "suggested_destination", optional=True)
    chosen = _text(entry, "actual_destination", optional=True)
    chosen = chosen or (suggested if entry.get("accepted_suggestion") is True else "")
    if not (chosen or suggested):
        raise ValueError("it names no folder")
    return Feedback(
        name, check_path_text(suggested), check_path_text(chosen), _seconds(entry.get("timestamp"))
    )


def _seconds(stamp: Any) -> float:
    if type(stamp) in (int, float) and 0 <= stamp < 10**14:
        return float(stamp if stamp < 10**11 else stamp / 1000)
    if isinstance(stamp, str):
        return max(0.0, datetime.datetime.fromisoformat(stamp).timestamp())
    raise ValueError('"timestamp" is missing, or is not a date')
