"""Each answer at the line prompt."""

import contextlib
import datetime

import pytest
from support.world import contents, rule

from auto_sorter.cli import sample_files
from auto_sorter.cli.prompt.interview import Interview
from auto_sorter.cli.prompt.keyboard import Lines
from auto_sorter.cli.render.moves import MoveReport


class Person(Lines):
    is_person = True


@pytest.fixture
def ask(world, capsys):
    """Answer questions about what waits, in the order of the names. Returns what was printed."""

    def ask(*answers, keyboard=Person):
        sorter = world.sorter()
        interview = Interview(sorter, keyboard(answers), MoveReport(sorter))
        interview.questions.add(sorted(sorter.sorting.waiting_at(str(world.inbox)).items))
        with contextlib.suppress(EOFError):
            interview.run()
        printed = capsys.readouterr()
        return printed.out + printed.err

    return ask


def invoice(month, year=2026):
    return sample_files.invoice(datetime.date(year, month, 7))


@pytest.fixture
def tidy(world):
    """Invoices that are named by date and sender, and a new one that is not."""
    for month in range(1, 9):
        world.put(f"Documents/Expenses/2026-{month:02}-07 Acme.pdf", invoice(month), age_days=9)
    world.sorter().learn()
    world.drop("download.pdf", invoice(11))


@pytest.mark.parametrize(
    ("answers", "name"),
    [
        (["y"], "2026-11-07 Acme.pdf"),
        (["k"], "download.pdf"),
        (["r", "Hosting"], "Hosting.pdf"),
        (["r", "a/b", "r 1", "", "y"], "2026-11-07 Acme.pdf"),
    ],
)
def test_one_answer_files_and_names(world, tidy, ask, answers, name):
    shown = ask(*answers)
    assert "Invoice · Acme" in shown and "· 7 Nov 2026" in shown
    assert "     as 2026-11-07 Acme.pdf" in shown
    assert (world.documents / "Expenses" / name).read_bytes() == invoice(11)


def test_the_question_fits_80_columns_and_leaves_room_to_type(tidy, ask):
    lines = ask("?", "s").splitlines()
    assert max(map(len, lines)) <= 80 and "Move to 1? ▸ s" in lines


@pytest.mark.parametrize(
    ("keyboard", "answers", "is_renamed"),
    [(Person, ["y", "y"], True), (Person, ["y", "k"], False), (Lines, [], False)],
)
def test_a_typed_folder_gives_no_name_that_was_not_shown(world, ask, keyboard, answers, is_renamed):
    world.drop("download.pdf", invoice(11))
    ask("Documents/New", *answers, keyboard=keyboard)
    (name,) = contents(world.documents / "New")
    assert name.startswith("2026-11-07 Acme" if is_renamed else "download")


def test_companions_are_told_and_go_along(world, ask):
    for name in ("film.mkv", "film.srt", "film.de.srt"):
        world.drop(name)
    assert "with 2 companions" in ask("Documents") and world.waiting() == []


def test_placeholders_in_a_typed_folder_are_filled_in_for_each_file(world, ask):
    for name in ("trip 2023-05-01.jpg", "trip 2024-05-01.jpg", "trip 2024-05-02.jpg"):
        world.drop(name)
    world.drop("zoo 2021-01-01.jpg")
    ask("Documents/{year}", "Documents/{year}", keyboard=Lines)
    assert [path[:4] for path in contents(world.documents)] == ["2021", "2023", "2024", "2024"]


def test_u_takes_back_the_last_answer_whatever_it_was(world, ask):
    world.configure(rule("name", "*", "Documents"))
    for name in ("a.txt", "b.txt", "c.txt"):
        world.drop(name)
    assert "Took back your answer about b.txt" in ask("y", "l", "u")
    assert list(contents(world.documents)) == ["a.txt"]
    assert world.sorter().sorting.count_waiting()[0] == 2


def test_always_is_offered_in_words_and_files_the_rest(world, ask):
    sorter = world.sorter()
    for month in (1, 2):
        sorter.teach(world.drop(f"payslip 2026-0{month}.txt"), "Documents/Pay/2026")
    for name in ("payslip 2026-03.txt", "payslip 2026-04.txt", "unrelated.txt"):
        world.drop(name)
    shown = ask("a", "y")
    assert "catches 2 filed and 1 more waiting" in shown and '"type"' not in shown
    assert "Filed payslip 2026-04.txt" in shown and world.waiting() == ["unrelated.txt"]
    (written,) = world.rules()
    assert (written["destination"], written["mode"]) == ("Documents/Pay/{year}", "always")


def test_u_after_always_takes_back_the_rule_and_all_that_it_filed(world, ask):
    world.sorter().teach(world.drop("payslip 1.txt"), "Documents/Pay")
    names = ["payslip 2.txt", "payslip 3.txt", "payslip 4.txt", "unrelated.txt"]
    for name in names:
        world.drop(name)
    shown = ask("e", "a", "y", "u")
    assert "Filed payslip 4.txt" in shown and "Put back payslip 4.txt" in shown
    assert world.waiting() == names and world.rules() == []


def test_a_mistyped_folder_is_not_made(world, ask):
    (world.documents / "Tax Returns").mkdir()
    world.drop("a.txt")
    assert "Did you mean" in ask("Documents/Tax Retruns", "1")
    assert list(contents(world.documents)) == ["Tax Returns/a.txt"]
