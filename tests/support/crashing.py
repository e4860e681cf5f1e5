"""Making a process fail at a chosen step, and checking what it leaves."""

import contextlib
import errno
import os
import signal
import traceback
from pathlib import Path

from auto_sorter import Sorter, SorterError
from auto_sorter.files import system
from auto_sorter.storage.history import History
from support.world import contents

_STEPS = [
    *((os, name) for name in ("rename", "replace", "unlink", "link", "mkdir", "rmdir", "fsync")),
    (system, "_rename_exclusively"),
    (system.native, "copy_attributes"),
    (History, "append"),
]
_REACHED = 3


class _Reached(BaseException):
    pass


@contextlib.contextmanager
def sabotage(step, failure):
    """In a child process: fail just before or just after the nth call that changes the disk."""
    count = -1

    def tick(is_after):
        nonlocal count
        if is_after and failure == "error":  # A call that fails has done nothing.
            return
        count += 1
        if count == step:
            if failure == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            raise KeyboardInterrupt if failure == "interrupt" else OSError(errno.EIO, "injected")

    def wrapped(real):
        def call(*arguments, **options):
            tick(is_after=False)
            result = real(*arguments, **options)
            tick(is_after=True)
            return result

        return call

    for owner, name in _STEPS:
        setattr(owner, name, wrapped(getattr(owner, name)))
    try:
        yield
    except (SorterError, KeyboardInterrupt):
        if count < step:
            raise
    if count >= step:
        raise _Reached
    count = step


def in_child(function):
    """Run it in a forked process; tell whether its sabotage was reached."""
    if pid := os.fork():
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


def assert_consistent(world, other_places, expected):
    """Each content exists exactly once, where the history says, and nothing else is left."""
    found = {
        Path(place, name): data
        for place in (world.root, *other_places)
        for name, data in contents(place).items()
    }
    assert not [path for path in found if ".auto-sorter-" in str(path)]
    labels = {path.stem for path in found if path.suffix == ".trashinfo"}
    assert labels == {path.name for path in found if path.parent.match("Trash/files")}
    files = {
        p: d for p, d in found.items() if world.home not in p.parents and p.suffix != ".trashinfo"
    }
    assert sorted(files.values()) == sorted(expected)
    with Sorter(world.home, warn=str) as sorter:
        database = sorter.store.database
        assert database.moves("state = 'pending'") == []
        filed = {Path(sighting.path) for sighting in database.filed("1")}
        trashed = {Path(move.target) for move in database.moves("trash AND state = 'done'")}
        assert all(path.exists() for path in filed | trashed)
        for path in files:
            assert world.inbox in path.parents or (filed | trashed) & {path, *path.parents}
        standing = [
            row[0]
            for row in database.rows(
                "SELECT id FROM lessons WHERE NOT retracted AND length(folder)"
            )
        ]
        assert sorted(standing) == sorted(s.lesson for s in database.filed("lesson > 0"))
