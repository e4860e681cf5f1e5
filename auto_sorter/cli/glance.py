"""`status`: the state of a home, read without loading what sorting needs."""

import contextlib
import math
import os
from typing import Any

from auto_sorter.daemon.control import Control
from auto_sorter.errors import SorterError
from auto_sorter.files.paths import shorten
from auto_sorter.filing.inbox import Inboxes
from auto_sorter.rules.document import Document
from auto_sorter.rules.settings import Settings
from auto_sorter.storage.database.core import Database
from auto_sorter.storage.home import Home
from auto_sorter.storage.rules_file import peek

SENSES = {
    "ocr": "text in scans",
    "meaning": "likeness in meaning",
    "browser_history": "origin of downloads",
}


def glance(home: Home) -> dict[str, Any]:
    home.prepare()
    control = Control(home)
    daemon, until = control.report(), control.paused_until()
    document, problem = peek(home)
    problems = [str(problem)] if problem else []
    try:
        waiting, unreadable = _count_waiting(home, document)
    except SorterError as error:
        waiting, unreadable = 0, [str(error)]
    problems += [
        *unreadable,
        *sense_problems(document.settings).values(),
        *(daemon or {}).get("problems", []),
    ]
    if os.path.exists(home.damaged):
        problems.append(
            f"Damaged history is set aside in {shorten(home.damaged)}. Delete that once seen."
        )
    reported = (daemon or {}).get("watching", {})
    return {
        "running": daemon is not None,
        "pid": (daemon or {}).get("pid"),
        "waiting": waiting,
        "paused": until is not None,
        "paused_until": None if until == math.inf else until,
        "watching": [
            {"path": path, "recursive": recursive, "polling": poll, "incident": ""}
            | reported.get(path, {})
            for path, recursive, poll in document.settings.watch
        ],
        "senses": {name: bool(getattr(document.settings, name)) for name in SENSES},
        "notifications": (daemon or {}).get("notifications"),
        "problems": list(dict.fromkeys(problems)),
        "home": home.path,
    }


def _count_waiting(home: Home, document: Document) -> tuple[int, list[str]]:
    with contextlib.closing(Database(home)) as database:
        size = os.path.getsize(home.history) if os.path.exists(home.history) else 0
        if size != database.cursor().offset and not home.lock.is_taken():
            from auto_sorter.cli.output import warn
            from auto_sorter.sorter.core import Sorter

            Sorter(
                home.path, warn=warn, last_good_rules=True
            ).close()  # It brings the database up to date.
        return Inboxes(home.path, document, database).count()


def sense_problems(settings: Settings) -> dict[str, str]:
    """For each sense that is on but cannot work, what it lacks."""
    found = {}
    if settings.ocr:
        from auto_sorter.senses.ocr import ocr_problem

        found["ocr"] = ocr_problem()
    if settings.meaning:
        from auto_sorter.senses.meaning import meaning_problem

        found["meaning"] = meaning_problem(settings.meaning_model)
    return {name: problem for name, problem in found.items() if problem}
