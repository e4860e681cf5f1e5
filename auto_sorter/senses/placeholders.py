"""Files whose contents are in the cloud: opening one would download it."""

import os

_MACOS_DATALESS = 0x40000000
_WINDOWS_OFFLINE = 0x1000
_WINDOWS_RECALL_ON_OPEN = 0x40000
_WINDOWS_RECALL_ON_DATA_ACCESS = 0x400000
_WINDOWS_REMOTE = _WINDOWS_OFFLINE | _WINDOWS_RECALL_ON_OPEN | _WINDOWS_RECALL_ON_DATA_ACCESS


def is_placeholder(name: str, status: os.stat_result) -> bool:
    """Whether a file with this name and `lstat` result only stands in for its contents."""
    return bool(
        name.endswith((".icloud", ".nextcloud", ".owncloud"))
        or getattr(status, "st_flags", 0) & _MACOS_DATALESS
        or getattr(status, "st_file_attributes", 0) & _WINDOWS_REMOTE
    )
