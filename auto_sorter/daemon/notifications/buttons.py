"""Notifications with buttons, through the desktop-notifier package."""

import logging
from collections.abc import Callable
from contextlib import suppress

from auto_sorter.daemon.notifications.message import Message, showable


class ScreenWithButtons:
    """`quote` makes plain text fit to be a notification's body."""

    def __init__(self, quote: Callable[[str], str]) -> None:
        from desktop_notifier import DesktopNotifier  # 75 ms and 8 MB, which a server never needs.

        # It logs a traceback for each failure; `show` reports it in a line.
        logging.getLogger("desktop_notifier").setLevel(logging.CRITICAL)
        self._desktop = DesktopNotifier("Auto-Sorter", app_icon=None)
        self._quote = quote
        self._shown: dict[object, tuple[str, Message]] = {}

    async def show(self, key: object, message: Message) -> None:
        from desktop_notifier import Button, Capability

        await self.withdraw(key)
        has_buttons = Capability.BUTTONS in await self._desktop.get_capabilities()
        body = message.body if has_buttons else message.body_without_buttons()
        identifier = await self._desktop.send(
            showable(message.title),
            self._quote(showable(body)),
            buttons=[Button(showable(label), action) for label, action in message.buttons.items()],
            on_clicked=message.on_click,
        )
        if identifier not in await self._desktop.get_current_notifications():
            raise OSError("no notification service answers")
        self._shown[key] = identifier, message

    async def withdraw(self, key: object) -> None:
        current = await self._desktop.get_current_notifications()
        self._shown = {key: shown for key, shown in self._shown.items() if shown[0] in current}
        if key in self._shown:
            with suppress(KeyError):  # A restarted server has given its number to another.
                await self._desktop.clear(self._shown.pop(key)[0])

    async def withdraw_buttons(self) -> None:
        for key, (_, message) in list(self._shown.items()):
            if message.buttons:
                await self.withdraw(key)
