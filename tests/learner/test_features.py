import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auto_sorter.learner.features import NAME_KINDS, extract, name_pattern
from auto_sorter.learner.learner import Learner
from auto_sorter.senses.content import Content

NOW = 1_800_000_000


def features(name, text="", **metadata):
    return extract(name, 1000, NOW, Content(text, metadata), None)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("AcmeInvoice2026.PDF", {"word:acme", "word:invoice", "ext:pdf", "named:2026"}),
        ("Relevé de compte.pdf", {"word:releve", "pair:de compte"}),
        ("Releve\u0301.pdf", {"word:releve"}),
        ("Отчёт.docx", {"word:отчет"}),
        ("电费账单.pdf", {"word:电费", "word:账单"}),
        ("전기요금.pdf", {"word:전기", "word:요금"}),
        ("बिजली बिल.pdf", {"word:बिजली", "word:बिल"}),
        ("b.tar.gz", {"ext:tar.gz", "type:archive"}),
        ("20260412_scan", {"named:2026-04-12", "ext:"}),
    ],
)
def test_names_in_any_script(name, expected):
    assert expected <= set(features(name))


@pytest.mark.parametrize(
    ("secret", "piece"),
    [
        ("4111111111111111", "4111"),
        ("4111 1111 1111 1111", "4111"),
        ("DE89 3704 0044 0532 0130 00", "3704"),
        ("123-45-6789", "6789"),
        ("ghp_aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW1xY3z", "fg"),
        ("9f86d081884c7d659a2feaa0c55ad015a3bf4f1b", "feaa"),
        ("550e8400-e29b-41d4-a716-446655440000", "716"),
    ],
)
def test_numbers_and_tokens_are_never_kept(secret, piece):
    found = features(f"{secret} note.txt", f"key {secret} end", title=secret, author=secret)
    assert "word:note" in found
    assert [feature for feature in found if piece in feature] == []


@pytest.mark.parametrize(
    "name",
    ["document (3).pdf", "scan0042.jpg", "image.png", "4cdd2055-1b9e-4c5a-9d3e-0123456789ab.pdf"],
)
def test_a_default_name_gives_no_feature(name):
    assert features(name) == features("download" + name[name.rindex(".") :])
    assert [feature for feature in features(name) if feature.partition(":")[0] in NAME_KINDS] == []


@pytest.mark.parametrize("name", ["IMG_4821.jpg", "2024_1.pdf", "20260412.pdf", "Invoice.pdf"])
def test_the_names_of_cameras_and_people_do(name):
    assert f"mask:{name_pattern(name).lower()}" in features(name)


def test_name_pattern():
    assert name_pattern("IMG_20260412_0042.heic") == "IMG_#_#.heic"


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.text(st.characters(), min_size=1), st.text(st.characters()), st.integers(0, 2**50))
def test_any_file_can_be_learned(name, text, size):
    found = extract(name, size, NOW, Content(text, {"date": text, "sender": text}), text)
    "".join(found).encode()
    learner = Learner("root", bytes(32))
    learner.learn(1, learner.seal(found), f"folder {name}", NOW)
    assert 0 < learner.rank(found, NOW)[0].probability < 1
    assert learner.listing(NOW)


def test_files_of_one_sitting_share_more_than_those_of_one_day():
    first, soon, later = (
        set(features("scan.pdf", date="2024-03-05", time=time))
        for time in ("10:15", "10:17", "18:00")
    )
    assert first & soon > first & later
