"""Writing the first rules.json, and changing its settings later."""

import contextlib
import os
import time
from collections.abc import Callable
from typing import Any

from auto_sorter.errors import SorterError
from auto_sorter.files.paths import shorten
from auto_sorter.rules.settings import Settings
from auto_sorter.rules.starter import starter_document
from auto_sorter.senses.optional import meaning, ocr
from auto_sorter.sorter.status import rules_path, sense_problems, sense_states
from auto_sorter.storage.home import Home
from auto_sorter.storage.rules_file import peek
from auto_sorter.storage.store import Store

RawSettings = dict[str, Any]  # As under "settings" in rules.json
Warn = Callable[[str], None]


def is_set_up(home: str) -> bool:
    return os.path.exists(rules_path(home))


def can_read_scans() -> bool:
    """Whether OCR would work if it were turned on."""
    return ocr.ocr_problem() is None


def with_defaults(given: RawSettings) -> RawSettings:
    """The settings that a new rules.json would spell out."""
    settings = Settings(given)
    defaults = {
        "watch": [shorten(watched.path) for watched in settings.watch],
        "root": shorten(settings.root),
        "learn_from": [shorten(folder) for folder in settings.learn_from],
    }
    return defaults | given


def check_settings(given: RawSettings, existing: RawSettings) -> None:
    """Raise the first mistake, such as a folder that cannot be read."""
    if mistakes := Settings(existing | given).mistakes:
        raise SorterError(f"{mistakes[0]}.")
    for folder in (*given.get("watch", ()), *given.get("learn_from", ())):
        try:
            os.scandir(os.path.expanduser(folder)).close()
        except OSError as error:
            raise SorterError.from_os(f"Cannot read {folder}", error) from error


def set_up(home: str, given: RawSettings, warn: Warn) -> None:
    """Write rules.json with the starter rules. If it exists, change only the given settings."""
    with contextlib.closing(Store(Home(home), time.time, warn)) as store:
        store.refresh()
        if is_set_up(home):
            check_settings(given, store.rules_file.document.raw_settings)
            store.rules_file.update(lambda old: old.changed(settings=old.raw_settings | given))
            return
        check_settings(given, {})
        chosen = with_defaults(given)
        if "watch" not in given:
            os.makedirs(Settings(chosen).watch[0].path, exist_ok=True)
        store.rules_file.start_afresh(starter_document(chosen))


def switch_sense(home: str, name: str, value: bool | str, warn: Warn) -> None:
    """Turn a sense on, if it can work, or off. For meaning, `value` may name the model."""
    wanted = Settings({name: value})
    if wanted.meaning and meaning.can_download(model := wanted.meaning_model):
        warn(f"Downloading {model} from huggingface.co, once. Nothing of yours is sent.")
        meaning.download(model)
    if problem := sense_problems(wanted).get(name):
        raise SorterError(problem)
    set_up(home, {name: value}, warn)


def read_senses(home: str) -> tuple[dict[str, bool], list[str]]:
    """Which senses are on, and what keeps any of those from working."""
    document, problem = peek(Home(home))
    if problem:
        raise problem
    return sense_states(document.settings), list(sense_problems(document.settings).values())
