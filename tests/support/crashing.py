"""Making a process fail at a chosen call, and checking what it leaves."""

import contextlib
import errno
import gc
import itertools
import os
import signal
import sys
import traceback
import warnings
from pathlib import Path

from auto_sorter import Sorter, SorterError
from auto_sorter.files import system
from auto_sorter.files.trash import trash_folder
from auto_sorter.storage.history import History
from support.world import contents

_CALLS = [
    *((os, name) for name in ("rename", "replace", "unlink", "link", "mkdir", "rmdir", "fsync")),
    *((system.native, name) for name in ("rename_exclusively", "copy_bytes", "copy_attributes")),
    *((system.native, name) for name in ("make_link", "add_tag", "remove_tag", "start_program")),
    (History, "append"),
]
_CAN_FORK = sys.platform == "linux"
_REACHED = 3


class _Reached(BaseException):
    """The sabotage has happened."""


def failure_points(failure):
    """The steps to give `sabotage`. Without a fork a trial is slower, so there are fewer.

    A kill then still comes before every call; errors and interrupts come at a sample of them.
    """
    return itertools.count(0, 1 if _CAN_FORK else {"kill": 2, "error": 5, "interrupt": 11}[failure])


@contextlib.contextmanager
def sabotage(step, failure):
    """Within `in_child`: fail just before or just after the nth call that changes the disk.

    `failure` is "kill", "error" or "interrupt".
    """
    count = -1
    is_dead = False

    def tick(is_after):
        nonlocal count, is_dead
        if is_dead:
            raise _Reached
        if is_after and failure == "error":  # A call that fails has done nothing.
            return
        count += 1
        if count != step:
            return
        if failure != "kill":
            raise KeyboardInterrupt if failure == "interrupt" else OSError(errno.EIO, "injected")
        if _CAN_FORK:
            os.kill(os.getpid(), signal.SIGKILL)
        is_dead = True  # No handler gets to tidy up: each of its calls fails too.
        raise _Reached

    def wrapped(real):
        def call(*arguments, **options):
            tick(is_after=False)
            result = real(*arguments, **options)
            tick(is_after=True)
            return result

        return call

    for owner, name in _CALLS:
        setattr(owner, name, wrapped(getattr(owner, name)))
    try:
        yield
    except SorterError, KeyboardInterrupt:
        if count < step:
            raise
    if count >= step:
        raise _Reached
    count = step


def in_child(function):
    """Run it, and tell whether its sabotage was reached.

    On Linux it runs in a fork, and a kill is real. Elsewhere a new process for each of a thousand
    calls would take too long, so it runs here, and after a kill it can change nothing more.
    """
    return _in_fork(function) if _CAN_FORK else _in_this_process(function)


def _in_fork(function):
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # About threads.
        pid = os.fork()
    if pid:
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert status in (0, _REACHED, -signal.SIGKILL)
        return status != 0
    try:
        function()
    except _Reached:
        os._exit(_REACHED)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def _in_this_process(function):
    originals = [(owner, name, getattr(owner, name)) for owner, name in _CALLS]
    gc.freeze()  # So that the collection below is quick, and yet finds all that the function made.
    try:
        function()
        was_reached = False
    except _Reached:
        was_reached = True
    finally:
        for owner, name, original in originals:
            setattr(owner, name, original)
    gc.collect()  # Closes the files that the dead one left open.
    gc.unfreeze()
    return was_reached


def assert_consistent(world, other_places, expected):
    """Each content exists exactly once, where the history says, and nothing else is left.

    What a further step made may exist besides, but only whole and if the history has it as done.
    """
    with Sorter(world.home, warn=str) as sorter:  # Opening it recovers.
        database = sorter._parts.store.database
        assert not list(
            database.rows("SELECT * FROM steps WHERE state IN ('pending', 'reversing')")
        )
        moved, made = set(), set()
        query = "SELECT role, target, undoes FROM steps WHERE state = 'done' AND length(target)"
        for role, target, undoes in database.rows(query):
            if role == "further":
                made.add(Path(target))
            elif not undoes:
                moved.add(Path(target))
        filed = {_present_path(sighting) for sighting in database.filed("1")}
        assert all(os.path.lexists(path) for path in filed)
        taught = database.rows("SELECT id FROM lessons WHERE NOT retracted AND length(folder)")
        lessons = [sighting.lesson for sighting in database.filed("lesson > 0")]
        assert sorted(row[0] for row in taught) == sorted(lessons)
    places = (world.root, *other_places)
    assert not [path for place in places for path in Path(place).rglob(".auto-sorter-*")]
    trash = Path(trash_folder(str(world.home)))
    found = {Path(p, name): data for p in places for name, data in contents(p).items()}
    if sys.platform == "linux":
        labels = {path.stem for path in found if path.suffix == ".trashinfo"}
        assert labels == {path.name for path in trash.glob("*")}
    originals = {
        path: data
        for path, data in found.items()
        if (world.home not in path.parents or trash in path.parents)
        and path.suffix != ".trashinfo"
        and made.isdisjoint({path, *path.parents})
    }
    assert sorted(originals.values()) == sorted(expected)
    for path in originals:
        assert world.inbox in path.parents or (filed | moved) & {path, *path.parents}


def _present_path(sighting):
    """Of a file whose name was forgotten, the record keeps only the folder and the stamp."""
    path = Path(sighting.path)
    if not path.name.startswith("forgotten "):
        return path
    return next(file for file in path.parent.iterdir() if file.stat().st_size == sighting.size)
