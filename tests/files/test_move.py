"""The move across devices, when something else happens meanwhile."""

import os
import stat
import subprocess
import types

import pytest
from support.world import contents

from auto_sorter import SorterError
from auto_sorter.files import copying, move, ready, system
from auto_sorter.files.item import Gone, Item


def during_the_copy(monkeypatch, action):
    real = system.native.copy_attributes

    def act_then_copy(source, target):
        monkeypatch.setattr(system.native, "copy_attributes", real)
        result = real(source, target)
        action()
        return result

    monkeypatch.setattr(system.native, "copy_attributes", act_then_copy)


def test_a_write_during_the_copy_calls_the_move_off(world, other_drive, monkeypatch):
    file = world.drop("a.bin", "first")
    during_the_copy(monkeypatch, lambda: file.write_bytes(b"fresh"))
    with pytest.raises(move.Busy):
        move.move(Item.at(str(file)), str(other_drive / "a.bin"), "1")
    assert (contents(world.inbox), contents(other_drive)) == ({"a.bin": b"fresh"}, {})


def test_another_home_cannot_copy_the_same_file_meanwhile(world, other_drive, monkeypatch):
    item = Item.at(str(world.drop("a.bin", "once")))

    def compete():
        with pytest.raises(move.Busy):
            move.move(item, str(other_drive / "theirs.bin"), "1")

    during_the_copy(monkeypatch, compete)
    move.move(item, str(other_drive / "ours.bin"), "1")
    assert contents(other_drive) == {"ours.bin": b"once"}


def test_a_copy_is_withdrawn_if_another_home_has_renamed_the_file(world, other_drive, monkeypatch):
    file, real = world.drop("a.bin", "once"), system.rename_no_replace

    def publish_too_late(source, target):
        real(source, target)
        file.rename(world.documents / "a.bin")

    monkeypatch.setattr(system, "rename_no_replace", publish_too_late)
    with pytest.raises(Gone):
        move.move(Item.at(str(file)), str(other_drive / "a.bin"), "1")
    assert (contents(world.documents), contents(other_drive)) == ({"a.bin": b"once"}, {})


def test_progress_rises_to_the_size(world, other_drive):
    told = []
    item = Item.at(str(world.drop("a.bin", bytes(size := 3 * 2**20))))
    move.move(item, str(other_drive / "a.bin"), "1", lambda *report: told.append(report))
    assert len(told) > 2 and told == sorted(told) and told[-1] == (size, size)


@pytest.fixture
def junction(world, monkeypatch):
    """`kit/link`, which leads to `precious.txt`. Off NTFS, `lstat` calls a folder a junction."""
    link, target = world.inbox / "kit/link", world.put("Elsewhere/precious.txt").parent
    link.parent.mkdir()
    if os.name == "nt":
        subprocess.run(["cmd", "/c", "mklink", "/j", link, target], capture_output=True)
        if (link / "precious.txt").exists():
            return link
        copying.remove(str(link))
    world.put(link / "precious.txt")
    real = os.lstat

    def lstat(path, **options):
        status = real(path, **options)
        if os.path.basename(path) != "link":
            return status
        fields = {name: getattr(status, name) for name in dir(status) if name.startswith("st_")}
        return types.SimpleNamespace(**fields | {"st_reparse_tag": 0xA0000003})

    monkeypatch.setattr(os, "lstat", lstat)
    return link


def test_a_junction_is_never_followed(world, other_drive, junction):
    assert stat.S_ISDIR(os.lstat(junction).st_mode)
    assert ready.list_inbox(str(world.inbox), recursive=True)[0] == []
    with pytest.raises(SorterError, match="junction"):
        world.sorter().teach(world.inbox / "kit", other_drive)
    assert (junction / "precious.txt").exists() and os.listdir(other_drive) == []
