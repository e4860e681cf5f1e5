"""Ways in which file sorters lose, misplace or mangle files. The watcher's are in test_daemon."""

import errno
import os
import shutil
import subprocess
import sys

import pytest
from support.world import always, condition, contents, rule

from auto_sorter import SorterError
from auto_sorter.files import system
from auto_sorter.files.paths import safe_name

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's names or calls")


def refusing(number):
    def refuse(*arguments, **options):
        raise OSError(number, os.strerror(number))

    return refuse


def test_a_full_disk_leaves_the_source_whole_and_no_stub(world, small_drive):
    world.configure(always("name", "*", str(small_drive / "New")))
    world.drop("big.bin", data := os.urandom(3 * 2**20))
    assert "Free some space" in world.run("sort", "--no-input", status=1)
    assert contents(world.inbox) == {"big.bin": data} and os.listdir(small_drive) == []


def test_a_full_disk_under_the_home_moves_nothing(world, small_drive):
    world.home = small_drive / "home"
    sorter = world.sorter()
    with pytest.raises(OSError):
        (small_drive / "filler").write_bytes(bytes(2**20))
    with pytest.raises(SorterError, match="space"):
        for number in range(50):  # The last block of the history has room for a few more.
            sorter.teach(world.drop(f"{number}.txt"), "Documents")
    (small_drive / "filler").unlink()
    assert len(contents(world.inbox)) + len(contents(world.documents)) == number + 1
    assert world.sorter().teach(world.drop("later.txt"), "Documents").exists()
    assert len(world.events("done")) == len(contents(world.documents))


def test_a_file_that_is_open_for_writing_waits(world, other_drive):
    world.configure(always("name", "*", str(other_drive)))
    sorter = world.sorter()
    with open(world.inbox / "a.bin", "wb", buffering=0) as writer:
        writer.write(b"first")
        with pytest.raises(SorterError, match="being written"):
            sorter.apply(sorter.propose(world.inbox / "a.bin"))
        assert "Still being written" in world.run("sort", "--no-input")
        writer.write(b" second")
    world.run("sort", "--no-input")
    assert contents(other_drive) == {"a.bin": b"first second"}


@pytest.mark.parametrize("step", ["sync", "sync_folder"])
def test_a_write_during_a_copy_calls_the_move_off(world, other_drive, monkeypatch, step):
    file, real, sorter = world.drop("a.bin", "first"), getattr(system, step), world.sorter()

    def write_then(*arguments):
        if file.exists() and contents(other_drive):
            file.write_text("fresh")
        return real(*arguments)

    monkeypatch.setattr(system, step, write_then)
    with pytest.raises(SorterError, match="being written"):
        sorter.teach(file, other_drive)
    assert (contents(world.inbox), contents(other_drive)) == ({"a.bin": b"fresh"}, {})


@pytest.fixture(params=["exclusive", "links", "neither"])
def any_file_system(request, monkeypatch):
    """NFS lacks the exclusive rename, and exFAT lacks hard links too."""
    if request.param != "exclusive":
        if os.name == "nt":
            pytest.skip("every rename on Windows refuses to replace")
        monkeypatch.setattr(system.native, "rename_exclusively", refusing(errno.EINVAL))
    if request.param == "neither":
        monkeypatch.setattr(os, "link", refusing(errno.EPERM))


def test_whatever_holds_the_name_survives(world, any_file_system, symlinks):
    world.put("Documents/report/inside.txt", "inside")
    world.put("Documents/b.tar.gz", "old")
    (world.documents / "link.txt").symlink_to(world.root / "nowhere")
    sorter = world.sorter()
    moved = [
        sorter.teach(world.drop(n, n), "Documents") for n in ("report", "b.tar.gz", "link.txt")
    ]
    assert [path.name for path in moved] == ["report (2)", "b (2).tar.gz", "link (2).txt"]
    assert len(contents(world.documents)) == 5 and not (world.root / "nowhere").exists()


def test_a_name_taken_at_the_last_instant_is_not_overwritten(world, any_file_system, monkeypatch):
    real, sorter = system.rename_no_replace, world.sorter()

    def race(source, target):
        if not contents(world.documents):
            world.put(target, "theirs")
        real(source, target)

    monkeypatch.setattr(system, "rename_no_replace", race)
    sorter.teach(world.drop("a.txt", "ours"), "Documents")
    assert contents(world.documents) == {"a (2).txt": b"ours", "a.txt": b"theirs"}
    assert [raw["seen"] for raw in world.rules("learned")][:1] == [1]


@linux_only
def test_the_copy_is_the_duplicate_and_undo_restores_it(world):
    world.configure(always("duplicate", "yes", "{trash}"))
    world.drop("a.txt", "same", age_days=3)
    world.drop("a (1).txt", "same")
    world.run("sort", "--no-input")
    trash = world.root / ".local/share/Trash"
    assert world.waiting() == ["a.txt"]
    assert list(contents(trash)) == ["files/a (1).txt", "info/a (1).txt.trashinfo"]
    world.run("undo")
    assert world.waiting() == ["a (1).txt", "a.txt"] and contents(trash) == {}


def test_the_same_size_and_date_is_no_duplicate(world):
    sorter, filler = world.sorter(), bytes(20_000)
    first = sorter.teach(world.drop("a.bin", filler + b"1" + filler * 3), "Documents")
    second = world.drop("a.bin", filler + b"2" + filler * 3)
    shutil.copystat(first, second)
    assert sorter.propose(second).duplicate_of is None


def test_a_folder_cannot_go_inside_itself(world):
    world.drop("a/file.txt", "x")
    with pytest.raises(SorterError, match="inside itself"):
        world.sorter().teach(world.inbox / "a", world.inbox / "a/b")
    assert contents(world.inbox) == {"a/file.txt": b"x"}


def test_a_folder_is_one_item_and_crosses_devices_whole(world, other_drive, symlinks):
    world.configure(always("extension", "txt", "Text"), always("keyword", "kit", "Kits"))
    for name in ("kit/a.txt", "kit/deep/.hidden"):
        world.drop(name, name)
    (world.inbox / "kit/link").symlink_to("a.txt")
    before = contents(world.inbox)
    assert world.json("sort", "--no-input")["waiting"] == [str(world.inbox / "kit")]
    sorter = world.sorter()
    sorter.teach(world.inbox / "kit", other_drive)
    assert contents(other_drive) == before and (other_drive / "kit/link").is_symlink()
    sorter.undo()
    assert contents(world.inbox) == before and os.listdir(other_drive) == []


def test_files_for_an_unplugged_drive_wait(world, small_drive):
    world.configure(always("name", "*", str(small_drive / "Films")))
    sorter = world.sorter()
    sorter.apply(sorter.propose(world.drop("one.mkv")))
    subprocess.run(["umount", small_drive], check=True)
    file = world.drop("two.mkv")
    assert "not plugged in" in world.run("sort", "--no-input")
    for call in (lambda: sorter.teach(file, small_drive / "Other"), sorter.undo):
        with pytest.raises(SorterError, match="Plug"):
            call()
    assert file.exists() and os.listdir(small_drive) == []


def test_a_destination_is_a_folder_and_names_are_not_templates(world):
    world.configure(always("name", "*", "Shops/amazon.com"))
    sorter = world.sorter()
    moved = sorter.apply(sorter.propose(world.drop("cost $PRICE {year}.txt")))
    assert world.short(moved) == "Shops/amazon.com/cost $PRICE {year}.txt"


@pytest.mark.parametrize("value", ["../up", "..", "/etc", "C:\\x", "CON", "~", "a" * 400, ". ."])
def test_a_value_stays_inside_the_destination(world, value):
    if os.name == "nt" and len(value) > 200:
        pytest.skip("the path would pass Windows' limit of 260 characters")
    world.configure(always("content_regex", "<(?P<v>.*)>", "Fixed/{v}", rename="{v}"))
    sorter = world.sorter()
    moved = sorter.apply(sorter.propose(world.drop("a.txt", f"<{value}>")))
    assert moved.parent.parent == world.root / "Fixed" and moved.suffix == ".txt"
    assert [safe_name(part) for part in moved.parts[-2:]] == list(moved.parts[-2:])


def test_an_existing_folder_gets_no_twin(world):
    (world.documents / "Cafe\u0301").mkdir()
    world.configure(always("name", "*", "documents/Caf\u00e9/New"))
    sorter = world.sorter()
    sorter.apply(sorter.propose(world.drop("a.txt")))
    assert os.listdir(world.documents) == ["Cafe\u0301"] and len(contents(world.documents)) == 1


@linux_only
def test_odd_names_are_sorted_logged_undone_and_shown_as_text(world):
    names = [
        os.fsdecode(b"caf\xe9.txt"),
        "日本.pdf",
        "[bold]:smile:",
        "a\x1b[31mb",
        "a\nb",
        "長" * 85,
    ]
    folder = os.fsdecode(b"Documents/ol\xe9")
    (world.root / folder).mkdir()
    world.put(f"{folder}/{names[-1]}")
    world.configure(rule("name", "*", folder))
    for name in names:
        world.drop(name)
    before, legacy = contents(world.inbox), os.environ | {"PYTHONIOENCODING": "cp1252"}
    shown = world.run("sort", answers="y\n" * 6, env=legacy) + world.run("history")
    shown += world.run("rules") + world.run("stats") + world.run("patterns")
    assert world.waiting() == [] and len(world.json("history")) == 6
    assert "\x1b" not in shown and "a\nb" not in shown
    assert "[bold]:smile:" in shown and "caf\\xe9.txt" in shown
    shutil.rmtree(world.home / "snapshot")
    world.run("undo", "6")
    assert contents(world.inbox) == before


def test_a_rename_in_place_is_applied_once(world):
    world.configure(always("extension", "txt", "Downloads", rename="done {name}"))
    world.drop("a.txt")
    for _ in range(2):
        world.run("sort", "--no-input")
    assert world.waiting() == ["done a.txt"]


def test_a_destination_inside_a_recursive_inbox_is_used_once(world):
    world.configure(
        always("name", "*", "Downloads/Docs"), watch=[{"path": "Downloads", "recursive": True}]
    )
    for name in ("sub/a.txt", "project/package.json"):
        world.drop(name)
    for _ in range(2):
        world.run("sort", "--no-input")
    assert list(contents(world.inbox)) == ["Docs/a.txt", "project/package.json"]
    world.run("undo")
    assert list(contents(world.inbox)) == ["project/package.json", "sub/a.txt"]


def test_a_file_that_was_taken_back_is_not_filed_again(world):
    world.configure(always("name", "*", "Documents"))
    sorter = world.sorter()
    dragged, _ = (sorter.apply(sorter.propose(world.drop(name))) for name in ("a.txt", "b.txt"))
    sorter.undo()
    dragged.rename(world.inbox / "a.txt")
    world.run("sort", "--yes")
    assert world.waiting() == ["a.txt", "b.txt"]


def test_partial_downloads_placeholders_and_open_documents_are_untouched(world):
    world.configure(always("name", "*", "Documents"), ignore=["keep*"])
    staying = [
        *("Unconfirmed 1.crdownload", "a.zip", "a.zip.part", "r.zip", "r.Ab3dE_9z.zip.part"),
        *("b.iso", "b.iso.aria2", ".a.pdf.icloud", "c.odt", ".~lock.c.odt#", "keep.txt"),
        *("report.docx", "~$port.docx", "v.f137.mp4", "v.f140.m4a.part", "s.download/data"),
    ]
    for name in (*staying, "whole.txt"):
        world.drop(name, age_days=1)
    world.drop("empty.txt", "")
    world.run("sort", "--no-input")
    assert list(contents(world.documents)) == ["whole.txt"]


def test_a_drive_that_refuses_dates_gets_one_whole_copy(world, other_drive, monkeypatch):
    monkeypatch.setattr(os, "utime", refusing(errno.EPERM))
    world.sorter().teach(world.drop("a.txt", "all"), other_drive)
    assert (contents(other_drive), world.waiting()) == ({"a.txt": b"all"}, [])
    assert "did not keep" in world.warnings[0]


def test_dates_and_permissions_cross_devices(world, other_drive):
    file = world.drop("a.sh", age_days=9)
    file.chmod(0o750)
    before, after = file.stat(), world.sorter().teach(file, other_drive).stat()
    assert (after.st_mode, after.st_mtime_ns) == (before.st_mode, before.st_mtime_ns)


def test_a_writer_is_noticed_among_thousands_of_files(world):
    world.configure(always("extension", "bin", "Data"))
    for number in range(2100):
        world.drop(f"{number}.bin")
    with open(world.inbox / "7.bin", "ab"):
        planned = world.json("sort", "--dry-run")
        assert world.json("sort", "--no-input")["moves"] == planned["moves"]
    assert world.waiting() == ["7.bin"]


def test_a_content_rule_that_cannot_read_says_so_and_nothing_is_assumed(world):
    world.configure(always("name", "*", "Public", unless=[condition("content", "confidential")]))
    world.drop("a.doc")
    world.drop("b.pdf", "not really a PDF")
    shown = world.run("sort", "--no-input")
    assert shown.count("could not check") == 2 and world.waiting() == ["a.doc", "b.pdf"]


def test_the_dry_run_and_the_real_run_share_one_plan(world):
    world.configure(always("extension", "txt", "Documents", rename="note"), rule("name", "*", "X"))
    world.put("Documents/note.txt")
    for name in ("a.txt", "b.txt", "c.bin"):
        world.drop(name)
    before = contents(world.inbox)
    planned = world.json("sort", "--dry-run")
    assert contents(world.inbox) == before and len(planned["moves"]) == 2
    assert world.json("sort", "--no-input") == planned | {"dry_run": False, "questions": []}
