"""The prompt in a real terminal, with fuzzy completion of folders."""

import contextlib
import os
from collections.abc import Callable, Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.input.typeahead import clear_typeahead
from prompt_toolkit.patch_stdout import patch_stdout

from auto_sorter.cli.prompt.folder_finder import FolderFinder
from auto_sorter.cli.prompt.keyboard import Interrupted
from auto_sorter.files.paths import printable

_MOST_COMPLETIONS = 30


class FolderCompleter(Completer):
    def __init__(self) -> None:
        self.folders: Callable[[], FolderFinder] | None = None

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        typed = document.text_before_cursor
        # One letter is an answer, and no menu should spring up over it.
        if self.folders and (len(typed) > 1 or complete_event.completion_requested):
            for label in self.folders().matches(typed, _MOST_COMPLETIONS):
                yield Completion(label, -len(typed), display=printable(label))


def name_to_edit(name: str) -> Document:
    """A file's name with the cursor before its ending."""
    return Document(name, len(os.path.splitext(name)[0]))


class Terminal:
    is_person = True

    def __init__(self) -> None:
        self._completer = FolderCompleter()
        self._status = ""
        self._unless: Callable[[], bool] | None = None
        self._session: PromptSession[str] = PromptSession(
            completer=self._completer, reserve_space_for_menu=5
        )
        self._session.app.renderer.cpr_not_supported_callback = None

    def ask(
        self,
        question: str,
        *,
        folders: Callable[[], FolderFinder] | None = None,
        unless: Callable[[], bool] | None = None,
    ) -> str:
        self._completer.folders, self._unless = folders, unless
        with patch_stdout(raw=True):
            return self._session.prompt(printable(question), pre_run=self._check).strip()

    def edit_name(self, question: str, name: str) -> str:
        self._completer.folders = self._unless = None
        with patch_stdout(raw=True):
            return self._session.prompt(question, default=name_to_edit(name)).strip()

    def nudge(self, status: str) -> None:
        self._status = status
        if loop := self._session.app.loop:
            with contextlib.suppress(RuntimeError):  # The prompt has just ended.
                loop.call_soon_threadsafe(self._check)

    def _check(self) -> None:
        app = self._session.app
        self._session.bottom_toolbar = self._status or None
        app.invalidate()
        is_open = app.future is not None and not app.future.done()
        if is_open and self._unless and not self._session.default_buffer.text and self._unless():
            clear_typeahead(app.input)
            app.exit(exception=Interrupted())
