"""Editing a pile's plan, and carrying it out."""

import os

import pytest
from support import samples
from support.piles import notes, planned, review_of, starter_rules
from support.world import contents, rule

from auto_sorter import SorterError

GARDEN = "compost mulch seedling pruning trellis soil harvest weed"
SAILING = "halyard keel tack jib anchor knot harbour tide"


@pytest.fixture
def pile(world):
    starter_rules(world)
    notes(world, "Garden", GARDEN)
    notes(world, "Sailing", SAILING)
    return world


def key(world, folder):
    return str(world.root / folder)


def counts(review):
    return {row.title: row.count for row in review.groups()}


def test_nothing_moves_until_the_plan_is_confirmed_and_one_undo_takes_it_back(pile):
    pile.drop("empty.txt", "", age_days=3)
    before, sorter = contents(pile.inbox), pile.sorter()
    review = review_of(sorter, pile.inbox)
    review.rename(key(pile, "Documents/Garden"), "Outdoors/Allotment")
    review.accept_all()
    review.trash("clutter:empty")
    assert contents(pile.inbox) == before and not pile.events("example")
    assert review.totals()[:5] == (13, 12, 1, 0, 3)

    assert all(filing.is_done for filing in review.carry_out())
    assert pile.waiting() == [] and review.tree() == []
    assert len(contents(pile.documents / "Outdoors" / "Allotment")) == 6
    assert pile.options(sorter, "Garden notes 9.txt", GARDEN)[0] == "Documents/Outdoors/Allotment"

    sorter.moves.undo(sorter.moves.last(1, whole_batches=True))
    assert contents(pile.inbox) == before and os.listdir(pile.documents) == []


def test_after_an_undo_a_yes_to_all_passes_files_over_but_one_to_their_group_does_not(pile):
    sorter = pile.sorter()
    review = review_of(sorter, pile.inbox)
    review.accept_all()
    review.carry_out()
    sorter.moves.undo(sorter.moves.last(1, whole_batches=True))
    review = review_of(sorter, pile.inbox)
    assert review.accept_all().message.startswith("Accepted 0 files; 12 held back")
    assert review.accept(key(pile, "Documents")).message == "Accepted 12 files"


def test_open_files_wait_and_left_ones_stay_for_good(pile):
    sorter = pile.sorter()
    review = review_of(sorter, pile.inbox)
    review.leave_files(review.search("garden notes 1").ids())
    review.accept(key(pile, "Documents/Garden"))
    assert len(review.carry_out()) == 5
    assert counts(review) == {"Documents/Sailing": 6}
    assert review_of(sorter, pile.inbox).open_items() == review.open_items()
    assert "Garden notes 1.txt" in pile.waiting()


def test_a_merged_group_is_split_again_where_its_files_differ(pile):
    review = review_of(pile.sorter(), pile.inbox)
    review.redirect(key(pile, "Documents/Garden"), "Documents/Hobbies")
    review.merge(key(pile, "Documents/Sailing"), key(pile, "Documents/Hobbies"))
    assert counts(review) == {"Documents/Hobbies": 12}
    review.split(key(pile, "Documents/Hobbies"))
    assert counts(review) == {"Documents/Hobbies/Garden": 6, "Documents/Hobbies/Sailing": 6}
    review.undo_edit()
    assert counts(review) == {"Documents/Hobbies": 12}


def test_an_edit_of_a_parent_covers_the_folders_below_it(pile):
    review = review_of(pile.sorter(), pile.inbox)
    review.redirect(key(pile, "Documents"), "Archive")
    assert counts(review) == {"Archive/Garden": 6, "Archive/Sailing": 6}
    review.rename(key(pile, "Archive/Garden"), "sailing")
    assert counts(review) == {"Archive/Sailing": 12}


def test_files_like_a_moved_one_follow_it_and_others_do_not(pile):
    review = review_of(pile.sorter(), pile.inbox)
    review.merge(key(pile, "Documents/Sailing"), key(pile, "Documents/Garden"))
    review.reopen(key(pile, "Documents/Garden"))
    edit = review.move(review.search("sailing notes 1").ids(), "Documents/Boat")
    assert edit.message == "1 file will go to Documents/Boat; 5 alike followed"
    states = {file.name[:7]: file.state for file in review.files(edit.key)[1:]}
    assert states == {"Sailing": "open"}


def test_one_file_moved_out_of_a_close_group_takes_none_along(pile):
    review = review_of(pile.sorter(), pile.inbox)
    review.move(review.search("sailing notes 1").ids(), "Documents/Boat")
    assert counts(review)["Documents/Sailing"] == 5


def test_a_placeholder_is_filled_in_for_each_file(world):
    starter_rules(world)
    for year in (2023, 2024):
        samples.photo(world.inbox / f"IMG_{year % 100}.jpg", taken=f"{year}:07:14 09:30:00")
    review = review_of(world.sorter(), world.inbox)
    review.redirect(review.groups()[0].key, "Pictures/{year}")
    assert counts(review) == {"Pictures/2023": 1, "Pictures/2024": 1}


def test_names_are_offered_and_can_be_typed_or_kept(world):
    starter_rules(world)
    for day in (11, 12, 13):
        text = f"Fibrenet Ltd\nInvoice\nInvoice date: {day} May 2026\nTotal due 30.00"
        samples.pdf(world.inbox / f"document ({day}).pdf", text)
    review = review_of(world.sorter(), world.inbox)
    review.rename_file(0, "router")
    review.keep_names([1])
    review.accept_all()
    review.carry_out()
    assert sorted(os.listdir(world.documents / "Invoices" / "Fibrenet")) == [
        "2026-05-13 Fibrenet invoice.pdf",
        "document (12).pdf",
        "router.pdf",
    ]


def test_a_group_sent_to_a_shared_folder_leaves_its_private_and_forbidden_files(world):
    world.configure(rule("keyword", "notes 1", "Dropbox", mode="never"))
    (world.root / "Dropbox").mkdir()
    notes(world, "Garden", GARDEN)
    world.drop("passwords.txt", "password: hunter2")
    review = review_of(world.sorter(), world.inbox)
    assert "2 held back" in review.redirect(key(world, "Documents"), "Dropbox/Team").message
    review.accept_all()
    review.carry_out()
    assert world.waiting() == ["Garden notes 1.txt", "passwords.txt"]


def test_accept_all_leaves_a_folder_in_which_a_program_runs(pile, monkeypatch):
    monkeypatch.chdir(pile.drop("Garden planner/run.txt").parent)
    review = review_of(pile.sorter(), pile.inbox)
    assert planned(pile, review)["Garden planner"] == "Documents/Garden"
    review.accept_all()
    assert review.search("planner")[0].held == "a program is running in it"
    review.carry_out()
    assert pile.waiting() == ["Garden planner"]


def test_a_file_that_changed_during_the_review_stays(pile):
    review = review_of(pile.sorter(), pile.inbox)
    review.accept_all()
    pile.drop("Garden notes 1.txt", "rewritten")
    assert sum(bool(filing.error) for filing in review.carry_out()) == 1
    assert pile.waiting() == ["Garden notes 1.txt"]


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        (lambda review, key: review.rename(key, " . "), "Give the folder a name"),
        (lambda review, key: review.redirect(key, ""), "no usable name"),
        (lambda review, key: review.redirect(key, "Downloads/Garden notes 1.txt/x"), "is a file"),
        (lambda review, key: review.merge(key, "unsure"), "no folder yet"),
        (lambda review, key: review.trash(key), "Only a group of clutter"),
        (lambda review, key: review.rename_file(0, "a/b"), "without a slash"),
    ],
)
def test_a_bad_edit_is_refused_and_changes_nothing(pile, edit, complaint):
    review = review_of(pile.sorter(), pile.inbox)
    before = review.tree()
    with pytest.raises(SorterError, match=complaint):
        edit(review, key(pile, "Documents/Garden"))
    assert review.tree() == before and review.undo_edit() is None
