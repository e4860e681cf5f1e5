"""A real notification server, dunst, on a private bus and screen.

Import the fixture with `from support.desktop import desktop`. It sets the variables that lead to
it, for the test and for the processes that the test starts.
"""

import json
import os
import shutil
import subprocess
from contextlib import ExitStack

import pytest

from support.world import eventually

_PROGRAMS = ("Xvfb", "dbus-daemon", "dunst", "dunstctl", "dbus-send")
_BUS = """<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
</policy></busconfig>"""


class Desktop:
    def __init__(self, folder):
        self._folder = folder
        self._server = None

    def start_server(self):
        settings = self._folder / "dunstrc"
        menu = self._folder / "menu"
        menu.write_text('#!/bin/sh\ncd "${0%/*}"\ngrep -m1 -F -f choice\nsleep 0.1\n: >chosen\n')
        menu.chmod(0o755)
        settings.write_text(
            f"[global]\nmarkup = full\nstack_duplicates = false\nhistory_length = 0\n"
            f"dmenu = {menu}\n[urgency_normal]\ntimeout = 0\n"
        )
        self._server = subprocess.Popen(["dunst", "-config", settings], stderr=subprocess.DEVNULL)
        eventually(lambda: self._control("count", check=False).startswith(" "))

    def stop_server(self):
        self._server.kill()
        self._server.wait()

    def count(self):
        """How many notifications are on the screen."""
        return int(self._control("count", "displayed"))

    def press(self, label):
        """Wait for a notification, and press the button with this label on the top one."""
        eventually(self.count)
        (self._folder / "choice").write_text(f"#{label} ")
        (self._folder / "chosen").unlink(missing_ok=True)
        self._control("context")
        # dunst's menu, unlike a click, leaves the notification on the screen.
        eventually((self._folder / "chosen").exists)
        self._control("close")

    def click(self):
        """Wait for a notification, and click on the top one."""
        eventually(self.count)
        self._control("action", "0")

    def dismiss(self):
        """Close all notifications. Gives title and body of every one so far, oldest first."""
        self._control("close-all")
        history = json.loads(self._control("history"))["data"][0]
        history.sort(key=lambda entry: entry["id"]["data"])
        return [(entry["summary"]["data"], entry["body"]["data"]) for entry in history]

    def _control(self, *arguments, check=True):
        command = ["dunstctl", *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=check).stdout


@pytest.fixture
def desktop(tmp_path_factory, monkeypatch, user_home):
    if missing := [program for program in _PROGRAMS if not shutil.which(program)]:
        pytest.skip(f"needs {', '.join(missing)}")
    folder = tmp_path_factory.mktemp("desktop")
    (folder / "bus.conf").write_text(_BUS)
    with ExitStack() as running:

        def first_line_of(*command):
            process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
            running.enter_context(process)
            running.callback(process.terminate)
            return os.fsdecode(process.stdout.readline().strip())

        screen = first_line_of("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset")
        bus = first_line_of("dbus-daemon", "--config-file", folder / "bus.conf", "--print-address")
        monkeypatch.setenv("DISPLAY", f":{screen}")
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", bus)
        server = Desktop(folder)
        running.callback(server.stop_server)
        server.start_server()
        yield server
