"""What differs on Windows."""

import os
import time

import pytest

from auto_sorter import SorterError
from auto_sorter.files import ready
from auto_sorter.files.item import Item

pytestmark = pytest.mark.skipif(os.name != "nt", reason="needs Windows or Wine")


def test_an_old_file_that_is_moved_in_has_just_arrived(world):
    file = world.put("old.exe", age_days=400).rename(world.inbox / "old.exe")
    assert time.time() - Item.at(str(file)).touched < 86_400


def test_a_writer_is_seen_whatever_the_script_of_the_name(world):
    with open(file := world.drop("日本.txt"), "ab"):
        assert ready.is_being_written(Item.at(str(file)))
    assert not ready.is_being_written(Item.at(str(file)))


def test_a_file_that_a_reader_holds_says_so(world):
    with open(file := world.drop("a.txt"), "rb"), pytest.raises(SorterError, match="has it open"):
        world.sorter().teach(file, "Documents")


def test_a_folder_name_that_windows_would_change_or_refuse_is_made_safe(world):
    sorter = world.sorter()
    typed = ("Documents/dot.", "Documents/dot", "Documents/CON", "Documents/a?/b")
    filed = [sorter.teach(world.drop(f"{n}.txt"), folder) for n, folder in enumerate(typed)]
    folders = [path.parent.relative_to(world.documents).as_posix() for path in filed]
    assert folders == ["dot", "dot", "_CON", "a_/b"]
