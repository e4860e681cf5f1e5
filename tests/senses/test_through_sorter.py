"""Facts as rules and questions get them: from the inside, the name and the user's folders."""

import sys
import time
from datetime import date

import pytest
from support import samples
from support.world import always

from auto_sorter.files.item import Item
from auto_sorter.senses.worker.process import Worker

INVOICE = "Example Power\nInvoice date: 18 December 2025\nDue date: 17 January 2026"
EVENING_IN_CHICAGO = 1_655_429_400  # 2022-06-17 01:30 UTC


@pytest.fixture
def by_date(world, monkeypatch):
    """The day under which a file would be filed unasked; None if it would be asked about."""
    monkeypatch.setenv("LC_ALL", "C")
    world.configure(always("name", "*", "{date}"))
    sorter = world.sorter()

    def day(path):
        proposal = sorter.propose(path)
        return proposal.options[0].folder.name if proposal.automatic else None

    return day


@pytest.fixture
def in_chicago(monkeypatch):
    if sys.platform == "win32":
        pytest.skip("needs tzset")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CST6CDT,M3.2.0,M11.1.0")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("name", "text", "day"),
    [
        ("download.pdf", INVOICE, "2025-12-18"),
        ("statement_20260105.pdf", INVOICE, "2025-12-18"),
        ("Invoice 2041.pdf", "Invoice no. 2041\nDate: 14 May 2025", "2025-05-14"),
        ("Rechnung 05.03.2024.pdf", "a", "2024-03-05"),
        ("Rechnung 05-03-2024.pdf", "a", "2024-03-05"),
        ("notes 05-03-2024.pdf", "Notes, 3 May 2024", "2024-05-03"),
        ("notes 2024-03-25.pdf", "Follow-up to 18 March 2024", "2024-03-25"),
        ("payslip 2024-03.pdf", "a", "2024-03-01"),
        ("tax2019.pdf", "a", "2019-01-01"),
        ("Invoice 2041.pdf", "a", "2026-01-05"),
        ("1718570000.pdf", "a", "2026-01-05"),
    ],
)
def test_the_name_the_page_and_the_metadata(world, by_date, name, text, day):
    assert by_date(samples.pdf(world.inbox / name, text, CreationDate="D:20260105")) == day


def test_two_readings_are_asked_about_unless_the_locale_tells(world, by_date, monkeypatch):
    assert by_date(world.drop("a.txt", "Date: 05/03/2024")) is None
    for locale, day in {"en_US.UTF-8": "2024-05-03", "en_AU.UTF-8": "2024-03-05"}.items():
        monkeypatch.setenv("LC_ALL", locale)
        assert by_date(world.drop(f"{locale}.txt", f"Date: 05/03/2024\n{locale}")) == day


def test_the_local_day_of_a_recording(world, in_chicago, by_date):
    in_tokyo = "2022-06-17T10:30:00+0900"
    assert by_date(samples.video(world.inbox / "MVI_4822.mp4", EVENING_IN_CHICAGO)) == "2022-06-16"
    assert (
        by_date(samples.video(world.inbox / "a.MOV", EVENING_IN_CHICAGO, in_tokyo)) == "2022-06-17"
    )
    assert by_date(samples.video(world.inbox / "PXL_20240101_041500123.mp4", 0)) == "2023-12-31"
    path = samples.photo(world.inbox / "PXL_20240101_121500123.jpg", taken="2023:12:31 23:15:00")
    assert by_date(path) == "2023-12-31"
    for name in (f"FB_IMG_{EVENING_IN_CHICAGO}123.jpg", f"{EVENING_IN_CHICAGO}.jpg"):
        assert by_date(samples.photo(world.inbox / name, model=name, taken="")) == "2022-06-16"


@pytest.mark.parametrize("taken", ["2096:02:06 06:28:00", "1970:01:01 00:00:09"])
def test_a_date_that_cannot_be_true_is_passed_over(world, by_date, taken):
    path = samples.photo(world.inbox / "a.jpg", taken=taken)
    assert by_date(path) == date.fromtimestamp(path.stat().st_mtime).isoformat()


@pytest.mark.parametrize(
    ("letterhead", "issuer"),
    [
        ("NORTHWIND ENERGY LTD", "Northwind"),
        ("Northwind Tours Ltd", "Northwind Tours Ltd"),
        ("Home Insurance Ltd", "Home Insurance Ltd"),
        ("O2", "O2"),
    ],
)
def test_a_sender_is_called_what_the_users_folder_calls_it(world, letterhead, issuer):
    for name in ("Northwind", "Home", "O2"):
        (world.documents / name).mkdir()
    path = samples.pdf(world.inbox / "document.pdf", f"{letterhead}\nInvoice\nTotal 12.00")
    assert world.sorter().propose(path).facts.issuer.value == issuer


def test_a_file_without_an_ending_and_a_package_have_a_type(world):
    world.configure(always("extension", "pdf", "Papers"), always("extension", "scriv", "Novels"))
    paper = samples.pdf(world.inbox / "1706.03762", "Attention")
    novel = world.put("Downloads/Novel.scriv/draft.txt").parent
    sorter = world.sorter()
    folders = [sorter.propose(path).options[0].folder.name for path in (paper, novel)]
    assert folders == ["Papers", "Novels"]


def test_a_rule_that_needs_no_fact_reads_nothing(world, monkeypatch):
    monkeypatch.setattr(Worker, "ask", lambda *_, **__: pytest.fail("the file was read"))
    world.configure(always("extension", "pdf", "Papers"))
    item = Item.at(str(samples.pdf(world.inbox / "a.pdf", INVOICE)))
    assert world.sorter().sorting.decide([item])[0].automatic
