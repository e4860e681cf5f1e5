import os
import subprocess
import sys
import tempfile
from pathlib import Path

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


@pytest.fixture
def world(user_home):
    from support.world import World

    world = World(user_home)
    yield world
    world.close()


@pytest.fixture
def other_drive(user_home):
    """A folder on another device than the user's home."""
    memory = "/dev/shm"
    if not os.access(memory, os.W_OK) or os.stat(memory).st_dev == user_home.stat().st_dev:
        pytest.skip("needs a second device")
    with tempfile.TemporaryDirectory(dir=memory) as folder:
        yield Path(folder)


@pytest.fixture
def small_drive(user_home):
    """A drive of 1 MB that the test can unplug."""
    point = user_home / "stick"
    point.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", point]
    if sys.platform != "linux" or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount")
    yield point
    subprocess.run(["umount", "-l", point], capture_output=True)
