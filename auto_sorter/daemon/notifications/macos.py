"""Plain notifications through osascript. Buttons and clicks need a signed application bundle."""

import subprocess

from auto_sorter.daemon.notifications.message import ANSWER_SECONDS, Message, Screen, showable

_SCRIPT = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"


def has_desktop() -> bool:
    return True


def remark() -> str | None:
    """Without permission to notify, osascript shows nothing and still reports success."""
    return (
        "macOS does not tell whether it shows them. If none appears, allow Script Editor in"
        " System Settings > Notifications"
    )


def screen() -> Screen:
    return _PlainScreen()


def open_path(path: str) -> None:
    """No click is ever heard."""


class _PlainScreen:
    async def show(self, key: object, message: Message) -> None:
        # The texts are arguments, never part of the script.
        texts = showable(message.title), showable(message.body_without_buttons())
        command = ["osascript", "-e", _SCRIPT, "--", *texts]
        try:
            subprocess.run(command, capture_output=True, timeout=ANSWER_SECONDS, check=True)
        except subprocess.SubprocessError:
            raise OSError("osascript failed") from None

    async def withdraw(self, key: object) -> None:
        """They cannot be taken back."""

    async def withdraw_buttons(self) -> None:
        """There are none."""
