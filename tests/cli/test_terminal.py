"""The prompt in a real terminal, and the whole loop from a wheel with a real browser."""

import contextlib
import os
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import pytest
from support import samples
from support.browser import CHROMIUM, chromium_download
from support.world import COMMAND, always, contents, eventually, rule

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
PROJECT = Path(__file__).parents[2]


@contextlib.contextmanager
def terminal(world, *arguments, command=COMMAND):
    import pexpect

    env = os.environ | {"TERM": "xterm", "NO_COLOR": "1", "AUTO_SORTER_HOME": str(world.home)}
    program, *before = map(str, command)
    options = {"encoding": "utf-8", "timeout": 40, "dimensions": (40, 120), "cwd": world.root}
    with pexpect.spawn(program, [*before, *arguments], env=env, **options) as screen:
        yield screen


def answer(screen, question, text):
    screen.expect_exact(question)
    shown = screen.before
    screen.send(text + "\r")
    return shown


def ends(screen, last_words):
    screen.expect_exact(last_words)
    assert "Traceback" not in screen.read() and screen.wait() == 0


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The command from a built wheel, outside the checkout, with this Python's libraries."""
    from hatchling.builders.wheel import WheelBuilder

    folder = tmp_path_factory.mktemp("installed")
    (wheel,) = WheelBuilder(str(PROJECT)).build(directory=str(folder), versions=["standard"])
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "env"], check=True)
    python = folder / "env/bin/python"
    install = ["--python", python, "install", "--quiet", "--no-deps", "--no-index", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    (packages,) = folder.glob("env/lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return [folder / "env/bin/auto-sorter"]


def test_from_a_download_to_a_filed_invoice_a_correction_and_an_undo(installed, world, tmp_path):
    world.rules_file.unlink()
    samples.pdf(tmp_path / "invoice.pdf", "Invoice for consulting. Amount due.")
    invoice, year = (tmp_path / "invoice.pdf").read_bytes(), time.localtime().tm_year
    with terminal(world, command=installed) as screen, contextlib.ExitStack() as browser:
        answer(screen, "Start with these?", "y")
        screen.expect_exact("Waiting for files")
        if CHROMIUM:
            download = chromium_download(
                world.inbox, "acme_invoice.pdf", invoice, tmp_path / "profile", 3
            )
            sent = browser.enter_context(download)
        else:
            world.download("acme_invoice.pdf", invoice)
        screen.expect_exact("acme_invoice.pdf")
        assert not CHROMIUM or sent.is_set()
        assert f"1  Documents/Invoices/{year}" in answer(screen, "Move to 1?", "y")
        screen.expect_exact("Moved acme_invoice.pdf")
        assert contents(world.documents) == {f"Invoices/{year}/acme_invoice.pdf": invoice}

        samples.docx(world.inbox / "quarterly.docx", "Sales grew in the north.")
        screen.expect_exact("quarterly.docx")
        assert "Move to" not in screen.before, "the invoice was asked about twice"
        answer(screen, "Move to 1?", "n")
        answer(screen, "Which folder?", "Documents/Reports")
        answer(screen, "Create it?", "y")
        screen.expect_exact("Moved quarterly.docx")
        assert "Documents/Reports" in [raw["destination"] for raw in world.rules("learned")]

        samples.docx(world.inbox / "staffing.docx", "Two people joined.")
        screen.expect_exact("staffing.docx")
        assert "1  Documents/Reports" in answer(screen, "Move to 1?", "s")
        screen.expect_exact("Waiting for files")
        screen.sendintr()
        ends(screen, "Filed 2 files; 1 file still waits")
    with terminal(world, "undo", command=installed) as screen:
        ends(screen, "Put back quarterly.docx")
    assert world.waiting() == ["quarterly.docx", "staffing.docx"]


def test_a_new_file_does_not_disturb_typing_and_folders_complete(world):
    (world.documents / "Tax Returns").mkdir()
    with terminal(world, "watch") as screen:
        screen.expect_exact("Waiting for files")
        world.download("one.txt", "Dear reader")
        answer(screen, "Where to?", "p")
        screen.expect_exact("Dear reader")
        screen.expect_exact("Where to?")
        screen.send("tx")
        world.download("two.bin")
        time.sleep(1)
        screen.send("rt")
        screen.expect_exact("Tax Returns")
        screen.send("\t\r")
        screen.expect_exact("Moved one.txt → Documents/Tax Returns")
        screen.expect_exact("two.bin")
        answer(screen, "▸", "Documents/Tax Retruns")
        assert "1  Documents/Tax Returns" in answer(screen, "Create it?", "1")
        screen.expect_exact("Moved two.bin")
        answer(screen, "Waiting for files", "u")
        screen.expect_exact("Put back two.bin")
        answer(screen, "▸", "q")
        ends(screen, "Filed 1 file; 1 file still waits")
    assert list(contents(world.documents)) == ["Tax Returns/one.txt"]


def test_the_file_is_checked_again_when_the_answer_comes(world):
    world.configure(rule("name", "*", "Documents"))
    file = world.drop("a.txt", "first")
    with terminal(world, "sort") as screen:
        screen.expect_exact("Move to 1?")
        world.put("other", "another file").replace(file)
        screen.send("y\r")
        screen.expect_exact("12 bytes")
        screen.expect_exact("Move to 1?")
        file.unlink()
        screen.send("y\r")
        ends(screen, "is not there")
    assert contents(world.documents) == {} and world.events("answer") == []


def test_a_download_overtakes_the_backlog_and_the_daemon_does_not_ask_too(world):
    world.configure(
        rule("name", "*", "Documents"), always("extension", "zip", "Z"), auto_delay_seconds=0
    )
    for number in range(50):
        world.drop(f"old {number}.txt", age_days=9)
    world.run("start")
    try:
        with terminal(world, "watch") as screen:
            screen.expect_exact("Accept which?")
            world.download("auto.zip")
            eventually((world.root / "Z/auto.zip").exists)
            world.download("today.pdf")
            screen.expect_exact("today.pdf")
            answer(screen, "Move to 1?", "y")
            screen.expect_exact("50 older files")
            answer(screen, "Accept which?", "1")
            screen.expect_exact("Moved 50 files")
            answer(screen, "Waiting for files", "q")
            ends(screen, "nothing waits")
    finally:
        world.run("stop")
    assert len(world.events("moved")) == 52 and len(world.events("answer")) == 2


def test_review_confirms_corrects_and_undoes(world):
    world.configure(always("name", "*", "Documents"))
    (world.root / "Other").mkdir()
    for name in "abcde":
        world.drop(f"{name}.txt")
    world.run("sort", "--no-input")
    with terminal(world, "review") as screen:
        for before, typed in (("e.txt", "2-3 Other"), ("Moved c.txt", "u 1"), ("Put back", "y")):
            screen.expect_exact(before)
            answer(screen, "▸", typed)
        ends(screen, "Confirmed 2, corrected 2")
    assert (world.waiting(), sorted(os.listdir(world.root / "Other"))) == (
        ["a.txt"],
        ["b.txt", "c.txt"],
    )
    assert world.json("review") == []
