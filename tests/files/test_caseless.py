"""On a real disk that ignores case, a folder or a file has one identity however it is spelt."""

import os

import pytest
from support.crashing import failure_points, in_child, sabotage
from support.world import World, always, contents, rule

from auto_sorter import Sorter, SorterError
from auto_sorter.files.paths import canonical
from auto_sorter.files.scratch import use_as_user_folder


@pytest.fixture
def world(caseless_drive):
    (user := caseless_drive / "Ann").mkdir()
    use_as_user_folder(str(user))
    world = World(user)
    yield world
    world.close()


def test_a_folder_is_spelt_as_the_disk_lists_it(world):
    world.put("Documents/Été/a.txt")
    assert canonical(str(world.root / "DOCUMENTS/éTÉ/new")) == str(world.documents / "Été/new")


def test_two_spellings_teach_one_folder(world):
    sorter = world.sorter()
    for number, folder in enumerate(["Documents/Bills", "documents/bills", "DOCUMENTS/BILLS"]):
        assert sorter.teach(world.drop(f"bill {number}.bin"), folder).parent.name == "Bills"
    options = world.options(sorter, "bill 9.bin")
    assert [folder for folder in options if "bills" in folder.lower()] == ["Documents/Bills"]


def test_never_holds_in_another_spelling(world):
    sorter = world.sorter()
    sorter.teach(world.drop("pay 1.bin"), "Documents/Team")
    world.configure(rule("keyword", "pay", "documents/team", mode="never"))
    assert "Documents/Team" not in world.options(sorter, "pay 2.bin")


def test_a_rename_within_a_misspelt_inbox_happens_once(world):
    world.configure(always("name", "*", "Downloads", rename="x {name}"), watch=["~/downloads"])
    world.drop("a.txt", age_days=1)
    for _ in range(2):
        world.run("sort", "--no-input")
    assert world.waiting() == ["x a.txt"]


def test_the_whole_home_is_refused_in_any_spelling(world):
    with pytest.raises(SorterError, match="whole home"):
        world.sorter().sorting.waiting_at(str(world.root.with_name("aNN")))


def test_a_typed_name_keeps_the_case_of_the_file(world):
    world.drop("Lower.txt")
    world.sorter().teach(world.inbox / "lower.txt", "Documents")
    assert os.listdir(world.documents) == ["Lower.txt"]


def test_a_change_of_case_alone_gets_no_number_and_is_undone(world):
    world.configure(always("name", "*", "Downloads", rename="{name:lower}"))
    sorter = world.sorter()
    sorter.apply(sorter.propose(world.drop("Report.txt")))
    assert world.waiting() == ["report.txt"]
    sorter.undo()
    assert world.waiting() == ["Report.txt"]


def test_a_change_of_case_survives_a_kill_at_any_call(world):
    world.configure(always("name", "*", "Downloads", rename="{name:lower}"))
    for step in failure_points("kill"):
        file = world.drop(f"Report {step}.txt", "only copy")

        def act(step=step, file=file):
            with Sorter(world.home) as sorter, sabotage(step, "kill"):
                sorter.apply(sorter.propose(file))

        was_reached = in_child(act)
        Sorter(world.home).close()
        [(name, data)] = contents(world.inbox).items()
        assert name in (file.name, file.name.lower()) and data == b"only copy"
        file.unlink()
        if not was_reached:
            break
