"""Everything in the home, kept in step with the history and with other processes."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from auto_sorter.errors import SorterError
from auto_sorter.files.paths import shorten
from auto_sorter.rules.settings import Settings
from auto_sorter.storage import events
from auto_sorter.storage.home import Home
from auto_sorter.storage.learned_lines import LearnedLines
from auto_sorter.storage.migration import upgrade
from auto_sorter.storage.recorder import Progress, Recorder
from auto_sorter.storage.restoring import follow_restore
from auto_sorter.storage.rules_file import RulesFile

if TYPE_CHECKING:
    from auto_sorter.storage.learned import Learned


def no_progress(label: str, done: int, total: int) -> None:
    """For callers that show none."""


class Store:
    def __init__(
        self,
        home: Home,
        clock: Callable[[], float],
        warn: Callable[[str], None],
        progress: Progress = no_progress,
    ) -> None:
        self.home = home
        self.clock = clock
        self.warn = warn
        home.prepare()
        upgrade(home, warn, progress)
        self.recorder = Recorder(home, clock, warn, progress)
        self.recorder.ensure_key()
        follow_restore(self.recorder)
        self.history = self.recorder.history
        self.database = self.recorder.database
        self._learned_lines = LearnedLines(self.recorder)
        self._is_scrub_due = os.path.exists(home.scrub_due)
        self.rules_file = RulesFile(home, self._learned_lines, warn)

    @property
    def settings(self) -> Settings:
        return self.rules_file.document.settings

    def refresh(self) -> None:
        """Take in what others have changed. It does not wait for a move in another process."""
        self.recorder.refresh()
        self.rules_file.refresh()
        if self._is_scrub_due and self.rules_file.problem is None:
            self._scrub()

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Be the only writer, with everything up to date."""
        with self.home.lock:
            self.recorder.catch_up()
            self.rules_file.refresh()
            yield

    def last_event(self) -> int:
        return self.recorder.last_event()

    def record(self, batch: Sequence[events.Event]) -> None:
        """Number the events, and make them durable."""
        self.recorder.record(batch)

    def learned(self, root: str | None = None) -> Learned:
        """What was learned, up to the end of the history. The first call imports numpy."""
        return self.recorder.learned(root or self.settings.root)

    def publish(self, *, force: bool = False) -> None:
        """Bring rules.json up to date with the history. While it is broken, that waits."""
        if force or self._learned_lines.are_behind(self.rules_file):
            with self.locked():
                try:
                    if self.rules_file.problem is None:
                        self._learned_lines.publish(self.rules_file)
                except OSError as error:
                    attempt = f"Cannot update {shorten(self.home.rules)}"
                    self.warn(str(SorterError.from_os(attempt, error)))

    def erase(self, change: Callable[[events.Event], events.Event | None]) -> None:
        """Rewrite the history, and leave nothing of what it loses elsewhere in the home."""
        with self.locked():
            self.publish()
            self.rest()
            # These go first, so that no kill can leave them holding what the history has lost.
            self.home.discard_snapshot()
            self.home.discard_notes()
            self.home.demand_scrub()
            self.history.rewrite(change, self.last_event())
            self._scrub()

    def _scrub(self) -> None:
        """Clear erased text from the database, rules.json and its revisions."""
        self._is_scrub_due = False
        with self.locked():
            if self.rules_file.problem is None and os.path.exists(self.home.scrub_due):
                self.database.scrub()
                self._learned_lines.publish(self.rules_file)
                self.rules_file.drop_old_revisions(keep=1)
                os.unlink(self.home.scrub_due)

    def rest(self) -> None:
        self.recorder.rest()

    def close(self) -> None:
        self.rest()
        self.database.close()
