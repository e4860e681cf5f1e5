"""Unpacking zip and tar archives, which may have been made to do harm."""

import contextlib
import lzma
import os
import re
import shutil
import stat
import tarfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from compression import zstd
from functools import partial
from typing import IO, NamedTuple

from auto_sorter.errors import SorterError
from auto_sorter.files import system
from auto_sorter.files.entries import is_real_folder, walk
from auto_sorter.files.paths import free_path, is_portable, safe_name, shorten

MAX_ENTRIES = 100_000
MAX_DEPTH = 64
MAX_BYTES = 50 * 10**9
MAX_GROWTH = 100  # Times the archive's own size, once the contents pass ANY_GROWTH_BYTES.
ANY_GROWTH_BYTES = 10**9
MAX_HEADER_BYTES = 10**8
_EXTENDED_HEADERS = (b"x", b"X", b"g", tarfile.GNUTYPE_LONGNAME, tarfile.GNUTYPE_LONGLINK)
_ZIP_ENCRYPTED, _ZIP_UTF8 = 0x1, 0x800
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    EOFError,
    ValueError,
)


class _Refused(Exception):
    """Its text completes "Cannot extract the archive: …"."""


class _Entry(NamedTuple):
    name: str
    kind: int  # stat.S_IFREG, stat.S_IFDIR, or another for a link or device.
    size: int  # Neither library yields more bytes than this.
    modified: float
    is_executable: bool
    open: Callable[[], IO[bytes] | None]


class _BoundedMember(tarfile.TarInfo):
    """tarfile reads an extended header into memory, whatever size it claims."""

    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        if self.type in _EXTENDED_HEADERS and self.size > MAX_HEADER_BYTES:
            raise _Refused(
                f"a header in it passes {MAX_HEADER_BYTES // 10**6} MB. Check its source."
            )
        return super()._proc_member(archive)  # type: ignore[misc, no-any-return]


def unpack(archive: str, folder: str) -> None:
    """Make the folder and fill it, durably. After an error, the caller removes it."""
    try:
        os.mkdir(folder)
        limits = _Limits(archive, folder)
        with contextlib.ExitStack() as stack:
            for entry in _entries(archive, stack):
                limits.count(entry)
                _write(entry, folder, archive)
    except _Refused as refusal:
        raise SorterError(f"Cannot extract {shorten(archive)}: {refusal}") from None
    except NotImplementedError as error:
        raise SorterError(
            f"Cannot extract {shorten(archive)}: its kind of compression is not supported."
            " Unpack it by hand."
        ) from error
    except (*_DAMAGE, OSError) as error:
        if isinstance(error, OSError) and error.errno:  # gzip and bz2 report damage without one.
            raise
        raise SorterError(
            f"Cannot extract {shorten(archive)}: it is damaged or cut short. Download it again."
        ) from error
    for path, status in walk(folder):
        if is_real_folder(status):
            system.sync_folder(path)


class _Limits:
    def __init__(self, archive: str, folder: str) -> None:
        self._entries = self._bytes = 0
        self._most = min(MAX_BYTES, max(ANY_GROWTH_BYTES, MAX_GROWTH * os.path.getsize(archive)))
        self._free = shutil.disk_usage(folder).free

    def count(self, entry: _Entry) -> None:
        self._entries += 1
        self._bytes += entry.size
        if self._entries > MAX_ENTRIES:
            raise _Refused(f"it passes the limit of {MAX_ENTRIES:,} entries. Unpack it by hand.")
        if self._bytes > self._most:
            limit = f"{self._most / 10**9:.3g} GB"
            raise _Refused(f"it passes the limit of {limit} for its size. Unpack it by hand.")
        if self._bytes > self._free:
            raise _Refused("its contents do not fit on the drive. Free some space.")


def _entries(archive: str, stack: contextlib.ExitStack) -> Iterator[_Entry]:
    # Tar comes first, as a tar that holds a zip passes for that zip.
    if os.path.isfile(archive):
        with contextlib.suppress(tarfile.TarError):
            tar = stack.enter_context(tarfile.TarFile.open(archive, tarinfo=_BoundedMember))
            return _tar_entries(tar)
    if zipfile.is_zipfile(archive):
        return _zip_entries(stack.enter_context(zipfile.ZipFile(archive)))
    raise _Refused("it is not a whole zip or tar archive. Unpack it by hand.")


def _tar_entries(archive: tarfile.TarFile) -> Iterator[_Entry]:
    for member in archive:
        kind = stat.S_IFREG if member.isfile() else stat.S_IFDIR if member.isdir() else stat.S_IFLNK
        opener = partial(archive.extractfile, member)
        yield _Entry(
            member.name, kind, member.size, member.mtime, bool(member.mode & 0o100), opener
        )
    if archive.fileobj:
        archive.fileobj.read(1 << 20)  # The checksum of the compression follows the last member.


def _zip_entries(archive: zipfile.ZipFile) -> Iterator[_Entry]:
    for member in archive.infolist():
        if member.flag_bits & _ZIP_ENCRYPTED:
            raise _Refused("it needs a password. Unpack it by hand.")
        name, mode = member.filename, member.external_attr >> 16
        if not member.flag_bits & _ZIP_UTF8:
            with contextlib.suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
                name = name.encode("cp437").decode()
        kind = stat.S_IFDIR if name.endswith(("/", "\\")) else stat.S_IFMT(mode) or stat.S_IFREG
        modified = time.mktime((*member.date_time, 0, 0, -1))
        opener = partial(archive.open, member)
        yield _Entry(name, kind, member.file_size, modified, bool(mode & 0o100), opener)


def _write(entry: _Entry, folder: str, archive: str) -> None:
    if entry.kind not in (stat.S_IFREG, stat.S_IFDIR):
        raise _Refused(f"{entry.name} in it is a link or a device. Unpack it by hand.")
    parts = _parts(entry.name)
    if entry.kind == stat.S_IFDIR:
        _make_folders(folder, parts)
        return
    # An archive may hold a name twice, or two names that this disk takes for one.
    path = free_path(_make_folders(folder, parts[:-1]), parts[-1] if parts else "_")
    permissions = 0o777 if entry.is_executable else 0o666
    source = entry.open()
    assert source is not None
    with source, open(path, "xb", opener=partial(os.open, mode=permissions)) as file:
        shutil.copyfileobj(source, file)
        file.flush()
        system.sync(file.fileno())
    system.native.copy_download_mark(archive, path)
    with contextlib.suppress(OSError, OverflowError, ValueError):
        os.utime(path, (entry.modified, entry.modified))


def _parts(name: str) -> list[str]:
    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]
    if ".." in parts or (parts and re.match(r"[/\\]|[A-Za-z]:[/\\]", name)):
        raise _Refused(f"{name} in it points outside its folder. Do not trust this archive.")
    if len(parts) > MAX_DEPTH:
        raise _Refused(f"it passes the limit of {MAX_DEPTH} nested folders. Unpack it by hand.")
    if os.name == "nt":
        return [part if is_portable(part) else safe_name(part) for part in parts]
    return parts


def _make_folders(top: str, parts: list[str]) -> str:
    folder = os.path.join(top, *parts)
    try:
        os.makedirs(folder, exist_ok=True)
    except FileExistsError, NotADirectoryError:
        clash = "/".join(parts)
        raise _Refused(f"{clash} in it is both a file and a folder. Unpack it by hand.") from None
    return folder
