"""The daemon's loop, with a real watcher on real folders."""

import io
import time
import zipfile

import pytest
from support.watching import loop  # noqa: F401
from support.world import always, contents

# ruff: noqa: F811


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
        watching.idle(1)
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
    watching = loop(always("extension", "odt", "Documents"), auto_delay_seconds=30)
    world.drop("a.odt")
    watching.until(lambda: watching.due)
    lock = world.drop(".~lock.a.odt#")
    watching.idle(35)
    assert watching.moved == []
    lock.unlink()
    watching.until(lambda: watching.moved == ["a.odt"])


def test_a_saved_rule_applies_at_once_and_an_age_rule_comes_due(world, loop):
    watching = loop()
    world.drop("a.txt")
    watching.until(lambda: watching.asked)
    world.configure(always("age", "> 1 hour", "Documents"), auto_delay_seconds=0)
    watching.idle()
    assert watching.moved == []
    world.skew_days += 1 / 24
    watching.until(lambda: watching.moved == ["a.txt"])


def test_the_inbox_is_swapped_for_an_empty_folder_and_back(world, loop):
    watching = loop()
    world.drop("a.txt")
    watching.until(lambda: watching.asked)
    world.inbox.rename(world.root / "away")
    watching.until(lambda: watching.problems)
    world.inbox.mkdir()
    watching.idle()
    world.inbox.rename(world.root / "empty")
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
    watching.idle()
    assert watching.problems == watching.monitor.problems() and len(watching.problems) == 1


def test_earned_trust_files_by_itself(world, loop):
    world.configure(auto_delay_seconds=0)
    world.earn_trust(world.sorter())
    watching = loop()
    name = world.trusted_file(world.sorter()).item.name
    watching.until(lambda: watching.moved == [name])


def test_a_clock_that_is_set_back_stops_nothing(world, loop):
    watching = loop(watch=[{"path": "Downloads", "poll": True}])
    world.skew_days -= 1
    world.drop("a.txt")
    watching.until(lambda: watching.asked == ["a.txt"])


@pytest.mark.parametrize("how", ["undone", "left"])
def test_a_file_that_was_kept_stays_when_an_editor_replaces_it(world, loop, how):
    watching = loop()
    file = world.drop("notes.txt")
    if how == "undone":
        watching.sorter.teach(file, "Documents")
        watching.sorter.undo()
    else:
        world.run("sort", answers="l\n")
    world.configure(always("extension", "txt", "Documents"), auto_delay_seconds=0)
    for _ in range(2):
        world.put("draft", "saved anew").replace(file)
        watching.idle()
    world.drop("new.txt")
    watching.until(lambda: watching.moved)
    assert (watching.moved, world.waiting()) == (["new.txt"], ["notes.txt"])


def test_a_download_that_was_cut_short_is_asked_about(world, loop):
    watching = loop(always("extension", "zip", "Documents"))
    with zipfile.ZipFile(whole := io.BytesIO(), "w") as archive:
        archive.writestr("a.txt", "text " * 1000)
    world.drop("cut.zip", whole.getvalue()[:2000])
    world.drop("whole.zip", whole.getvalue())
    watching.until(lambda: watching.moved and watching.asked)
    assert (watching.moved, watching.asked) == (["whole.zip"], ["cut.zip"])


def test_an_item_waits_for_all_its_members_and_moves_whole(world, loop):
    watching = loop(always("extension", "mkv", "Documents"))
    world.drop("film.mkv")
    watching.idle(1)
    with open(world.inbox / "film.en.srt", "w") as subtitles:
        print("1", file=subtitles, flush=True)
        watching.idle()
        assert watching.moved == []
    watching.until(lambda: watching.moved)
    assert list(contents(world.documents)) == ["film.en.srt", "film.mkv"]
    assert (watching.moved, watching.asked, watching.notes) == (["film.mkv"], [], [])
