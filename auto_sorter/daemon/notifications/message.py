"""One notification, and what shows it."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

ANSWER_SECONDS = 5  # How long the desktop may take over one.
_LONGEST_TEXT = 500
# Control characters but the newline, overrides of the writing direction, and what is not Unicode.
_UNSHOWABLE = "[\0-\t\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"

Action = Callable[[], None]


class Message(NamedTuple):
    """All texts are plain. Actions are called from another thread, and should only queue work."""

    title: str
    body: str
    buttons: Mapping[str, Action] = {}
    on_click: Action | None = None
    instead_of_buttons: str = ""  # A last line, for desktops that have none.

    def body_without_buttons(self) -> str:
        return f"{self.body}\n{self.instead_of_buttons}".strip()


class Screen(Protocol):
    async def show(self, key: object, message: Message) -> None: ...
    async def withdraw(self, key: object) -> None: ...
    async def withdraw_buttons(self) -> None: ...


def showable(text: str) -> str:
    return re.sub(_UNSHOWABLE, "\ufffd", text[:_LONGEST_TEXT])
