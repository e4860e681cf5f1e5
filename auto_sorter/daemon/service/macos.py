"""A launchd agent."""

import os
import plistlib
import sys
from pathlib import Path

from auto_sorter.daemon.service.entry import entry_name, start_command, write_entry


def install(home: Path) -> str:
    path = _agent_path(home)
    agent = {
        "Label": path.stem,
        "ProgramArguments": start_command(home, sys.executable),
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},  # Back after a crash, but not after `stop`.
        # launchd's own PATH lacks Homebrew, where tesseract is.
        "EnvironmentVariables": {"PATH": os.environ.get("PATH", os.defpath)},
    }
    write_entry(path, plistlib.dumps(agent))
    return f"the launchd agent {path} (macOS may then ask to let Python use your folders)"


def uninstall(home: Path) -> None:
    _agent_path(home).unlink()


def is_installed(home: Path) -> bool:
    return os.path.exists(_agent_path(home))


def _agent_path(home: Path) -> Path:
    return Path.home() / "Library" / "LaunchAgents" / f"local.{entry_name(home)}.plist"
