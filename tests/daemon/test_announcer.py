"""What the daemon shows on a real notification server, and what its buttons do."""

import json
from contextlib import closing

import pytest
from support import samples
from support.desktop import desktop  # noqa: F401
from support.world import DAY, always, contents, eventually, rule

from auto_sorter.daemon.announcer import Announcer
from auto_sorter.daemon.monitor import Monitor
from auto_sorter.daemon.notifications.notifier import Notifier

# ruff: noqa: F811

INVOICE = "Acme Ltd\nInvoice\nInvoice number: 2041\nInvoice date: 7 November 2026\nTotal due: 5.00"


@pytest.fixture
def until(world, desktop):
    """Runs the daemon's loop, on a fast clock, until a condition holds."""
    world.configure(
        rule("extension", "txt", "Documents/Bills", rename="{date} {issuer}", confidence=0.7),
        rule("content", "invoice", "Documents/Other", confidence=0.5),
        always("extension", "md", "Documents/Auto"),
        auto_delay_seconds=0,
    )
    sorter = world.sorter()
    with closing(Notifier()) as notifier:
        announcer = Announcer(sorter, notifier, lambda task: monitor.submit(task))
        with closing(Monitor(sorter, announcer, acts=lambda: True)) as monitor:
            monitor.step()

            def step():
                world.skew_days += 0.5 / DAY
                monitor.step()
                announcer.flush(lambda: any(box.is_filling() for box in monitor.inboxes.values()))

            yield lambda condition: eventually(lambda: step() or condition())


def test_a_question_says_what_the_file_is_and_offers_two_folders(world, desktop, until):
    world.download("<b>9f1c.txt", INVOICE)
    until(desktop.count)
    desktop.press("Documents/Other")
    (filed,) = until(lambda: list(contents(world.documents)))
    ((title, body),) = desktop.dismiss()
    what, first, second = body.split("\n")
    assert (title, what) == ("<b>9f1c.txt", "Invoice · Acme Ltd · 7 Nov 2026")
    assert first.startswith("Move to Documents/Bills as 2026-11-07 Acme")
    assert second.startswith("Or to Documents/Other as " + filed.removeprefix("Other/"))
    assert world.events("answer")[0]["channel"] == "asked"


def test_a_duplicate_can_be_trashed(world, desktop, until):
    world.sorter().teach(world.drop("a.txt", INVOICE), "Documents/Bills")
    world.download("a (1).txt", INVOICE)
    until(desktop.count)
    desktop.press("Trash")
    until(lambda: world.waiting() == [])
    assert world.sorter().undo() == world.inbox / "a (1).txt"


@pytest.mark.parametrize(("name", "opened"), [("a.txt", "Downloads/a.txt"), ("a.sh", "Downloads")])
def test_a_click_opens_the_file_but_runs_no_program(
    world, desktop, until, monkeypatch, name, opened
):
    call = world.root / "call.json"
    source = f"json.dump(sys.argv[1:], open({str(call)!r}, 'w'))"
    samples.program(world.root / "bin", "xdg-open", source, monkeypatch)
    world.download(name)
    until(desktop.count)
    desktop.click()
    until(lambda: call.exists() and call.read_text().endswith("]"))
    assert json.loads(call.read_text()) == [str(world.root / opened)]
    until(desktop.count)  # The question is still open.


@pytest.mark.parametrize(
    ("ending", "summary"), [("txt", "5 new files wait"), ("md", "Filed 5 files")]
)
def test_three_arrivals_get_one_each_and_more_a_summary(world, desktop, until, ending, summary):
    for number in range(3):
        world.drop(f"{number}.{ending}")
    until(lambda: desktop.count() == 3)
    desktop.dismiss()
    world.skew_days += 60 / DAY
    until(lambda: True)
    for number in range(3, 8):
        world.drop(f"{number}.{ending}")
    until(desktop.count)
    assert desktop.count() == 1 and desktop.dismiss()[-1][0] == summary


def test_the_files_of_a_summary_can_be_asked_about_in_turn(world, desktop, until):
    for number in range(5):
        world.drop(f"{number}.txt", f"invoice {number}")
    until(desktop.count)
    (world.inbox / "4.txt").unlink()
    desktop.press("Ask one by one")
    for label in ("Documents/Other", "Skip", "Documents/Other", "Documents/Other"):
        until(desktop.count)
        desktop.press(label)
    until(lambda: len(world.waiting()) == 1)
    titles = [title[5:] for title, _ in desktop.dismiss()[1:]]
    assert titles == [" (3 more to come)", " (2 more to come)", " (1 more to come)", ""]


def test_an_automatic_move_says_what_was_filed_and_can_be_undone(world, desktop, until):
    world.download("b.md", INVOICE)
    until(desktop.count)
    desktop.press("Undo")
    until(lambda: world.waiting() == ["b.md"])
    assert desktop.dismiss() == [
        ("Filed b.md", "Invoice · Acme Ltd · 7 Nov 2026\nIn Documents/Auto")
    ]
