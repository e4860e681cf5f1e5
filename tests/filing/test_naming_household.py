"""A year of regular papers in a tidy tree gets the owner's folder and name every time."""

import os
import random
import uuid
from datetime import date, datetime, timedelta

from support.samples import pdf

from auto_sorter import Sorter

MONATE = "Januar Februar März April Mai Juni Juli August September Oktober November Dezember"
MONTHS = "January February March April May June July August September October November December"


def month_of(day, names=MONTHS):
    return names.split()[day.month - 1]


def papers(year, month, dice):
    """For each paper of a month: its day, its text, its name as downloaded, and where it goes."""
    serial = year % 100 * 12 + month
    last_month = date(year, month, 1) - timedelta(1)

    def on(earliest):
        return date(year, month, earliest + dice.randrange(3))

    def amount():
        return f"{dice.randrange(10, 900)}.{dice.randrange(100):02}"

    day, number = on(1), f"R00{dice.randrange(10**7, 10**8)}"
    text = f"""Hetzner Online GmbH\nIndustriestr. 25\n91710 Gunzenhausen\nJo Miller
        Invoice {number}\nInvoice date: {day:%d/%m/%Y}
        Due date: {day + timedelta(10):%d/%m/%Y}\nTotal {amount()} EUR"""
    yield day, text, f"Hetzner_{number}.pdf", f"Expenses/{year}/{day} Hetzner.pdf"

    day = on(6)
    text = f"""Invoice\nAdobe Systems Software Ireland Ltd\n4-6 Riverwalk, Dublin
        Bill to: Jo Miller
        Invoice Number IEE{dice.randrange(10**9)}\nInvoice Date {day.day} {month_of(day)} {year}
        Creative Cloud All Apps\nTotal {amount()}"""
    download = f"{uuid.UUID(int=dice.getrandbits(128))}.pdf"
    yield day, text, download, f"Expenses/{year}/{day} Adobe.pdf"

    day, number = on(2), f"EUIN{year % 100}-{dice.randrange(10**5, 10**6)}"
    text = f"""Amazon Web Services, Inc.\nInvoice\nInvoice Number: {number}
        Invoice Date: {day:%m/%d/%Y}\nBill to: Jo Miller\nTotal amount due ${amount()}"""
    yield day, text, "invoice.pdf", f"Expenses/{year}/{day} AWS {number}.pdf"

    for account, number in (("Joint", "40118822"), ("Jo", "77350914")):
        day = on(1)
        text = f"""Northbank plc\nAccount statement\nAccount number {number}
            Statement date {day.day} {month_of(day)} {year}\nOpening balance {amount()}
            Card payment {amount()}\nTransfer {amount()}\nClosing balance {amount()}"""
        name = f"{last_month:%Y-%m} {account}.pdf"
        yield day, text, f"Statement_{dice.randrange(10**8)}.pdf", f"Bank/Northbank/{name}"

    day = on(24)
    text = f"""Brightside Studios Ltd\nPayslip\nEmployee: Jo Miller\nPay date: {day:%d/%m/%Y}
        Gross pay {amount()}\nIncome tax {amount()}\nNet pay {amount()}"""
    yield day, text, "document (3).pdf", f"Work/Pay/{year}/Payslip {month_of(day)} {year}.pdf"

    day = on(10)
    text = f"""Stadtwerke Kiel AG\nRechnung\nKundennummer 5512034\nRechnungsdatum: {day:%d.%m.%Y}
        Ihr Verbrauch an Energie: {dice.randrange(300)} kWh\nRechnungsbetrag {amount()} EUR"""
    yield day, text, "download.pdf", f"Haus/Strom_{month_of(day, MONATE)}_{year}.pdf"

    day, client = (
        on(15),
        dice.choice(["Globex", "Initech", "Umbrella", f"Nova{'abcdefghijkl'[month - 1]}"]),
    )
    text = f"""Jo Miller Design\nInvoice\nInvoice number: {year}-{month:03}\nDate: {day}
        Client: {client}\nDesign work, {dice.randrange(40)} hours\nTotal {amount()}"""
    yield day, text, "export.pdf", f"Income/{year}-{month:03} {client}.pdf"

    day = on(18)
    text = f"Harbour Rowing Club\nNewsletter\n{month_of(day)} {year}\nNews from the boathouse"
    yield day, text, "attachment.pdf", f"Club/Newsletter {serial - 280}.pdf"


def year_of_papers(year, dice):
    return sorted(paper for month in range(1, 13) for paper in papers(year, month, dice))


def write(path, day, text):
    """Downloaded a few days after it was issued."""
    path.parent.mkdir(parents=True, exist_ok=True)
    pdf(path, "\n".join(line.strip() for line in text.splitlines()))
    moment = datetime(day.year, day.month, day.day, 12).timestamp() + len(text) % 4 * 86_400
    os.utime(path, (moment, moment))
    return moment


def test_a_year_of_regular_papers_is_filed_and_named_as_the_year_before(world):
    dice, now, wrong, unasked = random.Random(1), 0.0, [], 0
    for day, text, _, place in year_of_papers(2025, dice):
        now = max(now, write(world.documents / place, day, text))
    with Sorter(world.home, clock=lambda: now) as sorter:
        sorter.learn()
        for day, text, download, place in year_of_papers(2026, dice):
            path, right = world.inbox / download, world.documents / place
            now = max(now, write(path, day, text)) + 60
            proposal = sorter.propose(path)
            if (offered := proposal.options[0].folder / proposal.options[0].name) != right:
                wrong.append((place, world.short(offered)))
            if proposal.automatic and offered == right:
                unasked += 1
                sorter.apply(proposal)
            else:
                sorter.teach(path, right.parent, name=right.name)
    assert wrong == []
    assert unasked >= 12
