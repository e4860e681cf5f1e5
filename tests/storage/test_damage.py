"""What can be rebuilt is rebuilt, and what cannot is told."""

import random
import shutil
import sqlite3

import pytest

from auto_sorter import SorterError


@pytest.fixture
def used(world):
    sorter = world.sorter()
    for number, word in enumerate(["simmer", "boil", "bake"]):
        sorter.teach(world.drop(f"{number}.txt", f"lentils {word}"), "Documents/Food")
        sorter.teach(world.drop(f"sonata {number}.abc"), "Documents/Music")
    world.close()
    return world


def assert_works(world):
    sorter = world.sorter()
    assert world.options(sorter, "sonata 9.abc")[0] == "Documents/Music"
    assert sorter.undo() == world.inbox / "sonata 2.abc"


DAMAGE = {
    "emptied": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "zeros": lambda data: data[: len(data) // 2].ljust(len(data), b"\0"),
    "noise": lambda data: random.Random(1).randbytes(len(data)),
    "one value": lambda data: data.replace(b"sonata 2", b"sonata 7"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_is_rebuilt(used, damage):
    database = used.home / "snapshot/database.sqlite"
    database.write_bytes(DAMAGE[damage](database.read_bytes()))
    assert_works(used)
    assert used.warnings == []


def test_damage_that_no_checksum_shows_costs_one_error(used):
    database = used.home / "snapshot/database.sqlite"
    db = sqlite3.connect(database)
    (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'filed'").fetchone()
    db.close()
    with open(database, "r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))
    (used.home / "snapshot/database.sqlite-checksum").unlink()
    (used.home / "running/key.inode").touch()
    sorter = used.sorter()
    with pytest.raises(SorterError, match="Try again"):
        sorter.teach(used.drop("new.txt"), "Documents")
    assert sorter.undo() == used.inbox / "sonata 2.abc"


@pytest.mark.parametrize("damage", ["emptied", "zeros", "noise"])
@pytest.mark.parametrize("pattern", ["*.json", "*.array"])
def test_a_damaged_snapshot_is_rebuilt(used, pattern, damage):
    rules = used.rules("learned")
    paths = list((used.home / "snapshot").glob(pattern))
    for path in paths:
        path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert_works(used)
    used.sorter().teach(used.inbox / "sonata 2.abc", "Documents/Music")
    assert paths and [raw for raw in used.rules("learned") if "Food" in raw["destination"]] == [
        raw for raw in rules if "Food" in raw["destination"]
    ]


@pytest.mark.parametrize("cut", [1, 30])
def test_a_torn_last_line_is_survived(used, cut):
    history = used.home / "history.jsonl"
    history.write_bytes(history.read_bytes()[:-cut])
    assert_works(used)


def test_a_damaged_line_is_told_and_set_aside(used):
    history = used.home / "history.jsonl"
    history.write_bytes(history.read_bytes().replace(b'{"type":"answer"', b"\xff\0 torn", 1))
    assert_works(used)
    assert "Damaged lines in the history (1)" in used.warnings[0]
    assert (used.home / "history.damaged").read_bytes().count(b"\xff\0 torn") == 1
    assert "history.damaged" in used.json("status")["problems"][0]


@pytest.mark.parametrize("damage", ["emptied", "cut"])
def test_a_damaged_archive_is_told(used, damage):
    used.sorter().history.prune(0)
    used.close()
    (archive,) = (used.home / "archive").iterdir()
    archive.write_bytes(DAMAGE[damage](archive.read_bytes()))
    shutil.rmtree(used.home / "snapshot")
    used.sorter()
    assert "was read in part" in used.warnings[0]


@pytest.mark.parametrize("filling", [b"", bytes(5000)])
def test_an_emptied_history_is_told_and_the_snapshot_carries_on(used, filling):
    (used.home / "history.jsonl").write_bytes(filling)
    assert_works(used)
    (warning,) = used.warnings
    assert "was empty" in warning and used.json("status")["problems"]


@pytest.mark.parametrize("lines", [None, 5])
def test_a_deleted_or_shortened_history_is_told(used, lines):
    history = used.home / "history.jsonl"
    if lines is None:
        history.unlink()
    else:
        history.write_bytes(b"".join(history.read_bytes().splitlines(keepends=True)[:lines]))
    used.sorter().teach(used.drop("novel.epub"), "Documents/Books")
    (warning,) = used.warnings
    assert "has lost its last" in warning
    assert "Documents/Books" in [raw["destination"] for raw in used.rules("learned")]


def test_a_lost_key_is_told_and_learn_makes_up_for_it(used):
    (used.home / "key").write_bytes(bytes(36))
    sorter = used.sorter()
    assert "`auto-sorter learn`" in used.warnings[0] and not sorter.history.search("simmer")
    sorter.learn()
    assert len(sorter.history.search("simmer")) == 1


def test_a_long_rebuild_shows_its_progress(world):
    for number in range(250):
        world.put(f"Documents/{number % 5}/{number}.bin")
    world.sorter().learn()
    world.close()
    shutil.rmtree(world.home / "snapshot")
    heard = []
    world.options(world.sorter(progress=lambda *report: heard.append(report)), "a.bin")
    assert len(heard) == 3 and heard[-1][1] == heard[-1][2]


@pytest.mark.parametrize("name", ["history.jsonl", "rules.json"])
def test_a_newer_format_is_refused_and_left_untouched(used, name):
    file = used.home / name
    file.write_bytes(data := file.read_bytes().replace(b'"version":', b'"version": 9, "was":', 1))
    assert "newer Auto-Sorter" in used.run("teach", used.drop("b.txt"), "Documents", status=1)
    assert file.read_bytes() == data and used.waiting() == ["b.txt"]
