"""Toasts, and the shell's way to open a file."""

import os
import sys

from auto_sorter.daemon.notifications.buttons import ScreenWithButtons
from auto_sorter.daemon.notifications.message import Screen


def has_desktop() -> bool:
    return True


def remark() -> str | None:
    return None


def screen() -> Screen:
    return ScreenWithButtons(quote=str)


def open_path(path: str) -> None:
    if sys.platform == "win32":
        os.startfile(path)
