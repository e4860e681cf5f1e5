"""The full-screen review in a real terminal of 80 by 24."""

import contextlib
import os

import pytest
from support.terminal import CLEAR_LINE, DOWN, ENTER, ESCAPE, LEFT, RIGHT, TAB, terminal
from support.world import contents

from auto_sorter.cli import sample_files

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")


@pytest.fixture
def pile(world):
    world.rules_file.unlink()
    world.run("init", "--yes")
    sample_files.write_pile(world.inbox, 2026)
    return contents(world.inbox)


@contextlib.contextmanager
def review(world):
    with terminal(world, "sort") as screen:
        screen.shows("Plan for", "c confirm")
        yield screen


def confirm(screen):
    screen.press("c", "Carry out this plan?")
    screen.press("y", "undo --batch` takes all of that back")
    if "Ask about the other" in screen.until(lambda text: "now?" in text or "Filed" in text):
        screen.answer("Ask about the other", "n")
    screen.ends("Filed")


def names_in(folder):
    return sorted(os.listdir(folder))


def test_accept_all_spares_clutter_and_one_undo_takes_everything_back(world, pile):
    with review(world) as screen:
        screen.select("Acme")
        shown = screen.shows("Invoice · Acme", "→ 2026-03-07 Acme")
        assert all(key in shown for key in ("r rename", "d redirect", "m merge", "s split"))
        screen.press("c", "Nothing is accepted yet")
        screen.press("a", "36 accepted")
        screen.select("Identical copies")
        screen.press("y", "This is clutter", "frees")
        assert contents(world.inbox) == pile
        confirm(screen)
    assert world.waiting() == ["roman-history-04 (1).pdf", "roman-history-05 (1).pdf"]
    assert any(path.endswith("/2026-03-07 Acme invoice.pdf") for path in contents(world.root))
    world.run("undo", "--batch")
    assert contents(world.inbox) == pile and names_in(world.documents) == []


def test_groups_are_renamed_redirected_merged_split_left_and_trashed(world, pile):
    with review(world) as screen:
        screen.select("Northbank")
        screen.press("r", "Folder name ▸ Northbank")
        screen.press(CLEAR_LINE + "Giro" + ENTER, "Documents/Bank/Giro")
        screen.select("Globex")
        screen.press("dDocuments/Bnk", "To folder ▸ Documents/Bnk")
        screen.until(lambda text: text.count("Documents/Bank") >= 2)
        screen.press(TAB + "/Pay" + ENTER, "will go to Documents/Bank/Pay")
        screen.select("Roman history")
        screen.press("m", "into which folder?")
        screen.select("Linear algebra")
        screen.press(ENTER, "Linear algebra (new)", "10 files")
        screen.press("s", "Split into")
        screen.press("u", "Took back the last change")
        screen.select("Acme")
        screen.press("l", "8 left")
        screen.select("Identical copies")
        screen.press("t", "2 to trash")
        screen.press("a", "c confirms")
        confirm(screen)
    assert names_in(world.documents / "Bank") == ["Giro", "Pay"]
    assert len(contents(world.documents / "Courses/Linear algebra")) == 10
    assert world.waiting() == [f"download ({number}).pdf" for number in range(1, 9)]
    assert world.json("status")["waiting"] == 0


def test_single_files_are_searched_moved_named_and_left(world, pile):
    with review(world) as screen:
        screen.press("/nowhere" + ENTER, 'holds "nowhere"')
        screen.press(CLEAR_LINE + "payslip" + ENTER, 'Search for "payslip"', "6 files")
        screen.press("*mDocuments/Work" + ENTER, "6 files will go to Documents/Work", "6 accepted")
        screen.press(LEFT, "d redirect")
        screen.select("Acme")
        screen.press(RIGHT + "p", "Foundry Lane")
        screen.press(ESCAPE, "k keep name")
        screen.press("kr", "File name ▸ 2026-04-07")
        screen.press(CLEAR_LINE + "April" + ENTER, "→ April.pdf")
        screen.press(DOWN + "l", "1 left")
        screen.press(LEFT + "y", "13 accepted")
        confirm(screen)
    filed = {path.rpartition("/")[2] for path in contents(world.documents)}
    assert len(names_in(world.documents / "Work")) == 6 and len(filed) == 13
    assert {"download (1).pdf", "April.pdf"} <= filed and "download (3).pdf" in world.waiting()


def test_odd_names_and_a_resize_do_no_harm_and_quitting_moves_nothing(world, pile):
    world.drop(os.fsdecode(b"odd \x1b[2J\n caf\xe9 ") + "日本語" * 20 + ".txt", age_days=40)
    before = contents(world.inbox)
    with review(world) as screen:
        shown = screen.press("/odd" + ENTER, "odd \\x1b[2J\\n")
        assert all("│" in line for line in shown.splitlines()[2:20])
        for columns, rows in ((20, 5), (120, 40)):
            screen.resize(columns, rows)
            screen.settle()
        screen.press(LEFT + "aq", "drop your edits?")
        screen.press("y")
        screen.ends("Nothing has moved")
    assert contents(world.inbox) == before
