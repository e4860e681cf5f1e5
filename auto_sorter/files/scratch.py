"""Making a scratch folder stand in for the user's own, for `demo` and the tests."""

import os
from collections.abc import MutableMapping

# Windows finds these without regard to USERPROFILE. platformdirs lets each be overridden.
_WINDOWS_FOLDERS = {
    "APPDATA": "AppData/Roaming",
    "LOCAL_APPDATA": "AppData/Local",
    "DESKTOPDIRECTORY": "Desktop",
    "DOWNLOADS": "Downloads",
    "PERSONAL": "Documents",
    "MYMUSIC": "Music",
    "MYPICTURES": "Pictures",
    "MYVIDEO": "Videos",
}


def use_as_user_folder(folder: str, environment: MutableMapping[str, str] = os.environ) -> None:
    """From now on `~`, Downloads, Documents, the trash and the default home lie in this folder."""
    for name in list(environment):
        if name.startswith("XDG_") or name == "AUTO_SORTER_HOME":
            del environment[name]
    environment["HOME"] = environment["USERPROFILE"] = folder
    for name, below in _WINDOWS_FOLDERS.items():
        environment[f"WIN_PD_OVERRIDE_{name}"] = os.path.join(folder, *below.split("/"))
    environment["APPDATA"] = environment["WIN_PD_OVERRIDE_APPDATA"]
    environment["LOCALAPPDATA"] = environment["WIN_PD_OVERRIDE_LOCAL_APPDATA"]
