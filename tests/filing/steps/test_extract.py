import io
import os
import stat
import tarfile
import zipfile

import pytest
from support.world import contents

from auto_sorter.files import archives

FILES = {"read me.txt": b"hello", "docs/été.txt": b"x" * 3000, ".hidden": b""}


def zipped(files, mode=0, compression=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name, (2020, 5, 6, 7, 8, 10))
            member.external_attr = mode << 16
            archive.writestr(member, content, compression)
    return data.getvalue()


def tarred(files, compression="gz", **attributes):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            for attribute, value in attributes.items():
                setattr(member, attribute, value)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


@pytest.mark.parametrize("name", ["kit.zip", "kit.tar.gz", "kit.tar.xz", "kit.tar.zst"])
def test_an_archive_is_unpacked_and_undo_trashes_the_result(world, filing, trashed, name):
    data = zipped(FILES) if name == "kit.zip" else tarred(FILES, name.rpartition(".")[2])
    sorter = filing({"extract": "Unpacked/{name}"})
    sorter.file(world.drop(name, data))
    assert contents(world.root / "Unpacked/kit") == FILES
    sorter.undo()
    assert trashed() == {f"kit/{name}": data for name, data in FILES.items()}
    assert world.waiting() == [name] and not (world.root / "Unpacked").exists()


@pytest.mark.parametrize("folder", ["Unpacked", "Unpacked/{name}"])
def test_each_archive_gets_a_folder_of_its_own(world, filing, folder):
    sorter = filing({"extract": folder}, rename="archive")
    for text in (b"first", b"second"):
        sorter.file(world.drop("a.zip", zipped({"x": text})))
    assert contents(world.root / "Unpacked") == {"a (2)/x": b"second", "a/x": b"first"}


def test_a_name_that_comes_twice_overwrites_nothing(world, filing):
    filing({"extract": "Out"}).file(world.drop("a.zip", zipped({"x": b"1", "./x": b"2"})))
    assert contents(world.root / "Out/a") == {"x": b"1", "x (2)": b"2"}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_a_program_stays_executable_but_not_setuid(world, filing):
    filing({"extract": "Out"}).file(world.drop("a.tgz", tarred({"x": b"1"}, mode=0o4755)))
    assert (world.root / "Out/a/x").stat().st_mode & 0o4100 == 0o100


def changed_zstandard():
    whole = zipped({"x": b"1" * 100}, compression=zipfile.ZIP_ZSTANDARD)
    return whole.replace(b"\x28\xb5\x2f\xfd", bytes(4))  # The start of its compressed data.


REFUSED = {
    "up": (zipped({"fine": b"1", "../../escaped": b"1"}), "outside its folder"),
    "up by backslash": (tarred({"a\\..\\..\\escaped": b"1"}), "outside its folder"),
    "absolute": (tarred({"/escaped": b"1"}), "outside its folder"),
    "zip link": (zipped({"x": b".."}, stat.S_IFLNK | 0o777), "a link or a device"),
    "tar link": (tarred({"x": b""}, type=tarfile.SYMTYPE, linkname=".."), "a link or a device"),
    "hard link": (tarred({"x": b""}, type=tarfile.LNKTYPE, linkname="y"), "a link or a device"),
    "device": (tarred({"x": b""}, type=tarfile.CHRTYPE), "a link or a device"),
    "many": (zipped(dict.fromkeys("abcdef", b"")), "limit of 5 entries"),
    "large": (tarred({"x": bytes(10**6)}), "GB for its size"),
    "header": (tarred({"x": b""}, pax_headers={"comment": "x" * 10**6}), "a header in it passes"),
    "deep": (zipped({"a/" * 70 + "x": b""}), "64 nested folders"),
    "file and folder": (zipped({"x": b"", "x/y": b""}), "both a file and a folder"),
    "cut short": (tarred({"x": bytes(5000)}, "")[:3000], "damaged or cut short"),
    "changed": (zipped({"x": b"1"}).replace(b"\x33\x04\0", b"\x33\x02\0"), "damaged or cut short"),
    "changed zst": (changed_zstandard(), "damaged or cut short"),
    "no archive": (b"text", "not a whole zip or tar"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refused_archive_is_filed_and_leaves_nothing_else(world, filing, monkeypatch, case):
    monkeypatch.setattr(archives, "MAX_ENTRIES", 5)
    monkeypatch.setattr(archives, "ANY_GROWTH_BYTES", 10**5)
    monkeypatch.setattr(archives, "MAX_HEADER_BYTES", 10**5)
    data, cause = REFUSED[case]
    filing({"extract": "Out"}).file(world.drop("a.bin", data))
    assert cause in world.warnings[-1] and "Not done: extract to Out/a." in world.warnings[-1]
    assert [name for name in contents(world.root) if not name.startswith(".sorter")] == [
        "Filed/a.bin"
    ]
    assert not (world.root / "Out").exists()
