"""Which files make one item, and what they are called when they move."""

import os

import pytest

from auto_sorter.files import ready
from auto_sorter.files.item import Item
from auto_sorter.files.targets import free_names

TEXTS = {
    "chair.obj": "# a model\nmtllib shared materials.mtl\nv 0 0 0\n",
    "shared materials.mtl": "newmtl a\n  map_Kd -s 1 1 1 Oak.png\nbump textures\\bump.png\n",
    "scene.gltf": '{"buffers": [{"uri": "data%20one.bin"}], "images": [{"uri": "tax.pdf"}]}',
    "Live.cue": '\ufeffFILE "01 Intro.flac" WAVE\r\nFILE "02 Outro.flac" WAVE\r\n',
}
# The leader comes first.
RENAMED_TOGETHER = [
    ["IMG_0042.HEIC", "IMG_0042.AAE", "IMG_0042.MOV"],
    ["DSC01234.JPG", "DSC01234.ARW", "DSC01234.ARW.xmp"],
    ["beach.cr2", "beach.xmp"],
    ["Film.2019.1080p.mkv", "Film.2019.1080p.en.forced.srt", "Film.2019.1080p.pt-BR.vtt"],
    ["backup.part01.rar", "backup.part02.rar", "backup.part04.rar"],
    ["disk.7z.001", "disk.7z.002"],
    ["photos.zip", "photos.z01", "photos.z02"],
    ["old.rar", "old.r00"],
    ["notes.sqlite", "notes.sqlite-shm", "notes.sqlite-wal"],
    ["roads.shp", "roads.dbf", "roads.prj", "roads.shp.xml", "roads.shx"],
]
NEVER_RENAMED = [
    ["Recipe v1.2.html", "Recipe v1.2_files/a.png"],
    ["Seite.htm", "Seite-Dateien/a.png"],
    ["chair.obj", "Oak.png", "shared materials.mtl", "textures/bump.png"],
    ["scene.gltf", "data one.bin"],
    ["01 Intro.flac", "02 Outro.flac", "Live.cue"],
    ["album.ape", "album.cue"],
]
STRANGERS = [
    *("report.pdf", "report.docx", "report.xml", "report.dbf", "tax.pdf", "tax.xmp"),
    *("trailer.jpg", "trailer.mp4", "song.mp3", "song.txt", "logo.png", "logo.jpg", "logo.svg"),
    *("a.zip", "a.rar", "lone.srt", "site.html", "site/a.png", "travel/a.png", "travel-journal"),
    *("Film.2019.1080p.2.srt", "disk.zip.003"),
]


def drop(world, names):
    for name in names:
        world.drop(name, TEXTS.get(name))
    return [name.partition("/")[0] for name in names]


def names_of(item):
    return [member.name for member in item.members]


def only_item(world):
    [item], _ = ready.list_inbox(str(world.inbox), recursive=False)
    return item


def test_every_set_is_found_and_strangers_stay_single(world):
    expected = [(drop(world, names), False) for names in RENAMED_TOGETHER]
    expected += [(drop(world, names), True) for names in NEVER_RENAMED]
    expected += [([name], False) for name in drop(world, STRANGERS)]
    items, held = ready.list_inbox(str(world.inbox), recursive=False)
    assert sorted((names_of(item), item.keeps_name) for item in items) == sorted(expected)
    assert held == set()


def test_any_member_leads_to_the_whole_set(world):
    names = drop(world, RENAMED_TOGETHER[0])
    for name in names:
        assert names_of(ready.with_companions(Item.at(str(world.inbox / name)))) == names


def test_a_recursive_inbox_keeps_page_folders_and_packages_whole(world):
    drop(world, ["sub/a.html", "sub/a_files/b.png", "Song.band/Media/a.wav", "code/.git/HEAD"])
    drop(world, ["code/main.c", "Photo Booth Library/Pictures/a.jpg"])
    items, _ = ready.list_inbox(str(world.inbox), recursive=True)
    assert sorted(map(names_of, items)) == [["Song.band"], ["a.html", "a_files"]]


@pytest.mark.parametrize(
    "names",
    [
        ["a.part1.rar", "a.part2.rar.crdownload"],
        ["a.part1.rar", "Unconfirmed 4711.crdownload"],
        ["film.srt", "film.mkv.part"],
        ["page_files/a.png", "page.html.crdownload"],
        ["IMG_0001.HEIC", ".IMG_0001.MOV.icloud"],
    ],
)
def test_a_set_waits_for_a_member_that_is_yet_to_come(world, names):
    drop(world, names)
    [item], held = ready.list_inbox(str(world.inbox), recursive=False)
    assert item.path in held and ready.is_held(item)


def test_a_set_waits_for_a_companion_that_is_being_written(world, monkeypatch):
    monkeypatch.setattr(ready, "QUIET_SECONDS", 0)
    drop(world, ["a.db", "a.db-wal"])
    item = only_item(world)
    with open(world.inbox / "a.db-wal", "ab"):
        assert ready.is_being_written(item) and ready.settle([item]) == []
    assert ready.settle([item]) == [item]


@pytest.mark.parametrize(
    ("names", "new_name", "expected"),
    [
        (["a.JPG", "a.CR2", "a.JPG.xmp"], "b.jpg", ["b (2).jpg", "b (2).CR2", "b (2).jpg.xmp"]),
        (["a.mkv", "a.en.srt"], "b.c.mkv", ["b.c (2).mkv", "b.c (2).en.srt"]),
        (["a.part1.rar", "a.part2.rar"], "b.rar", ["b (2).part1.rar", "b (2).part2.rar"]),
        (["a.7z.001", "a.7z.002"], "a.7z.001", ["a (2).7z.001", "a (2).7z.002"]),
        (["a.db", "a.db-wal"], "b.db", ["b (2).db", "b (2).db-wal"]),
        (["a.html", "a_files/x"], "b.html", ["a (2)/a.html", "a (2)/a_files"]),
    ],
)
def test_one_taken_name_numbers_the_whole_set(world, names, new_name, expected):
    drop(world, names)
    item = only_item(world)
    world.put(world.documents / free_names(str(world.documents), item, new_name)[-1])
    assert free_names(str(world.documents), item, new_name) == list(map(os.path.normpath, expected))


def test_a_long_name_is_cut_alike_for_all(world):
    drop(world, ["a.mkv", "a.english.srt"])
    film, subtitles = free_names(str(world.documents), only_item(world), "é" * 125 + ".mkv")
    assert film.removesuffix(".mkv") == subtitles.removesuffix(".english.srt")
    assert 250 < len(subtitles.encode()) <= 255
