import os

import pytest


@pytest.fixture(autouse=True)
def user_home(tmp_path_factory, monkeypatch):
    """Every test has a home folder of its own, and no desktop."""
    home = tmp_path_factory.mktemp("user").resolve()
    for name in list(os.environ):
        if name.startswith(("XDG_", "AUTO_SORTER_", "DBUS_")) or name.endswith("DISPLAY"):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    return home
