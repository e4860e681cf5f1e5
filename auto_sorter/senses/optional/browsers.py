"""Where a download came from, by the browser's own list of downloads."""

import json
import os
import shutil
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import unquote

from auto_sorter.errors import SorterError
from auto_sorter.senses.origin import host_of

_COPY_PREFIX = "browser-history-"
_STALE_SECONDS = 60
_LARGEST_DATABASE_BYTES = 2**30
_CLOCK_SLACK_SECONDS = 3
_LONGEST_DOWNLOAD_SECONDS = 6 * 3600
_SECONDS_FROM_1601_TO_1970 = 11_644_473_600

_LINUX_CHROMIUMS = (
    "chromium",
    "google-chrome*",
    "microsoft-edge*",
    "BraveSoftware/Brave-Browser*",
    "vivaldi*",
    "opera*",
)
_OTHER_CHROMIUMS = (
    "Chromium",
    "Google/Chrome*",
    "BraveSoftware/Brave-Browser*",
    "Vivaldi",
)

# A name is used again and again, so a finished download must also agree in size and time.
_CHROMIUM_QUERY = """
    SELECT chain.url, tab_url FROM downloads
    LEFT JOIN downloads_url_chains AS chain ON chain.id = downloads.id AND chain_index = 0
    WHERE is_the_file(target_path) AND (state = 0 OR (received_bytes = ? AND end_time >= ?))
    ORDER BY start_time DESC LIMIT 1"""
_FIREFOX_QUERY = """
    WITH notes AS (
        SELECT place_id, name, content, lastModified FROM moz_annos
        JOIN moz_anno_attributes ON moz_anno_attributes.id = anno_attribute_id)
    SELECT url, target.lastModified, result.content FROM notes AS target
    JOIN moz_places ON moz_places.id = target.place_id
    LEFT JOIN notes AS result
        ON result.place_id = target.place_id AND result.name = 'downloads/metaData'
    WHERE target.name = 'downloads/destinationFileURI' AND is_the_file(target.content)
    ORDER BY target.lastModified DESC LIMIT 1"""


def history_host(path: str, scratch: str) -> str | None:
    """The host that a browser says `path` came from. Chromium notes it some seconds late.

    A running browser locks its database, so a private copy is made under `scratch`, and removed.
    """
    _remove_stale_copies(Path(scratch))
    try:
        status = os.stat(path)
    except OSError:
        return None
    databases, failure = _databases()
    for database in databases:
        try:
            if host := _host_in(database, path, status, scratch):
                return host
        except (OSError, ValueError, sqlite3.Error) as error:
            failure = failure or _unreadable(database, error)
    if failure:
        raise failure
    return None


def _unreadable(path: object, error: Exception) -> SorterError:
    remedy = "if this lasts,"
    if isinstance(error, PermissionError) and sys.platform == "darwin":
        remedy = "allow it in System Settings > Privacy & Security > Full Disk Access, or"
    return SorterError(
        f"Cannot read the browser history in {path} ({getattr(error, 'strerror', None) or error});"
        f" {remedy} run `auto-sorter senses browser-history off`."
    )


def _databases() -> tuple[list[Path], SorterError | None]:
    """Those of every profile, the most recently used first; and why some could not be listed."""
    changed, failure = {}, None
    for folder, profiles, name in _places():
        for browser in folder.glob(profiles):
            try:  # `glob` would pass over a folder that it may not list.
                for profile in os.listdir(browser):
                    with suppress(FileNotFoundError, NotADirectoryError):
                        database = browser / profile / name
                        changed[database] = database.stat().st_mtime
            except PermissionError as error:
                failure = failure or _unreadable(browser, error)
            except OSError:
                continue
    return sorted(changed, key=lambda database: -changed[database]), failure


def _places() -> Iterator[tuple[Path, str, str]]:
    """A folder, a pattern for the folders of profiles in it, and the name of their database."""
    home = Path.home()
    if sys.platform == "win32":
        local = Path(os.environ.get("LOCALAPPDATA") or home / "AppData/Local")
        roaming = Path(os.environ.get("APPDATA") or home / "AppData/Roaming")
        for browser in (*_OTHER_CHROMIUMS, "Microsoft/Edge*"):
            yield local, f"{browser}/User Data", "History"
        yield roaming, "Opera Software/*", "History"
        yield roaming, "Mozilla/Firefox/Profiles", "places.sqlite"
    elif sys.platform == "darwin":
        support = home / "Library/Application Support"
        for browser in (*_OTHER_CHROMIUMS, "Microsoft Edge*", "com.operasoftware.Opera*"):
            yield support, browser, "History"
        yield support, "Firefox/Profiles", "places.sqlite"
    else:
        config = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config")
        for browser in _LINUX_CHROMIUMS:
            yield config, browser, "History"
            yield home, f".var/app/*/config/{browser}", "History"
            yield home, f"snap/*/current/.config/{browser}", "History"
            yield home, f"snap/*/common/.config/{browser}", "History"
        yield home, "snap/chromium/common/chromium", "History"
        yield config, "mozilla/firefox", "places.sqlite"
        for prefix in (".", "snap/firefox/common/.", ".var/app/*/.", ".var/app/*/config/"):
            yield home, f"{prefix}mozilla/firefox", "places.sqlite"


def _host_in(database: Path, path: str, status: os.stat_result, scratch: str) -> str | None:
    if database.stat().st_size > _LARGEST_DATABASE_BYTES:
        raise ValueError(f"larger than {_LARGEST_DATABASE_BYTES // 2**30} GiB")
    os.makedirs(scratch, mode=0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=_COPY_PREFIX, dir=scratch) as folder:
        copy = shutil.copyfile(database, os.path.join(folder, database.name))
        for log in ("-wal", "-journal"):  # The latest changes are in these.
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{database}{log}", copy + log)
        with closing(sqlite3.connect(copy)) as connection:
            connection.create_function("is_the_file", 1, lambda place: _is_file(place, path))
            ask = _chromium_addresses if database.name == "History" else _firefox_addresses
            addresses = ask(connection, status.st_size, status.st_mtime - _CLOCK_SLACK_SECONDS)
    return next(filter(None, (host_of(str(address)) for address in addresses)), None)


def _chromium_addresses(history: sqlite3.Connection, size: int, since: float) -> list[object]:
    microseconds = (since + _SECONDS_FROM_1601_TO_1970) * 1e6
    return list(history.execute(_CHROMIUM_QUERY, (size, microseconds)).fetchone() or ())


def _firefox_addresses(history: sqlite3.Connection, size: int, since: float) -> list[object]:
    address, started_us, outcome = history.execute(_FIREFOX_QUERY).fetchone() or (None, 0, None)
    match json.loads(outcome or "{}"):
        case {"fileSize": int(noted_size), "endTime": int(ended_ms)}:
            return [address] if noted_size == size and ended_ms >= since * 1000 else []
    # Firefox does not always note how a download ended.
    return [address] if int(started_us or 0) / 1e6 >= since - _LONGEST_DOWNLOAD_SECONDS else []


def _is_file(place: object, path: str) -> bool:
    """Whether a path or a file address from a history names `path`, also through links."""
    noted = str(place)
    if noted.startswith("file://"):
        noted = unquote(noted.removeprefix("file:///" if sys.platform == "win32" else "file://"))
    try:
        return os.path.basename(noted) == os.path.basename(path) and os.path.samefile(noted, path)
    except OSError, ValueError:
        return False


def _remove_stale_copies(scratch: Path) -> None:
    """Those that a crash has left. A young one may belong to another process."""
    for copy in scratch.glob(f"{_COPY_PREFIX}*"):
        with suppress(OSError):
            if time.time() - copy.lstat().st_mtime > _STALE_SECONDS:
                shutil.rmtree(copy)
