"""Starting the daemon at login. Each home has an entry of its own."""

import contextlib
import hashlib
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from auto_sorter.errors import SorterError

_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
_LONGEST_RUN_COMMAND = 260
_SYSTEMCTL_SECONDS = 20
# systemd and GLib are stricter about a program's path than about its arguments.
_LAUNCHER = "/usr/bin/env"


def install(home: Path) -> str:
    """Have the daemon started from the next login on. Gives a sentence for the user."""
    with _explained("set up"):
        if sys.platform == "win32":
            entry = _install_run_value(home)
        elif sys.platform == "darwin":
            entry = _install_agent(home)
        elif _systemctl("show-environment") is None:
            entry = _install_unit(home)
        else:
            entry = _install_autostart(home)
    return f"Auto-Sorter will start at login, through {entry}."


def uninstall(home: Path) -> str:
    """Remove what `install` made. A running daemon is left running."""
    if not installed(home):
        return "Auto-Sorter was not set to start at login."
    with _explained("remove"):
        if sys.platform == "win32":
            import winreg

            with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
                winreg.DeleteValue(key, _name(home))
        else:
            _remove_unit(home)
            _autostart_path(home).unlink(missing_ok=True)
            _agent_path(home).unlink(missing_ok=True)
    return "Auto-Sorter will no longer start at login."


def installed(home: Path) -> bool:
    if sys.platform == "win32":
        import winreg

        try:
            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
                return bool(winreg.QueryValueEx(key, _name(home)))
        except OSError:
            return False
    else:
        entries = _unit_path(home), _autostart_path(home), _agent_path(home)
        return any(map(os.path.exists, entries))


def _name(home: Path) -> str:
    place = os.fsencode(os.path.normcase(home.resolve()))
    return f"auto-sorter-{hashlib.sha256(place).hexdigest()[:8]}"


def _command(home: Path, python: str) -> list[str]:
    place = str(home.resolve())
    return [python, "-P", "-m", "auto_sorter", "--home", place, "start", "--foreground"]


def _config_folder() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")


def _unit_path(home: Path) -> Path:
    return _config_folder() / "systemd" / "user" / f"{_name(home)}.service"


def _autostart_path(home: Path) -> Path:
    return _config_folder() / "autostart" / f"{_name(home)}.desktop"


def _agent_path(home: Path) -> Path:
    return Path.home() / "Library" / "LaunchAgents" / f"local.{_name(home)}.plist"


def _install_unit(home: Path) -> str:
    path = _unit_path(home)
    words = " ".join(map(_unit_word, _command(home, sys.executable)))
    _write(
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
    words = " ".join(map(_desktop_word, _command(home, sys.executable)))
    _write(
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


def _install_agent(home: Path) -> str:
    import plistlib

    path = _agent_path(home)
    agent = {
        "Label": path.stem,
        "ProgramArguments": _command(home, sys.executable),
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},  # Back after a crash, but not after `stop`.
        # launchd's own PATH lacks Homebrew, where tesseract is.
        "EnvironmentVariables": {"PATH": os.environ.get("PATH", os.defpath)},
    }
    _write(path, plistlib.dumps(agent))
    return f"the launchd agent {path} (macOS may then ask to let Python use your folders)"


def _install_run_value(home: Path) -> str:
    windowless = Path(sys.executable).with_name("pythonw.exe")
    python = str(windowless) if windowless.exists() else sys.executable
    command = subprocess.list2cmdline(_command(home, python))
    if len(command) > _LONGEST_RUN_COMMAND:
        raise SorterError(
            f"Windows starts no command over {_LONGEST_RUN_COMMAND} characters at login;"
            " install Auto-Sorter, or keep its home, under a shorter path."
        )
    if sys.platform == "win32":
        import winreg

        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
            winreg.SetValueEx(key, _name(home), 0, winreg.REG_SZ, command)
    return rf"the value {_name(home)} in HKEY_CURRENT_USER\{_RUN_KEY}"


def _write(path: Path, entry: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(entry)
    path.chmod(0o644)  # launchd ignores an agent that others can write to.


@contextlib.contextmanager
def _explained(verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SorterError(f"Cannot {verb} the start at login: {error}; check access.") from error
    except ValueError as error:
        raise SorterError(
            "A login entry cannot hold a character in the path of the home or of Python;"
            " choose a plainer path."
        ) from error
