"""A failure at every call: each file stays whole and single, where the history says."""

import contextlib
import errno
import io
import os
import shutil
import signal
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from unittest import mock

import pytest
from support.crashing import assert_consistent, failure_points, in_child, sabotage
from support.world import World, always, contents, eventually, rule

from auto_sorter import Sorter, SorterError
from auto_sorter.files import system
from auto_sorter.files.scratch import use_as_user_folder
from auto_sorter.filing.steps.kinds import CLASSES

UNPACKED = {"one": b"1", "deep/two": b"2"}
# An argument for each kind of further step. The crash test needs nothing else for a new kind.
ARGUMENTS = {
    "copy": "Made/Copies",
    "link": "Made/Links",
    "extract": "Made/{name}",
    "run": [sys.executable, "-I", "-S", "-c", "pass"],
    "tag": "to read",
}
SET = ("a.zip", "a.z01", "a.z02")


def apply(name):
    return lambda sorter, world, far: sorter.apply(sorter.propose(world.inbox / name))


def teach(name, near=None):
    return lambda sorter, world, far: sorter.teach(world.inbox / name, near or far / "New")


def undo(sorter, world, far):
    sorter.undo()


def file_renamed(sorter, world, far):
    sorter.teach(world.inbox / "zebra.bin", far, name="horse.bin")


def forget(sorter, world, far):
    sorter.history.forget(sorter.history.plan_forgetting("zebra"))


def move_without_exclusive_rename(sorter, world, far):
    refusal = OSError(errno.EINVAL, "unsupported")
    with mock.patch.object(system.native, "rename_exclusively", side_effect=refusal):
        sorter.teach(world.inbox / "b.bin", "Near")


def file_with(kinds, destination="Near/New"):
    return {"destination": destination, "then": [{kind: ARGUMENTS[kind]} for kind in kinds]}


FURTHER = [kind for kind in CLASSES if kind not in ("move", "trash")]
# What the user's rule says, what was done before, and what is sabotaged.
CASES = {
    "move": ({}, None, teach("b.bin", "Near/New")),
    "move by link": ({}, None, move_without_exclusive_rename),
    "folder across": ({}, None, teach("kit.d")),
    "set across": ({}, None, teach("a.zip")),
    "undo of a set across": ({}, teach("a.zip"), undo),
    "rename of a set": ({"rename": "renamed"}, None, apply("a.zip")),
    "copy, then trash": (file_with(["copy"], "{trash}"), None, apply("c.zip")),
    "every kind of step": (file_with(FURTHER), None, apply("c.zip")),
    "undo of every kind": (file_with(FURTHER), apply("c.zip"), undo),
    "prune": ({}, teach("b.bin"), lambda sorter, world, far: sorter.history.prune(0)),
    "forget": ({}, file_renamed, forget),
}


def fill_inbox(world):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name, data in UNPACKED.items():
            writer.writestr(name, data)
    world.drop("c.zip", archive.getvalue())
    for name in (*SET, "b.bin", "zebra.bin", "kit.d/one", "kit.d/deep/two"):
        world.drop(name, f"bytes of {name}")
    return contents(world.inbox)


def assert_whole(world, far, before):
    """A set lies together, and what a further step made is complete."""
    members = {before[name] for name in SET}
    parts = (path for top in (world.root, far) for path in top.rglob("*.z??"))  # Also dead links.
    assert (
        len({path.parent for path in parts if path.is_file() and path.read_bytes() in members}) == 1
    )
    assert contents(world.root / "Made/Copies") in ({}, {"c.zip": before["c.zip"]})
    assert not (world.root / "Made/c").exists() or contents(world.root / "Made/c") == UNPACKED


@pytest.mark.parametrize("failure", ["kill", "error", "interrupt"])
@pytest.mark.parametrize("case", CASES)
def test_a_failure_at_every_call(user_home, other_drive, case, failure):
    if case == "move by link" and os.name == "nt":
        pytest.skip("Windows' rename never replaces, so it needs no other way")
    keys, prepare, action = CASES[case]
    mine = rule("extension", "zip", "Near/New", note="mine") | keys

    def trial(step):
        """Tell whether the failure was reached. With None for the step, there is none."""
        user, far = user_home / str(step), other_drive / str(step)
        user.mkdir()
        use_as_user_folder(str(user))
        world = World(user)
        world.configure(mine)
        before = fill_inbox(world)
        if prepare or "then" in mine:
            with Sorter(world.home, warn=str) as sorter:
                sorter.rules.allow(sorter.rules.waiting_for_approval())
                if prepare:
                    prepare(sorter, world, far)

        def act():
            trouble = contextlib.nullcontext() if step is None else sabotage(step, failure)
            with Sorter(world.home, warn=str) as sorter, trouble:
                action(sorter, world, far)

        was_reached = act() if step is None else in_child(act)
        assert_consistent(world, [far], before.values())
        assert_whole(world, far, before)
        assert mine.items() <= world.rules()[0].items()
        assert was_reached or (user / "Made/c").exists() == (case == "every kind of step")
        shutil.rmtree(user)
        return was_reached

    trial(None)  # It also imports all that is needed, which each fork would otherwise do again.
    assert next(step for step in failure_points(failure) if not trial(step)) > 3


def test_kill_9_during_a_copy_leaves_no_partial_file_under_the_final_name(world, other_drive):
    world.configure(always("name", "*", str(other_drive)))
    world.drop("film.bin", data := os.urandom(2**20) * 200)
    process = world.start("sort", "--no-input")
    while not os.listdir(other_drive):
        time.sleep(0.001)
    process.kill()
    process.communicate()
    assert not (other_drive / "film.bin").exists() or contents(other_drive)["film.bin"] == data
    world.sorter()
    assert_consistent(world, [other_drive], [data])


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these to one process")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_cleanly_and_tells_what_was_done(world, other_drive, number):
    world.configure(always("name", "*", str(other_drive)))
    expected = [world.drop(f"{n}.bin", f"{n:04}" * 5000).read_bytes() for n in range(1500)]
    process = world.start("sort", "--no-input")
    eventually(lambda: os.listdir(other_drive))
    process.send_signal(number)
    out, err = process.communicate()
    moved = len(os.listdir(other_drive))
    assert f"Filed {moved:,} file" in out.decode() and err == b""
    assert_consistent(world, [other_drive], expected)


@pytest.fixture
def open_world():
    """Outside pytest's own folders, which no other user can enter."""
    with tempfile.TemporaryDirectory() as user:
        use_as_user_folder(user)
        yield World(Path(user))


@pytest.mark.skipif(sys.platform != "linux", reason="becomes another user in a fork")
@pytest.mark.parametrize("locked", ["Downloads", "Documents"])
@pytest.mark.parametrize("is_across", [False, True])
def test_an_unprivileged_user_and_a_read_only_folder(open_world, other_drive, locked, is_across):
    world = open_world
    if is_across:
        world.documents.rmdir()
        world.documents.symlink_to(other_drive)
    for _ in range(2):  # Everything is imported now, as the other user may not read Python's files.
        world.sorter().teach(world.drop("warm.bin"), "Warm")
        world.close()
    file = world.drop("a.bin", "precious")
    (world.root / locked).chmod(0o555)
    if os.geteuid() == 0:
        for path in (world.root, other_drive, *world.root.rglob("*")):
            os.chown(path, 65534, 65534)

    def act():
        if os.geteuid() == 0:
            os.setuid(65534)
        with Sorter(world.home) as sorter, pytest.raises(SorterError, match=r"Cannot move.*permis"):
            sorter.teach(file, "Documents")

    in_child(act)
    (world.root / locked).chmod(0o755)
    assert contents(world.inbox) == {"a.bin": b"precious"} and os.listdir(world.documents) == []
    assert len(world.events("answer")) == 2  # The move that failed has taught nothing.
