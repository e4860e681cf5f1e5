"""The user's folder comes back from a backup, under another name."""

import shutil

import pytest
from support.world import World, contents


@pytest.mark.parametrize("copy", [shutil.copy2, shutil.copy], ids=["dates kept", "dates lost"])
def test_all_works_in_the_new_place(world, tmp_path, monkeypatch, copy):
    world.configure(watch=["~/Downloads"], learn_from=["~/Documents"], root="~")
    sorter = world.sorter()
    world.earn_trust(sorter)
    sorter.teach(world.drop("sonata one.abc"), "Documents/Music")
    sorter.teach(world.drop("big.bin", bytes(5 * 2**20)), "Documents/Data")
    world.close()
    world.drop("keep.xyz")
    world.run("sort", answers="l\n")
    assert world.root.name.encode() not in (world.home / "history.jsonl").read_bytes()

    place = shutil.copytree(world.root, tmp_path.resolve() / "other name", copy_function=copy)
    saved_rules, before = (place / ".sorter/rules.json").read_bytes(), contents(world.root)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(place))
    restored = World(place)
    restored._serial = world._serial  # New files are no duplicates of old ones.
    restored.rules_file.write_bytes(saved_rules)
    sorter = restored.sorter()
    assert restored.json("status")["waiting"] == 0
    assert sorter.learn().learned == 0
    assert sorter.undo() == restored.inbox / "big.bin"
    assert sorter.apply(restored.trusted_file(sorter)).parent == restored.documents / "Invoices"
    (restored.documents / "Music").rename(restored.documents / "Scores")
    assert restored.options(restored.sorter(), "sonata two.abc")[0] == "Documents/Scores"
    restored.close()
    assert contents(world.root) == before and restored.warnings == []


def test_a_copy_of_only_the_home_takes_no_other_file_for_a_filed_one(world, tmp_path):
    sorter = world.sorter()
    for name in ("a.txt", "b.txt", "c.txt"):
        filed = sorter.teach(world.drop(name, "one"), "Documents")
    world.close()
    world.put("other", "two").replace(filed)
    shutil.copytree(world.home.rename(tmp_path / "home"), world.home)
    world.sorter()
    assert world.events("restamp") == []
