"""The questions of the first run: which folders to use, and whether to read scans."""

import os

from auto_sorter.cli.prompt.keyboard import Keyboard, keyword
from auto_sorter.cli.render import output
from auto_sorter.errors import SorterError
from auto_sorter.files.paths import absolute, shorten
from auto_sorter.sorter import setup
from auto_sorter.sorter.setup import RawSettings

_TITLES = {
    "watch": "Folder to keep tidy",
    "learn_from": "Folders to learn from",
    "root": "File things under",
}


def ask_for_settings(keyboard: Keyboard, given: RawSettings) -> RawSettings:
    output.say("Auto-Sorter asks before it moves a file, and nothing leaves this machine.")
    given = _ask_for_folders(keyboard, given)
    if setup.can_read_scans():
        output.say("Tesseract is installed, so scans and photos of papers can be read too (OCR).")
        if _agrees(keyboard, "Read them? Each takes a second or two.  y yes · n no ▸ "):
            return given | {"ocr": True}
    return given


def _agrees(keyboard: Keyboard, question: str) -> bool:
    answer = keyword(keyboard.ask(question))
    if answer == "q":
        raise KeyboardInterrupt
    return answer in ("y", "")


def _ask_for_folders(keyboard: Keyboard, given: RawSettings) -> RawSettings:
    while True:
        chosen = setup.with_defaults(given)
        shown = {key: chosen[key] if key == "root" else ", ".join(chosen[key]) for key in _TITLES}
        output.say(*(f"  {title:22} {shown[key]}" for key, title in _TITLES.items()))
        if _agrees(keyboard, "Start with these?  y yes · n change them ▸ "):
            return given
        for key, title in _TITLES.items():
            if typed := keyboard.ask(f"{title} (Enter keeps {shown[key]}) ▸ "):
                value = _folder(typed) if key == "root" else [*map(_folder, typed.split(","))]
                try:
                    setup.check_settings(given | {key: value}, {})
                except SorterError as error:
                    output.complain(error)
                else:
                    given = given | {key: value}


def _folder(typed: str) -> str:
    return shorten(absolute(typed.strip(), os.path.expanduser("~")))
