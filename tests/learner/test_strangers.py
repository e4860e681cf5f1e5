"""A folder that is the only one known is not therefore the right one."""

import pytest
from support.desk import DAY, HOUR, Desk, place

RESEARCH = """abstract introduction method results experiment model data network training analysis
    university theorem figure algorithm performance baseline propose evaluate approach learning"""
STRANGERS = {
    "passport.pdf": "Passport of the United Kingdom. Surname, given names, nationality, birth",
    "codes.pdf": "Keep these codes in a safe place. Each of them signs you in to your account once",
    "download.pdf": "Biopsy results. Analysis of the tissue sample shows benign cells, no action",
    "Invoice 2041.pdf": "Invoice for the repair of a boiler. Total due within thirty days",
    "scan0042.pdf": "",
}


def lab(gap, others):
    desk = Desk(gap)
    desk.everyday(others)
    for _ in range(34):
        name = f"{desk.word()} of {desk.word()}.pdf"
        desk.teach(name, "Papers", text=desk.prose(RESEARCH, 120), origin="mail.example")
    return desk


@pytest.mark.parametrize("others", [0, 5])
@pytest.mark.parametrize("gap", [10, HOUR, DAY])
def test_papers_earn_no_trust_for_a_passport(gap, others):
    desk = lab(gap, others)
    paper = desk.rank("new result.pdf", text=desk.prose(RESEARCH, 120))[0]
    assert (paper.folder, paper.is_familiar) == (place("Papers"), True)
    assert paper.probability > 0.9
    for name, text in STRANGERS.items():
        for guess in desk.rank(name, text=text, origin="mail.example" if text else None):
            if guess.folder == place("Papers"):
                assert not guess.is_familiar, name
                assert guess.probability < 0.6, name


def test_a_folder_for_each_ending_is_proposed_but_not_on_trust():
    desk = Desk(HOUR)
    for ending in ("mp3", "zip", "pdf") * 20:
        desk.teach(f"{desk.word()}.{ending}", ending.title() + " things")
    best = desk.rank("holiday.zip")[0]
    assert (best.folder, best.is_familiar) == (place("Zip things"), False)
    assert best.probability > 0.5


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("IMG_{}.jpg", {}),
        ("acme invoice {}.pdf", {}),
        ("{}.eml", {"sender": "post@school.example"}),
        ("download ({}).zip", {"origin": "prints.example"}),
    ],
)
def test_a_name_or_a_source_in_common_is_familiar(name, facts):
    desk = Desk()
    for number in range(3):
        desk.teach(name.format(100 + number), "Kept", **facts)
    assert desk.rank(name.format(999), **facts)[0].is_familiar


def test_a_default_name_in_common_is_not():
    desk = Desk()
    for number in range(20):
        desk.teach(f"document ({number}).pdf", "Kept")
    assert not desk.rank("document (20).pdf")[0].is_familiar


@pytest.mark.parametrize("name", ["film.mp4", "song.flac", "setup.exe", "document (3).pdf"])
def test_one_answer_says_nothing_of_an_empty_folder(name):
    desk = Desk()
    desk.teach("a.zip", "Archives")
    desk.learner.set_folders(map(place, ["Archives", "Documents", "Pictures"]))
    guesses = desk.rank(name, text="This document" if name.endswith("pdf") else "", size=10**7)
    assert [guess.folder for guess in guesses] in ([], [place("Archives")])
    assert all(guess.probability < 0.3 for guess in guesses)


def test_an_empty_folder_for_a_kind_of_file_stays_below_the_starter_rules():
    desk = Desk()
    desk.learner.set_folders([place("Pictures"), place("Documents")])
    (guess,) = desk.rank("Screenshot 2027-01-04.png")
    assert guess.folder == place("Pictures")
    assert guess.probability < 0.35
