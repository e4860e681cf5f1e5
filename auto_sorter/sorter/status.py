"""The state of a home, read without loading what sorting needs."""

import contextlib
import os
from collections.abc import Callable
from typing import NamedTuple

from auto_sorter.errors import SorterError
from auto_sorter.files.paths import shorten
from auto_sorter.filing.inbox import Inboxes
from auto_sorter.rules.document import Document
from auto_sorter.rules.settings import Settings, Watched
from auto_sorter.storage.database.core import Database
from auto_sorter.storage.home import Home
from auto_sorter.storage.rules_file import peek

SENSES = {
    "ocr": "text in scans",
    "meaning": "likeness in meaning",
    "browser_history": "origin of downloads",
}


class Status(NamedTuple):
    waiting: int
    watching: list[Watched]
    senses: dict[str, bool]
    problems: list[str]


def find_home(chosen: str | None) -> str:
    """The path of the home: the chosen one, the one in the environment, or the system's default."""
    return Home(chosen).path


def rules_path(home: str) -> str:
    return Home(home).rules


def read_status(home_path: str, warn: Callable[[str], None]) -> Status:
    home = Home(home_path)
    home.prepare()
    document, problem = peek(home)
    problems = [str(problem)] if problem else []
    try:
        waiting, unreadable = _count_waiting(home, document, warn)
    except SorterError as error:
        waiting, unreadable = 0, [str(error)]
    problems += unreadable
    problems += sense_problems(document.settings).values()
    if os.path.exists(home.damaged):
        problems.append(
            f"Some history was damaged or lost; see {shorten(home.damaged)}. Delete that once seen."
        )
    return Status(waiting, document.settings.watch, sense_states(document.settings), problems)


def _count_waiting(
    home: Home, document: Document, warn: Callable[[str], None]
) -> tuple[int, list[str]]:
    with contextlib.closing(Database(home)) as database:
        size = os.path.getsize(home.history) if os.path.exists(home.history) else 0
        if size != database.cursor().offset and not home.lock.is_taken():
            from auto_sorter.sorter.core import Sorter

            # Opening a sorter brings the database up to date.
            Sorter(home.path, warn=warn, last_good_rules=True).close()
        return Inboxes(home.path, document, database).count()


def sense_states(settings: Settings) -> dict[str, bool]:
    return {name: bool(getattr(settings, name)) for name in SENSES}


def sense_problems(settings: Settings) -> dict[str, str]:
    """For each sense that is on but cannot work, what it lacks."""
    found = {}
    if settings.ocr:
        from auto_sorter.senses.optional.ocr import ocr_problem

        found["ocr"] = ocr_problem()
    if settings.meaning:
        from auto_sorter.senses.optional.meaning import meaning_problem

        found["meaning"] = meaning_problem(settings.meaning_model)
    return {name: problem for name, problem in found.items() if problem}
