"""A systemd user unit or, without systemd, an XDG autostart entry."""

import os
import re
import subprocess
import sys
from pathlib import Path

from auto_sorter.daemon.service.entry import entry_name, start_command, write_entry
from auto_sorter.errors import SorterError

_SYSTEMCTL_SECONDS = 20
# systemd and GLib are stricter about a program's path than about its arguments.
_LAUNCHER = "/usr/bin/env"


def install(home: Path) -> str:
    has_systemd = _systemctl("show-environment") is None
    return _install_unit(home) if has_systemd else _install_autostart(home)


def uninstall(home: Path) -> None:
    _remove_unit(home)
    _autostart_path(home).unlink(missing_ok=True)


def is_installed(home: Path) -> bool:
    return os.path.exists(_unit_path(home)) or os.path.exists(_autostart_path(home))


def _config_folder() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")


def _unit_path(home: Path) -> Path:
    return _config_folder() / "systemd" / "user" / f"{entry_name(home)}.service"


def _autostart_path(home: Path) -> Path:
    return _config_folder() / "autostart" / f"{entry_name(home)}.desktop"


def _install_unit(home: Path) -> str:
    path = _unit_path(home)
    words = " ".join(map(_unit_word, start_command(home, sys.executable)))
    write_entry(
        path,
        f"[Unit]\nDescription=Auto-Sorter\n\n[Service]\nExecStart={_LAUNCHER} {words}\n"
        "Restart=on-failure\nRestartSec=10\n\n[Install]\nWantedBy=default.target\n".encode(),
    )
    if refusal := _systemctl("enable", path.name):
        path.unlink()
        raise SorterError(f"systemd did not enable {path.name} ({refusal}); try again at a login.")
    _autostart_path(home).unlink(missing_ok=True)
    return f"the systemd user unit {path}"


def _remove_unit(home: Path) -> None:
    path = _unit_path(home)
    if path.exists():
        # What `systemctl disable` does, but it also works where systemd cannot be reached.
        (path.parent / "default.target.wants" / path.name).unlink(missing_ok=True)
        path.unlink()
        _systemctl("daemon-reload")


def _unit_word(word: str) -> str:
    literal = os.fsencode(word).replace(b"%", b"%%").replace(b"$", b"$$")
    escaped = re.sub(rb"""[^ -~]|["'\\]""", lambda byte: b"\\x%02x" % ord(byte[0]), literal)
    return f'"{escaped.decode()}"'


def _systemctl(*arguments: str) -> str | None:
    """None if it worked, else why not."""
    command = ["systemctl", "--user", *arguments]
    try:
        done = subprocess.run(command, capture_output=True, timeout=_SYSTEMCTL_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    if done.returncode == 0:
        return None
    return " ".join(done.stderr.decode(errors="replace").split()) or "no reason given"


def _install_autostart(home: Path) -> str:
    path = _autostart_path(home)
    words = " ".join(map(_desktop_word, start_command(home, sys.executable)))
    write_entry(
        path,
        "[Desktop Entry]\nType=Application\nName=Auto-Sorter\n"
        f"Exec={_LAUNCHER} {words}\nTerminal=false\n".encode(),
    )
    _remove_unit(home)
    return f"the autostart entry {path}"


def _desktop_word(word: str) -> str:
    """Escaped twice, as the specification says: as an argument, then as a line of the file."""
    argument = re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%")
    line = argument.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
    return f'"{line}"'
