"""The host that a download came from, as the downloader marked it on the file."""

import os
import re
import sys

_LONGEST_MARK_BYTES = 65536
_HOST = r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}|[0-9a-f]*:[0-9a-f:.]+"
_LONGEST_HOST = 253


def origin_host(path: str) -> str | None:
    """Only the host is given: the rest of an address often holds a token."""
    try:
        addresses = _marked_addresses(path)
    except OSError:
        return None
    return next(filter(None, map(host_of, addresses)), None)


def host_of(address: str) -> str | None:
    """The host of a web address, in lower case and without `www.`; None if it has no valid one."""
    from urllib.parse import urlsplit

    try:
        parts = urlsplit(address.strip("\0 ").removeprefix("blob:"))
        host = (parts.hostname or "").rstrip(".").encode("idna").decode().removeprefix("www.")
    except ValueError:
        return None
    if parts.scheme not in ("http", "https", "ftp", "ftps") or len(host) > _LONGEST_HOST:
        return None
    return host if re.fullmatch(_HOST, host) else None


def addresses_in_zone_identifier(mark: bytes) -> list[str]:
    """The source and the referrer in the stream that Windows keeps beside a download."""
    text = mark.decode(errors="replace")
    return [url for key in ("HostUrl", "ReferrerUrl") for url in re.findall(rf"{key}=(\S+)", text)]


def addresses_in_where_froms(mark: bytes) -> list[str]:
    """The source and the referrer in the property list that macOS keeps on a download."""
    import plistlib

    try:
        return [address for address in plistlib.loads(mark) if isinstance(address, str)]
    except Exception:  # plistlib raises many kinds on damaged input.
        return []


if sys.platform == "win32":

    def _marked_addresses(path: str) -> list[str]:
        from auto_sorter.senses.placeholders import is_placeholder

        if is_placeholder(path, os.lstat(path)):
            return []
        with open(os.path.abspath(path) + ":Zone.Identifier", "rb") as stream:
            return addresses_in_zone_identifier(stream.read(_LONGEST_MARK_BYTES))

elif sys.platform == "darwin":

    def _marked_addresses(path: str) -> list[str]:
        import ctypes

        no_follow = 1
        mark = ctypes.create_string_buffer(_LONGEST_MARK_BYTES)
        getxattr = ctypes.CDLL(None).getxattr
        getxattr.restype = ctypes.c_ssize_t
        name, room = b"com.apple.metadata:kMDItemWhereFroms", ctypes.c_size_t(len(mark))
        size = getxattr(os.fsencode(path), name, mark, room, 0, no_follow)
        return addresses_in_where_froms(mark.raw[:size]) if size > 0 else []

else:

    def _marked_addresses(path: str) -> list[str]:
        present = os.listxattr(path, follow_symlinks=False)
        return [
            os.getxattr(path, name, follow_symlinks=False).decode(errors="replace")
            for name in ("user.xdg.origin.url", "user.xdg.referrer.url")
            if name in present
        ]
