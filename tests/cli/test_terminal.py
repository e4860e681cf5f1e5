"""The prompt in a real terminal, and the whole loop from a wheel with a real browser."""

import contextlib
import os
import shutil
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import pytest
from support import samples
from support.browser import CHROMIUM, chromium_download
from support.terminal import ENTER, TAB, terminal
from support.world import always, contents, eventually, rule

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
PROJECT = Path(__file__).parents[2]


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
        screen.answer("Start with these?", "y")
        if shutil.which("tesseract"):
            screen.answer("Read them?", "y")
        screen.asks("Waiting for files")
        if CHROMIUM:
            download = chromium_download(
                world.inbox, "acme_invoice.pdf", invoice, tmp_path / "profile", 3
            )
            sent = browser.enter_context(download)
        else:
            world.download("acme_invoice.pdf", invoice)
        screen.shows("acme_invoice.pdf")
        assert not CHROMIUM or sent.is_set()
        assert f"1  Documents/Invoices/{year}" in screen.answer("Move to 1?", "y")
        screen.shows("Moved acme_invoice.pdf")
        assert contents(world.documents) == {f"Invoices/{year}/acme_invoice.pdf": invoice}

        samples.docx(world.inbox / "quarterly.docx", "Sales grew in the north.")
        screen.shows("quarterly.docx")
        assert screen.text.count("acme_invoice.pdf ") == 2, "asked about once, and moved once"
        screen.answer("Move to 1?", "n")
        screen.answer("Which folder?", "Documents/Reports")
        screen.answer("Create it?", "y")
        screen.shows("Moved quarterly.docx")
        assert "Documents/Reports" in [raw["destination"] for raw in world.rules("learned")]

        samples.docx(world.inbox / "staffing.docx", "Two people joined.")
        screen.shows("staffing.docx")
        assert "1  Documents/Reports" in screen.answer("Move to 1?", "s")
        screen.asks("Waiting for files")
        screen.process.sendintr()
        screen.ends("Filed 2 files; 1 file still waits")
    with terminal(world, "undo", command=installed) as screen:
        screen.ends("Put back quarterly.docx")
    assert world.waiting() == ["quarterly.docx", "staffing.docx"]
    assert world.document()["settings"].get("ocr", False) == bool(shutil.which("tesseract"))


def test_a_long_step_that_tells_nothing_still_shows_progress(world):
    script = """if True:
        import sys
        from auto_sorter.cli.render import output
        with output.progress("Moving"):
            sys.stdin.readline()
            output.note_progress("Copying [b]film.mkv", 1, 4)
            sys.stdin.readline()
        print("Done")
    """
    with terminal(world, "-c", script, command=[sys.executable]) as screen:
        screen.shows("Moving")
        screen.press(ENTER, "Copying [b]film.mkv", "25%")
        screen.press(ENTER)
        screen.ends("Done")


def test_a_name_is_edited_in_place(world):
    world.configure(rule("name", "*", "Documents"))
    world.drop("lease.txt")
    with terminal(world, "sort") as screen:
        screen.answer("Move to 1?", "r")
        screen.shows("Name ▸ lease.txt")
        screen.press(" 2026" + ENTER)
        screen.ends("Moved lease.txt → Documents/lease 2026.txt")


def test_a_new_file_does_not_disturb_typing_and_folders_complete(world):
    (world.documents / "Tax Returns").mkdir()
    with terminal(world, "watch") as screen:
        screen.asks("Waiting for files")
        world.download("one.txt", "Dear reader")
        screen.answer("Where to?", "p")
        screen.shows("Dear reader")
        screen.asks("Where to?")
        screen.press("tx")
        world.download("two.bin")
        time.sleep(1)
        screen.press("rt")
        screen.shows("▸ txrt", "Tax Returns")
        screen.press(TAB)
        screen.shows("▸ Documents/Tax Returns")
        screen.press(ENTER)
        screen.shows("Moved one.txt → Documents/Tax Returns")
        screen.shows("two.bin")
        screen.answer("▸", "Documents/Tax Retruns")
        assert "1  Documents/Tax Returns" in screen.answer("Create it?", "1")
        screen.shows("Moved two.bin")
        screen.answer("Waiting for files", "u")
        screen.shows("Put back two.bin")
        screen.answer("▸", "q")
        screen.ends("Filed 1 file; 1 file still waits")
    assert list(contents(world.documents)) == ["Tax Returns/one.txt"]


def test_the_file_is_checked_again_when_the_answer_comes(world):
    world.configure(rule("name", "*", "Documents"))
    file = world.drop("a.txt", "first")
    with terminal(world, "sort") as screen:
        screen.asks("Move to 1?")
        world.put("other", "another file").replace(file)
        screen.answer("Move to 1?", "y")
        screen.shows("12 bytes")
        screen.asks("Move to 1?")
        file.unlink()
        screen.answer("Move to 1?", "y")
        screen.ends("is not there")
    assert contents(world.documents) == {} and world.events("answer") == []


def test_a_download_waits_for_the_review_and_the_daemon_does_not_ask_too(world):
    world.configure(
        rule("name", "*", "Documents"), always("extension", "zip", "Z"), auto_delay_seconds=0
    )
    for number in range(50):
        world.drop(f"old {number}.txt", age_days=9)
    world.run("start")
    try:
        with terminal(world, "watch") as screen:
            screen.shows("Plan for 50 files")
            world.download("auto.zip")
            eventually((world.root / "Z/auto.zip").exists)
            world.download("today.pdf")
            screen.shows("1 new, for afterwards")
            screen.press("acy", "Moved 50 files", "today.pdf")
            screen.answer("Move to 1?", "y")
            screen.answer("Waiting for files", "q")
            screen.ends("nothing waits")
    finally:
        world.run("stop")
    assert len(contents(world.documents)) == 51 and len(world.events("answer")) == 1


def test_review_confirms_corrects_and_undoes(world):
    world.configure(always("name", "*", "Documents"))
    (world.root / "Other").mkdir()
    for name in "abcde":
        world.drop(f"{name}.txt")
    world.run("sort", "--no-input")
    with terminal(world, "review") as screen:
        for before, typed in (("e.txt", "2-3 Other"), ("Moved c.txt", "u 1"), ("Put back", "y")):
            screen.shows(before)
            screen.answer("▸", typed)
        screen.ends("Confirmed 2, corrected 2")
    assert (world.waiting(), sorted(os.listdir(world.root / "Other"))) == (
        ["a.txt"],
        ["b.txt", "c.txt"],
    )
    assert world.json("review") == []
