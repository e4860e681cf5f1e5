"""Files that are probably not worth keeping. Nothing here removes one."""

import contextlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from auto_sorter.files import ready
from auto_sorter.files.item import Item
from auto_sorter.files.paths import is_within, shorten
from auto_sorter.filing.duplicates import unnumbered
from auto_sorter.filing.proposal import Proposal
from auto_sorter.rules.leftovers import STALE_SECONDS, is_leftover
from auto_sorter.senses.formats import DEEP_CHARACTERS
from auto_sorter.senses.kinds import kind_of
from auto_sorter.senses.names import ending_of, fold, split_name
from auto_sorter.storage.database.core import Marks

if TYPE_CHECKING:
    from auto_sorter.filing.parts import Parts

TITLES = {
    "copies": "Identical copies",
    "installers": "Older installers",
    "archives": "Unpacked archives",
    "partials": "Broken-off downloads",
    "empty": "Empty files",
}
# A build's number may follow, as in `1.85.1-1702462158`. Two digits may be those of a processor.
_VERSION = re.compile(r"(?<![\d.])v?(\d{1,4}(?:\.\d{1,5}){1,3}(?:[-+](?:\d{3,}|\d))?)(?!\d)")
_INSTALLER_ENDINGS = ("exe", "appimage")
_SAYS_NO_PROGRAM = re.compile(r"setup|install(er)?|update|x64|x86|amd64|win(dows)?|[\W\d_]")


class Clutter(NamedTuple):
    item: Item
    kind: str  # A key of `TITLES`.
    reason: str
    kept: str = ""  # The path of what makes it needless.


def find_clutter(parts: Parts, proposals: Sequence[Proposal]) -> list[Clutter]:
    """Among these files and the leftovers beside them; each file once."""
    items = [proposal.item for proposal in proposals]
    copies = [
        Clutter(proposal.item, "copies", f"copy of {_near(original, proposal.item)}", original)
        for proposal in proposals
        if (original := proposal.duplicate_of)
    ]
    copied = {copy.item.path for copy in copies}
    originals = [item for item in items if item.path not in copied]
    folders = sorted({os.path.dirname(item.path) for item in items})
    found = (*_older_installers(originals), *_unpacked(parts, originals), *copies)
    return list({c.item.path: c for c in (*found, *_leftovers(parts, folders))}.values())


def _near(path: str, item: Item) -> str:
    folder, name = os.path.split(path)
    return name if folder == os.path.dirname(item.path) else shorten(path)


def _older_installers(items: Iterable[Item]) -> Iterator[Clutter]:
    """Their names must be the same but for the version, so that each system keeps its own."""
    releases = defaultdict(list)
    for item in items:
        ending = ending_of(item.name)
        if kind_of(ending) == "installer" or ending in _INSTALLER_ENDINGS:
            stem = fold(split_name(unnumbered(item.name))[0])
            if (version := _VERSION.search(stem)) and _SAYS_NO_PROGRAM.sub("", stem):
                rest = stem[: version.start()], stem[version.end() :], ending
                releases[rest].append((tuple(map(int, re.findall(r"\d+", version[1]))), item))
    for versions in releases.values():
        latest, newest = max(versions)
        for number, item in versions:
            if number < latest:
                yield Clutter(item, "installers", f"older than {newest.name}", newest.path)


def _unpacked(parts: Parts, items: Iterable[Item]) -> Iterator[Clutter]:
    """A name is no proof: all that the archive lists must be in the folder."""
    for item in items:
        if kind_of(ending_of(item.name)) != "archive" or item.companions:
            continue
        beside = os.path.dirname(item.path)
        folder = os.path.join(beside, split_name(unnumbered(item.name))[0])
        if not os.path.isdir(folder):
            continue
        text = parts.reader.content(item, deep=True).text
        listed = text.splitlines() if len(text) < DEEP_CHARACTERS // 2 else []  # Else maybe cut.
        for base in (folder, beside):
            paths = [os.path.normpath(os.path.join(base, name)) for name in listed]
            if paths and all(is_within(path, folder) and os.path.lexists(path) for path in paths):
                yield Clutter(item, "archives", f"unpacked in {os.path.basename(folder)}", folder)
                break


def _leftovers(parts: Parts, folders: Iterable[str]) -> Iterator[Clutter]:
    store, found = parts.store, []
    for folder in folders:
        with contextlib.suppress(OSError):
            items, held = ready.list_inbox(folder, False, with_partials=True)
            # The empty stand-in of a download is held for as long as its partial file is there.
            found += [i for i in items if is_leftover(i) and (i.stamp.size or i.path not in held)]
    marks = Marks(store.database, found)
    for item in found:
        days = int((store.clock() - item.stamp.modified_ns / 1e9) // STALE_SECONDS)
        is_wanted = marks.of(item) - {"backlog"} or store.settings.ignore.match(item.path)
        if days >= 1 and not is_wanted and not ready.is_being_written(item):
            kind = "partials" if ready.is_partial(item.name) else "empty"
            yield Clutter(item, kind, f"unchanged for {days} day{'s' if days > 1 else ''}")
