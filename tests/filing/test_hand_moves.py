"""Files that the user moves or renames by hand teach."""

import os
import shutil

import pytest
from support.watching import loop  # noqa: F401
from support.world import always

# ruff: noqa: F811


@pytest.mark.parametrize("while_off", [False, True])
def test_dragging_a_file_out_teaches_and_is_not_undone(world, loop, while_off):
    (world.documents / "Cello").mkdir()
    watching = loop()
    file, deleted = world.drop("suite one.xyz"), world.drop("junk.txt")
    watching.until(lambda: len(watching.asked) == 2)
    if while_off:
        watching.monitor.close()
    file.rename(world.documents / "Cello" / file.name)
    deleted.unlink()
    watching = loop() if while_off else watching
    watching.until(lambda: watching.notes)
    assert world.options(watching.sorter, "suite two.xyz")[0] == "Documents/Cello"
    assert len(world.events("answer")) == 1 and watching.sorter.undo() is None


@pytest.mark.parametrize("while_off", [False, True])
def test_moving_a_filed_file_corrects(world, loop, while_off, other_drive):
    roots = [str(world.documents), str(other_drive)]
    watching = loop(always("extension", "txt", "Documents/Text"), learn_from=roots)
    world.drop("a.txt")
    watching.until(lambda: watching.moved)
    if while_off:
        watching.monitor.close()
    shutil.move(world.documents / "Text/a.txt", other_drive)
    watching = loop() if while_off else watching
    watching.until(lambda: watching.notes)
    assert world.rules()[0]["suspended"] and watching.sorter.undo() is None


def test_renaming_or_emptying_a_folder_corrects_nothing(world, loop):
    watching = loop(always("extension", "txt", "Documents/Text"))
    for name in ("a.txt", "b.txt"):
        world.drop(name)
    watching.until(lambda: len(watching.moved) == 2)
    (world.documents / "Text").rename(world.documents / "Notes")
    watching.until(lambda: world.events("rename"))
    (world.documents / "Notes/a.txt").unlink()
    watching.until(lambda: world.events("lost"))
    assert world.events("answer") == [] and watching.sorter.undo() == world.inbox / "b.txt"
    watching.until(lambda: watching.asked == ["b.txt"])


def test_renaming_a_filed_file_teaches_its_name_and_blames_no_rule(world, loop):
    watching = loop(always("extension", "txt", "Documents/Text"))
    world.drop("download.txt")
    watching.until(lambda: watching.moved)
    (world.documents / "Text/download.txt").rename(world.documents / "Text/Lease.txt")
    watching.until(lambda: watching.notes)
    (answer,) = world.events("answer")
    assert (answer["path"], answer["arrived_as"]) == ("~/Documents/Text/Lease.txt", "download.txt")
    assert "suspended" not in world.rules()[0]


def test_a_new_name_given_on_the_way_out_is_learned_for_the_next_download(world, loop):
    (world.documents / "Bills").mkdir()
    watching = loop()

    def invoice(day):
        return world.drop(
            f"download ({day}).txt", f"Acme Ltd\nInvoice\nInvoice date: {day} May 2026"
        )

    for day in (13, 14, 15):
        file = invoice(day)
        watching.until(lambda: file.name in watching.asked)  # noqa: B023
        file.rename(world.documents / f"Bills/2026-05-{day} Acme.txt")
    watching.until(lambda: len(watching.notes) == 3)
    assert watching.sorter.propose(invoice(20)).options[0].name == "2026-05-20 Acme.txt"


def test_a_deleted_download_is_not_looked_for_all_over_the_users_folder(world, loop, monkeypatch):
    world.put("Pictures/Photos Library.photoslibrary/originals/a.jpg")
    world.put("Library/Mail/V10/a.emlx")
    (world.root / "Desktop").mkdir()
    watching = loop(learn_from=["~/Documents", "~/Pictures"])
    deleted, dragged = world.drop("junk.txt"), world.drop("note.txt")
    watching.until(lambda: watching.asked)
    listed = []
    for name in ("scandir", "listdir"):
        real = getattr(os, name)
        monkeypatch.setattr(
            os, name, lambda path, real=real: listed.append(str(path)) or real(path)
        )
    deleted.unlink()
    dragged.rename(world.root / "Desktop/note.txt")
    watching.until(lambda: watching.notes)
    assert [path for path in listed if "photoslibrary" in path or "Mail" in path] == []


def test_a_dragged_file_that_is_renamed_and_moved_on_leaves_one_lesson(world, loop):
    for folder in ("Bills", "Flat"):
        (world.documents / folder).mkdir()
    watching = loop()
    file = world.drop("download.txt")
    watching.until(lambda: watching.asked)
    for count, path in enumerate(["Bills/download.txt", "Bills/Lease.txt", "Flat/Lease.txt"], 1):
        file = file.rename(world.documents / path)
        watching.until(lambda count=count: len(watching.notes) == count)
    retracted = [event["lesson"] for event in world.events("retract")]
    (answer,) = [event for event in world.events("answer") if event["id"] not in retracted]
    assert (answer["path"], answer["arrived_as"]) == ("~/Documents/Flat/Lease.txt", "download.txt")
    assert [hit.path for hit in watching.sorter.history.search("download")] == [str(file)]
