"""What `teach` makes of a folder and a name as people type them, and of a move that fails."""

import pytest
from support.world import always, contents

from auto_sorter import SorterError


def test_a_placeholder_in_a_typed_folder_is_filled_in(world):
    moved = world.sorter().teach(world.drop("trip 2019-07-14.txt"), "Pictures/{year}")
    assert world.short(moved) == "Pictures/2019/trip 2019-07-14.txt"


@pytest.mark.parametrize(
    ("folder", "name", "expected"),
    [
        ("Bills/new.pdf", None, "Bills/new.pdf"),
        ("Bills/new.pdf/", None, "Bills/new.pdf/f.pdf"),
        ("Shops/amazon.com", None, "Shops/amazon.com/f.pdf"),
        ("Bills", "March.pdf", "Bills/March.pdf"),
        ("Bills", "March", "Bills/March.pdf"),
        ("Bills", "Bill 12.3", "Bills/Bill 12.3.pdf"),
    ],
)
def test_the_name_that_a_person_means(world, folder, name, expected):
    sorter = world.sorter()
    assert world.short(sorter.teach(world.drop("f.pdf"), folder, name=name)) == expected
    assert sorter.undo() == world.inbox / "f.pdf"


@pytest.mark.parametrize("name", ["", "..", "a/b.pdf", "x" * 300])
def test_an_unusable_name_moves_nothing(world, name):
    with pytest.raises(SorterError, match="name"):
        world.sorter().teach(world.drop("f.pdf"), "Bills", name=name)
    assert world.waiting() == ["f.pdf"]


def test_a_filed_file_can_be_renamed_where_it_is(world):
    sorter = world.sorter()
    renamed = sorter.teach(
        sorter.teach(world.drop("a.txt", "x"), "Documents"), "Documents", "b.txt"
    )
    assert contents(world.documents) == {"b.txt": b"x"}
    assert sorter.undo() == renamed.with_name("a.txt")
    assert sorter.undo() == world.inbox / "a.txt"


def test_a_correction_whose_move_fails_changes_nothing(world, monkeypatch):
    world.configure(always("keyword", "photo", "Pictures"))
    sorter = world.sorter()
    taught = sorter.teach(world.drop("alpha one.bin"), "Documents/Alpha")
    ruled = sorter.apply(sorter.propose(world.drop("photo.bin")))
    rules = world.document()["rules"]

    def refuse(*arguments):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr("auto_sorter.files.move.move", refuse)
        for path in (taught, ruled):
            with pytest.raises(SorterError, match="Permission denied"):
                sorter.teach(path, "Documents/Beta")
    assert len(world.events("answer")) == 1 and world.events("retract") == []
    assert world.document()["rules"] == rules
    assert world.options(sorter, "alpha two.bin")[0] == "Documents/Alpha"


def test_a_file_saved_anew_comes_back_once_the_user_says_it_is_the_same(world):
    sorter = world.sorter()
    moved = sorter.teach(world.drop("a.txt", "first words"), "Documents")
    world.put("draft", "other words").replace(moved)
    (filing,) = sorter.moves.undo(sorter.moves.last(1))
    assert filing.error.item.path == str(moved) and world.waiting() == []
    sorter.moves.undo([filing.error.move], take_replaced=True)
    assert contents(world.inbox) == {"a.txt": b"other words"}


def test_of_identical_files_side_by_side_all_but_the_oldest_are_duplicates(world):
    ages = {"scan.txt": 1, "lease.txt": 3, "lease final.txt": 2, "lease (1).txt": 4}
    files = [world.drop(name, "the same", age_days) for name, age_days in ages.items()]
    world.drop("other.txt", "not same", 9)
    sorter, original = world.sorter(), str(world.inbox / "lease.txt")
    found = [sorter.propose(file).duplicate_of for file in files]
    assert found == [original, None, original, original]
