"""Why a folder is proposed, in a few words that a person can check."""

import numpy as np

from auto_sorter.learner.coding import kinds_of
from auto_sorter.learner.sealing import KINDS
from auto_sorter.learner.words import FILLERS
from auto_sorter.policy.candidates import Candidates
from auto_sorter.policy.index import WINDOW
from auto_sorter.senses.names import is_meaningless

MOST_REASONS = 3
# Kind of feature -> what follows "like 3", and how much it would convince a person.
_WORDING = {
    "issuer": ("{files} from {}", 1.5),
    "origin": ("{files} from {}", 1.2),
    "sender": ("{files} from {}", 1.2),
    "word": ('{files} with "{}" in the name', 1.1),
    "camera": ("{files} taken with {}", 1.2),
    "artist": ("{files} by {}", 1.0),
    "mask": ("{files} named {}", 0.9),
    "title": ('{files} with "{}" in the title', 0.8),
    "doctype": ("{files}", 1.15),
    "author": ("{files} by {}", 0.8),
    "head": ('{files} with "{}" in the text', 0.7),
    "body": ('{files} with "{}" in the text', 0.6),
    "named": ("{files} dated {}", 0.5),
    "start": ('{files} whose name starts with "{}"', 0.45),
    "ext": (".{} {files}", 0.45),
    "producer": ("{files} made with {}", 0.4),
    "program": ("{files} made with {}", 0.4),
    "pixels": ("{files} of {} pixels", 0.4),
    "type": ("{} {files}", 0.3),
}
_APPEAL = np.array([_WORDING.get(kind, ("", 0))[1] for kind in KINDS])
_WEAKEST = 0.06
# Other types of document are counted as files.
_COUNTABLE = {
    *("invoice", "credit note", "receipt", "bill", "reminder", "quote", "order", "delivery note"),
    *("bank statement", "payslip", "contract", "certificate", "ticket", "booking", "letter"),
    *("manual", "agenda", "paper", "exam"),
}


def explain(candidates: Candidates, columns: list[int], issuer: str) -> list[str]:
    """The most convincing tallies of these candidates together, and none that repeats another."""
    query = candidates.query
    counts = candidates.tallies.counts[:, columns].sum(axis=1)
    totals = np.bincount(query.matches.feature, minlength=len(counts))
    strengths = _APPEAL[kinds_of(query.features)] * counts / (totals + 1)
    chosen: list[tuple[str, str, str]] = []
    least = _WEAKEST
    for row in np.argsort(-strengths, kind="stable").tolist():
        if len(chosen) == MOST_REASONS or strengths[row] < least:
            break
        kind, _, value = query.features.names[row].partition(":")
        wording, count = _WORDING[kind][0], round(counts[row])
        is_repeated = any(wording == w or value in v or v in value for w, v, _ in chosen)
        if is_repeated or not _is_worth_saying(kind, value):
            continue
        doctype = _shared_doctype(candidates, columns, row) if kind in ("issuer", "doctype") else ""
        files = (doctype or "file") + ("" if totals[row] == 1 else "s")
        text = wording.format(issuer if kind == "issuer" and issuer else value, files=files)
        if kind != "doctype" or not any(files in said for _, _, said in chosen):
            chosen.append((wording, value, f"like {_amount(count, totals[row])} {text}"))
        least = max(least, strengths[row] / 2)
    return [text for _, _, text in chosen]


def _is_worth_saying(kind: str, value: str) -> bool:
    if kind == "doctype":
        return value in _COUNTABLE
    is_short = len(value) <= (0 if kind == "ext" else 2 if value.isascii() else 1)
    is_default = kind in ("word", "start") and is_meaningless(value)  # As `img` is.
    return not is_short and not is_default and value not in FILLERS


def _amount(count: int, total: int) -> str:
    if total >= WINDOW:
        return f"{count} of the last {total}"
    return str(count) if count == total else f"{count} of {total}"


def _shared_doctype(candidates: Candidates, columns: list[int], row: int) -> str:
    """The file's type of document, if most of the examples with this feature had it too."""
    tallies, query = candidates.tallies, candidates.query
    for other, name in enumerate(query.features.names):
        if name.startswith("doctype:") and name.removeprefix("doctype:") in _COUNTABLE:
            examples, here = query.matches.example[tallies.kept], np.isin(tallies.column, columns)
            own = examples[here & (tallies.feature == row)]
            if np.isin(own, examples[tallies.feature == other]).mean() > 0.5:
                return name.removeprefix("doctype:")
    return ""
