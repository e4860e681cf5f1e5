"""What is known of a file without reading it."""

import os
import plistlib
import sys
from datetime import date
from types import SimpleNamespace

import pytest

from auto_sorter.senses import origin
from auto_sorter.senses.dates import date_in_name, year_month_in_name
from auto_sorter.senses.kinds import KINDS, kind_of
from auto_sorter.senses.names import ending_of, has_phrase, is_meaningless, searchable
from auto_sorter.senses.placeholders import is_placeholder


@pytest.mark.parametrize(
    "name",
    [
        *("2024-03-25 minutes.pdf", "scan_2024_3_25.pdf", "IMG_20240325_101500.jpg"),
        *("PXL_20240325101500123.jpg", "Screenshot 2024-03-25 at 10.15.00.png", "IMG-2024-03-25"),
        *("25.03.2024.pdf", "03-25-2024.pdf", "25March2024.doc", "March 25th, 2024.txt"),
        *("25. März 2024.pdf", "25 de marzo de 2024.pdf", "2024年3月25日.pdf", "billMar25_2024"),
        *("DJI_20240325101500_0001_D.MP4", "signal-2024-03-25-101500.jpg", "240325_1015.mp3"),
        *("SKM_C25824032510150.pdf", "doc00123420240325101500.pdf", "Scan 25 Mar 24.pdf"),
        *("Photo on 3-25-24 at 10.15.jpg", "20240325101500123456.png", "IMG-20240325-WA0001.jpg"),
    ],
)
def test_a_whole_date(name):
    assert date_in_name(name) == date(2024, 3, 25)
    assert year_month_in_name(name) == (2024, 3)


@pytest.mark.parametrize(
    ("name", "certain"),
    [
        ("01-02-2024.pdf", (2024, None)),
        ("payslip 2024-03.pdf", (2024, 3)),
        ("payslip 03.2024.pdf", (2024, 3)),
        ("StatementMarch2024.pdf", (2024, 3)),
        ("Marketing 2024.pdf", (2024, None)),
        ("tax2019.pdf", (2019, None)),
        ("season 2023-24.pdf", (2023, None)),
        ("2023 vs 2024.pdf", None),
        ("invoice_0412.pdf", None),
        ("IMG_2019.jpg", None),
        ("DSC02019.jpg", None),
        ("wallpaper 2048x1024.png", None),
        ("order 1120240325.pdf", None),
        ("20241345.pdf", None),
        ("0a1b2c3d-2019-4f00-8a00-aabbccddeeff.pdf", None),
    ],
)
def test_only_what_is_certain(name, certain):
    assert date_in_name(name) is None
    assert year_month_in_name(name) == certain


@pytest.mark.parametrize(
    ("name", "ending"),
    [("a.PDF", "pdf"), ("b.tar.gz", "tar.gz"), ("b.7z.001", "001"), ("a.3mf", "3mf"), (".env", "")]
    + [(name, "") for name in ("1706.03762", "1706.03762v7", "Minutes 3.4.2026", "Dr. No")],
)
def test_the_ending(name, ending):
    assert ending_of(name) == ending


def test_meaningless_names():
    meaningless = [
        "document (3).pdf",
        "scan0042.pdf",
        "Untitled 2.docx",
        "IMG_4821.MOV",
        "8841.pdf",
    ]
    meaningless += ["9f1c2b7e-0a1b-4c2d-8e3f-aabbccddeeff.pdf", "x7Gk2PqR9z.jpg", "下载 (1).pdf"]
    meaningless += ["CamScanner 24-06-2025 15.09.pdf", "Adobe Scan 25 Mar 2024.pdf"]
    meaningless += ["WhatsApp Image 2024-03-25 at 10.15.00.jpeg", "getDocument.pdf", "EPSON001.pdf"]
    chosen = ["passport scan.pdf", "CV.pdf", "CV32E40P.pdf", "Invoice 2041.pdf", "素面.md"]
    chosen += ["Adobe.pdf", "Signal.dmg", "March 2024.pdf", "2026-11 Epson.pdf"]
    assert [name for name in meaningless + chosen if is_meaningless(name)] == meaningless


@pytest.mark.parametrize(
    ("printed", "typed", "is_seen"),
    [
        ("Avis d’imposition", "avis d'imposition", True),
        ("certiﬁcate\u00a0of\nINSURANCE", "certificate of insurance", True),
        ("Ihre Kündi-\ngungsfrist", "Kündigung", True),
        ("Ku\u0308ndi\u00adgung", "Kündigung", True),
        ("I N V O I C E", "invoice", True),
        ("TAXINVOICE", "tax invoice", True),
        ("Ｎｏ．７ – paid", "no.7 - paid", True),
        ("ご請求\n金額", "請求金額", True),
        ("data xml", "tax", False),
        ("Kundigung", "Kündigung", False),
    ],
)
def test_a_phrase_matches_as_a_person_sees_it(printed, typed, is_seen):
    assert has_phrase(searchable(printed), searchable(typed)) == is_seen


def test_each_ending_has_one_kind():
    assert all(kind_of(ending) == kind for kind, endings in KINDS.items() for ending in endings)
    endings = ("dmg", "iso", "sh", "lnk", "desktop", "tar.gz", "xyz")
    assert list(map(kind_of, endings)) == [*["installer"] * 2, *["program"] * 3, "archive", None]


def test_placeholders(tmp_path):
    assert not is_placeholder("a.pdf", tmp_path.stat())
    assert is_placeholder(".a.pdf.icloud", tmp_path.stat())
    assert is_placeholder("a.pdf", SimpleNamespace(st_flags=0x40000000))
    assert is_placeholder("a.pdf", SimpleNamespace(st_file_attributes=0x400020))
    assert not is_placeholder("a.pdf", SimpleNamespace(st_file_attributes=0x20))


@pytest.mark.parametrize(
    ("address", "host"),
    [
        ("https://me:pw@WWW.Bank.example:8443/a?token=1#b", "bank.example"),
        ("blob:https://app.example/1234", "app.example"),
        ("http://bücher.example/", "xn--bcher-kva.example"),
        ("http://[::1]:80/", "::1"),
        ("about:internet", None),
        ("file:///etc/hosts", None),
        ("https://../", None),
        ("https://a\x1bb.example/", None),
        ("https://[oops/", None),
    ],
)
def test_only_a_valid_host_is_kept(address, host):
    assert origin.host_of(address) == host


@pytest.mark.skipif(sys.platform != "linux", reason="Linux's mark")
def test_the_mark_of_curl_and_wget(tmp_path):
    path = tmp_path / "a.pdf"
    assert origin.origin_host(str(path)) is None
    path.touch()
    assert origin.origin_host(str(path)) is None
    try:
        os.setxattr(path, "user.xdg.origin.url", b"https://bank.example/a.pdf?token=1")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    assert origin.origin_host(str(path)) == "bank.example"


def test_the_marks_of_windows_and_macos():
    source, referrer = addresses = ["https://cdn.example/a", "https://shop.example/"]
    zone = f"[ZoneTransfer]\r\nZoneId=3\r\nReferrerUrl={referrer}\r\nHostUrl={source}\r\n"
    assert origin.addresses_in_zone_identifier(zone.encode()) == addresses
    mark = plistlib.dumps(addresses, fmt=plistlib.FMT_BINARY)
    assert origin.addresses_in_where_froms(mark) == addresses
    assert origin.addresses_in_where_froms(mark[:-5]) == []
