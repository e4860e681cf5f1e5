"""`init`: choosing the folders, and writing rules.json."""

import contextlib
import os
import time

from auto_sorter.cli import output
from auto_sorter.cli.dialogue import keyword
from auto_sorter.cli.keyboard import is_terminal, open_keyboard
from auto_sorter.errors import SorterError
from auto_sorter.files.paths import absolute, shorten
from auto_sorter.rules.rule import Raw
from auto_sorter.rules.settings import Settings, user_home
from auto_sorter.rules.starter import starter_document
from auto_sorter.storage.home import Home
from auto_sorter.storage.store import Store

_QUESTIONS = {
    "watch": "Folder to keep tidy",
    "learn_from": "Folders to learn from",
    "root": "File things under",
}


def set_up(home: Home, given: Raw, may_ask: bool) -> None:
    with contextlib.closing(Store(home, time.time, output.warn)) as store:
        store.refresh()
        if os.path.exists(home.rules):
            _check(given, store.rules_file.document.raw_settings)
            store.rules_file.update(lambda old: old.changed(settings=old.raw_settings | given))
        else:
            _check(given, {})
            if may_ask and is_terminal():
                given = _interview(given)
            chosen = _with_defaults(given)
            if "watch" not in given:
                os.makedirs(Settings(chosen).watch[0].path, exist_ok=True)
            store.rules_file.start_afresh(starter_document(chosen))


def _with_defaults(given: Raw) -> Raw:
    settings = Settings(given)
    return {
        "watch": [shorten(watched.path) for watched in settings.watch],
        "root": shorten(settings.root),
        "learn_from": [shorten(folder) for folder in settings.learn_from],
    } | given


def _check(given: Raw, existing: Raw) -> None:
    for mistake in Settings(existing | given).mistakes:
        raise SorterError(f"{mistake}.")
    for folder in (*given.get("watch", ()), *given.get("learn_from", ())):
        try:
            os.scandir(os.path.expanduser(folder)).close()
        except OSError as error:
            raise SorterError.from_os(f"Cannot read {folder}", error) from error


def _interview(given: Raw) -> Raw:
    keyboard = open_keyboard()
    output.say("Auto-Sorter asks before it moves a file, and nothing leaves this machine.")
    while True:
        shown = {
            k: v if isinstance(v, str) else ", ".join(v) for k, v in _with_defaults(given).items()
        }
        output.say(*(f"  {title:22} {shown[key]}" for key, title in _QUESTIONS.items()))
        answer = keyword(keyboard.ask("Start with these?  y yes · n change them ▸ "))
        if answer in ("y", ""):
            return given
        if answer == "q":
            raise KeyboardInterrupt
        for key, title in _QUESTIONS.items():
            if typed := keyboard.ask(f"{title} (Enter keeps {shown[key]}) ▸ "):
                parts = [typed] if key == "root" else typed.split(",")
                folders = [shorten(absolute(part.strip(), user_home())) for part in parts]
                changed = given | {key: folders[0] if key == "root" else folders}
                try:
                    _check(changed, {})
                    given = changed
                except SorterError as error:
                    output.complain(error)
