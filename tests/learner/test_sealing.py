import pytest

from auto_sorter.learner.features import extract
from auto_sorter.learner.sealing import (
    Sealed,
    codes_of,
    hide_rare_words,
    holds_words,
    seal,
    seal_version_1,
    without_words,
)
from auto_sorter.senses.content import Content

KEY = bytes(range(32))


def features(name, text="", **metadata):
    return extract(name, 1000, 1_800_000_000, Content(text, metadata), None)


def codes(sealed):
    lesson = Sealed.parse(sealed)
    return {*lesson.hidden, *codes_of(lesson.readable, KEY)}


def test_nothing_from_inside_can_be_read_and_nothing_is_lost():
    found = features(
        "letter.pdf", "Biopsy result", author="Doctor Smith", sender="a@clinic.example"
    )
    sealed = seal(found, KEY)
    assert [w for w in ("biopsy", "result", "smith", "clinic") if w in sealed.lower()] == []
    assert codes(sealed) == set(codes_of(found, KEY))
    assert seal(found[::-1], KEY) == sealed
    assert seal(found, bytes(32)) != sealed


def test_a_long_run_of_one_kind_survives():
    found = [f"body:word{number}" for number in range(600)]
    assert codes(seal(found, KEY)) == set(codes_of(found, KEY))


@pytest.mark.parametrize(
    ("name", "text", "sought", "is_held"),
    [
        ("archive-2024.zip", "", "hiv", False),
        ("HIV test.pdf", "", "hiv", True),
        ("x.pdf", "Your bank statement", "Acme Bank", False),
        ("bank acme.pdf", "", "Acme Bank", False),
        ("AcmeBank 2026.pdf", "", "Acme Bank", True),
        ("x.pdf", "Statement from the Bank of Acme", "bank of acme", True),
        ("x.pdf", "filler " * 40 + "Überweisung", "überweisung", True),
        ("x.pdf", "contrast", "contract", False),
        ("x.pdf", "Doctor's note", "!", False),
    ],
)
def test_only_whole_words_and_phrases_are_found(name, text, sought, is_held):
    sealed = seal(features(name, text), KEY)
    assert holds_words(sealed, sought, KEY) == is_held
    assert not holds_words(without_words(sealed, sought, KEY), sought, KEY)


def test_forgetting_a_word_leaves_no_piece_of_it():
    found = features("Oncology_letter.pdf", "Patient oncology results", author="Oncology Ward")
    left = codes(without_words(seal(found, KEY, {"head:oncology"}), "Oncology", KEY))
    kept = [feature for feature in found if codes_of([feature], KEY)[0] in left]
    assert {"word:letter", "ext:pdf", "head:results"} <= set(kept)
    assert [feature for feature in kept if "onc" in feature or "ogy" in feature] == []


def test_a_word_that_no_longer_recurs_is_hidden_again():
    lessons = [seal(["head:therapy"], KEY, recurring) for recurring in ([], [], ["head:therapy"])]
    assert hide_rare_words(lessons, KEY) == lessons
    assert hide_rare_words(lessons[1:], KEY) == lessons[:2]


def test_a_list_of_version_1_is_sealed_and_can_be_searched():
    sealed = seal_version_1(["word:scan", "author:ann smith", "body:the", "body:biopsy"], KEY)
    assert Sealed.parse(sealed).readable == ["word:scan"]
    assert holds_words(sealed, "Smith", KEY)
    assert holds_words(sealed, "biopsy", KEY)
