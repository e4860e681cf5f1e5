"""Following each file through the history, across moves, renames, corrections and restores."""

import os
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from auto_sorter.files.item import Stamp
from auto_sorter.storage import events


class Stay(NamedTuple):
    """Where an event left a file."""

    event: int
    time: float
    path: str
    stamp: Stamp


class Trail(NamedTuple):
    """All events about one item, oldest first."""

    history: list[events.Event]

    def paths(self) -> Iterator[str]:
        """Each path that it, or a companion or copy, has had."""
        for event in self.history:
            if isinstance(event, events.Intent):
                yield from (event.source, event.target)
            elif isinstance(event, events.Lesson | events.Mark):
                yield event.path

    def stamps(self) -> Iterator[Stamp]:
        return filter(None, (getattr(event, "stamp", None) for event in self.history))

    def lessons(self) -> list[events.Lesson]:
        return [event for event in self.history if isinstance(event, events.Lesson)]

    def moves(self) -> list[events.Intent]:
        """Those of its main file that succeeded."""
        done = {event.step for event in self.history if isinstance(event, events.Done)}
        intents = (event for event in self.history if isinstance(event, events.Intent))
        return [intent for intent in intents if intent.role == "main" and intent.id in done]

    def stays(self) -> list[Stay]:
        """Where its main file was moved to or learned from."""
        moves, found = {move.id: move for move in self.moves()}, list[Stay]()
        for event in self.history:
            match event:
                case events.Done() if event.step in moves:
                    found.append(Stay(event.id, event.time, moves[event.step].target, event.stamp))
                case events.Lesson() if os.path.dirname(event.path) == event.folder:
                    time = event.filed if isinstance(event, events.Example) else event.time
                    found.append(Stay(event.id, time, event.path, event.stamp))
                case events.Restamp() if found and found[-1].path == event.path:
                    found[-1] = found[-1]._replace(stamp=event.stamp)
        return found


def trails_of(history: Iterable[events.Event]) -> list[Trail]:
    groups = _Groups()
    members: list[events.Event] = []
    main = 0
    targets: dict[int, str] = {}
    marks: dict[str, int] = {}
    last_at: dict[str, tuple[int, int]] = {}  # The event that saw a file at a path, and its inode.

    def seen(event: events.Event, path: str, stamp: Stamp, *, is_same: bool = False) -> None:
        """An edit changes a file's stamp, but not its path and inode."""
        earlier, inode = last_at.get(path, (0, 0))
        is_same = is_same or inode == stamp.inode
        groups.join(event.id, stamp, earlier if is_same else 0)
        last_at[path] = event.id, stamp.inode

    for event in history:
        match event:
            case events.Intent():
                main = event.id if event.role == "main" else main
                groups.join(event.id, main, event.undoes)
                seen(event, event.source, event.stamp)
                targets[event.id] = event.target
                if event.role != "further":  # The next download may reuse both name and inode.
                    del last_at[event.source]
            case events.Done():
                groups.join(event.id, event.step)
                if target := targets.pop(event.step, ""):
                    last_at.pop(target, None)
                    seen(event, target, event.stamp)
            case events.Reversal() | events.Failed() | events.Lost():
                groups.join(event.id, event.step)
            case events.Lesson():
                judges = event.judges if isinstance(event, events.Answer) else 0
                groups.join(event.id, event.stamp, event.move, event.replaces, judges)
                if os.path.dirname(event.path) == event.folder:
                    seen(event, event.path, event.stamp)
            case events.Mark():
                groups.join(event.id, event.stamp)
                marks[event.path] = event.id
            case events.Unmark():
                groups.join(event.id, marks.get(event.path, 0))
            case events.Restamp():
                seen(event, event.path, event.stamp, is_same=True)
                groups.join(event.id, marks.get(event.path, 0))
            case _:
                continue
        members.append(event)
    by_group = defaultdict(list)
    for event in members:
        by_group[groups.find(event.id)].append(event)
    return [Trail(found) for found in by_group.values()]


class _Groups:
    """Union-find, over ids of events and stamps."""

    def __init__(self) -> None:
        self._parents: dict[Hashable, Hashable] = {}

    def find(self, key: Hashable) -> Hashable:
        root = key
        while root in self._parents:
            root = self._parents[root]
        if root != key:
            self._parents[key] = root
        return root

    def join(self, key: Hashable, *others: Hashable) -> None:
        """0 stands for no event, and joins nothing."""
        for other in filter(None, others):
            ours, theirs = self.find(key), self.find(other)
            if ours != theirs:
                self._parents[ours] = theirs
