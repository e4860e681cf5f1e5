"""Which drive a folder is on, whether that drive is there, and whether others see the folder."""

import contextlib
import itertools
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
    devices = {}
    for place in ancestors(os.path.realpath(folder)):
        with contextlib.suppress(OSError):
            devices[place] = os.stat(place).st_dev
    steps_up = itertools.pairwise(devices)
    return next((place for place, above in steps_up if devices[place] != devices[above]), None)


def absent_drive(folder: str, known_mounts: Collection[str]) -> str | None:
    """The unplugged drive that this folder is on, if any."""
    places = ancestors(folder)
    nearest = next(filter(os.path.lexists, places), places[-1])
    if not os.path.exists(nearest):  # A dangling link, or a drive letter.
        return nearest
    # Only a folder that is missing or empty can be waiting for its drive.
    real = os.path.realpath(nearest)
    missing = places[: places.index(nearest)]
    bare = [os.path.join(real, place[len(nearest) :].lstrip(os.sep)) for place in missing]
    if _is_bare(real) and not os.path.ismount(real):
        bare.append(real)
    expected = {*known_mounts, *read_mount_table("/etc/fstab")} if bare else ()
    return next((place for place in bare if place in expected or _is_in_mount_area(place)), None)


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
