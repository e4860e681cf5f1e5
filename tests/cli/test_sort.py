"""`sort` as scripts call it: dry runs, `--yes`, and piped answers."""

import os

import pytest
from support.world import always, contents, rule

from auto_sorter.cli.prompt.sorting_run import SortingRun
from auto_sorter.files.item import Item


def test_piped_answers_newest_first_until_they_end(world):
    world.configure(rule("name", "*", "First"), rule("name", "*.*", "Second", confidence=0.1))
    names = ["yes", "typed", "no", "bare", "skip", "leave", "trash", "unasked"]
    for age, name in enumerate(names):
        world.drop(f"{name}.txt", age_days=age / 100)
    shown = world.run("sort", answers="y\r\nNew/Typed\nn\nOther\nn\n\ns\nl\nt\n")
    assert world.waiting() == ["bare.txt", "leave.txt", "skip.txt", "unasked.txt"]
    for path in ("First/yes.txt", "New/Typed/typed.txt", "Other/no.txt"):
        assert (world.root / path).exists()
    assert len(world.events("answer")) == 4 and world.json("status")["waiting"] == 3
    assert "Filed 4 files, 1 of them to the trash; 3 files still wait" in shown


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_answers_and_names_survive_a_pipe(world, encoding):
    world.drop("日本.txt")
    shown = world.run("sort", answers="Bücher\r\n".encode(encoding))
    assert (world.root / "Bücher/日本.txt").exists() and "日本.txt → Bücher" in shown


def test_yes_takes_only_what_is_sure_enough_and_a_batch_is_undone_whole(world):
    world.configure(rule("keyword", "sure", "A"), rule("keyword", "maybe", "B", confidence=0.55))
    for name in ("sure 1.txt", "sure 2.txt", "maybe.txt"):
        world.drop(name)
    world.run("sort", "--yes")
    world.run("sort", "--yes", "--min-confidence", "50")
    assert world.waiting() == [] and world.events("answer") == []
    world.run("undo", "--batch")
    assert world.waiting() == ["maybe.txt"]
    assert len(world.json("undo", "--batch")["moves"]) == 2
    assert [move["state"] for move in world.json("history", "SURE")] == ["undone"] * 2
    assert "sure 1.txt waits: you took it back" in world.run("sort", "--yes")


def test_a_dry_run_shows_new_names_and_every_step_also_for_questions(world):
    more = {"rename": "new {name}", "then": [{"copy": "Backup"}]}
    world.configure(always("keyword", "auto", "A", **more), rule("keyword", "ask", "B", **more))
    world.drop("auto.txt"), world.drop("ask.txt")
    assert world.run("sort", "--dry-run").splitlines() == [
        "Would move auto.txt → A/new auto.txt",
        "  and copy to Backup/new auto.txt",
        "Would ask  ask.txt → B/new ask.txt? 90%",
        "  and copy to Backup",
        "Would file 1 file and ask about 1.",
    ]
    planned = world.json("sort", "--dry-run")
    assert planned["questions"][0]["to"] == str(world.root / "B/new ask.txt")
    assert world.waiting() == ["ask.txt", "auto.txt"]
    assert world.json("sort")["moves"] == planned["moves"]


def test_the_summary_and_the_record_cover_the_trash_and_files_that_stay(world):
    stays = {"type": "extension", "pattern": "b", "then": [{"copy": "Copies"}], "mode": "always"}
    world.configure(always("extension", "a", "{trash}"), stays)
    for number in range(6):
        world.drop(f"{number}.a")
        world.drop(f"{number}.b")
    shown = world.run("sort", "--no-input")
    assert "Filed 6 files → the trash" in shown and "Dealt with 6 files in place" in shown
    assert world.run("rules").count("6 auto") == 2


def test_a_folder_is_tidied_even_if_the_sorter_filled_it(world):
    world.configure(always("name", "*", "Documents"))
    world.drop("lease.txt")
    world.run("sort", "--no-input")
    world.configure(rule("keyword", "lease", "Documents/Flat"), rule("keyword", "vlc", "Programs"))
    world.drop("Installers/vlc.bin")
    world.run("sort", world.documents, world.inbox / "Installers", answers="y\ny\n")
    assert list(contents(world.documents)) == ["Flat/lease.txt"]
    assert os.listdir(world.root / "Programs") == ["vlc.bin"]


def test_a_dump_is_asked_about_although_it_taught_that_its_files_belong_there(world):
    sorter = world.sorter()
    for name in ("lease.txt", "deposit.txt", "heating.txt"):
        sorter.teach(world.drop(name, "landlord and tenant " + name), "Documents")
    shown = world.run("sort", world.documents, answers="Documents/Flat\nDocuments\n")
    assert "1  Documents (where it is)" in shown and "stays where it is" in shown
    assert len(contents(world.documents / "Flat")) == 1


def test_a_piped_pile_comes_after_todays_file_and_is_accepted_by_number(world):
    world.configure(rule("extension", "aaa", "A"), rule("extension", "bbb", "B"))
    for number in range(60):
        world.drop(f"{number}.{'aaa' if number % 3 else 'bbb'}", age_days=30)
    world.drop("today.aaa")
    shown = world.run("sort", answers="y\ny\np 2\n2\ns\n")
    assert shown.index("today.aaa") < shown.index("60 files, by where") < shown.index("  57.bbb")
    assert (len(contents(world.root / "A")), len(contents(world.root / "B"))) == (1, 20)


def test_all_leaves_clutter_and_only_t_trashes_it(world):
    world.configure(rule("name", "*", "Documents"))
    for number in range(12):
        world.drop(f"note {number}.txt", f"text {number}", age_days=30)
    copy = world.drop("note 1 (1).txt", "text 1", age_days=20)
    world.run("sort", answers="all\nall\n2\nt all\n")
    assert world.waiting() == [copy.name]
    world.run("undo", "--batch")
    assert "Moved note 1 (1).txt → the trash" in world.run("sort", answers="t 2\n")
    assert len(world.waiting()) == 12


def test_files_that_someone_else_takes_during_a_sort_are_no_failures(world, monkeypatch, capsys):
    world.configure(always("name", "*", "Filed"))
    kept, *taken = (world.drop(f"{number}.txt") for number in range(15))
    sorter = world.sorter()
    file = sorter.sorting.file

    def file_too_late(*arguments):
        for path in taken:
            path.unlink()
        return file(*arguments)

    monkeypatch.setattr(sorter.sorting, "file", file_too_late)
    SortingRun(sorter, None, quiet=False).file([Item.at(str(path)) for path in (kept, *taken)])
    assert tuple(capsys.readouterr()) == ("Filed 0.txt → Filed\n", "")
