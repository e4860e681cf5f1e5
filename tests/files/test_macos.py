"""The calls of macOS, against a stand-in."""

import errno
import os
import plistlib
import sys
import zipfile

import pytest
from support.world import always, contents

from auto_sorter import SorterError
from auto_sorter.files import drives, projects, ready
from auto_sorter.files.item import Item

if sys.platform != "linux":
    pytest.skip("the stand-in for macOS is built on Linux", allow_module_level=True)

from support.systems.macos import Mac, macos

TAGS, QUARANTINE = b"com.apple.metadata:_kMDItemUserTags", b"com.apple.quarantine"


@pytest.fixture
def mac(monkeypatch, tmp_path):
    return Mac(monkeypatch, tmp_path)


def file_by_rule(world, path, destination="Filed", then=None):
    world.configure(always("name", "*", str(destination)) | ({"then": then} if then else {}))
    sorter = world.sorter()
    return sorter, sorter.apply(sorter.propose(path))


@pytest.mark.parametrize("number", [0, errno.ENOTSUP, errno.ENOSYS])
def test_a_move_overwrites_nothing_on_any_volume(world, mac, number):
    mac.errors["renamex_np"] = number
    world.put("Filed/a.txt", "old")
    file_by_rule(world, world.drop("a.txt", "new"))
    assert contents(world.root / "Filed") == {"a (2).txt": b"new", "a.txt": b"old"}


@pytest.mark.parametrize("number", [0, errno.ENOTTY, errno.ENOTSUP, errno.EINVAL])
def test_a_volume_without_a_full_sync_takes_a_file_with_its_marks(world, mac, other_drive, number):
    mac.errors["F_FULLFSYNC"] = number
    mac.attributes_of(file := world.drop("a.dmg"))[QUARANTINE] = b"0083;"
    _, filed = file_by_rule(world, file, other_drive)
    assert mac.attributes_of(filed) == {QUARANTINE: b"0083;"} and world.warnings == []


def test_a_failed_full_sync_keeps_the_source(world, mac, other_drive):
    sorter = world.sorter()
    mac.errors["F_FULLFSYNC"] = errno.EIO
    with pytest.raises(SorterError):
        sorter.teach(world.drop("a.txt"), other_drive)
    mac.errors.clear()
    assert world.waiting() == ["a.txt"] and os.listdir(other_drive) == []


def test_lost_attributes_are_told_and_the_dates_still_arrive(world, mac, other_drive):
    mac.errors["copyfile"] = errno.ENOTSUP
    modified = (file := world.drop("a.txt", age_days=9)).stat().st_mtime
    assert file_by_rule(world, file, other_drive)[1].stat().st_mtime == modified
    assert "did not keep all" in world.warnings[0]


@pytest.mark.parametrize("is_across", [False, True])
def test_a_locked_file_stays_and_leaves_no_copy(world, mac, other_drive, is_across):
    mac.locked.add(mac.key(file := world.drop("a.txt")))
    with pytest.raises(SorterError, match="is locked"):
        world.sorter().teach(file, other_drive if is_across else "Documents")
    assert world.waiting() == ["a.txt"] and contents(other_drive) == {}


def test_a_folder_with_a_locked_file_and_apple_doubles_crosses_whole(world, mac, other_drive):
    for name in ("kit/._a", "kit/a", "kit/b", "kit/._b"):
        world.drop(name)
    mac.locked.add(mac.key(world.inbox / "kit/a"))
    before = contents(world.inbox)
    world.sorter().teach(world.inbox / "kit", other_drive)
    assert contents(other_drive) == before and os.listdir(world.inbox) == []
    assert mac.locked == {mac.key(other_drive / "kit/a")}


def test_a_slow_lsof_is_run_once_for_many_files(world, mac):
    files = [world.drop(f"{number}.txt") for number in range(20)]
    (world.inbox / "é").mkdir()
    listing = f"p7\nfcwd\na \nD0x1\ni2\nn{world.inbox}/\\xc3\\xa9/src\n"
    for access, (device, inode) in zip("wur", map(mac.key, files), strict=False):
        listing += f"f3\na{access}\nD{device:#x}\ni{inode}\nn/some/name\n"
    runs = mac.install("LSOF", listing + "f4\nau\nnlocalhost:80\n", then="sleep 1.1; exit 1")
    written = [ready.is_being_written(Item.at(str(file))) for file in files]
    assert written == [True, True] + [False] * 18
    assert projects.is_in_use(str(world.inbox / "é")) and not projects.is_in_use(
        str(world.documents)
    )
    assert runs() == 1


def test_a_stuck_lsof_is_given_up_and_what_it_said_counts(world, mac, monkeypatch):
    monkeypatch.setattr(macos, "_PROGRAM_SECONDS", 1.0)
    device, inode = mac.key(file := world.drop("a.txt"))
    mac.install("LSOF", f"p7\nf3\naw\nD{device:#x}\ni{inode}\nf4\naw\nD0x", then="exec sleep 600")
    assert ready.is_being_written(Item.at(str(file)))


def test_a_network_share_is_known_from_the_mount_table(mac):
    table = "/dev/disk3s1s1 on / (apfs, sealed, local)\n"
    mac.install("MOUNT", table + "//me@nas/x on /Volumes/My Share (smbfs, nodev, mounted by me)\n")
    assert drives.is_network_share("/Volumes/My Share/a") and not drives.is_network_share("/Users")


def test_finder_tags_keep_their_colours(world, mac):
    mac.attributes_of(file := world.drop("a.txt"))[TAGS] = plistlib.dumps(["Red\n6"])
    sorter, filed = file_by_rule(world, file, then=[{"tag": "Red"}, {"tag": "to read"}])
    value = mac.attributes_of(filed)[TAGS]
    assert value.startswith(b"bplist00") and plistlib.loads(value) == ["Red\n6", "to read"]
    sorter.undo()
    assert plistlib.loads(mac.attributes_of(file)[TAGS]) == ["Red\n6"]


def test_a_volume_without_tags_says_so(world, mac):
    mac.errors["xattr"] = errno.ENOTSUP
    file_by_rule(world, world.drop("a.txt"), then=[{"tag": "Red"}])
    assert "keeps no tags" in world.warnings[0]


def test_unpacked_files_inherit_the_quarantine(world, mac):
    with zipfile.ZipFile(file := world.inbox / "a.zip", "w") as archive:
        archive.writestr("tool", "#!/bin/sh")
    mac.attributes_of(file)[QUARANTINE] = b"0083;"
    file_by_rule(world, file, then=[{"extract": "Out"}])
    assert mac.attributes_of(world.root / "Out/a/tool") == {QUARANTINE: b"0083;"}
