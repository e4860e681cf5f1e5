"""A made-up household's downloads: courses, paperwork, sheet music, photos and installers."""

import calendar
import json
import random

from auto_sorter.rules.shipped import shipped
from support import samples

COURSES = {
    "Linear algebra": ("MATH 221", "matrix vector basis eigenvalue determinant rank kernel span"),
    "Organic chemistry": ("CHEM 210", "alkene carbon bond reaction benzene ester acid isomer"),
    "Microeconomics": ("ECON 101", "demand supply price market utility cost monopoly surplus"),
    "Operating systems": ("CS 350", "process thread kernel paging scheduler lock cache deadlock"),
    "Medieval history": ("HIST 140", "king abbey crusade vassal charter plague guild bishop"),
}
PIECES = {
    "Chopin": ["Nocturne Op 9 No 2", "Prelude Op 28 No 4", "Waltz in A minor", "Etude Op 10 No 3"],
    "Bach": ["Prelude in C", "Minuet in G", "Invention No 8", "Aria"],
    "Mozart": ["Sonata K 545", "Rondo alla turca", "Fantasia in D minor"],
}
_COMMON = "the of a is we show that each let given consider then find explain why between and"


def household(folder, years=(2025, 2026), seed=0):
    """Write the files, and return what each name is: a course, a sender, `photo` and so on."""
    dice, truth = random.Random(seed), {}

    def path(name, what):
        stem, _, ending = name.rpartition(".")
        count = 0
        while name in truth:
            count += 1
            name = f"{stem} ({count}).{ending}"
        truth[name] = what
        return folder / name

    def prose(terms):
        words = terms.split() * 2 + _COMMON.split()
        return "\n".join(" ".join(dice.choices(words, k=14)) + "." for _ in range(14))

    for place, (course, (code, terms)) in enumerate(COURSES.items()):
        short = code.replace(" ", "").lower()
        lecture = ["Lecture {}", short + "_lec{:02}", "Lecture {}", "L{:02}", "week{}"][place]
        sheet = ["hw{}", "Problem set {}", "hw{}", short + "-a{}", "Assignment {}"][place]
        heading = f"University of Northfield\n{code}: {course}\n"
        for pattern, role, count in ((lecture, "Lecture", 11), (sheet, "Assignment", 6)):
            for number in range(1, count + 1):
                text = f"{heading}{role} {number}\n{prose(terms)}"
                samples.pdf(path(pattern.format(number) + ".pdf", course), text)
        samples.pdf(path("exam.pdf", course), f"{heading}Final exam\n{prose(terms)}")
        samples.docx(path("syllabus.docx", course), f"{heading}Syllabus\n{prose(terms)}")

    for composer, pieces in PIECES.items():
        for piece in pieces:
            tempo = dice.choice(["Andante", "Allegro", "Moderato", "Lento"])
            name = f"IMSLP{dice.randrange(10**5)}-{composer} {piece}.pdf"
            samples.pdf(path(name, "sheet music"), f"{piece}\n{composer}\n{tempo}\nPiano")

    for year in years:
        for month in range(1, 13):
            day = f"28 {calendar.month_name[month]} {year}"
            for name, what, text in _paperwork(year, month, day, dice):
                samples.pdf(path(name, what), text)
            taken = f"{year}:{month:02}:{dice.randrange(10, 28)} 10:00:00"
            samples.photo(path(f"IMG_{year % 100}{month:02}.jpg", "photo"), taken=taken)

    for name in ("vlc-3.0.18-win64.exe", "vlc-3.0.21-win64.exe", "Obsidian-1.6.7.dmg", "zoom.deb"):
        path(name, "installer").write_bytes(dice.randbytes(3000))
    for name, text in _ODDS.items():
        samples.pdf(path(name, name), text)
    return truth


def _paperwork(year, month, day, dice):
    to, amount = "Sam Carter\n12 Mill Lane\nLeeds LS1 4AB", f"{dice.uniform(20, 900):.2f}"
    yield (
        f"Statement_{year}-{month:02}.pdf",
        "Acme Bank",
        f"Acme Bank plc\nAccount statement\n{to}\nStatement date: {day}\nSort code 20-00-00\n"
        f"Opening balance {amount}\nCard payment 12.40\nClosing balance {amount}",
    )
    yield (
        "document.pdf",
        "Northwind",
        f"Northwind Ltd\nPayslip\n{to}\nPay date: {day}\nGross pay 2,900.00\n"
        f"Income tax {amount}\nNet pay 2,210.55",
    )
    if month % 2:
        yield (
            f"{dice.getrandbits(64):016x}.pdf",
            "Brightside Energy",
            f"Brightside Energy Ltd\nYour electricity bill\n{to}\nBill date: {day}\n"
            f"Meter reading {dice.randrange(9999)} kWh\nAmount due {amount}",
        )
    if month % 4 == 1:
        yield (
            f"Invoice {year % 100}{month:02}7.pdf",
            "Fibrenet",
            f"Fibrenet Ltd\nInvoice\n{to}\nInvoice number: {dice.randrange(10**5)}\n"
            f"Invoice date: {day}\nBroadband {amount}\nTotal due {amount}",
        )


_ODDS = {
    "Tenancy agreement.pdf": "Tenancy agreement\nbetween the landlord and the tenant\nRent 900",
    "boarding-pass.pdf": "Boarding pass\nFlight NW 212\nGate 14\nSeat 22A",
    "Hiking the Dales.pdf": "Hiking the Dales\nTwelve walks over moor and limestone",
    "menu.pdf": "Trattoria Roma\nAntipasti\nPizza margherita 9.50",
}


def starter_rules(world):
    """The rules of a new home, with the world's folders."""
    world.configure(*json.loads(shipped("starter.json"))["rules"])


def review_of(sorter, folder):
    return sorter.pile(sorter.sorting.waiting_at(str(folder)).items, None)


def planned(world, review):
    """The folder or clutter group of each file, by its name."""
    return {
        file.name: world.short(row.folder) if row.folder else row.key
        for row in review.tree()
        for file in review.files(row.key)
        if file.group == row.key
    }


def notes(world, subject, terms, count=6, name="{subject} notes {number}.txt"):
    """Write a few texts on one subject, and return their names."""
    dice, names = random.Random(subject), []
    for number in range(1, count + 1):
        names.append(name.format(subject=subject, number=number))
        world.drop(names[-1], f"{subject}\n{' '.join(dice.choices(terms.split(), k=80))}")
    return names
