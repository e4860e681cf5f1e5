"""A home that a release wrote opens, whole, in every later one. Never regenerate homes/."""

import gzip
import json
import os
import shutil
from pathlib import Path

import pytest
from support.world import contents, eventually

from auto_sorter.files.lock import Lock

HOMES = Path(__file__).with_name("homes")
# From a wallet's phrase, a list of logins, two mails and a lease, each in one file only.
PRIVATE_WORDS = (
    *("sausage", "pelican", "zwiebelkuchen", "quillfeather", "clinic", "melanoma"),
    *("thistlewood", "lawyers", "divorce", "marrowgate"),
)


def unpack(world, name, *, user_folder=None):
    """The home was written under /USER. Give `user_folder` to have it written under that."""
    place = json.dumps(str(user_folder or "/USER"))[1:-1].encode()
    for path, data in contents(HOMES / name).items():
        unzip, zip_ = (gzip.decompress, gzip.compress) if path.endswith(".gz") else (bytes, bytes)
        is_history = ".jsonl" in path  # Rules name the user's folder as `~`.
        data = unzip(data).replace(b"/USER", place if is_history else b"~")
        world.put(world.home / path, zip_(data))
    files = json.loads((HOMES / f"{name}.files.json").read_bytes())
    for path, (text, modified_ns) in files.items():
        os.utime(world.put(path, text), ns=(modified_ns, modified_ns))


def readable(world):
    found = contents(world.home).items()
    return b"".join(gzip.decompress(d) if n.endswith(".gz") else d for n, d in found).lower()


@pytest.mark.parametrize("was_restored", [False, True])
def test_version_1_keeps_its_lessons_moves_and_rules(world, was_restored):
    if os.name != "posix" and not was_restored:
        pytest.skip("its paths are POSIX ones")
    unpack(world, "1", user_folder=None if was_restored else world.root)

    assert world.json("status").items() >= {"waiting": 2, "problems": []}.items()
    assert [Path(move["from"]).name for move in world.json("history")] == [
        *("last.zip", "slip.txt", "memo 2026-01-02.txt", "hidden thing.qq")
    ]
    assert [(raw.get("note"), raw.get("seen")) for raw in world.rules()] == [
        ("mine", None),
        (None, 1),
    ]
    sorter = world.sorter()
    assert world.options(sorter, "violin sonata 7.abc")[0] == "Documents/Music"
    assert world.options(sorter, "soup 7.txt", "lentils onion simmer")[0] == "Documents/Recipes"
    assert "Documents/Hidden" not in world.options(sorter, "hidden thing 2.qq")
    assert sorter.undo() == world.inbox / "last.zip" and world.warnings == []
    world.put("saved anew", "5 and more").replace(
        world.documents / "Memos/2026/memo 2026-01-02.txt"
    )
    assert sorter.undo() == world.inbox / "memo 2026-01-02.txt"
    assert not [raw for raw in world.rules("learned") if "Memos" in raw["destination"]]


def assert_upgraded(world):
    sorter = world.sorter()
    left = readable(world)
    assert [word for word in PRIVATE_WORDS if word.encode() in left] == []
    assert b"/user/" not in (world.home / "history.jsonl").read_bytes().lower()
    assert ("content", "lentils") in [(r["type"], r["pattern"]) for r in world.rules("learned")]
    invoices = (
        world.drop(f"acme invoice {n}.txt", f"Acme invoice, total due {n}") for n in range(700, 710)
    )
    assert any(sorter.propose(invoice).automatic for invoice in invoices)
    assert [world.short(sorter.undo()) for _ in range(3)] == [
        *("Downloads/old.junk", "Documents/Post/lease.txt", "Downloads/lease.txt")
    ]
    assert not (world.home / "upgrade").exists() and not (world.home / "scrub").exists()
    return sorter


@pytest.fixture
def private_home(world):
    unpack(world, "1-private")
    for name in ("snapshot/mind.json", "snapshot/ledger.sqlite", "daemon.log.1"):
        world.put(world.home / name, "quillfeather")
    assert all(word.encode() in readable(world) for word in PRIVATE_WORDS)
    return world


def test_version_1_keeps_earned_trust_and_none_of_its_text(private_home):
    sorter = assert_upgraded(private_home)
    assert private_home.warnings == []

    def found(text):
        return [Path(hit.path).name for hit in sorter.history.search(text)]

    assert found("melanoma") == ["m.eml"]
    assert found("sausage") == found("zwiebelkuchen") == []  # Not even as hashes.


def states_of_home(world, monkeypatch, work):
    """The home as a kill would leave it, before each call of `work` that changes the disk."""
    states = []

    def recording(real):
        def call(*arguments, **options):
            files = (
                path for path in world.home.rglob("*") if not path.name.endswith(("lock", "shm"))
            )
            state = {path: None if path.is_dir() else path.read_bytes() for path in files}
            if state not in states[-1:]:
                states.append(state)
            return real(*arguments, **options)

        return call

    with monkeypatch.context() as patch:
        for name in ("replace", "unlink", "mkdir", "rmdir", "truncate", "fsync"):
            patch.setattr(os, name, recording(getattr(os, name)))
        work()
    return states


def test_the_upgrade_survives_a_kill_at_any_step(private_home, monkeypatch):
    world = private_home

    def outcome():
        world.sorter().close()
        left = readable(world)
        assert [word for word in PRIVATE_WORDS if word.encode() in left] == []
        events = [left.count(b'{"type":"%s"' % kind) for kind in (b"answer", b"example", b"done")]
        return events, world.document()["rules"], world.warnings

    states = states_of_home(world, monkeypatch, lambda: world.sorter().close())
    expected = outcome()
    assert len(states) > 20 and expected[0] == [20, 8, 22]
    for state in states:
        shutil.rmtree(world.home)
        world.home.mkdir()
        for path, data in sorted(state.items()):
            path.mkdir() if data is None else path.write_bytes(data)
        assert outcome() == (*expected[:2], [])
    assert_upgraded(world)


def test_damaged_lines_of_version_1_are_told_of_and_not_kept(private_home):
    history = private_home.home / "history.jsonl"
    history.write_bytes(b"\0\0" + history.read_bytes() + b'"body:melanoma"],"id":1}\n')
    private_home.put(private_home.home / "history.damaged", "melanoma")
    assert_upgraded(private_home)
    assert "could not be upgraded" in private_home.warnings[0]
    assert private_home.json("status")["problems"]


def test_a_daemon_of_version_1_is_stopped_first(private_home):
    (private_home.home / "running").mkdir()
    with Lock(str(private_home.home / "running/daemon.lock")):
        process = private_home.start("history")
        eventually((private_home.home / "stop").exists)
        assert b'"version":1' in (private_home.home / "history.jsonl").read_bytes()
    assert b"was stopped" in process.communicate()[1]


@pytest.mark.parametrize("had_moved", [False, True])
def test_a_move_that_version_1_left_unfinished_stands_or_falls_with_its_lesson(world, had_moved):
    unpack(world, "1-private")
    file = world.drop("violin sonata.abc")
    status, target = file.stat(), "/USER/Documents/Post/violin sonata.abc"
    stamp, source = (
        [status.st_ino, status.st_size, status.st_mtime_ns],
        "/USER/Downloads/" + file.name,
    )
    move = {"type": "move", "source": source, "target": target, "cause": "answer", "lesson": 901}
    answer = {"type": "answer", "path": source, "folder": "/USER/Documents/Post"}
    answer |= {"features": ["word:violin"], "channel": "taught"}
    with open(world.home / "history.jsonl", "a") as history:
        for number, event in enumerate((move, answer), 900):
            print(json.dumps(event | {"id": number, "time": 2e9, "stamp": stamp}), file=history)
    if had_moved:
        file.rename(world.documents / "Post" / file.name)
    sorter = world.sorter()
    assert ("violin" in [raw["pattern"] for raw in world.rules("learned")]) == had_moved
    assert sorter.undo().name == (file.name if had_moved else "old.junk")


def test_the_daemon_can_be_the_first_to_open_it(private_home):
    process = private_home.start("start", "--foreground")
    try:
        eventually((private_home.home / "running/daemon.json").exists)
    finally:
        private_home.run("stop")
        process.communicate()
    assert "was stopped" not in (private_home.home / "daemon.log").read_text()


def test_version_2_keeps_its_lessons_names_and_steps(world):
    unpack(world, "2")
    sorter = world.sorter()
    assert world.options(sorter, "e.txt", "Lentils with onion")[0] == "Documents/Recipes"
    assert [world.short(hit.path) for hit in sorter.history.search("melanoma")] == [
        "Documents/Health/m.eml"
    ]
    bill = world.drop("download (20).txt", "Acme Ltd\nInvoice\nInvoice date: 20 May 2026")
    assert sorter.propose(bill).options[0].name == "2026-05-20 Acme.txt"
    assert sorter.undo() == world.inbox / "film.mkv"
    assert world.waiting() == [bill.name, "film.en.srt", "film.mkv", "slip.txt"]
    assert not (world.root / "Backup").exists()
    assert sorter.undo() == world.documents / "Post/lease.txt" and world.warnings == []
