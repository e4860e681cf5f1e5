"""The daemon and its loop, with a real watcher on real folders."""

import os
import shutil
import signal
import sys
import time

import pytest
from support.desktop import desktop  # noqa: F401
from support.world import always, contents, eventually, rule

from auto_sorter.daemon import monitor as monitor_module
from auto_sorter.daemon.monitor import Monitor
from auto_sorter.files import ready

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses inotify or signals")


class Loop:
    """The monitor, stepped by the test, with shorter waits."""

    def __init__(self, world):
        self.asked, self.backlog, self.moved, self.due, self.notes, self.problems = (
            [] for _ in range(6)
        )
        self.sorter = world.sorter()
        self.monitor = Monitor(self.sorter, self, acts=lambda: True)
        self.monitor.step()

    def until(self, condition):
        def step():
            self.monitor.wait(0.05)
            self.monitor.step()
            return condition()

        return eventually(step)

    def idle(self, seconds=1.0):
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)

    def ask(self, items, *, is_backlog):
        (self.backlog if is_backlog else self.asked).extend(item.name for item in items)

    def withdraw(self, items):
        pass

    def scheduled(self, proposals, seconds):
        self.due += (proposal.item.name for proposal in proposals)

    def filed(self, orders):
        self.moved += (order.item.name for order in orders)

    def note(self, message):
        self.notes.append(message)

    def problem(self, message):
        self.problems.append(message)


@pytest.fixture
def loop(world, monkeypatch):
    monkeypatch.setattr(ready, "QUIET_SECONDS", 0.4)
    monkeypatch.setattr(monitor_module, "HEARTBEAT_SECONDS", 0.2)
    monkeypatch.setattr(monitor_module, "RETRY_SECONDS", (0.05, 0.05))
    started = []

    def start(*rules, **settings):
        if rules or settings:
            world.configure(*rules, **{"auto_delay_seconds": 0} | settings)
        started.append(Loop(world))
        return started[-1]

    yield start
    for running in started:
        running.monitor.close()


def test_created_moved_in_and_renamed_files_are_each_asked_about_once(world, loop):
    watching = loop()
    world.drop("created.txt")
    world.put("elsewhere.txt").rename(world.inbox / "moved.txt")
    partial = world.drop("a.zip.part")
    world.drop("Unconfirmed 1.crdownload")
    watching.idle()
    assert sorted(watching.asked) == ["created.txt", "moved.txt"]
    partial.rename(world.inbox / "a.zip")
    watching.until(lambda: watching.asked[2:] == ["a.zip"])


def test_a_slow_scanner_is_waited_for(world, loop):
    watching = loop(always("extension", "tif", "Documents"))
    for _ in range(4):
        for name in ("scan.tif", "other.bin"):
            with open(world.inbox / name, "ab") as file:
                file.write(b"page")
        watching.idle(0.1)
    with open(world.inbox / "scan.tif", "ab") as file:
        watching.idle()
        file.write(b"last")
    watching.until(lambda: watching.moved)
    assert contents(world.documents) == {"scan.tif": b"page" * 4 + b"last"}
    assert watching.asked == ["other.bin"]


def test_the_backlog_stays_and_what_came_while_it_was_off_is_filed(world, loop):
    world.drop("old.txt")
    loop(always("extension", "txt", "Documents")).monitor.close()
    world.drop("missed.txt")
    watching = loop()
    watching.until(lambda: watching.moved)
    world.put("saved anew").replace(world.inbox / "old.txt")
    watching.idle()
    assert (watching.backlog, watching.moved, world.waiting()) == (
        ["old.txt"],
        ["missed.txt"],
        ["old.txt"],
    )


def test_an_automatic_move_waits_for_the_delay_and_for_the_editor(world, loop):
    watching = loop(always("extension", "odt", "Documents"), auto_delay_seconds=2)
    world.drop("a.odt")
    watching.until(lambda: watching.due)
    lock = world.drop(".~lock.a.odt#")
    watching.idle(2.5)
    assert watching.moved == []
    lock.unlink()
    watching.until(lambda: watching.moved == ["a.odt"])


def test_a_saved_rule_applies_at_once_and_an_age_rule_comes_due(world, loop):
    watching = loop()
    world.drop("a.txt")
    watching.until(lambda: watching.asked)
    world.configure(always("age", "> 3 seconds", "Documents"), auto_delay_seconds=0)
    watching.until(lambda: watching.moved == ["a.txt"])
    assert time.time() - (world.documents / "a.txt").stat().st_mtime > 3


def test_the_inbox_is_swapped_for_an_empty_folder_and_back(world, loop):
    watching = loop()
    world.drop("a.txt")
    watching.until(lambda: watching.asked)
    world.inbox.rename(world.root / "away")
    watching.until(lambda: watching.problems)
    world.inbox.mkdir()
    watching.idle()
    world.inbox.rmdir()
    (world.root / "away").rename(world.inbox)
    world.drop("b.txt")
    watching.until(lambda: watching.asked == ["a.txt", "b.txt"])
    assert watching.monitor.problems() == []


def test_a_dead_observer_is_restarted(world, loop):
    watching = loop()
    (inbox,) = watching.monitor.inboxes.values()
    inbox.watcher._observer.stop()
    watching.until(lambda: "restarted" in inbox.watcher.incident)
    world.drop("a.txt")
    watching.until(lambda: watching.asked)


def test_waking_from_sleep_looks_again(world, loop, monkeypatch):
    watching = loop()
    (inbox,) = watching.monitor.inboxes.values()
    before, real = inbox.watcher._observer, time.time
    monkeypatch.setattr(time, "time", lambda: real() + 3600)
    watching.until(lambda: inbox.watcher._observer not in (None, before))


def test_a_polled_folder_needs_no_events(world, loop):
    watching = loop(watch=[{"path": "Downloads", "poll": True, "recursive": True}])
    world.drop("deep/a.txt")
    watching.until(lambda: watching.asked == ["a.txt"])


def test_a_failing_move_is_retried_and_then_reported_once(world, loop):
    world.put("Blocked", "a file where the folder should be")
    watching = loop(always("name", "*", "Blocked/Inner"))
    world.drop("a.txt")
    watching.until(lambda: watching.problems)
    watching.idle(0.5)
    assert watching.problems == watching.monitor.problems() and len(watching.problems) == 1


@pytest.mark.parametrize("while_off", [False, True])
def test_dragging_a_file_out_teaches_and_is_not_undone(world, loop, while_off):
    (world.documents / "Cello").mkdir()
    watching = loop()
    file, deleted = world.drop("suite one.xyz"), world.drop("junk.txt")
    watching.until(lambda: len(watching.asked) == 2)
    if while_off:
        watching.monitor.close()
    file.rename(world.documents / "Cello" / file.name)
    deleted.unlink()
    watching = loop() if while_off else watching
    watching.until(lambda: watching.notes)
    assert world.options(watching.sorter, "suite two.xyz")[0] == "Documents/Cello"
    assert len(world.events("answer")) == 1 and watching.sorter.undo() is None


@pytest.mark.parametrize("while_off", [False, True])
def test_moving_a_filed_file_corrects(world, loop, while_off, other_drive):
    roots = [str(world.documents), str(other_drive)]
    watching = loop(always("extension", "txt", "Documents/Text"), learn_from=roots)
    world.drop("a.txt")
    watching.until(lambda: watching.moved)
    if while_off:
        watching.monitor.close()
    shutil.move(world.documents / "Text/a.txt", other_drive)
    watching = loop() if while_off else watching
    watching.until(lambda: watching.notes)
    assert world.rules()[0]["suspended"] and watching.sorter.undo() is None


def test_renaming_or_emptying_a_folder_corrects_nothing(world, loop):
    watching = loop(always("extension", "txt", "Documents/Text"))
    for name in ("a.txt", "b.txt"):
        world.drop(name)
    watching.until(lambda: len(watching.moved) == 2)
    (world.documents / "Text").rename(world.documents / "Notes")
    watching.until(lambda: world.events("rename"))
    (world.documents / "Notes/a.txt").unlink()
    watching.until(lambda: world.events("lost"))
    assert world.events("answer") == [] and watching.sorter.undo() == world.inbox / "b.txt"
    watching.until(lambda: watching.asked == ["b.txt"])


def test_earned_trust_files_by_itself(world, loop):
    world.configure(auto_delay_seconds=0)
    world.earn_trust(world.sorter())
    watching = loop()
    name = world.trusted_file(world.sorter()).item.name
    watching.until(lambda: watching.moved == [name])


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
    world.sorter().teach(world.drop("first.xyz"), "Documents")
    for number in range(300):
        world.drop(f"{number}.dat")
    for word in ("ant", "bee", "cat", "dog", "eel", "fox"):
        world.drop(f"{word}.bin")
    expected = sorted([*contents(world.inbox).values(), *contents(world.documents).values()])
    processes = [world.start("sort"), world.start("sort"), world.start("undo")]
    for process in processes:
        process.stdin.write(b"y\n" * 6)
        process.stdin.flush()
    assert all(b"Traceback" not in process.communicate()[1] for process in processes)
    world.run("stop")
    assert (
        sorted([*contents(world.inbox).values(), *contents(world.documents).values()]) == expected
    )
    moves = {move["id"]: move for move in world.events("move")}
    done = [moves[result["move"]] for result in world.events("moved")]
    filings = [move["source"] for move in done if move["cause"] != "undo"]
    undone = [move["target"] for move in done if move["cause"] == "undo"]
    assert len(undone) == 1 and len(set(filings)) == 307
    assert len(filings) - len(set(filings)) <= 1  # A sort may have asked about the undone one.
    assert len(world.events("answer")) == sum(move["cause"] == "answer" for move in done)


def test_notifications_move_undo_and_sum_up(world, desktop, daemon):  # noqa: F811
    daemon(
        rule("extension", "pdf", "Documents/Asked"), always("extension", "txt", "Documents/Auto")
    )
    world.download("<b>a.pdf")
    desktop.press("Move")
    eventually(lambda: list(contents(world.documents)) == ["Asked/<b>a.pdf"])
    world.download("b.txt")
    desktop.press("Undo")
    eventually(lambda: world.waiting() == ["b.txt"])
    world.download("skipped.pdf")
    desktop.press("Skip")
    for number in range(20):
        world.drop(f"{number}.pdf")
    eventually(desktop.count)
    time.sleep(1)
    assert desktop.count() == 1 and "new files wait" in desktop.dismiss()[-1][0]
