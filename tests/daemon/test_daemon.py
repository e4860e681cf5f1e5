"""The daemon as a process of its own."""

import os
import signal
import sys
import time

import pytest
from support.world import always, contents, eventually, rule

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses inotify or signals")


@pytest.fixture
def daemon(world):
    def start(*rules, **settings):
        world.configure(*rules, **{"auto_delay_seconds": 0} | settings)
        return world.json("start")["pid"]

    yield start
    world.run("stop")


def test_start_status_pause_stop(world, daemon):
    world.drop("old.txt")
    assert world.json("status").items() >= {"running": False, "pid": None, "waiting": 1}.items()
    (world.root / "Scans").mkdir()
    pid = daemon(always("extension", "txt", "Documents"), watch=["Downloads", "Scans"])
    assert world.json("start")["pid"] == world.json("status")["pid"] == pid
    world.run("pause")
    world.put("Scans/a.txt")
    time.sleep(3)
    assert world.json("status").items() >= {"paused": True, "waiting": 2}.items()
    world.run("pause", "0")
    eventually(lambda: contents(world.documents))
    assert "Stopped" in world.run("stop") and not world.json("status")["running"]
    assert "Filed ~/Scans/a.txt" in (world.home / "daemon.log").read_text()


def test_it_keeps_the_last_good_rules_and_says_so(world, daemon):
    daemon(always("extension", "txt", "Documents"))
    world.rules_file.write_text("{ broken")
    world.download("a.txt")
    eventually(lambda: contents(world.documents))
    assert "last good rules" in world.run("teach", world.drop("b.bin"), "Documents")
    assert (
        "line 1" in world.run("status")
        and "last good rules" in (world.home / "daemon.log").read_text()
    )


@linux_only
def test_every_file_is_found_after_the_event_queue_overflows(world, daemon):
    pid = daemon(always("extension", "txt", "Documents"))
    os.kill(pid, signal.SIGSTOP)
    try:
        for number in range(9000):  # Two events each; Linux queues 16,384.
            world.drop(f"{number}.txt")
    finally:
        os.kill(pid, signal.SIGCONT)
    eventually(lambda: len(os.listdir(world.documents)) == 9000, seconds=90)


@linux_only
def test_a_killed_daemon_is_not_running_and_starts_again(world, daemon):
    pid = daemon()
    os.kill(pid, signal.SIGKILL)
    eventually(lambda: not world.json("status")["running"])
    assert daemon() != pid


def test_the_daemon_two_sorts_and_an_undo_at_once(world, daemon):
    daemon(
        always("extension", "dat", "Documents/Data"), rule("extension", "bin", "Documents/Asked")
    )
    world.sorter().teach(world.drop("first.xyz", "first.xyz"), "Documents")
    names = [f"{number}.dat" for number in range(300)]
    names += [f"{word}.bin" for word in ("ant", "bee", "cat", "dog", "eel", "fox")]
    for name in names:
        world.drop(name, name)
    expected = sorted(name.encode() for name in ("first.xyz", *names))
    processes = [world.start("sort"), world.start("sort"), world.start("undo")]
    for process in processes:
        process.stdin.write(b"y\n" * 6)
        process.stdin.flush()
    assert all(b"Traceback" not in process.communicate()[1] for process in processes)
    world.run("stop")
    assert (
        sorted([*contents(world.inbox).values(), *contents(world.documents).values()]) == expected
    )
    moves = {move["id"]: move for move in world.events("intent")}
    done = [moves[result["step"]] for result in world.events("done")]
    filings = [move["source"] for move in done if move["cause"] != "undo"]
    undone = [move["target"] for move in done if move["cause"] == "undo"]
    assert len(undone) == 1 and len(set(filings)) == 307
    assert len(filings) - len(set(filings)) <= 1  # A sort may have asked about the undone one.
    assert len(world.events("answer")) == sum(move["cause"] == "answer" for move in done)
