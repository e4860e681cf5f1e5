"""The names of what downloaders, editors and desktops leave beside a user's files."""

import re
from collections.abc import Collection

_PARTIAL = re.compile(
    r"\.(crdownload|part|partial|download|opdownload|filepart|part-frag\d+|ytdl"
    r"|aria2|aria2__temp|!qb|!ut|tmp)$",
    re.IGNORECASE,
)
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "icon\r")
_ICLOUD_STUB = re.compile(r"\.(.+)\.icloud", re.DOTALL)
_UNMERGED_VIDEO = re.compile(r"\.temp\.\w+$")
_EDITOR_LOCK = re.compile(r"\.~lock\.(.+)#|\.(.+)\.(?:sw[a-p]|kate-swp)|\.#(.+)|~\$(.+)", re.DOTALL)
_UNMERGED_STREAM = re.compile(r"\.f\d+(?=\.\w+$)")


def is_partial(name: str) -> bool:
    """Whether this is the name of a download in progress."""
    return _PARTIAL.search(name) is not None


def is_passed_over(name: str) -> bool:
    """Whether a file of this name is never listed: it is hidden, or some program's by-product."""
    return (
        name.startswith((".", "~$"))
        or name.endswith("~")
        or name.lower() in _SYSTEM_FILES
        or _UNMERGED_VIDEO.search(name) is not None
    )


def unusual_names(names: list[str]) -> list[str]:
    """Those that may be partial, passed over or a lock. It spares the rest the slower patterns."""
    partial = {
        ending for ending in {name.rpartition(".")[2] for name in names} if is_partial("." + ending)
    }
    return [
        name
        for name in names
        if name[0] in ".~"
        or name[-1] == "~"
        or ".temp." in name
        or name.lower() in _SYSTEM_FILES
        or (partial and name.rpartition(".")[2] in partial)
    ]


def held_names(unusual: Collection[str], names: Collection[str]) -> set[str]:
    """The names that a lock or a partial download beside them marks as in use, or yet to come."""
    held, word_locks = set(), set()
    for name in unusual:
        if stub := _ICLOUD_STUB.fullmatch(name):
            held.add(stub[1])
        elif lock := _EDITOR_LOCK.fullmatch(name):
            held.add(lock[lock.lastindex or 0])
            if lock[4]:
                word_locks.add(lock[4])
        elif partial := _PARTIAL.search(name):
            whole = name[: partial.start()]
            # Firefox writes report.<random>.zip.part beside an empty report.zip.
            held |= {whole, re.sub(r"\.[\w-]{8}(?=\.|$)", "", whole, count=1)}
            if stream := _UNMERGED_STREAM.search(whole):
                video = whole[: stream.start() + 2]
                held.update(other for other in names if other.startswith(video))
    if word_locks:  # Word drops up to two characters from the front of the name.
        held.update(name for name in names if {name[1:], name[2:]} & word_locks)
    return held
