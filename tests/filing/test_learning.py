import datetime
import os
import random
import shutil

import pytest
from support import samples

from auto_sorter.filing import learning, lessons
from auto_sorter.learner import features

FIRMS = {
    "Hetzner Online GmbH": "Cloud server CX22\nIPv4 address\nIndustriestr. 25, Gunzenhausen",
    "Adobe Systems Ltd": "Creative Cloud plan\nPhotography subscription\nRiverwalk, Dublin",
    "Northwind Energy Ltd": "Electricity 212 kWh\nStanding charge\nMeter reading, tariff",
    "Harbour Bank plc": "Balance brought forward\nSort code\nPaid in, paid out",
    "Acme Widgets Ltd": "Gross pay\nNational insurance\nPension, net pay",
}
HABITS = {
    "Hetzner Online GmbH": ("Invoice", "Expenses"),
    "Adobe Systems Ltd": ("Invoice", "Expenses"),
    "Northwind Energy Ltd": ("Energy bill", "Home"),
    "Harbour Bank plc": ("Bank statement", "Accounts"),
    "Acme Widgets Ltd": ("Payslip", "Work"),
}


def paper(path, firm, day):
    number = random.Random(f"{firm}{day}").randrange(10**6)
    text = f"{firm}\n{HABITS[firm][0]}\nNo. {number}\nDate: {day}\nJo Bloggs, Leeds\n{FIRMS[firm]}"
    path.parent.mkdir(parents=True, exist_ok=True)
    samples.pdf(path, text)
    return path


def noon(day):
    return datetime.datetime.combine(day, datetime.time(12)).timestamp()


def file_a_year(world, year):
    for firm, (_, series) in HABITS.items():
        for month in range(1, 13):
            day = datetime.date(year, month, 15)
            path = paper(
                world.documents / series / str(year) / f"{day} {firm.split()[0]}.pdf", firm, day
            )
            os.utime(path, (noon(day), noon(day)))


@pytest.fixture
def today(world):
    """Sets the sorter's clock."""

    def set_day(day):
        world.skew_days = (day - datetime.date.today()).days

    return set_day


def test_a_download_finds_the_folder_of_its_tidily_named_forerunners(world, today):
    file_a_year(world, 2023)
    world.put("Documents/notes.txt", "Things to do")
    today(datetime.date(2024, 1, 4))
    sorter = world.sorter()
    sorter.learn()
    for name in ("Hetzner_R0021984412.pdf", "4cdd2055-1b9e-4c5a-9d3e-0123456789ab.pdf"):
        for day in (datetime.date(2023, 12, 29), datetime.date(2024, 1, 3)):
            path = paper(world.inbox / name, "Hetzner Online GmbH", day)
            best = sorter.propose(path).options[0]
            assert world.short(best.folder) == f"Documents/Expenses/{day.year}"
            assert best.probability > 0.8
            assert best.reasons[0] == "like 12 invoices from Hetzner Online GmbH"
            path.unlink()


def test_a_year_of_regular_paperwork_is_right_every_time(world, today):
    file_a_year(world, 2023)
    today(datetime.date(2024, 1, 1))
    sorter, chance = world.sorter(), random.Random(0)
    sorter.learn()
    for month in range(1, 13):
        day = datetime.date(2024, month, 28)
        today(day + datetime.timedelta(7))  # So December's arrive in January.
        for firm in chance.sample(list(HABITS), len(HABITS)):
            path = paper(world.inbox / f"document ({chance.randrange(9)}).pdf", firm, day)
            folder = world.documents / HABITS[firm][1] / "2024"
            assert sorter.propose(path).options[0].folder == folder, (firm, day)
            sorter.teach(path, folder)


def test_the_backtest_promises_no_more_than_downloads_will_get(world):
    for number in range(60):
        topic = ("alpha", "beta", "gamma")[number % 3]
        world.put(
            f"Documents/{number % 3}/{topic} {number}.txt",
            "Nothing but names tell these few texts apart",
        )
    result = world.sorter().learn()
    assert 0.45 < result.right / result.tested < 0.8


def test_a_word_is_listed_once_three_learned_files_have_it(world):
    for number, word in enumerate(["Diagnosis"] * 3 + ["Divorce"] * 2):
        world.put(f"Documents/{word[:3]}/{'abcde'[number] * 2}.{'abcde'[number]}.txt", word)
    world.sorter().learn()
    world.close()
    assert "diagnosis" in [raw["pattern"] for raw in world.rules("learned")]
    stored = b"".join(path.read_bytes() for path in world.home.rglob("*") if path.is_file())
    assert b"divorce" not in stored.lower()


def test_a_private_file_is_passed_over(world):
    world.put("Documents/Notes/shopping.txt", "Milk and eggs")
    world.put("Documents/Notes/router.txt", "user: admin\npassword: hunter2-Correct-Horse")
    assert world.sorter().learn().learned == 1


def test_an_evicted_file_teaches_by_its_name_and_is_read_once_it_is_back(world):
    stub = world.put("Documents/Boat/.mooring fee.txt.icloud")
    sorter = world.sorter()
    assert [sorter.learn().learned for _ in range(2)] == [1, 0]
    assert world.options(sorter, "mooring fee 2.txt")[0] == "Documents/Boat"
    stub.unlink()
    world.put("Documents/Boat/mooring fee.txt", "Harbour berth")
    assert [sorter.learn().learned for _ in range(2)] == [1, 0]


def test_files_are_read_again_when_the_senses_have_improved(world, monkeypatch):
    world.put("Documents/Boat/mooring.txt", "Harbour berth")
    sorter = world.sorter()
    sorter.learn()
    sorter.teach(world.drop("mooring 2.txt", "Harbour dues"), "Documents/Boat")
    assert sorter.learn().learned == 0
    for module in (features, learning, lessons):
        monkeypatch.setattr(module, "FEATURES_VERSION", 99, raising=False)
    assert [sorter.learn().learned for _ in range(2)] == [2, 0]
    reasons = sorter.propose(world.drop("mooring 3.txt")).options[0].reasons
    assert reasons[0] == 'like 2 files with "mooring" in the name'
    sorter.undo()
    reasons = sorter.propose(world.inbox / "mooring 3.txt").options[0].reasons
    assert reasons[0] == 'like 1 file with "mooring" in the name'


def test_a_file_that_was_moved_by_hand_is_learned_anew_and_a_renamed_folder_is_not(world):
    path = world.put("Documents/Boat/mooring.txt")
    world.put("Documents/Car/tyres.txt")
    sorter = world.sorter()
    sorter.learn()
    (world.documents / "Harbour").mkdir()
    path.rename(world.documents / "Harbour/mooring fee.txt")
    (world.documents / "Car").rename(world.documents / "Van")
    assert [sorter.learn().learned for _ in range(2)] == [1, 0]
    best = sorter.propose(world.drop("mooring 2.txt")).options[0]
    assert world.short(best.folder) == "Documents/Harbour"
    assert best.reasons[0] == 'like 1 file with "mooring" in the name'
    assert world.options(sorter, "tyres 2.txt")[0] == "Documents/Van"


def state_of(world):
    """What a new process proposes, and the snapshot that it leaves."""
    path = paper(world.inbox / "download.pdf", "Adobe Systems Ltd", datetime.date(2023, 5, 5))
    options = world.sorter().propose(path).options
    path.unlink()
    world.close()
    arrays = sorted(path.name for path in (world.home / "snapshot").glob("[cs][oh]*.array"))
    return [(option.folder, option.probability, option.reasons) for option in options], arrays


@pytest.mark.parametrize("damage", ["deleted", "segment-*-examples*", "shift*", "learned.json"])
def test_a_damaged_snapshot_is_rebuilt_to_the_same_state(world, damage):
    for firm in FIRMS:
        paper(world.documents / firm / "first.pdf", firm, datetime.date(2023, 1, 5))
    (world.documents / "Adobe, empty").mkdir()
    sorter = world.sorter()
    sorter.learn()
    for firm in FIRMS:
        sorter.teach(
            paper(world.inbox / "a.pdf", firm, datetime.date(2023, 2, 5)), f"Documents/{firm}"
        )
    world.close()
    options, arrays = state_of(world)
    if damage == "deleted":
        shutil.rmtree(world.home / "snapshot")
    for path in (world.home / "snapshot").glob(damage):
        data = path.read_bytes()
        path.write_bytes(data[: len(data) // 2].ljust(len(data), b"\0"))
    rebuilt = state_of(world)
    assert rebuilt == ([(f, pytest.approx(p, abs=1e-3), r) for f, p, r in options], arrays)
    assert len(arrays) == 2


def test_an_undated_paper_is_not_filed_under_a_past_year_unasked(world):
    for year, firm in ((2024, "Hetzner Online GmbH"), (2025, "Adobe Systems Ltd")):
        for month in range(1, 13):
            day = datetime.date(year, month, 7)
            paper(world.documents / f"Expenses/{year}/{day}.pdf", firm, day)
    sorter = world.sorter()
    sorter.learn()

    def propose(name, day):
        return sorter.propose(paper(world.inbox / name, "Hetzner Online GmbH", day))

    dated, undated = propose("a.pdf", datetime.date(2024, 6, 20)), propose("b.pdf", "")
    assert {world.short(p.options[0].folder) for p in (dated, undated)} == {
        "Documents/Expenses/2024"
    }
    assert "no date" in undated.asking and "no date" not in dated.asking
