import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import pytest
from support.systems import guard

from auto_sorter.files.scratch import use_as_user_folder
from auto_sorter.files.system import birth_ns

guard.protect_real_folders()
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Other test processes have the other cores.


def pytest_addoption(parser):
    parser.addoption("--share", default="1/1", help="2/3 runs the second of every three tests")


def pytest_collection_modifyitems(config, items):
    share, shares = map(int, config.getoption("share").split("/"))
    items[:] = items[share - 1 :: shares]


@pytest.fixture(autouse=True)
def user_home(tmp_path_factory):
    """Every test has a home folder of its own, and no desktop."""
    home = tmp_path_factory.mktemp("user").resolve()
    with mock.patch.dict(os.environ):
        for name in list(os.environ):
            if name.startswith(("AUTO_SORTER_", "DBUS_")) or name.endswith("DISPLAY"):
                del os.environ[name]
        use_as_user_folder(str(home))
        guard.require_inside(home)
        yield home


@pytest.fixture
def world(user_home):
    from support.world import World

    world = World(user_home)
    yield world
    world.close()


def device_of(folder):
    return folder.drive, folder.stat().st_dev  # Under Wine, only the letter tells drives apart.


@pytest.fixture
def other_drive(user_home):
    """A folder on another device than the user's home. TEST_OTHER_DRIVE says where."""
    drive = os.environ.get("TEST_OTHER_DRIVE", "/dev/shm")
    if not os.access(drive, os.W_OK) or device_of(Path(drive)) == device_of(user_home):
        pytest.skip("needs a second device in TEST_OTHER_DRIVE")
    with tempfile.TemporaryDirectory(dir=drive) as folder:
        yield Path(folder).resolve()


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


@pytest.fixture
def caseless_drive(user_home, tmp_path):
    """A folder on a real disk that ignores case: the system's own, or on Linux an exFAT image."""
    point = user_home / "caseless"
    point.mkdir()
    if (user_home / "CASELESS").exists():
        yield point
        return
    image = tmp_path / "exfat.img"
    with open(image, "wb") as file:
        file.truncate(32 * 2**20)
    try:
        for command in (
            ["mkfs.exfat", image],
            ["mount", "-t", "exfat-fuse", "-o", "loop", image, point],
        ):
            subprocess.run(command, capture_output=True, check=True)
    except OSError, subprocess.CalledProcessError:
        pytest.skip("needs exfatprogs, exfat-fuse and the right to mount")
    yield point
    subprocess.run(["umount", "-l", point], capture_output=True)


@pytest.fixture
def symlinks(tmp_path):
    """For tests that make symbolic links."""
    link = tmp_path / "trial link"
    try:
        link.symlink_to(tmp_path)
        link.unlink()  # Wine reports success without making one.
    except OSError:
        pytest.skip("needs symbolic links, which Wine lacks and Windows allows in Developer Mode")


@pytest.fixture
def creation_times(tmp_path):
    """For tests in which a filed file is edited in place, and must still be known."""
    file = tmp_path / "trial file"
    file.touch()
    born = birth_ns(str(file))
    os.utime(file, (time.time() + 60,) * 2)
    if birth_ns(str(file)) != born:
        pytest.skip("needs creation times; Wine gives the time of the last write instead")
