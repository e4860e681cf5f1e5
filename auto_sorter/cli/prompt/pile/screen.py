"""The full-screen review as a prompt_toolkit application."""

import gc
from collections.abc import Callable, Sequence

from prompt_toolkit import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import (
    BufferControl,
    CompletionsMenu,
    ConditionalContainer,
    Float,
    FloatContainer,
    FormattedTextControl,
    HSplit,
    Layout,
    Window,
)
from prompt_toolkit.layout.processors import BeforeInput
from prompt_toolkit.patch_stdout import patch_stdout

from auto_sorter.cli.prompt.folder_finder import FolderFinder
from auto_sorter.cli.prompt.pile import drawing
from auto_sorter.cli.prompt.pile.controls import Controls
from auto_sorter.cli.prompt.terminal import FolderCompleter, name_to_edit

_ESCAPE_SECONDS = 0.03  # How long Esc waits to see if it begins an arrow key
_REFRESH_SECONDS = 1.0  # For the remark, which another thread may change
# Keys that prompt_toolkit binds itself, and so would not pass to a binding for any key.
_NAMED_KEYS = "up down left right pageup pagedown home end c-m c-i escape".split()  # noqa: SIM905


class Screen:
    def __init__(self, controls: Controls, remark: Callable[[], str]) -> None:
        gc.freeze()  # A search of a large plan for garbage would hold up a key.
        self._controls = controls
        self._remark = remark
        self._completer = FolderCompleter()
        self._buffer = Buffer(self._completer, complete_while_typing=True, multiline=False)
        self._is_typing = Condition(lambda: controls.entry is not None)
        self._panes = Window(
            FormattedTextControl(self._body, focusable=True), always_hide_cursor=True
        )
        self._entry = Window(BufferControl(self._buffer, [BeforeInput(self._question)]), height=1)
        self.app: Application[None] = Application(
            self._layout(),
            drawing.STYLE,
            key_bindings=self._bindings(),
            full_screen=True,
            refresh_interval=_REFRESH_SECONDS,
        )
        self.app.ttimeoutlen = _ESCAPE_SECONDS

    def run(self) -> bool:
        """Whether the plan was confirmed."""
        with patch_stdout(raw=True):
            self.app.run()
        return bool(self._controls.is_confirmed)

    def _layout(self) -> Layout:
        rows = HSplit(
            [
                self._panes,
                ConditionalContainer(self._entry, self._is_typing),
                ConditionalContainer(
                    Window(FormattedTextControl(self._message), height=1), ~self._is_typing
                ),
                Window(FormattedTextControl(self._key_rows), height=drawing.FOOT_ROWS - 1),
            ]
        )
        menu = Float(CompletionsMenu(max_height=8), xcursor=True, ycursor=True)
        return Layout(FloatContainer(rows, [menu]), focused_element=self._panes)

    def _body(self) -> StyleAndTextTuples:
        rows, columns = self.app.output.get_size()
        return _joined(drawing.body(self._controls, columns, rows, self._remark()))

    def _message(self) -> StyleAndTextTuples:
        return _joined([drawing.message(self._controls, self.app.output.get_size().columns)])

    def _key_rows(self) -> StyleAndTextTuples:
        return _joined(drawing.key_rows(self._controls, self.app.output.get_size().columns))

    def _question(self) -> StyleAndTextTuples:
        entry = self._controls.entry
        return [("class:title", f" {entry.question} ▸ ")] if entry else []

    def _bindings(self) -> KeyBindings:
        bindings = KeyBindings()
        for name in ("<any>", *_NAMED_KEYS):
            is_escape = name == "escape"
            bindings.add(name, filter=~self._is_typing, eager=is_escape)(self._on_key)
        bindings.add("enter", filter=self._is_typing)(self._on_enter)
        bindings.add("escape", filter=self._is_typing, eager=True)(self._on_escape)
        bindings.add("c-c")(lambda event: event.app.exit(exception=KeyboardInterrupt()))
        return bindings

    def _on_key(self, event: KeyPressEvent) -> None:
        key = event.key_sequence[0].key
        self._controls.press(getattr(key, "value", key))
        if self._controls.is_confirmed is not None:
            self.app.exit()
        elif entry := self._controls.entry:
            finder = FolderFinder(
                self._controls.review.folders() if entry.completes_folders else ()
            )
            self._completer.folders = lambda: finder
            is_name = entry.edits_file_name
            self._buffer.reset(name_to_edit(entry.default) if is_name else Document(entry.default))
            self.app.layout.focus(self._entry)

    def _on_enter(self, event: KeyPressEvent) -> None:
        self._end_entry(self._buffer.text)

    def _on_escape(self, event: KeyPressEvent) -> None:
        self._end_entry("")

    def _end_entry(self, text: str) -> None:
        self._buffer.complete_state = None
        self._controls.submit(text)
        if self._controls.entry is None:
            self.app.layout.focus(self._panes)


def _joined(lines: Sequence[drawing.Line]) -> StyleAndTextTuples:
    fragments: StyleAndTextTuples = []
    for line in lines:
        fragments += [*line, ("", "\n")]
    return fragments[:-1]
