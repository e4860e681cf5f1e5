"""A failure at every step: each file stays whole and single, where the history says."""

import errno
import itertools
import os
import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path

import pytest
from support.crashing import assert_consistent, in_child, sabotage
from support.world import World, always, contents, eventually, rule

from auto_sorter import Sorter, SorterError
from auto_sorter.files import system
from auto_sorter.files.item import Item
from auto_sorter.filing import forgetting

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="forks, and counts Linux's calls"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]


def prune(sorter, world, far):
    with sorter.writing():
        forgetting.prune(sorter.store, 0)


def forget(sorter, world, far):
    with sorter.writing():
        forgetting.forget_word(sorter.store, "zebra")


def move_without_exclusive_rename(sorter, world, far):
    def refuse(*arguments):
        raise OSError(errno.EINVAL, "unsupported")

    system._rename_exclusively = refuse
    sorter.teach(world.inbox / "a.bin", "Near")


ACTIONS = {
    "move": lambda sorter, world, far: sorter.teach(world.inbox / "a.bin", "Near/New"),
    "move by link": move_without_exclusive_rename,
    "move across": lambda sorter, world, far: sorter.teach(world.inbox / "a.bin", far / "New"),
    "folder across": lambda sorter, world, far: sorter.teach(world.inbox / "kit.d", far),
    "rename": lambda sorter, world, far: sorter.apply(sorter.propose(world.inbox / "a.bin")),
    "trash": lambda sorter, world, far: sorter.trash([Item.at(str(world.inbox / "a.bin"))]),
    "undo across": lambda sorter, world, far: sorter.undo(),
    "prune": prune,
    "forget": forget,
}


@pytest.mark.parametrize("failure", ["kill", "error", "interrupt"])
@pytest.mark.parametrize("action", ACTIONS)
def test_a_failure_at_every_step(user_home, other_drive, monkeypatch, action, failure):
    for step in itertools.count():
        user, far = user_home / str(step), other_drive / str(step)
        user.mkdir()
        monkeypatch.setenv("HOME", str(user))
        world = World(user)
        mine = rule("keyword", "a.", "Near/New", rename="renamed", note="mine")
        world.configure(mine)
        for name in ("a.bin", "kit.d/one", "kit.d/deep/two", "first.bin"):
            world.drop(name, f"bytes of {name}")
        expected = sorted(contents(world.inbox).values())
        with Sorter(world.home) as sorter:
            sorter.teach(world.inbox / "first.bin", far)

        def act(world=world, far=far, step=step):
            with Sorter(world.home, warn=str) as sorter, sabotage(step, failure):
                ACTIONS[action](sorter, world, far)

        was_reached = in_child(act)
        Sorter(world.home).close()
        assert_consistent(world, [far], expected)
        assert mine.items() <= world.rules()[0].items()
        shutil.rmtree(user)
        if not was_reached:
            assert step > 3
            break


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


@pytest.mark.parametrize("cut", [1, 30])
def test_a_torn_last_line_is_survived(world, cut):
    sorter = world.sorter()
    sorter.teach(world.drop("a.bin", "a"), "Documents")
    world.close()
    history = world.home / "history.jsonl"
    history.write_bytes(history.read_bytes()[:-cut])
    assert world.sorter().undo() == world.inbox / "a.bin"
    assert_consistent(world, [], [b"a"])


def test_damage_elsewhere_is_reported_and_set_aside(world):
    sorter = world.sorter()
    for name in ("alpha", "beta"):
        sorter.teach(world.drop(f"{name} one.bin"), name)
    world.close()
    history = world.home / "history.jsonl"
    history.write_bytes(history.read_bytes().replace(b'{"type":"answer"', b"\xff\0 torn", 1))
    assert world.options(world.sorter(), "beta two.bin")[0] == "beta"
    assert "Damaged lines in the history (1)" in world.warnings[0]
    assert (world.home / "history.damaged").read_bytes().count(b"\xff\0 torn") == 1
    assert "history.damaged" in world.json("status")["problems"][0]


@pytest.mark.parametrize("name", ["database.sqlite", "mind.json", "*.npy"])
def test_a_damaged_snapshot_is_rebuilt(world, name):
    world.sorter().teach(world.drop("alpha one.bin"), "Alpha")
    world.close()
    for path in (world.home / "snapshot").glob(name):
        path.write_bytes(b"rubbish" * 100)
    sorter = world.sorter()
    assert world.options(sorter, "alpha two.bin")[0] == "Alpha" and sorter.undo().exists()


@pytest.fixture
def open_world(monkeypatch):
    """Outside pytest's own folders, which no other user can enter."""
    with tempfile.TemporaryDirectory() as user:
        monkeypatch.setenv("HOME", user)
        yield World(Path(user))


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
    assert len(world.events("retract")) == 1
