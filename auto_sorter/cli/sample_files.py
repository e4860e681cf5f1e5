"""Made-up downloads for `demo`, under the names that browsers and portals give them."""

import datetime
import os
import random
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

_AGE_SECONDS = 30 * 86_400
_LECTURES = {
    "Linear algebra": ("Vectors", "Matrices", "Determinants", "Eigenvalues", "Orthogonality"),
    "Roman history": ("The kings", "The republic", "The Punic wars", "Augustus", "The late empire"),
}
_LECTURE_NOTES = {
    "Linear algebra": "Theorem and proof: a basis of the vector space, the rank of a matrix.",
    "Roman history": "Sources on Rome: the senate, the consuls, the legions and the provinces.",
}
_RECIPES = ("lentil soup", "flatbread", "tomato sauce", "apple cake")


def write_pile(folder: Path, year: int) -> None:
    """A year of one household's downloads, with two copies among them."""
    papers = dict(_papers(year))
    for name in list(papers)[-2:]:
        papers[name.replace(".", " (1).")] = papers[name]
    began = time.time() - _AGE_SECONDS
    for number, (name, data) in enumerate(papers.items()):
        (folder / name).write_bytes(data)
        os.utime(folder / name, (began + number, began + number))


def invoice(day: datetime.date) -> bytes:
    return _pdf(
        "Acme Ltd",
        "12 Foundry Lane, Leeds",
        "Invoice",
        f"Invoice number: AC-{day:%y%m}17",
        f"Invoice date: {_in_words(day)}",
        "Web hosting and one domain, for one month",
        f"Amount due, with VAT: {18 + day.month}.00 GBP",
    )


def _papers(year: int) -> Iterator[tuple[str, bytes]]:
    chance = random.Random(year)
    for number, month in enumerate(range(3, 11), 1):
        yield f"download ({number}).pdf", invoice(datetime.date(year, month, 7))
        yield f"document ({number}).pdf", _statement(datetime.date(year, month, 28))
    for month in range(5, 11):
        identifier = uuid.UUID(int=chance.getrandbits(128), version=4)
        yield f"{identifier}.pdf", _payslip(datetime.date(year, month, 25))
    for dish in _RECIPES:
        text = f"Recipe for {dish}\nIngredients: salt, oil and patience.\nCook, stir and serve.\n"
        yield f"{dish} recipe.txt", text.encode()
    for course, topics in _LECTURES.items():
        for number, topic in enumerate(topics, 1):
            name = f"{course.lower().replace(' ', '-')}-{number:02}.pdf"
            yield name, _pdf(course, f"Lecture {number}: {topic}", _LECTURE_NOTES[course])


def _statement(day: datetime.date) -> bytes:
    return _pdf(
        "Northbank plc",
        "Bank statement",
        f"Statement date: {_in_words(day)}",
        "Current account, sort code 00-00-00",
        f"Opening balance {1200 + day.month * 31}.40, closing balance {1231 + day.month * 31}.40",
    )


def _payslip(day: datetime.date) -> bytes:
    return _pdf(
        "Globex Ltd",
        "Payslip",
        f"Pay date: {_in_words(day)}",
        "Gross pay 3100.00, income tax 410.00, national insurance 164.00",
        "Net pay 2526.00",
    )


def _in_words(day: datetime.date) -> str:
    return f"{day.day} {day:%B %Y}"


def _pdf(*lines: str) -> bytes:
    """One page of ASCII text."""
    shown = "".join(f"<{line.encode().hex()}>'" for line in lines)
    drawing = f"BT/F 11 Tf 16 TL 50 800 Td{shown} ET"
    objects = (
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream",
    )
    body, table = "%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{body}{table}trailer<</Size 5/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n".encode()
