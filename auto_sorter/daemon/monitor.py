"""The loop behind the daemon and `watch`: from complete files to questions and automatic moves."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import Protocol

from auto_sorter.daemon.arrivals import Arrivals, Entry
from auto_sorter.daemon.control import PAUSED, STOP, Control
from auto_sorter.daemon.drags import Drags
from auto_sorter.daemon.watcher import Watcher
from auto_sorter.errors import SorterError, plain_errors
from auto_sorter.files.item import Gone, Item
from auto_sorter.files.move import Busy
from auto_sorter.files.system import release_memory
from auto_sorter.filing.mover import Filing
from auto_sorter.filing.proposal import Proposal
from auto_sorter.rules.file_view import FileView
from auto_sorter.rules.settings import Watched
from auto_sorter.sorter.core import Sorter, filing_for
from auto_sorter.storage.database.core import Marks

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
    def filed(self, orders: Sequence[Filing]) -> None: ...
    def note(self, message: str) -> None: ...
    def problem(self, message: str) -> None: ...


class Monitor:
    """Call `step` and `wait` in turn, from the sorter's thread.

    `acts` tells whether this is the one that moves files and learns from drags.
    """

    def __init__(self, sorter: Sorter, listener: Listener, acts: Callable[[], bool]) -> None:
        self._sorter = sorter
        self._listener = listener
        self._acts = acts
        self._control = Control(sorter.store.home.path)
        self._woken = threading.Event()
        self._tasks: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self.inboxes: dict[Watched, Arrivals] = {}
        names = ("rules.json", "history.jsonl", STOP, PAUSED)
        self._home = Watcher(Watched(sorter.store.home.path), self.wake, only=names)
        self._drags = Drags(sorter)
        self._drags.recall()
        self._document: object = None
        self._rules: object = None
        self._next_heartbeat = self._next_rescan = 0.0
        self._rest_at = math.inf
        self._sleep_offset = time.time() - time.monotonic()
        self._is_paused = False

    def wake(self) -> None:
        self._woken.set()

    def submit(self, task: Callable[[], None]) -> None:
        """From any thread: have the next step run this."""
        self._tasks.put(task)
        self.wake()

    def wait(self, at_most_seconds: float = math.inf) -> None:
        seconds = [at_most_seconds, self._next_heartbeat - time.monotonic()]
        if not self._is_paused:
            seconds += (inbox.seconds_until_due() for inbox in self.inboxes.values())
        self._woken.wait(max(0.01, min(seconds)))

    def close(self) -> None:
        for watcher in self._watchers():
            watcher.stop()
        self._remember()

    def problems(self) -> list[str]:
        return [problem for inbox in self.inboxes.values() for problem in inbox.problems()]

    def step_safely(self, then: Callable[[], object] = list) -> str:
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
        is_heartbeat = time.monotonic() >= self._next_heartbeat
        if is_heartbeat:
            self._heartbeat()
        self._follow_rules()
        while not self._tasks.empty():
            self._keep_awake()
            self._tasks.get()()
        for inbox in self.inboxes.values():
            self._scan(inbox)
            if not self._is_paused and (entries := inbox.complete(_FILES_PER_STEP)):
                self._keep_awake()
                self._decide(inbox, entries)
        if is_heartbeat and self._acts():
            for message in self._drags.learn():
                self._keep_awake()
                self._listener.note(message)
        if time.monotonic() >= self._rest_at:
            self._rest()

    def _watchers(self) -> list[Watcher]:
        return [self._home, *(inbox.watcher for inbox in self.inboxes.values())]

    def _heartbeat(self) -> None:
        now = time.monotonic()
        self._next_heartbeat = now + HEARTBEAT_SECONDS
        offset, self._sleep_offset = self._sleep_offset, time.time() - now
        has_slept = abs(self._sleep_offset - offset) > HEARTBEAT_SECONDS
        is_rescan = now >= self._next_rescan
        if is_rescan:
            self._next_rescan = now + RESCAN_SECONDS
        for watcher in self._watchers():
            if has_slept:
                watcher.stop()
            watcher.check()
        for inbox in self.inboxes.values():
            inbox.watcher.is_stale |= is_rescan or bool(inbox.problem)

    def _follow_rules(self) -> None:
        self._sorter.refresh()
        document = self._sorter.store.rules_file.document
        if document is self._document:
            return
        self._document = document
        self._keep_awake()
        self._sorter.store.publish()  # Answers given while the file was broken.
        rules = document.raw_settings, [(rule.key, rule.mode) for rule in document.rules]
        if rules == self._rules:
            return
        self._rules = rules
        self._sorter.note_drives()
        for watched in self.inboxes.keys() - set(document.settings.watch):
            self.inboxes.pop(watched).watcher.stop()
        for watched in document.settings.watch:
            if watched not in self.inboxes:
                self.inboxes[watched] = Arrivals(self._sorter, watched, self.wake)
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
                self._drags.note_departed(departed)
        if departed or count != len(inbox.entries):
            self._keep_awake()

    def _decide(self, inbox: Arrivals, entries: list[Entry]) -> None:
        sorter, now = self._sorter, time.time()
        items, delay = [entry.item for entry in entries], sorter.store.settings.auto_delay_seconds
        for entry in entries:  # If this batch fails, it must not stand in the way of the next.
            entry.due = now + RETRY_SECONDS[-1]
        proposer, marks = sorter.proposer(), Marks(sorter.store.database, items)
        proposals = proposer.propose(items, thorough=False, learned=proposer.could_earn())
        questions, scheduled, due = [], [], []
        for entry, proposal in zip(entries, proposals, strict=True):
            entry.due = self._next_turn(entry.item)
            may_move = "backlog" not in marks.of(entry.item)
            if proposal.is_in_place:
                continue
            if may_move and proposal.is_delayed:
                entry.problem = f"Files wait because {proposal.asking}."
                entry.due = now + min(60.0, max(2.0, (now - entry.changed) / 10))
            elif may_move and proposal.automatic and now < entry.changed + delay:
                scheduled += [] if entry.is_scheduled else [proposal]
                entry.due, entry.is_scheduled, entry.is_asked = entry.changed + delay, True, False
            elif may_move and proposal.automatic:
                due.append((entry, filing_for(proposal)))
            elif self._awaits_origin(entry, now):
                entry.due = now + 1
            elif not entry.is_asked:
                entry.is_asked, entry.is_scheduled, entry.problem = True, False, ""
                questions.append(entry.item)
        if questions:
            self._listener.ask(questions, is_backlog=False)
        if scheduled:
            self._listener.scheduled(scheduled, delay)
        if due:
            self._file(inbox, due)

    def _next_turn(self, item: Item) -> float:
        """Age rules come due with no event."""
        subject = FileView(item, self._sorter.reader, time.time())
        turn = self._sorter.store.rules_file.document.index.next_turn(subject)
        return math.inf if turn is None else turn + 0.01

    def _awaits_origin(self, entry: Entry, now: float) -> bool:
        """With the browser's history on, a question waits for it only if a rule could use it."""
        store = self._sorter.store
        if not store.settings.browser_history or now - entry.changed > ORIGIN_WAIT_SECONDS:
            return False
        parts = (
            part for rule in store.rules_file.document.rules for part in rule.condition.parts()
        )
        return any(part.type == "origin" for part in parts) and not self._sorter.reader.origin(
            entry.item
        )

    def _file(self, inbox: Arrivals, due: list[tuple[Entry, Filing]]) -> None:
        for entry, _ in due:
            entry.due = time.time() + HEARTBEAT_SECONDS
        if not self._acts():
            return
        self._sorter.carry_out([order for _, order in due])
        problems: dict[str, str] = {}
        for entry, order in due:
            if order.is_done:
                del inbox.entries[entry.item.path]
            elif not isinstance(order.error, Gone | Busy):
                if entry.setbacks < len(RETRY_SECONDS):
                    entry.due = time.time() + RETRY_SECONDS[entry.setbacks]
                else:
                    entry.due = math.inf
                    problems[order.folder] = str(order.error)
                entry.setbacks, entry.problem = entry.setbacks + 1, str(order.error)
        for problem in problems.values():
            self._listener.problem(problem)
        if done := [order for _, order in due if order.is_done]:
            self._listener.withdraw([order.item for order in done])
            self._listener.filed(done)

    def _keep_awake(self) -> None:
        self._rest_at = time.monotonic() + REST_AFTER_SECONDS

    def _rest(self) -> None:
        self._rest_at = math.inf
        self._remember()
        self._sorter.rest()
        release_memory()

    def _remember(self) -> None:
        if self._acts():
            entries = (e for inbox in self.inboxes.values() for e in inbox.entries.values())
            self._drags.remember(entry.item for entry in entries)
