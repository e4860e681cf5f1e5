import errno
import os
import sys

import pytest
from support.world import contents

from auto_sorter.files import system

has_tags = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no tags")


def test_a_set_is_copied_without_overwriting_and_undo_trashes_the_copies(world, filing, trashed):
    world.put("Backup/film.srt", "older")
    world.drop("film.srt", "words")
    sorter = filing({"copy": "Backup"})
    sorter.file(world.drop("film.mkv", "pictures"))
    copies = {"film (2).mkv": b"pictures", "film (2).srt": b"words"}
    assert contents(world.root / "Backup") == copies | {"film.srt": b"older"}
    sorter.undo()
    assert world.waiting() == ["film.mkv", "film.srt"] and trashed() == copies
    assert contents(world.root / "Backup") == {"film.srt": b"older"}


def test_a_copy_that_was_replaced_outlasts_the_undo(world, filing, trashed):
    sorter = filing({"copy": "Backup"})
    sorter.file(world.drop("a.txt"))
    world.put("other", "another file").replace(world.root / "Backup/a.txt")
    sorter.undo()
    assert contents(world.root / "Backup") == {"a.txt": b"another file"} and trashed() == {}
    assert "has been replaced since" in world.warnings[-1]


def test_a_failed_copy_keeps_the_file_out_of_the_trash(world, filing, trashed, small_drive):
    sorter = filing({"copy": str(small_drive)}, destination="{trash}")
    with pytest.raises(Exception, match="Free some space"):
        sorter.file(world.drop("big.bin", bytes(2 * 2**20)))
    assert world.waiting() == ["big.bin"] and trashed() == {} and os.listdir(small_drive) == []


def test_a_link_leads_to_the_filed_file_and_undo_removes_it(world, filing, trashed):
    world.put("Desktop/a.txt", "older")
    sorter = filing({"link": "Desktop"})
    filed = sorter.file(world.drop("a.txt"))
    assert (world.root / "Desktop/a (2).txt").samefile(filed)
    sorter.undo()
    assert os.listdir(world.root / "Desktop") == ["a.txt"] and trashed() == {}


def test_undo_leaves_a_file_that_has_taken_the_place_of_the_link(world, filing):
    sorter = filing({"link": "Desktop"})
    sorter.file(world.drop("a.txt"))
    world.put("other", "saved over it").replace(world.root / "Desktop/a.txt")
    sorter.undo()
    assert contents(world.root / "Desktop") == {"a.txt": b"saved over it"}


@has_tags
def test_undo_removes_only_the_tags_that_were_added(world, filing):
    file = world.drop("a.txt")
    system.native.add_tag(str(file), "red")
    sorter = filing({"tag": "red"}, {"tag": "à lire"})
    filed = sorter.file(file)
    assert system.native.tags(str(filed)) == ["red", "à lire"]
    if sys.platform == "linux":
        assert os.getxattr(filed, "user.xdg.tags") == "red,à lire".encode()
    sorter.undo()
    assert system.native.tags(str(file)) == ["red"]


def test_where_there_are_no_tags_it_says_what_was_and_was_not_done(world, filing, monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.ENOTSUP, "Operation not supported")

    if sys.platform != "win32":
        monkeypatch.setattr(system.native, "add_tag", refuse)
    filed = filing({"copy": "One"}, {"tag": "red"}, {"copy": "Two"}).file(world.drop("a.txt"))
    assert filed.exists() and not (world.root / "Two").exists()
    assert "keeps no tags" in world.warnings[-1]
    assert 'copy to One/a.txt. Not done: tag as "red"; copy to Two/a.txt.' in world.warnings[-1]
