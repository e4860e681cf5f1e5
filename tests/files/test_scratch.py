"""The guard that keeps the tests out of real folders does fire."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.systems import guard


def test_a_default_folder_outside_the_scratch_folder_is_noticed(user_home, tmp_path, monkeypatch):
    for name in ("HOME", "WIN_PD_OVERRIDE_DOWNLOADS"):
        monkeypatch.setenv(name, str(tmp_path))
    with pytest.raises(AssertionError, match="would reach real folders"):
        guard.require_inside(user_home)


def test_touching_a_protected_folder_fails_first(world, tmp_path):
    """To the child, this test's scratch Downloads is the real one."""
    code = (
        "import os, sys; from support.systems import guard; guard.protect_real_folders();"
        " os.remove(sys.argv[1])"
    )
    file = world.drop("precious.txt")
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    command, tests = [sys.executable, "-c", code, file], Path(__file__).parent.parent
    result = subprocess.run(command, cwd=tests, env=environment, capture_output=True)
    assert b"reached a real folder" in result.stderr and file.exists()
