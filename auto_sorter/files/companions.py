"""Which files in a folder belong together, such as a film and its subtitles.

Each kind of set is a finder in `_FINDERS`. It is given a name with one of its endings, and
yields the ties that this file has to others in the folder.
"""

import functools
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from auto_sorter.files.item import Item
from auto_sorter.senses.kinds import KINDS

_PHOTOS = ("heic", "heif", "jpg", "jpeg", "hif")
_RAWS = ("dng", "cr2", "cr3", "crw", "nef", "nrw", "arw", "orf", "rw2", "raf", "pef", "srw", "raw")
_PICTURES = (*_PHOTOS, *_RAWS, "png", "tif", "tiff", "webp", "avif", "gif", "psd")
_VIDEOS = tuple(sorted(KINDS["video"]))
_SOUNDS = tuple(sorted(KINDS["audio"] | {"ape", "wv", "tta"}))
_DISC_TRACKS = (*_SOUNDS, "bin", "img", "iso")
_MODEL_PARTS = {*_PICTURES, "mtl", "bin", "bmp", "tga", "dds", "exr", "hdr", "ktx2"}
# What browsers append to a saved page's name for its folder, in each of their languages.
_PAGE_FOLDER = re.compile(
    r"(.+)(?:[_.]files|-dateien|-filer|_(?:fichiers|archivos|arquivos|ficheiros|bestanden|file"
    r"|pliki|soubory|elemei|tiedostot|dosyalar|datoteke|fitxers|fajlovi|failid|fails|bylos))",
    re.DOTALL,
)
_CAMERA_NAME = re.compile(r"[a-z_]{3,6}\d{4}|\d{4}-?\d\d-?\d\d[ _-]\d\d")
_LARGEST_LIVE_VIDEO_BYTES = 20 * 2**20
_SUBTITLE_LABEL = re.compile(r"[._][a-z]{2,12}(-[a-z0-9]{2,8})*$")  # en, pt-BR, forced
_MOST_SUBTITLE_LABELS = 3
_TEXTURE_FOLDER = re.compile(r"tex|map|material|image")
_READ_BYTES = 4 * 2**20
ARCHIVE_PART = re.compile(
    r"(?P<stem>.+?)(?:\.part(?P<rar>\d+)\.rar|(?:\.tar)?(?:\.[a-z0-9]{2,4})?\.(?P<split>\d{3}))",
    re.IGNORECASE | re.DOTALL,
)


class Tie(NamedTuple):
    """Names are in lower case."""

    leader: str
    companion: str
    is_by_name: bool = False  # One holds the other's name, so a rename would break the set.


class Set(NamedTuple):
    names: list[str]  # The leader comes first.
    keeps_name: bool


class _Folder:
    """The names in one folder, looked up in lower case."""

    def __init__(self, path: str, names: Collection[str]) -> None:
        self._path = path
        self._names = names

    @functools.cached_property
    def spelling(self) -> dict[str, str]:
        return {name.lower(): name for name in self._names}

    def first(self, stem: str, endings: Iterable[str]) -> str | None:
        names = (f"{stem}.{ending}" for ending in endings)
        return next((name for name in names if name in self.spelling), None)

    def item(self, name: str) -> Item | None:
        return Item.find(os.path.join(self._path, self.spelling[name]))

    def text(self, name: str) -> str:
        """The start of a file, in lower case; empty if it cannot be read."""
        item = self.item(name)
        if item is None or item.is_folder:
            return ""
        try:
            with open(item.path, "rb") as file:
                return file.read(_READ_BYTES).decode(errors="replace").lower()
        except OSError:
            return ""


def _stem(name: str) -> str:
    return name.rpartition(".")[0]


def _ending(name: str) -> str:
    return name.rpartition(".")[2]


_Finder = Callable[[str, _Folder], Iterator[Tie]]


def _sidecar_of(*endings: str) -> _Finder:
    """For a file named as its leader is, with the ending replaced or added to."""

    def find(name: str, folder: _Folder) -> Iterator[Tie]:
        stem = _stem(name)
        is_added = stem in folder.spelling and _ending(stem) in endings
        if leader := stem if is_added else folder.first(stem, endings):
            yield Tie(leader, name)

    return find


def _page_folder(name: str, folder: _Folder) -> Iterator[Tie]:
    found = _PAGE_FOLDER.fullmatch(name)
    if found and (page := folder.first(found[1], ("html", "htm", "xhtml"))):
        item = folder.item(name)
        if item is None or item.is_folder:
            yield Tie(page, name, is_by_name=True)


def _live_video(name: str, folder: _Folder) -> Iterator[Tie]:
    """Not a film and its poster: a phone made the photo, and the video lasts seconds."""
    stem = _stem(name)
    photo = folder.first(stem, _PHOTOS if _CAMERA_NAME.match(stem) else ("heic",))
    if photo:
        video = folder.item(name)
        if video is None or video.stamp.size <= _LARGEST_LIVE_VIDEO_BYTES:
            yield Tie(photo, name)


def _subtitles(name: str, folder: _Folder) -> Iterator[Tie]:
    stem = _stem(name)
    for _ in range(_MOST_SUBTITLE_LABELS + 1):
        if film := folder.first(stem, _VIDEOS):
            yield Tie(film, name)
            return
        stem = _SUBTITLE_LABEL.sub("", stem)


def _numbered_part(name: str, folder: _Folder) -> Iterator[Tie]:
    """`a.part2.rar` or `a.7z.002`, tied to the nearest part before it."""
    if found := ARCHIVE_PART.fullmatch(name):
        start, end = found.span("rar" if found["rar"] else "split")
        number = int(name[start:end])
        for earlier in reversed(range(max(0, number - 10), number)):
            part = f"{name[:start]}{earlier:0{end - start}}{name[end:]}"
            if part in folder.spelling:
                yield Tie(part, name)
                return


def _database_log(name: str, folder: _Folder) -> Iterator[Tie]:
    database = name.rpartition("-")[0]
    if database in folder.spelling:
        item = folder.item(database)
        if item is None or not item.is_folder:
            yield Tie(database, name)


def _shapefile_notes(name: str, folder: _Folder) -> Iterator[Tie]:
    if name.endswith(".shp.xml") and _stem(name) in folder.spelling:
        yield Tie(_stem(name), name)


def _cue_sheet(name: str, folder: _Folder) -> Iterator[Tie]:
    named = re.findall(r'^\W*file +"?(.+?)"? +\w+\s*$', folder.text(name), re.MULTILINE)
    tracks = [
        track for track in named if track in folder.spelling and _ending(track) in _DISC_TRACKS
    ]
    tracks = tracks or [tie.leader for tie in _sidecar_of(*_DISC_TRACKS)(name, folder)]
    if tracks:
        yield from (Tie(tracks[0], other, is_by_name=True) for other in (*tracks[1:], name))


def _obj_model(name: str, folder: _Folder) -> Iterator[Tie]:
    named = re.findall(r"^mtllib +(.+?)\s*$", folder.text(name), re.MULTILINE)
    libraries = [*named, *" ".join(named).split()] or [f"{_stem(name)}.mtl"]
    for library in _model_parts(libraries, folder):
        lines = re.findall(r"^\s*(?:map_\w+|bump|disp|norm) +(.+?)\s*$", folder.text(library), re.M)
        # Options may come before the name, and a name may hold spaces.
        textures = [*lines, *(line.rpartition(" ")[2] for line in lines)]
        for part in (library, *_model_parts(textures, folder)):
            yield Tie(name, part, is_by_name=True)


def _gltf_model(name: str, folder: _Folder) -> Iterator[Tie]:
    from urllib.parse import unquote

    addresses = re.findall(r'"uri"\s*:\s*"([^"]{1,500})"', folder.text(name))
    named = [unquote(address.replace("\\/", "/")).lower() for address in addresses]
    for part in _model_parts(named or [f"{_stem(name)}.bin"], folder):
        yield Tie(name, part, is_by_name=True)


def _model_parts(paths: Iterable[str], folder: _Folder) -> Iterator[str]:
    """What these relative paths lead to. A model cannot claim just any file or folder."""
    for path in dict.fromkeys(paths):
        top, _, rest = path.replace("\\", "/").removeprefix("./").partition("/")
        is_plausible = _TEXTURE_FOLDER.search(top) if rest else _ending(top) in _MODEL_PARTS
        if is_plausible and top in folder.spelling:
            yield top


_FINDERS: dict[str, _Finder] = {
    ending: finder
    for endings, finder in (
        (_RAWS, _sidecar_of(*_PHOTOS)),
        (("xmp", "aae", "pp3", "dop"), _sidecar_of(*_PICTURES, *_VIDEOS)),
        (("mov", "mp4"), _live_video),
        (("srt", "vtt", "ass", "ssa", "sub", "idx", "sup", "smi"), _subtitles),
        (("rar", "000"), _numbered_part),  # 0 stands for any digit.
        (("r00",), _sidecar_of("rar")),
        (("z00",), _sidecar_of("zip")),
        (("shx", "dbf", "prj", "cpg", "sbn", "sbx", "qix", "qpj", "qmd"), _sidecar_of("shp")),
        (("xml",), _shapefile_notes),
        (("cue",), _cue_sheet),
        (("lrc",), _sidecar_of(*_SOUNDS)),
        (("obj",), _obj_model),
        (("gltf",), _gltf_model),
    )
    for ending in endings
}


def _finder_for(ending: str) -> _Finder | None:
    if ending.endswith(("-wal", "-shm", "-journal")):
        return _database_log
    if ending == "files" or _PAGE_FOLDER.fullmatch("." + ending):
        return _page_folder
    return _FINDERS.get(ending) or _FINDERS.get(re.sub("[1-9]", "0", ending))


def find_sets(path: str, names: Collection[str]) -> list[Set]:
    """The sets among the names in a folder. A name need not be on the disk yet."""
    endings = [name.rpartition(".")[2] for name in names]
    finders = {ending: _finder_for(ending.lower()) for ending in set(endings)}
    folder = _Folder(path, names)
    ties = [
        tie
        for name, ending in zip(names, endings, strict=True)
        if (finder := finders[ending])
        for tie in finder(name.lower(), folder)
    ]
    return _joined(sorted(ties), folder)


def _joined(ties: list[Tie], folder: _Folder) -> list[Set]:
    """Ties that share a file make one set, led by a file that is nobody's companion."""
    members_of: dict[str, list[str]] = {}
    for tie in ties:
        ours = members_of.setdefault(tie.leader, [tie.leader])
        theirs = members_of.setdefault(tie.companion, [tie.companion])
        if ours is not theirs:
            larger, smaller = (ours, theirs) if len(ours) >= len(theirs) else (theirs, ours)
            larger += smaller
            members_of.update(dict.fromkeys(smaller, larger))
    companions = {tie.companion for tie in ties}
    named = {tie.companion for tie in ties if tie.is_by_name}
    sets = []
    for members in {id(members): members for members in members_of.values()}.values():
        members.sort(key=lambda name: (name in companions, name))
        sets.append(Set([folder.spelling[name] for name in members], not named.isdisjoint(members)))
    return sets
