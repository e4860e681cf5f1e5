"""The Sorter API: proposing, teaching, applying and undoing."""

import os
import shutil
import time

import pytest
from support import samples
from support.world import always, contents, rule

from auto_sorter import Sorter, SorterError


def test_a_new_home_proposes_from_the_starter_rules_and_writes_what_it_learns(user_home):
    (user_home / "invoice 2025-03-01.pdf").write_text("x")
    with Sorter() as sorter:
        proposal = sorter.propose(user_home / "invoice 2025-03-01.pdf")
        assert proposal.options[0].folder == user_home / "Documents/Invoices/2025"
        assert not proposal.automatic
        sorter.teach(proposal.path, "Bills")
    assert '"Bills"' in next(user_home.rglob("rules.json")).read_text()


def test_proposing_changes_nothing(world):
    sorter = world.sorter()
    sorter.teach(world.drop("report one.txt"), "Documents/Reports")
    file = world.drop("report two.txt")
    history = (world.home / "history.jsonl").read_bytes()
    first, second = (sorter.propose(file).options for _ in range(2))
    assert [o.folder for o in first] == [o.folder for o in second] == [world.documents / "Reports"]
    assert first[0].probability == pytest.approx(second[0].probability, abs=0.02)
    assert first[0].reasons
    assert file.exists() and (world.home / "history.jsonl").read_bytes() == history


def test_undo_brings_the_file_back_and_unlearns(world):
    sorter = world.sorter()
    file = world.drop("choir.txt", "notes")
    moved = sorter.teach(file, "Documents/Choir/Notes")
    assert moved == world.documents / "Choir/Notes/choir.txt" and world.rules("learned")
    assert sorter.undo() == file
    assert contents(world.inbox) == {"choir.txt": b"notes"}
    assert os.listdir(world.documents) == [] and world.rules("learned") == []
    assert sorter.propose(file).options == []
    assert sorter.undo() is None


def test_undo_brings_back_an_edited_file(world, creation_times):
    sorter = world.sorter()
    moved = sorter.teach(world.drop("a.txt", "one"), "Documents")
    moved.write_text("rewritten in place")
    assert sorter.undo().read_text() == "rewritten in place"
    moved = sorter.teach(world.drop("b.txt", "one"), "Documents")
    world.put("saved", "one, and more").replace(moved)
    assert sorter.undo().read_text() == "one, and more"


def test_undo_leaves_another_file_that_took_the_place(world):
    sorter = world.sorter()
    earlier = world.drop("earlier.txt")
    sorter.teach(earlier, "Documents")
    moved = sorter.teach(world.drop("a.txt", "mine"), "Documents")
    time.sleep(0.02)
    moved.unlink()
    moved.write_text("else")  # On ext4, this reuses the inode.
    with pytest.raises(SorterError, match="no longer the file"):
        sorter.undo()
    assert moved.read_text() == "else"
    assert sorter.undo() == earlier


def test_undo_does_not_overwrite_a_new_download(world):
    sorter = world.sorter()
    sorter.teach(world.drop("a.txt", "old"), "Documents")
    world.drop("a.txt", "new")
    sorter.undo()
    assert contents(world.inbox) == {"a (2).txt": b"old", "a.txt": b"new"}


def test_an_unconfirmed_move_teaches_nothing_until_it_is_confirmed(world):
    world.configure(rule("keyword", "memo", "Documents/Memos"))
    sorter = world.sorter()
    moved = sorter.apply(sorter.propose(world.drop("memo.txt")))
    assert world.events("answer") == [] and world.json("learn")["learned"] == 0
    assert sorter.teach(moved, moved.parent) == sorter.teach(moved, moved.parent) == moved
    assert len(world.events("answer")) == 1
    assert world.rules()[0]["confidence"] == pytest.approx(0.92)
    sorter.undo()
    assert world.waiting() == ["memo.txt"] and world.rules()[0]["confidence"] == pytest.approx(0.9)


def test_a_correction_suspends_an_always_rule_and_undo_restores_it(world):
    world.configure(always("extension", "txt", "Documents/Text"))
    sorter = world.sorter()
    moved = sorter.apply(sorter.propose(world.drop("a.txt")))
    sorter.teach(moved, "Documents/Other")
    assert "suspended" in world.warnings[0] and world.rules()[0]["mode"] == "suggest"
    assert not sorter.propose(world.drop("b.txt")).automatic
    assert sorter.undo() == moved
    assert sorter.propose(world.inbox / "b.txt").automatic
    assert sorter.undo() == world.inbox / "a.txt"


def test_teaching_a_file_again_replaces_its_lesson(world):
    sorter = world.sorter()
    moved = sorter.teach(world.drop("zebra one.txt"), "Documents/Slip")
    sorter.teach(moved, "Documents/Meant")
    assert {raw["destination"] for raw in world.rules("learned")} == {"Documents/Meant"}
    sorter.undo()
    assert {raw["destination"] for raw in world.rules("learned")} == {"Documents/Slip"}


def test_a_renamed_folder_keeps_its_rules_and_a_deleted_one_is_dropped(world):
    sorter = world.sorter()
    for number in range(3):
        sorter.teach(world.drop(f"payslip {number}.txt"), "Documents/Job/Pay")
    (world.documents / "Job").rename(world.documents / "Work")
    assert world.options(sorter, "payslip 9.txt")[0] == "Documents/Work/Pay"
    assert sorter.undo() == world.inbox / "payslip 2.txt"
    shutil.rmtree(world.documents / "Work")
    (world.documents / "Unrelated").mkdir()
    assert "Documents/Work/Pay" not in world.options(sorter, "payslip 9.txt")
    assert {event["new"] for event in world.events("rename")} == {"~/Documents/Work/Pay"}


def test_an_empty_folder_is_found_by_its_name(world):
    for name in ("Insurance", "Recipes"):
        (world.documents / name).mkdir()
    assert world.options(world.sorter(), "car insurance.txt")[0] == "Documents/Insurance"


def test_next_year_gets_a_new_folder(world):
    sorter = world.sorter()
    for month in range(1, 13):
        sorter.teach(world.drop(f"payslip 2026-{month:02}.txt"), "Documents/Pay/2026")
    assert world.options(sorter, "payslip 2027-01.txt")[0] == "Documents/Pay/2027"


def test_contents_decide_where_names_say_nothing(world):
    sorter = world.sorter()
    texts = {"Power": "electricity meter reading tariff", "Health": "doctor patient blood test"}
    for number in range(6):
        folder = list(texts)[number % 2]
        file = world.inbox / f"scan{number}.pdf"
        samples.pdf(file, f"{texts[folder]} {number}")
        sorter.teach(file, f"Documents/{folder}")
    samples.pdf(world.inbox / "scan7.pdf", "your electricity meter reading")
    assert sorter.propose(world.inbox / "scan7.pdf").options[0].folder.name == "Power"


def test_two_sorters_on_one_home_hear_of_each_other(world):
    first, second = world.sorter(), world.sorter()
    assert world.options(second, "violin two.txt") == []
    first.teach(world.drop("violin one.txt"), "Music/Violin")
    assert world.options(second, "violin two.txt")[0] == "Music/Violin"
    assert second.undo() == world.inbox / "violin one.txt"


def test_a_missing_file_is_a_clear_error(world):
    sorter = world.sorter()
    world.configure(rule("extension", "txt", "Documents"))
    proposal = sorter.propose(world.drop("a.txt"))
    proposal.path.unlink()
    for call in (
        lambda: sorter.apply(proposal),
        lambda: sorter.propose(proposal.path),
        lambda: sorter.teach(proposal.path, "Documents"),
    ):
        with pytest.raises(SorterError, match="is not there"):
            call()


def test_a_duplicate_is_recognised_under_any_name(world):
    sorter = world.sorter()
    first = sorter.teach(world.drop("a.bin", "same bytes"), "Documents")
    assert sorter.propose(world.drop("b.bin", "same bytes")).duplicate_of == str(first)


def test_a_duplicate_is_found_among_learned_files_of_one_size(world):
    sorter = world.sorter()
    folder = world.documents / "Raw"
    folder.mkdir(parents=True)
    for number in range(10, 90):
        (folder / f"{number}.bin").write_text(f"frame {number}")
    world.run("learn", str(folder))
    assert sorter.propose(world.drop("a.bin", "frame 77")).duplicate_of == str(folder / "77.bin")
    assert sorter.propose(world.drop("b.bin", "frame 99")).duplicate_of is None


class TestAutonomy:
    @pytest.fixture
    def sorter(self, world):
        sorter = world.sorter()
        world.earn_trust(sorter)
        return sorter

    def test_it_takes_at_least_sixteen_confirmations_and_pins_nothing(self, world, sorter):
        assert len(world.events("answer")) >= 16
        assert world.rules() == []

    def test_a_correction_withdraws_trust_until_three_confirmations(self, world, sorter):
        sorter.teach(sorter.apply(world.trusted_file(sorter)), "Documents/Other")
        for number in range(3):
            file = world.drop(f"acme invoice 7{number}.pdf")
            assert not sorter.propose(file).automatic
            sorter.teach(file, "Documents/Invoices")
        file = world.drop("acme invoice 80.pdf")
        assert "since a correction" not in sorter.propose(file).asking
        for number in range(20):  # It also has to be sure enough again.
            sorter.teach(world.drop(f"acme invoice 9{number}.pdf"), "Documents/Invoices")
        assert world.trusted_file(sorter).automatic

    def test_an_undo_withdraws_trust(self, world, sorter):
        sorter.apply(world.trusted_file(sorter))
        sorter.undo()
        assert "since a correction" in sorter.propose(world.drop("acme invoice 77.pdf")).asking

    def test_programs_are_never_filed_on_earned_trust(self, world, sorter):
        for number in range(25):
            sorter.teach(world.drop(f"setup-{number}.exe"), "Documents/Setup")
        assert sorter.propose(world.drop("setup-99.exe")).asking == "a program or installer"

    def test_one_setting_turns_it_off(self, world, sorter):
        file = world.trusted_file(sorter).path
        document = world.document()
        document["settings"]["autonomy"] = False
        world.save(document)
        assert not sorter.propose(file).automatic


def test_learning_from_folders_alone_earns_no_autonomy(world):
    for number in range(60):
        world.put(f"Documents/Invoices/invoice {number}.txt", age_days=number)
        world.put(f"Documents/Notes/note {number}.md", age_days=number)
    world.run("learn")
    proposal = world.sorter().propose(world.drop("invoice 99.txt"))
    assert proposal.options[0].probability > 0.9
    assert proposal.asking.startswith("0 of") and proposal.asking.endswith("confirmations")


def test_a_folder_behind_a_link_is_one_folder(world, symlinks):
    (world.root / "Shortcut").symlink_to(world.documents)
    world.configure(always("name", "*", "Shortcut/Notes"))
    sorter = world.sorter()
    moved = sorter.apply(sorter.propose(world.drop("a.txt")))
    assert sorter.teach(world.root / "Shortcut/Notes/a.txt", "Shortcut/Notes") == moved
    assert list(contents(world.documents)) == ["Notes/a.txt"] and world.warnings == []


@pytest.mark.parametrize(("corrections", "expected"), [(1, "Old"), (2, "New")])
def test_one_slip_changes_no_habit_but_two_corrections_do(world, corrections, expected):
    sorter = world.sorter()
    for number in range(30 + corrections):
        world.skew_days += 3
        sorter.teach(world.drop(f"statement_{number}.pdf"), "Old" if number < 30 else "New")
        sorter.teach(world.drop(f"IMG_{number}.jpg"), "Photos")
    world.skew_days += 3
    assert world.options(sorter, "statement_40.pdf")[0] == expected


def test_a_document_that_comes_once_a_year_is_recognised(world):
    sorter = world.sorter()
    sorter.teach(world.drop("pension_summary.pdf"), "Pension")
    for number in range(52):
        world.skew_days += 7
        sorter.teach(world.drop(f"invoice_{number}.pdf"), "Invoices")
    assert world.options(sorter, "pension_summary.pdf")[0] == "Pension"
    unknown = sorter.propose(world.drop("zzz.qqq"))
    assert not unknown.automatic and all(option.probability < 0.5 for option in unknown.options)


def test_a_file_goes_back_into_a_folder_that_the_same_undo_brings_back(world):
    world.drop("kit/a.txt")
    world.drop("kit/b.txt")
    sorter = world.sorter()
    sorter.teach(world.inbox / "kit/a.txt", "Documents/One")
    sorter.teach(world.inbox / "kit", "Documents/Two")
    world.run("undo", "2")
    assert sorted(contents(world.inbox)) == ["kit/a.txt", "kit/b.txt"]


@pytest.mark.parametrize("count", [50, 123])
def test_every_file_of_a_large_sort_is_on_record_and_can_come_back(world, count):
    world.configure(always("extension", "txt", "Notes"))
    for number in range(count):
        world.drop(f"{number}.txt", f"note {number}")
    before = contents(world.inbox)
    world.run("sort", "--no-input")
    assert contents(world.root / "Notes") == before
    world.run("undo", "--batch")
    assert contents(world.inbox) == before and not (world.root / "Notes").exists()
