"""The loop behind the daemon and `watch`: from complete files to questions and automatic moves."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import Protocol

from auto_sorter.daemon import memory
from auto_sorter.daemon.arrivals import Arrivals, Entry
from auto_sorter.daemon.control import PAUSED, STOP, Control
from auto_sorter.daemon.timer import Timer
from auto_sorter.daemon.watcher import Watcher
from auto_sorter.errors import SorterError, plain_errors
from auto_sorter.files.item import Gone, Item
from auto_sorter.files.move import Busy
from auto_sorter.sorter.core import Sorter
from auto_sorter.sorter.records import Action, Filing, Occasion, Proposal
from auto_sorter.sorter.watching import Watched

HEARTBEAT_SECONDS = 3.0
RESCAN_SECONDS = 300.0
REST_AFTER_SECONDS = 5.0
RETRY_SECONDS = (2, 10, 60)
ORIGIN_WAIT_SECONDS = 15.0  # Chromium writes its history ten seconds after the file.
_FILES_PER_STEP = 2000
_PAUSE_AFTER_ERROR_SECONDS = 1.0


class Listener(Protocol):
    def ask(self, items: Sequence[Item], *, is_backlog: bool) -> None: ...
    def withdraw(self, items: Sequence[Item]) -> None: ...
    def scheduled(self, proposals: Sequence[Proposal], seconds: float) -> None: ...
    def filed(self, filings: Sequence[Filing]) -> None: ...
    def note(self, message: str) -> None: ...
    def problem(self, message: str) -> None: ...


class Monitor:
    """Call `step` and `wait` in turn, from the sorter's thread. It runs on the sorter's clock.

    `acts` tells whether this is the one that moves files and learns from moves by hand.
    """

    def __init__(self, sorter: Sorter, listener: Listener, acts: Callable[[], bool]) -> None:
        self._sorting = sorter.sorting
        self._watching = sorter.watching
        self._clock = clock = sorter.watching.clock
        self._listener = listener
        self._acts = acts
        self._control = Control(sorter.home)
        self._woken = threading.Event()
        self._tasks: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self.inboxes: dict[Watched, Arrivals] = {}
        names = *self._watching.changing_names, STOP, PAUSED
        self._home = Watcher(Watched(sorter.home), self.wake, only=names)
        self._hand_moves = self._watching.hand_moves()
        self._heartbeat = Timer(clock, HEARTBEAT_SECONDS)
        self._rescan = Timer(clock, RESCAN_SECONDS)
        self._rest = Timer(clock, REST_AFTER_SECONDS)  # Started anew by any work.
        self._asleep_seconds = time.time() - time.monotonic()  # It grows while the machine sleeps.
        self._is_paused = False

    def wake(self) -> None:
        self._woken.set()

    def submit(self, task: Callable[[], None]) -> None:
        """From any thread: have the next step run this."""
        self._tasks.put(task)
        self.wake()

    def wait(self, at_most_seconds: float = math.inf) -> None:
        seconds = [at_most_seconds, self._heartbeat.seconds_left()]
        if not self._is_paused:
            seconds += (inbox.seconds_until_due() for inbox in self.inboxes.values())
        self._woken.wait(max(0.01, min(seconds)))

    def close(self) -> None:
        for watcher in self._watchers():
            watcher.stop()
        self._remember_waiting()

    def problems(self) -> list[str]:
        return [problem for inbox in self.inboxes.values() for problem in inbox.problems()]

    def step_safely(self, then: Callable[[], None] = lambda: None) -> str:
        """Return what went wrong, if anything. It is tried again after a pause."""
        try:
            with plain_errors():
                self.step()
                then()
        except Exception as error:
            time.sleep(_PAUSE_AFTER_ERROR_SECONDS)
            return str(error) if isinstance(error, SorterError) else f"Unexpected error: {error!r}"
        return ""

    def step(self) -> None:
        self._woken.clear()
        self._home.is_stale = False
        self._is_paused = self._control.paused_until() is not None
        is_heartbeat = self._heartbeat.is_due
        if is_heartbeat:
            self._heartbeat.start()
            self._check_watchers()
        self._follow_rules()
        while not self._tasks.empty():
            self._rest.start()
            self._tasks.get()()
        for inbox in self.inboxes.values():
            self._scan(inbox)
            if not self._is_paused and (entries := inbox.complete(_FILES_PER_STEP)):
                self._decide(inbox, entries)
                self._rest.start()
        if is_heartbeat and self._acts():
            for message in self._hand_moves.learn():
                self._rest.start()
                self._listener.note(message)
        if self._rest.is_due:
            self._rest.stop()
            self._remember_waiting()
            self._watching.rest()
            memory.release()

    def _watchers(self) -> list[Watcher]:
        return [self._home, *(inbox.watcher for inbox in self.inboxes.values())]

    def _check_watchers(self) -> None:
        before, self._asleep_seconds = self._asleep_seconds, time.time() - time.monotonic()
        has_slept = abs(self._asleep_seconds - before) > HEARTBEAT_SECONDS
        for watcher in self._watchers():
            if has_slept:
                watcher.stop()
            watcher.check()
        is_rescan = self._rescan.is_due
        if is_rescan:
            self._rescan.start()
        for inbox in self.inboxes.values():
            inbox.watcher.is_stale |= is_rescan or bool(inbox.problem)

    def _follow_rules(self) -> None:
        has_changed, affects_verdicts = self._watching.follow_rules()
        if has_changed:
            self._rest.start()
        if not affects_verdicts:
            return
        for watched in self.inboxes.keys() - set(self._watching.inboxes):
            self.inboxes.pop(watched).watcher.stop()
        for watched in self._watching.inboxes:
            if watched not in self.inboxes:
                self.inboxes[watched] = Arrivals(self._watching, watched, self.wake)
            self.inboxes[watched].reconsider()

    def _scan(self, inbox: Arrivals) -> None:
        problem, count = inbox.problem, len(inbox.entries)
        departed, backlog = inbox.scan()
        if inbox.problem not in ("", problem):
            self._listener.problem(inbox.problem)
        if backlog:
            self._listener.ask(backlog, is_backlog=True)
        if departed:
            self._listener.withdraw(departed)
            if self._acts():
                self._hand_moves.note_departed(departed)
        if departed or count != len(inbox.entries):
            self._rest.start()

    def _decide(self, inbox: Arrivals, entries: list[Entry]) -> None:
        now = self._clock()
        for entry in entries:  # If this batch fails, it must not stand in the way of the next.
            entry.due = now + RETRY_SECONDS[-1]
        occasion = Occasion(quiet_since={entry.item.path: entry.changed for entry in entries})
        proposals = self._sorting.decide([entry.item for entry in entries], occasion)
        questions, scheduled, due = [], [], []
        for entry, proposal in zip(entries, proposals, strict=True):
            verdict = proposal.verdict
            entry.problem = ""
            match verdict.action:
                case Action.FILE_NOW:
                    due.append((entry, proposal))
                case Action.FILE_LATER if verdict.due:
                    if not entry.is_scheduled:
                        scheduled.append(proposal)
                    entry.due, entry.is_scheduled, entry.is_asked = verdict.due, True, False
                case Action.FILE_LATER:
                    entry.problem = f"Files wait because {verdict.reason}."
                    entry.due = now + min(60.0, max(2.0, (now - entry.changed) / 10))
                case Action.ASK if self._awaits_origin(entry, now):
                    entry.due = now + 1
                case Action.ASK | Action.LEAVE:
                    entry.due = self._watching.next_turn(entry.item) + 0.01
                    if verdict.action is Action.ASK and not entry.is_asked:
                        questions.append(entry.item)
                        entry.is_asked, entry.is_scheduled = True, False
        if questions:
            self._listener.ask(questions, is_backlog=False)
        if scheduled:
            self._listener.scheduled(scheduled, self._watching.delay_seconds)
        if due:
            self._file(inbox, due)

    def _awaits_origin(self, entry: Entry, now: float) -> bool:
        is_new = now - entry.changed <= ORIGIN_WAIT_SECONDS
        return is_new and self._watching.lacks_origin(entry.item)

    def _file(self, inbox: Arrivals, due: list[tuple[Entry, Proposal]]) -> None:
        for entry, _ in due:
            entry.due = self._clock() + HEARTBEAT_SECONDS
        if not self._acts():
            return
        filings = self._sorting.file([proposal for _, proposal in due])
        problems: dict[str, str] = {}  # One for each folder
        for (entry, _), filing in zip(due, filings, strict=True):
            if filing.is_done:
                del inbox.entries[entry.item.path]
                if filing.error:  # A further step failed.
                    problems[filing.folder] = str(filing.error)
            elif not isinstance(filing.error, Gone | Busy):
                if entry.setbacks < len(RETRY_SECONDS):
                    entry.due = self._clock() + RETRY_SECONDS[entry.setbacks]
                else:
                    entry.due = math.inf
                    problems[filing.folder] = str(filing.error)
                entry.setbacks, entry.problem = entry.setbacks + 1, str(filing.error)
        for problem in problems.values():
            self._listener.problem(problem)
        if done := [filing for filing in filings if filing.is_done]:
            self._listener.withdraw([filing.item for filing in done])
            self._listener.filed(done)

    def _remember_waiting(self) -> None:
        if self._acts():
            entries = (e for inbox in self.inboxes.values() for e in inbox.entries.values())
            self._hand_moves.remember(entry.item for entry in entries)
