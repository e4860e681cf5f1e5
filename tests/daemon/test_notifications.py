import json
import subprocess
import sys
from contextlib import closing

import pytest
from support import samples
from support.desktop import desktop  # noqa: F401
from support.world import eventually

from auto_sorter.daemon.notifications.message import Message
from auto_sorter.daemon.notifications.notifier import Notifier


@pytest.fixture
def screen(desktop):  # noqa: F811
    return desktop


@pytest.fixture
def notifier(screen):
    with closing(Notifier()) as notifier:
        yield notifier


def test_buttons_and_clicks_call_back(screen, notifier):
    pressed = []
    buttons = {"Move": lambda: pressed.append("move"), "Skip": lambda: pressed.append("skip")}
    notifier.send(Message("bill.pdf", "Move to Bills?", buttons))
    screen.press("Skip")
    assert eventually(lambda: pressed) == ["skip"]
    eventually(lambda: screen.count() == 0)
    notifier.send(Message("next.pdf", "Move to Bills?", buttons, lambda: pressed.append("click")))
    screen.click()
    eventually(lambda: pressed == ["skip", "click"])
    assert notifier.problem is None


def test_a_key_replaces_and_withdraws(screen, notifier):
    notifier.send(Message("1 file waits", ""), key="waiting")
    eventually(screen.count)
    notifier.send(Message("2 files wait", ""), key="waiting")
    notifier.send(Message("gone", ""), key="other")
    eventually(lambda: screen.count() == 2)
    notifier.withdraw("other")
    notifier.withdraw("never sent")
    notifier.close()
    assert screen.count() == 1
    assert ("2 files wait", "") in screen.dismiss()


def test_closing_leaves_no_dead_buttons(screen, notifier):
    notifier.send(Message("question", "", {"Move": print}))
    notifier.send(Message("news", ""))
    eventually(lambda: screen.count() == 2)
    notifier.close()
    assert screen.count() == 1


def test_names_stay_text(screen, notifier):
    notifier.send(Message("caf\udce9\x1b\0.txt", "<b>R&D</b>\u202e\nsecond line"))
    eventually(screen.count)
    assert screen.dismiss() == [("caf���.txt", "&lt;b&gt;R&amp;D&lt;/b&gt;�\nsecond line")]


def test_a_missing_server_is_told_and_found_when_back(screen, notifier):
    screen.stop_server()
    notifier.send(Message("lost", ""))
    assert "did not take" in eventually(lambda: notifier.problem)
    screen.start_server()
    notifier.send(Message("found", ""))
    eventually(lambda: notifier.problem is None)
    assert screen.dismiss() == [("found", "")]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a desktop")
def test_without_a_desktop_nothing_is_loaded_or_printed():
    script = (
        "import sys; from auto_sorter.daemon.notifications.notifier import Message, Notifier\n"
        "n = Notifier(); n.send(Message('a', 'b'), 'k'); n.withdraw('k'); n.close()\n"
        "print(n.problem, 'asyncio' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("there is no desktop session False\n", "")


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a script")
def test_macos_gets_names_as_arguments_of_a_fixed_script(tmp_path, monkeypatch):
    import asyncio  # noqa: F401  (It must see the real platform.)

    call = tmp_path / "call.json"
    samples.program(
        tmp_path, "osascript", f"json.dump(sys.argv, open({str(call)!r}, 'w'))", monkeypatch
    )
    monkeypatch.setattr(sys, "platform", "darwin")
    name = '-e " & "quoted\\'
    with closing(Notifier()) as notifier:
        notifier.send(Message(name, "Move to Bills?", {"Move": print}, None, "Run sort."))
        eventually(lambda: call.exists() and call.read_text().endswith("]"))
    _, _, script, *texts = json.loads(call.read_text())
    assert texts == ["--", name, "Move to Bills?\nRun sort."]
    assert "quoted" not in script
    assert "allow Script Editor" in notifier.problem  # It succeeds without permission, too.
