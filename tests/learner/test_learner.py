import json
import os

import numpy as np
import pytest
from support.desk import DAY, HOUR, KEY, ROOT, Desk, place

from auto_sorter.learner import starting_weights
from auto_sorter.learner.learner import Learner
from auto_sorter.learner.weighing import NOTHING_TO_GO_ON
from auto_sorter.policy import Gate


@pytest.fixture
def desk():
    return Desk()


@pytest.fixture(params=[1, HOUR, 5 * DAY], ids=["seconds", "hours", "days"])
def paced(request):
    return Desk(request.param)


def test_it_proposes_nothing_before_the_first_answer(desk):
    assert desk.rank("invoice.pdf") == []


def test_one_example_speaks_for_its_type_and_not_for_others(paced):
    paced.teach("invoice_0412.pdf", "Invoices/2027", text="Invoice total due")
    paced.teach("quarterly.docx", "Reports")
    assert paced.best("holiday plan.docx") == "Reports"
    assert paced.chance("holiday plan.docx", "Reports") > 0.35
    assert all(guess.probability < 0.25 for guess in paced.rank("song.mp3", size=4_000_000))


@pytest.mark.parametrize("answers", [1, 5, 30])
def test_an_unrelated_file_is_not_sent_to_the_only_folder(paced, answers):
    for number in range(answers):
        paced.teach(f"invoice_{number}.pdf", "Invoices")
    assert paced.chance("song.mp3", "Invoices", size=4_000_000) < 0.4
    assert paced.chance("trail map.pdf", "Invoices") < 0.9


def test_reasons_can_be_checked(desk):
    desk.everyday(5)
    desk.teach("invoice template.docx", "Club")
    best, *others = desk.rank("acme invoice.pdf")
    assert 'like 5 of 6 files with "invoice" in the name' in best.reasons
    assert best.examples == 5
    assert best.probability + sum(guess.probability for guess in others) < 1
    assert [NOTHING_TO_GO_ON] in [guess.reasons for guess in desk.rank("x.mp3", size=10**7)]


@pytest.mark.parametrize("train", [True, False])
def test_two_corrections_change_a_habit_of_thirty(paced, train):
    paced.everyday(30, train)
    paced.teach("invoice_30.pdf", "Taxes")
    paced.teach("invoice_31.pdf", "Taxes")
    assert paced.best("invoice_32.pdf") == "Taxes"
    assert paced.best("IMG_2000.jpg") == "Camera"


@pytest.mark.parametrize("wrong", ["Club", "Elsewhere"])
def test_one_slip_does_not_wreck_a_rule(paced, wrong):
    paced.everyday(30)
    paced.teach("invoice_30.pdf", wrong)
    assert paced.best("invoice_31.pdf") == "Invoices"


def test_a_yearly_document_is_still_recognised():
    desk = Desk(gap=4 * DAY)
    desk.teach("pension statement 2025.pdf", "Retirement")
    desk.everyday(30)
    assert desk.best("pension statement 2026.pdf") == "Retirement"


def test_a_name_that_recurs_is_recognised(paced):
    for _ in range(2):
        paced.teach("invoice.pdf", "Bills")
        paced.teach("statement.pdf", "Bank")
    assert paced.chance("invoice.pdf", "Bills") > 0.7
    assert paced.chance("statement.pdf", "Bank") > 0.7


def test_origin_and_sender_tell_like_names_apart(paced):
    for source in ["bank", "school", "school", "bank", "school", "bank"]:
        paced.teach(f"{paced.word()}.pdf", f"From{source[0]}", origin=f"{source}.example")
        paced.teach(f"{paced.word()}.eml", f"Mail{source[0]}", sender=f"post@{source}.example")
    assert paced.chance("letter.pdf", "Froms", origin="school.example") > 0.7
    assert paced.chance("letter.eml", "Mails", sender="post@school.example") > 0.7
    assert (
        "like 3 files from bank.example"
        in paced.rank("letter.pdf", origin="bank.example")[0].reasons
    )


def test_a_steady_user_earns_autonomy_within_forty_answers(paced):
    gate = Gate()
    for lesson in range(40):
        name, folder = paced.rng.choice(
            [
                (f"invoice_{lesson}.pdf", "Invoices"),
                (f"IMG_{4000 + lesson}.jpg", "Camera"),
                (f"payslip {paced.word()}.pdf", "Work"),
                (f"{paced.word()}.mp3", "Songs"),
            ]
        )
        for best in paced.rank(name)[:1]:
            gate.answered(lesson, best.folder, best.probability, best.folder == place(folder))
        paced.teach(name, folder)
    best = paced.rank("invoice_99.pdf")[0]
    assert gate.judge(best.folder, best.probability, runner_up=0, examples=best.examples).passed


def test_an_empty_folder_is_found_by_its_name(desk):
    desk.learner.set_folders([place(f) for f in ("Insurance", "Recipes", "Car/Repairs")])
    assert desk.best("insurance renewal.pdf") == "Insurance"
    desk.everyday(5)
    assert desk.best("soup recipe.pdf") == "Recipes"
    assert desk.best("scan.pdf", text="Repairs to your car: brakes") == "Car/Repairs"


def test_meaning_finds_a_folder_that_shares_no_word(desk):
    desk.learner.set_folders([place("Utilities"), place("Travel")])
    meaning = {place("Utilities"): 0.45, place("Travel"): 0.15}
    best = desk.learner.rank(desk.features("electricity bill.pdf"), desk.now, meaning=meaning)[0]
    assert (best.folder, best.examples) == (place("Utilities"), 0)
    assert best.probability > 0.3
    assert "meaning" in best.reasons[0]


@pytest.mark.parametrize(
    ("name", "folder", "expected"),
    [
        ("payslip 2026-{:02}.pdf", "Pay/2026", "Pay/2027"),
        ("payslip {:02}.pdf", "Pay/2026", "Pay/2027"),
        ("payslip 2026-{:02}.pdf", "2026/Pay", "2027/Pay"),
        ("payslip 2026-{:02}.pdf", "Pay 2026", "Pay 2027"),
        ("payslip 2026-{:02}.pdf", "Pay/2026-{:02}", "Pay/2027-01"),
        ("payslip 2026-{:02}.pdf", "Pay/2026/{:02}", "Pay/2027/01"),
    ],
)
def test_dated_folders_go_on(name, folder, expected):
    desk = Desk(gap=15.2 * DAY)
    for month in range(1, 13):
        desk.teach(name.format(month), folder.format(month))
        desk.teach(f"IMG_{month}.jpg", "Camera")
    assert desk.best(name.replace("2026", "2027").format(1)) == expected


def test_a_late_document_goes_to_its_own_year(desk):
    for year, month in [(2024, 11), (2024, 12), (2025, 1), (2025, 2), (2025, 3)]:
        desk.teach(f"payslip {year}-{month:02}.pdf", f"Pay/{year}")
    assert desk.best("payslip 2024-10.pdf") == "Pay/2024"


def test_a_member_that_differs_only_in_case_gets_no_twin(desk):
    for month in range(1, 13):
        desk.teach(f"payslip 2025-{month:02}.pdf", "Work/2025/pay")
    desk.teach("bonus 2026-01.txt", "Work/2026/Pay")
    folders = [guess.folder for guess in desk.rank("payslip 2026-02.pdf")]
    assert folders[0].endswith("Pay") and not any(f.endswith(f"2026{os.sep}pay") for f in folders)


def test_a_folder_whose_files_never_bore_its_year_is_no_series(desk):
    for number in range(4):
        desk.teach(f"receipt {number}.pdf", "Taxes/2025")
    assert desk.best("receipt 9.pdf") == "Taxes/2025"


def test_deleted_and_forbidden_folders_are_not_proposed(desk):
    desk.everyday(3)
    desk.learner.set_folders([place("Camera"), place("Club")])
    guesses = desk.learner.rank(desk.features("invoice.pdf"), desk.now, without={place("Club")})
    assert [guess.folder for guess in guesses] == [place("Camera")]


def test_a_renamed_folder_keeps_its_rules_and_merges(desk):
    desk.everyday(3)
    desk.learner.rename(place("Invoices"), place("Bills"))
    assert desk.best("invoice_9.pdf") == "Bills"
    assert ("keyword", "invoice") in desk.rules("Bills")
    desk.learner.rename(place("Bills"), place("Club"))
    assert desk.rank("invoice_9.pdf")[0].examples == 6
    assert sorted(desk.learner.folders()) == [place("Camera"), place("Club")]


def test_unlearning_restores_the_tallies(desk):
    desk.everyday(3)
    features, now = desk.features("invoice_9.pdf"), desk.now
    before, listed = desk.learner.rank(features, now), desk.learner.listing(now)
    lesson = desk.teach("invoice_3.pdf", "Taxes", train=False)
    assert desk.learner.listing(now) != listed
    desk.learner.unlearn(lesson)
    desk.learner.unlearn(12345)
    desk.learner.set_folders(desk.learner.folders())
    after = desk.learner.rank(features, now)
    assert [g._replace(probability=0) for g in after] == [g._replace(probability=0) for g in before]
    assert after[0].probability == pytest.approx(before[0].probability, abs=0.01)
    assert desk.learner.listing(now) == listed


def test_a_bare_no_lowers_the_folder(desk):
    desk.everyday(3)
    features = desk.features("invoice reminder.pdf")
    before = desk.learner.rank(features, desk.now)[0]
    desk.learner.refuse(desk.learner.seal(features), before.folder, desk.now)
    assert desk.learner.rank(features, desk.now)[0].probability < before.probability


def test_unconfirmed_moves_are_no_examples(desk):
    desk.everyday(3)
    for _ in range(1000):
        desk.learner.use(place("Dump"), desk.now)
    assert place("Dump") not in desk.learner.folders()
    assert desk.best("invoice_9.pdf") == "Invoices"


def test_a_muted_keyword_is_silent_until_restored(desk):
    desk.everyday(2)
    for _ in range(4):
        desk.teach(f"{desk.word()} acme {desk.word()}.pdf", "Suppliers")
    features, rule = desk.features("acme offer.pdf"), ("keyword", "acme")
    before = desk.learner.rank(features, desk.now)
    desk.learner.mute(rule, place("Suppliers"), True)
    assert rule not in desk.rules("Suppliers")
    assert desk.learner.knows(rule, place("Suppliers"))
    assert not desk.learner.knows(rule, place("Club"))
    muted = {guess.folder: guess for guess in desk.learner.rank(features, desk.now)}
    assert muted[place("Suppliers")].probability < before[0].probability
    assert "acme" not in str(muted[place("Suppliers")].reasons)
    desk.learner.mute(rule, place("Suppliers"), False)
    assert desk.learner.rank(features, desk.now) == before
    assert rule in desk.rules("Suppliers")


def test_the_listing_follows_feedback(desk):
    desk.everyday(5)
    assert desk.rules("Camera")["name", "img_#.jpg"].seen == 5
    before = desk.rules("Invoices")["keyword", "invoice"].confidence
    desk.teach("invoice_9.pdf", "Taxes")
    assert desk.rules("Invoices")["keyword", "invoice"].confidence < before
    assert desk.rules("Taxes")


def test_a_content_word_is_listed_only_from_three_files(desk):
    for files in range(1, 7):
        desk.teach(f"{desk.word()}.{desk.word()}", "Health", text="Diagnosis")
        assert (("content", "diagnosis") in desk.rules("Health")) == (files >= 3)


def test_the_listing_is_capped_and_shows_the_folder_just_taught(desk):
    for number in range(520):
        desk.teach(f"{desk.word()}.pdf", f"Folder{number}", train=False)
    assert len(desk.learner.listing(desk.now)) == 500
    desk.teach("again.pdf", "Folder0")
    assert desk.rules("Folder0")


def test_a_restored_learner_goes_on_alike(desk, tmp_path):
    desk.everyday(4)
    desk.teach("caf\udce9.txt", "caf\udce9")
    desk.learner.mute(("extension", ".jpg"), place("Camera"), True)
    state, arrays = desk.learner.dump()
    for name, array in arrays.items():
        np.save(tmp_path / name, array)
    mapped = {name: np.load(tmp_path / f"{name}.npy", mmap_mode="r") for name in arrays}
    twin = Learner(ROOT, KEY)
    twin.load(json.loads(json.dumps(state)), mapped)
    taught, asked = twin.seal(desk.features("invoice_8.pdf")), desk.features("IMG_9.jpg")
    for learner in (desk.learner, twin):
        learner.unlearn(1)
        assert learner.learn(99, taught, place("Taxes"), desk.now) == place("Invoices")
    assert twin.rank(asked, desk.now) == desk.learner.rank(asked, desk.now)
    assert twin.listing(desk.now) == desk.learner.listing(desk.now)


def test_a_flood_of_photos_does_not_drown_the_documents(desk):
    desk.gap = 60
    desk.everyday(3, train=False)
    for number in range(2000):
        desk.teach(f"IMG_{number}.jpg", f"Trips/Trip{number // 20}", train=False)
    assert desk.chance("invoice_9.pdf", "Invoices") > 0.6


def test_the_key_makes_no_difference():
    desks = Desk(key=KEY), Desk(key=KEY[::-1])
    for desk in desks:
        for number in range(12):
            jargon = "due total tax" if number % 2 else "agenda vote chair"
            desk.teach(f"{desk.word()}.pdf", f"Folder{number % 2}", text=desk.prose(jargon, 40))
    one, other = (desk.rank("x.pdf", text="total tax agenda") for desk in desks)
    assert [g.probability for g in one] == pytest.approx([g.probability for g in other], abs=1e-5)
    assert [(g.folder, g.reasons) for g in one] == [(g.folder, g.reasons) for g in other]
    assert desks[0].rules("Folder1") == desks[1].rules("Folder1")


def test_a_sender_is_readable_and_listed_only_from_three_files(desk):
    for files in range(1, 5):
        facts = {"sender": "doctor@clinic.example", "author": "Ann Smith"}
        sealed = desk.learner.seal(desk.features(f"{desk.word()}.eml", **facts))
        assert ("clinic" in sealed, "smith" in sealed) == (files >= 3, files >= 3)
        desk.learner.learn(files, sealed, place("Health"), desk.now)
        assert ("clinic" in json.dumps(desk.learner.dump()[0])) == (files >= 3)
        assert (("sender", "clinic.example") in desk.rules("Health")) == (files >= 3)


def test_one_file_taught_three_times_is_not_three_files(desk):
    features = desk.features("letter.pdf", text="Diagnosis")
    for lesson in range(3):
        sealed = desk.learner.seal(features)
        assert "diagnosis" not in sealed
        desk.learner.learn(lesson, sealed, place("Health"), desk.now)


def test_reasons_quote_the_file_in_hand_though_its_words_are_stored_hidden(desk):
    desk.teach("download.pdf", "Health", text="Biopsy")
    assert (
        'like 1 file with "biopsy" in the title' in desk.rank("file.pdf", text="Biopsy")[0].reasons
    )


def test_the_weights_are_for_todays_evidence():
    names = [name.decode() for name in np.load(starting_weights.PATH)["name"]]
    assert names == starting_weights.row_names(starting_weights.load().hidden.shape[1])
