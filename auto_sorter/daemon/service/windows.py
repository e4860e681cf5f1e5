"""A value in the registry's Run key."""

import importlib
import subprocess
import sys
from pathlib import Path
from typing import Any

from auto_sorter.daemon.service.entry import entry_name, start_command
from auto_sorter.errors import SorterError

_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
_LONGEST_RUN_COMMAND = 260


def install(home: Path) -> str:
    windowless = Path(sys.executable).with_name("pythonw.exe")
    python = str(windowless) if windowless.exists() else sys.executable
    command = subprocess.list2cmdline(start_command(home, python))
    if len(command) > _LONGEST_RUN_COMMAND:
        raise SorterError(
            f"Windows starts no command over {_LONGEST_RUN_COMMAND} characters at login;"
            " install Auto-Sorter, or keep its home, under a shorter path."
        )
    winreg = _winreg()
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
        winreg.SetValueEx(key, entry_name(home), 0, winreg.REG_SZ, command)
    return rf"the value {entry_name(home)} in HKEY_CURRENT_USER\{_RUN_KEY}"


def uninstall(home: Path) -> None:
    winreg = _winreg()
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
        winreg.DeleteValue(key, entry_name(home))


def is_installed(home: Path) -> bool:
    winreg = _winreg()
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
            return bool(winreg.QueryValueEx(key, entry_name(home)))
    except OSError:
        return False


def _winreg() -> Any:
    """Imported on use, as only Windows has it."""
    return importlib.import_module("winreg")
