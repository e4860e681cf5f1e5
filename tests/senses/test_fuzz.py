"""Seeded fuzzing of the parsers of names, addresses and file contents."""

import re
import zipfile
from datetime import date

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import samples
from support.documents import PAPERS

from auto_sorter.senses import origin
from auto_sorter.senses.dates import date_in_name, year_month_in_name
from auto_sorter.senses.facts import DOCTYPES
from auto_sorter.senses.formats import Reading
from auto_sorter.senses.optional.meaning import describe
from auto_sorter.senses.optional.ocr import wants_ocr
from auto_sorter.senses.readers import OPENING_CHARACTERS
from auto_sorter.senses.worker.extract import content_fields

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
any_text = st.text(st.characters(codec=None), max_size=6)
edits = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), st.binary(max_size=9)), max_size=4)


def joined(*pieces):
    return st.lists(st.sampled_from(pieces) | any_text, max_size=12).map("".join)


def damaged(data, changes):
    for place, length, inserted in changes:
        start = int(place * len(data))
        data = data[:start] + inserted + data[start + length :]
    return data


@seeded
@given(joined("2024", "1999", "02", "31", "7", "-", ".", " ", "March", "年", "月", "٣", "²", "IMG"))
def test_the_two_readings_of_a_name_agree(name):
    day, rough = date_in_name(name), year_month_in_name(name)
    assert day is None or rough == (day.year, day.month)
    assert rough is None or 1970 <= rough[0] < 2050


@seeded
@given(
    st.dates(date(1970, 1, 1), date(2049, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%Y%m%d", "%d %B %Y", "%b %d, %Y", "%d.%m.%Y", "%m-%d-%Y"]),
    st.sampled_from(["", "report ", "v2_", "IMG_"]),
)
def test_a_date_is_never_misread(day, layout, prefix):
    ambiguous = layout.endswith("%d-%Y") and day.month != day.day <= 12
    assert date_in_name(f"{prefix}{day:{layout}}.pdf") == (None if ambiguous else day)


@seeded
@given(joined("https://", "blob:", "a.example", "@", ":", "/", "..", "[", "]", "?t=1", "\\", "%"))
def test_a_host_is_plain(address):
    for text in (address, f"https://{address}"):
        assert re.fullmatch(r"[a-z0-9_.:-]*", origin.host_of(text) or "")


@seeded
@given(st.sampled_from([b"bplist00", b"<plist>", b"HostUrl="]), st.binary())
def test_marks_give_only_text(start, rest):
    for parse in (origin.addresses_in_where_froms, origin.addresses_in_zone_identifier):
        assert all(isinstance(address, str) for address in parse(start + rest))


PIECES = sorted({word for paper in PAPERS.values() for word in re.split(r"(\s)", paper.text)})


@seeded
@given(st.lists(st.sampled_from(PIECES) | st.sampled_from(" \n\t") | any_text, max_size=90))
def test_any_text_gives_valid_facts(pieces):
    facts = content_fields(Reading("".join(pieces), {}), OPENING_CHARACTERS)["facts"]
    assert all(fact.value.isprintable() and fact.value.strip() for fact in facts if fact)
    assert not facts.date or date.fromisoformat(facts.date.value).year >= 1970
    assert not facts.doctype or facts.doctype.value in DOCTYPES


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    (folder / "a.html").write_text("<title>T</title><p a='b'>R&amp;D &#xD800;<![CDATA[x]]></p>")
    samples.pdf(folder / "a.pdf", "one\ftwo", Title="T", CreationDate="D:20240305")
    samples.docx(folder / "a.docx", "one\ntwo", "T", "A", "2024-03-05")
    samples.eml(folder / "a.eml", "Bänk <a@b.example>", "Grüße", "Hello")
    samples.photo(folder / "a.jpg")
    samples.mp3(folder / "a.mp3", "Trio", "Live", "One")
    samples.video(folder / "a.mp4", 1_655_429_400, "2022-06-16T20:30:00-0500")
    samples.msg(folder / "a.msg", "Bank", "Grüße", "Hello", 1_655_429_400)
    (folder / "a.rtf").write_text(r"{\rtf1\ansi K\'fcndigung \u8364? {\b x}\par}")
    return folder


@pytest.mark.parametrize(
    "ending", ["pdf", "docx", "eml", "html", "jpg", "mp3", "mp4", "msg", "rtf"]
)
@seeded
@given(changes=edits, inside=st.booleans(), named=st.booleans())
def test_damaged_files_give_storable_content(
    shared_readers, originals, ending, changes, inside, named
):
    original = originals / f"a.{ending}"
    path = originals / (f"damaged.{ending}" if named else "damaged")
    if inside and ending == "docx":
        with zipfile.ZipFile(original) as package:
            members = {name: damaged(package.read(name), changes) for name in package.namelist()}
        samples.archive(path, members)
    else:
        path.write_bytes(damaged(original.read_bytes(), changes))
    content = shared_readers.read(str(path))
    assert not content.problem.startswith(("crashed", "took"))
    assert len(content.text) <= OPENING_CHARACTERS
    assert all(value.isprintable() for value in content.metadata.values())
    assert date.fromisoformat(content.metadata.get("date", "2000-01-01"))
    assert msgspec.json.encode([content, wants_ocr(path.name, content), describe("a", content)])
