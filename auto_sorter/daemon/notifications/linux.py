"""The freedesktop notification service, and xdg-open."""

import os
import subprocess

from auto_sorter.daemon.notifications.buttons import ScreenWithButtons
from auto_sorter.daemon.notifications.message import Screen

# The body is markup. `html.escape` would keep its table of entities in the daemon's memory.
_AS_MARKUP = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def has_desktop() -> bool:
    return bool(os.environ.get("DBUS_SESSION_BUS_ADDRESS") or os.environ.get("DISPLAY"))


def remark() -> str | None:
    return None if has_desktop() else "there is no desktop session"


def screen() -> Screen:
    return ScreenWithButtons(lambda text: text.translate(_AS_MARKUP))


def open_path(path: str) -> None:
    # The viewer may stay open for hours, and must outlive the daemon.
    silent = subprocess.DEVNULL
    subprocess.Popen(
        ["xdg-open", path], stdin=silent, stdout=silent, stderr=silent, start_new_session=True
    )
