"""Which drive a folder is on, whether that drive is there, and whether others see the folder."""

import os
import re
import sys
from collections.abc import Collection

from auto_sorter.files.paths import ancestors, is_within

# Desktops mount removable drives right below these.
_MOUNT_AREA = re.compile(r"/Volumes|/mnt|/media|/run/media(/[^/]+)?")
_NETWORK_TYPES = ("nfs", "cifs", "smb", "afp", "webdav", "9p", "fuse.", "vboxsf", "virtiofs")
_SYNCED_NAME = re.compile(
    r"(dropbox|onedrive|google ?drive|my drive|nextcloud|owncloud|icloud ?drive)\b.*"
    r"|mobile documents|cloudstorage|public|shared",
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
    expected = {*known_mounts, *_mount_table("/etc/fstab")}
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


def _mount_table(table: str) -> dict[str, str]:
    """Mount points and their file system types, from a file in the format of fstab."""
    try:
        with open(table, errors="surrogateescape") as lines:
            rows = [line.split() for line in lines if not line.startswith("#")]
    except OSError:
        return {}
    return {row[1].replace(r"\040", " "): row[2] for row in rows if len(row) > 2}


def is_network_share(folder: str) -> bool:
    """Changes that other machines make to such a folder raise no events here."""
    folder = os.path.realpath(folder)
    if sys.platform == "win32":
        return folder.startswith("\\\\")  # realpath turns a mapped letter into its UNC path.
    if sys.platform == "darwin":
        import subprocess

        listing = os.fsdecode(subprocess.run(["/sbin/mount"], capture_output=True).stdout)
        types: dict[str, str] = dict(re.findall(r" on (.+) \((\w+)", listing))
    else:
        types = _mount_table("/proc/self/mounts")
    nearest = max((point for point in types if is_within(folder, point)), key=len, default="")
    return types.get(nearest, "").startswith(_NETWORK_TYPES)


def is_risky(source: str, folder: str) -> bool:
    """Whether a move goes to another device, or to where other machines or people see it."""
    places = ancestors(os.path.realpath(folder))
    existing = next((place for place in places if os.path.exists(place)), None)
    if existing is None or os.stat(existing).st_dev != os.lstat(source).st_dev:
        return True
    return any(
        _SYNCED_NAME.fullmatch(os.path.basename(place))
        or any(os.path.lexists(os.path.join(place, marker)) for marker in _SYNC_MARKERS)
        for place in places
        if not is_within(source, place)
    )
