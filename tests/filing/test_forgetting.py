"""`rules forget` erases all of a folder or a phrase, and nothing else."""

import gzip
from pathlib import Path

import pytest
from support.world import always, contents

from auto_sorter import SorterError


def stored(world):
    found = contents(world.home).items()
    return b"".join(gzip.decompress(d) if n.endswith(".gz") else d for n, d in found).lower()


def forget(sorter, what, kind=None):
    plan = sorter.history.plan_forgetting(what, kind)
    sorter.history.forget(plan)
    return plan


def found(sorter, text):
    return sorted(Path(hit.filed_as).name for hit in sorter.history.search(text))


def test_nothing_of_a_folders_files_remains_however_they_got_there(world):
    world.configure(always("extension", "log", "Documents/Bills"))
    sorter = world.sorter()
    sorter.teach(world.drop("power.txt", "kilowatt"), "Documents/Bills")
    sorter.teach(world.drop("straight.txt", "anxiety"), "Documents/Old")
    (world.documents / "Old").rename(therapy := world.documents / "Therapy")
    sorter.propose(world.drop("probe.txt"))
    sorter.teach(sorter.teach(world.drop("misfiled.txt", "anxiety"), "Documents/Bills"), therapy)
    sorter.history.prune(0)
    sorter.teach(world.drop("recalled.txt", "anxiety"), "Documents/Bills")
    sorter.teach(sorter.undo(), therapy / "Notes", name="renamed.txt")
    sorter.teach(world.drop("shifted.txt", "anxiety"), "Documents/Bills").rename(therapy / "d.txt")
    sorter.teach(sorter.apply(sorter.propose(world.drop("unasked.log"))), therapy)
    sorter.teach(sorter.teach(world.drop("water.txt", "litres"), therapy), "Documents/Bills")
    world.put(world.home / "daemon.log", "Waits for an answer: ~/Downloads/misfiled.txt\n")
    world.put(world.home / "daemon.log.1", "Filed ~/Downloads/unasked.log\n")

    before = (world.home / "history.jsonl").read_bytes()
    assert sorter.history.plan_forgetting("Documents/Therapy").files == 6
    assert (world.home / "history.jsonl").read_bytes() == before
    forget(sorter, "Documents/Therapy")
    assert found(sorter, "anxiety") == []
    assert found(sorter, "Bills") == ["power.txt", "water.txt"]
    world.close()
    names = "therapy", "documents/old", "straight", "misfiled", "recalled", "renamed", "shifted"
    assert [name for name in (*names, "unasked", "anxiety") if name.encode() in stored(world)] == []


def test_only_whole_words_and_whole_phrases_go(world):
    sorter = world.sorter()
    files = {
        "polyarthritis-2024.zip": None,
        "arthritis test.txt": "negative",
        "a.txt": "Acme Bank statement",
        "b.txt": "A walk on the river bank",
    }
    for name, text in files.items():
        sorter.teach(world.drop(name, text), "Documents/Kept")
    assert forget(sorter, "arthritis")[3:5] == (1, 1)
    assert forget(sorter, "Acme Bank")[3:5] == (1, 0)
    assert found(sorter, "bank") == ["b.txt"] and found(sorter, "acme") == []
    assert b"arthritis" not in stored(world).replace(b"polyarthritis", b"")
    assert sorter.learn().learned == 0
    assert [sorter.undo().name for _ in range(3)] == ["b.txt", "a.txt", "polyarthritis-2024.zip"]


def test_a_word_that_no_longer_recurs_is_hidden_again(world):
    sorter = world.sorter()
    for number, folder in enumerate(["Kept", "Kept", "Kept/Gone", "Kept/Gone", "Kept"]):
        text = "Marrowgate" if number < 4 else "other"
        sorter.teach(world.drop(f"{number}.txt", f"{text} {number}"), f"Documents/{folder}")
    sorter.teach(world.drop("5.txt", "Marrowgate 5"), "Documents/Kept/Gone")
    assert b"marrowgate" in stored(world)
    forget(sorter, "Documents/Kept/Gone")
    assert found(sorter, "marrowgate") == ["0.txt", "1.txt"]
    assert b"marrowgate" not in stored(world)


def test_the_users_own_rule_is_pointed_out_and_a_letter_is_refused(world):
    world.configure(always("keyword", "acme", "Documents"))
    sorter = world.sorter()
    assert forget(sorter, "Acme").is_in_own_rules and len(world.rules()) == 1
    with pytest.raises(SorterError, match="whole word"):
        forget(sorter, "a")


@pytest.mark.parametrize("what", ["zebra", "Documents/Zoo"])
def test_the_command_reaches_the_archive_and_other_processes(world, what):
    other = world.sorter()
    for number in range(4):
        other.teach(world.drop(f"zebra {number}.txt", f"A zebra has {number}"), "Documents/Zoo")
    other.history.prune(0)
    assert "Documents/Zoo" in world.options(other, "zebra.txt")
    assert world.json("rules", "forget", what)["files"] == 4
    options = other.propose(world.drop("zebra.bin")).options
    assert "zebra" not in str([option.reasons for option in options])
    world.close()
    assert what.lower().encode() not in stored(world) and len(contents(world.documents)) == 4


def test_learn_does_not_bring_back_a_forgotten_name_from_another_drive(world, other_drive):
    sorter = world.sorter()
    sorter.teach(world.drop("zebra notes.txt", "stripes"), other_drive)
    forget(sorter, "zebra")
    assert sorter.learn([other_drive]).learned == 0 and b"zebra" not in stored(world)
