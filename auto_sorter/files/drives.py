"""Which drive a folder is on, whether that drive is there, and whether others see the folder."""

import os
import re
from collections.abc import Collection

from auto_sorter.files import system
from auto_sorter.files.mounts import read_mount_table
from auto_sorter.files.paths import ancestors, is_within

# Desktops mount removable drives right below these.
_MOUNT_AREA = re.compile(r"/Volumes|/mnt|/media|/run/media(/[^/]+)?")
_SYNCED_NAME = re.compile(
    r"(dropbox|onedrive|google ?drive|my drive|nextcloud|owncloud|icloud ?drive)\b.*"
    r"|mobile documents|cloudstorage|public|shared|box sync|mega|megasync|pcloud ?drive"
    r"|seafile|synology ?drive|proton ?drive|tresorit",
    re.IGNORECASE,
)
_SYNC_MARKERS = (".stfolder", ".dropbox", ".sync")


def mount_point(folder: str) -> str | None:
    """Where the drive that holds this folder is mounted; None for the system's own."""
    places = ancestors(os.path.realpath(folder))[:-1]
    return next((place for place in places if os.path.ismount(place)), None)


def absent_drive(folder: str, known_mounts: Collection[str]) -> str | None:
    """The unplugged drive that this folder is on, if any."""
    places = ancestors(os.path.realpath(folder))
    if not os.path.exists(places[-1]):
        return places[-1]
    for link in ancestors(folder):
        if os.path.islink(link) and not os.path.exists(link):
            return link
    if os.path.isdir(folder) and not _is_bare(folder):
        return None
    expected = {*known_mounts, *read_mount_table("/etc/fstab")}
    for place in places[:-1]:
        if os.path.ismount(place):
            break
        if (place in expected or _is_in_mount_area(place)) and _is_bare(place):
            return place
    return None


def _is_in_mount_area(place: str) -> bool:
    parent = os.path.dirname(place)
    own_area = "/media/" + os.path.basename(os.path.expanduser("~"))
    return parent == own_area or _MOUNT_AREA.fullmatch(parent) is not None


def _is_bare(place: str) -> bool:
    try:
        with os.scandir(place) as entries:
            return next(entries, None) is None
    except OSError as error:
        return isinstance(error, FileNotFoundError)


def is_network_share(folder: str) -> bool:
    """Changes that other machines make to such a folder raise no events here."""
    return system.native.is_network_share(os.path.realpath(folder))


def is_shared(source: str, folder: str) -> bool:
    """Whether a move shows the file to machines or people that could not see it before."""
    is_synced = any(
        _SYNCED_NAME.fullmatch(os.path.basename(place))
        or any(os.path.lexists(os.path.join(place, marker)) for marker in _SYNC_MARKERS)
        for place in ancestors(os.path.realpath(folder))
        if not is_within(source, place)
    )
    return is_synced or (_is_other_device(source, folder) and is_network_share(folder))


def is_risky(source: str, folder: str) -> bool:
    """Whether a move goes to another device, or to where other machines or people see it."""
    return _is_other_device(source, folder) or is_shared(source, folder)


def _is_other_device(source: str, folder: str) -> bool:
    existing = next(filter(os.path.exists, ancestors(os.path.realpath(folder))), None)
    return existing is None or os.stat(existing).st_dev != os.lstat(source).st_dev
