"""Paths as the home stores them: from `~`, so that they hold under another user name or system."""

import os


class StoredPaths:
    """Converts in both directions. A path outside the user's folder is stored as it is."""

    def __init__(self) -> None:
        self.user_folder = os.path.realpath(os.path.expanduser("~"))
        self._prefix = os.path.join(self.user_folder, "")

    def stored(self, path: str) -> str:
        below = path.removeprefix(self._prefix)
        if below != path:
            return "~/" + below.replace(os.sep, "/")
        return "~" if path == self.user_folder else path

    def absolute(self, stored: str) -> str:
        if stored.startswith("~/"):
            return self._prefix + stored[2:].replace("/", os.sep)
        return self.user_folder if stored == "~" else stored
