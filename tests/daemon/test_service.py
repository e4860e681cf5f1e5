import json
import os
import plistlib
import shutil
import subprocess
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from support import samples
from support.world import eventually

from auto_sorter.daemon import service
from auto_sorter.daemon.service import windows
from auto_sorter.errors import SorterError

ODD = 'my "home" 100%f $HOME `x` it\'s \\ é;\nExecStartPre=x'
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def arguments(home):
    return ["-P", "-m", "auto_sorter", "--home", str(home), "start", "--foreground"]


@pytest.fixture
def systemctl(tmp_path, monkeypatch):
    """Installs a stand-in that refuses the given verbs, and gives the file of its calls."""

    def stand_in(*refused):
        calls = tmp_path / "calls"
        source = (
            f"print(*sys.argv[1:], file=open({str(calls)!r}, 'a'))\n"
            f"sys.exit('refused' if sys.argv[2] in {refused} else 0)"
        )
        samples.program(tmp_path / "bin", "systemctl", source, monkeypatch)
        return calls

    return stand_in


@on_linux
def test_each_home_gets_one_enabled_unit(systemctl, user_home):
    calls = systemctl()
    first, second = user_home / "first", user_home / "second"
    for home in (first, first, second):
        assert "systemd" in service.install(home)
    units = list(user_home.glob(".config/systemd/user/*.service"))
    assert len(units) == 2
    assert all(f"--user enable {unit.name}" in calls.read_text() for unit in units)
    assert "no longer" in service.uninstall(first)
    assert (service.installed(first), service.installed(second)) == (False, True)
    assert "was not" in service.uninstall(first)


@on_linux
@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_reads_an_odd_path_as_one_argument(systemctl, user_home, tmp_path):
    systemctl()
    service.install(user_home / ODD)
    (unit,) = user_home.glob(".config/systemd/user/*.service")
    done = subprocess.run(
        ["systemd-analyze", "--user", "verify", unit],
        env=os.environ | {"XDG_RUNTIME_DIR": str(tmp_path), "SYSTEMD_LOG_LEVEL": "debug"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0
    (line,) = [line for line in done.stdout.splitlines() if "Command Line:" in line]
    # systemd prints it quoted for a shell, and halves `$$` only when it runs it.
    shown = r"""/my \"home\" 100%f \$\$HOME \`x\` it's \\ é;\nExecStartPre=x" start --foreground"""
    assert line.endswith(shown)


@on_linux
def test_a_unit_that_systemd_refuses_is_not_left(systemctl, user_home):
    systemctl("enable")
    with pytest.raises(SorterError, match="refused"):
        service.install(user_home)
    assert not service.installed(user_home)


@on_linux
@pytest.mark.skipif(not shutil.which("gio"), reason="needs GLib's gio")
def test_without_systemd_an_autostart_entry_runs_the_command(
    systemctl, user_home, tmp_path, monkeypatch
):
    systemctl("show-environment")
    call = tmp_path / "call.json"
    source = f"json.dump(sys.argv[1:], open({str(call)!r}, 'w'))"
    python = samples.program(tmp_path / "it's 5%", "python", source, monkeypatch)
    monkeypatch.setattr(sys, "executable", str(python))
    home = user_home / ODD
    assert "autostart" in service.install(home)
    (entry,) = user_home.glob(".config/autostart/*.desktop")
    subprocess.run(["gio", "launch", entry], check=True)
    eventually(lambda: call.exists() and call.read_text().endswith("]"))
    assert json.loads(call.read_text()) == arguments(home)
    service.uninstall(home)
    assert not entry.exists()


@on_linux
def test_what_cannot_be_written_is_one_line(systemctl, user_home):
    systemctl("show-environment")
    with pytest.raises(SorterError, match="plainer path"):
        service.install(user_home / "caf\udce9")
    (user_home / ".config").write_text("a file")
    with pytest.raises(SorterError, match="Cannot set up"):
        service.install(user_home)


def test_macos_gets_an_agent_that_stays_stopped_after_stop(user_home, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    home = user_home / "R&D home"
    service.install(home)
    (path,) = user_home.glob("Library/LaunchAgents/*.plist")
    agent = plistlib.loads(path.read_bytes())
    assert agent["ProgramArguments"] == [sys.executable, *arguments(home)]
    assert (agent["Label"], agent["KeepAlive"]) == (path.stem, {"SuccessfulExit": False})
    service.uninstall(home)
    assert not service.installed(home)


def test_windows_gets_a_windowless_run_value(user_home, monkeypatch):
    values = {}

    def query(key, name):
        if name not in values:
            raise FileNotFoundError
        return values[name], 1

    registry = SimpleNamespace(
        HKEY_CURRENT_USER=None,
        REG_SZ=1,
        CreateKey=lambda *_: nullcontext(),
        OpenKey=lambda *_: nullcontext(),
        SetValueEx=lambda key, name, _, kind, value: values.update({name: value}),
        DeleteValue=lambda key, name: values.pop(name),
        QueryValueEx=query,
    )
    (user_home / "pythonw.exe").touch()
    # The scratch folder's own path, which may be long, is in the command twice.
    monkeypatch.setattr(windows, "_LONGEST_RUN_COMMAND", 2 * len(str(user_home)) + 150)
    monkeypatch.setitem(sys.modules, "winreg", registry)
    monkeypatch.setattr(sys, "executable", str(user_home / "python.exe"))
    monkeypatch.setattr(sys, "platform", "win32")
    home = user_home / "a b"
    service.install(home)
    (command,) = values.values()
    assert "pythonw.exe" in command
    assert command.endswith(f'--home "{home}" start --foreground')
    assert service.installed(home)
    service.uninstall(home)
    assert not service.installed(home)
    with pytest.raises(SorterError, match="shorter path"):
        service.install(user_home / ("long" * 50))
