import io
import os
import sys
import tarfile
from datetime import date
from pathlib import Path

import pytest
from PIL import Image
from support import samples

from auto_sorter.senses import readers as limits
from auto_sorter.senses.content import Content


def test_pdf(read, tmp_path):
    info = {"Title": "March", "Author": "Acme", "CreationDate": "D:20240305101500Z"}
    info |= {"ModDate": "D:20240306", "Creator": "Billing"}
    content = read(samples.pdf(tmp_path / "a.PDF", "Invoice für you\fpage two", **info))
    assert content.text.split("\n") == ["Invoice für you", "page two"]
    assert content.metadata == {
        "title": "March",
        "author": "Acme",
        "date": "2024-03-05",
        "time": "10:15",
        "saved": "2024-03-06",
        "program": "Billing",
        "pages": "2",
        "page_size": "595x842",
    }


def test_only_a_deep_reading_reaches_the_last_page(read, tmp_path):
    path = samples.pdf(tmp_path / "a.pdf", ("some more words\n" * 40 + "\f") * 30 + "the end")
    assert len(read(path).text) <= limits.OPENING_CHARACTERS
    assert read(path, deep=True).text.endswith("the end")


def test_docx(read, tmp_path):
    path = samples.docx(tmp_path / "a.docx", "R&D\n日本語", "Plan", "Acme", "2023-05-01T08:00:00Z")
    content = read(path)
    assert content.text == "R&D\n日本語"
    assert content.metadata == {
        "title": "Plan",
        "author": "Acme",
        "date": "2023-05-01",
        "time": "08:00",
    }


def test_xls(read):
    content = read(Path(__file__).with_name("documents") / "statement.xls")  # By LibreOffice.
    assert content.text == "Kontoauszug März\nMiete"
    assert content.metadata.items() >= {"title": "Umsätze", "date": "2024-03-05"}.items()


BOOK = {
    "META-INF/container.xml": '<c><rootfile full-path="O/book.opf"/></c>',
    "O/book.opf": '<p><item id="1" href="z%201.html"/><item id="2" href="a.html"/>'
    '<itemref idref="1"/><itemref idref="2"/></p>',
    "O/a.html": "<p>second</p>",
    "O/z 1.html": "<p>first</p>",
}
SLIDE = "<s><a:p><a:r><a:t>{}</a:t></a:r><a:r><a:t>{}</a:t></a:r></a:p></s>"


@pytest.mark.parametrize(
    ("ending", "members"),
    [
        ("xlsx", {"xl/sharedStrings.xml": "<x><si><t>first</t></si><si><t>second</t></si></x>"}),
        (
            "xlsx",
            {
                "xl/worksheets/sheet1.xml": "<x><c><is><t>first</t></is></c><c><v>7</v></c>"
                "<c><is><t>second</t></is></c></x>"
            },
        ),
        (
            "pptx",
            {
                "ppt/slides/slide10.xml": SLIDE.format("sec", "ond"),
                "ppt/slides/slide2.xml": SLIDE.format("fir", "st"),
            },
        ),
        ("odt", {"content.xml": "<o><t:h>fi<t:span>rst</t:span></t:h><t:p>second</t:p></o>"}),
        ("epub", BOOK),
        ("zip", {"first": "unread", "__MACOSX/._first": "", "second": ""}),
    ],
)
def test_zipped_formats_in_reading_order(read, tmp_path, ending, members):
    assert read(samples.archive(tmp_path / f"a.{ending}", members)).text.split() == [
        "first",
        "second",
    ]


def test_mail(read, tmp_path):
    content = read(samples.eml(tmp_path / "a.eml", "Bänk <Info@Bank.example>", "Grüße", "Hello"))
    assert content.text.split() == ["Grüße", "Hello"]
    assert content.metadata == {
        "sender": "info@bank.example",
        "author": "Bänk",
        "subject": "Grüße",
        "date": "2024-03-05",
        "time": "10:00",
    }


def test_html_gives_only_what_is_seen(read, tmp_path):
    path = tmp_path / "a.html"
    path.write_text("<title>T</title><style>p{}</style><p>A<b>b</b>c</p><script>x</script>R&amp;D")
    assert (read(path).text, read(path).metadata) == ("Abc\nR&D", {"title": "T"})


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *((name, "Überweisung Miete für Mai") for name in ("latin-1", "utf-8-sig", "utf-16")),
        ("utf-16-be", "Überweisung Miete für Mai"),
        ("cp1252", "Avis d’imposition : 30 € à payer"),
        ("cp1251", "Счёт на оплату номер 5 от марта"),
        ("shift_jis", "請求書 株式会社山田 ご請求金額"),
        ("gbk", "发票号码 开票日期 购买方名称"),
    ],
)
@pytest.mark.parametrize("ending", ["txt", "html"])
def test_text_in_any_common_encoding(read, tmp_path, encoding, text, ending):
    path = tmp_path / f"a.{ending}"
    path.write_bytes(text.encode(encoding))
    assert read(path).text == text


def test_rtf(read, tmp_path):
    path = tmp_path / "a.rtf"
    picture = "0f" * 500_000
    path.write_text(rf"{{\rtf1\ansi{{\fonttbl\f0 Arial;}}{{\pict {picture}}}K\'fcndi\b gung\par}}")
    assert (read(path).text, read(path).is_whole) == ("Kündigung", True)


def test_outlook_mail(read, tmp_path):
    noon = 1_709_640_000
    content = read(samples.msg(tmp_path / "a.msg", "Oakshield", "Renewal", "Policy number 7", noon))
    assert content.text == "Renewal\nPolicy number 7"
    assert (content.facts.issuer.value, content.facts.title.value) == ("Oakshield", "Renewal")
    assert content.facts.date.value == date.fromtimestamp(noon).isoformat()


@pytest.mark.parametrize(
    ("catalog", "objects"),
    [
        ("/AcroForm<</Fields[7 0 R]>>", ["<</Subtype/Widget/FT/Tx/T(e)/V(Example Works){}>>"]),
        (
            "/AcroForm<</Fields[8 0 R]>>",
            ["<</Subtype/Widget/Parent 8 0 R{}>>", "<</FT/Tx/T(e)/V(Example Works)/Kids[7 0 R]>>"],
        ),
        ("", ["<</Subtype/FreeText/Contents(Example Works){}>>"]),
    ],
)
def test_what_was_filled_in(read, tmp_path, catalog, objects):
    objects = [text.format("/Rect[140 738 340 758]") for text in objects]
    drawing = "BT/F 11 Tf 50 745 Td(Employer:)Tj ET"
    path = samples.drawn_pdf(tmp_path / "a.pdf", [drawing], catalog, "/Annots[7 0 R]", objects)
    assert read(path).text == "Employer:\nExample Works"


def test_accents_that_tex_draws_apart(read, tmp_path):
    path = samples.pdf(tmp_path / "a.pdf", "K¨undigung, r´esum´e", Producer="pdfTeX")
    assert read(path).text == "Kündigung, résumé"


def test_a_deep_reading_has_numbers_and_notes(read, tmp_path):
    members = {
        "xl/sharedStrings.xml": "<x><si><t>Policy</t></si></x>",
        "xl/worksheets/sheet1.xml": '<x><c t="s"><v>0</v></c><c><f>A1</f><v>7731902</v></c></x>',
        "xl/comments1.xml": "<x><t>renew</t></x>",
    }
    path = samples.archive(tmp_path / "a.xlsx", members)
    assert (read(path).text, read(path).is_whole) == ("Policy", False)
    deep = read(path, deep=True)
    assert (deep.text.split(), deep.is_whole) == (["Policy", "7731902", "renew"], True)


def test_whole_means_that_no_text_was_left_unread(read, tmp_path):
    for name in ("short.txt", "a.pages", "a.woff2", "a.7z"):
        (tmp_path / name).write_text("words")
    (tmp_path / "long.txt").write_text("ü " * limits.DEEP_CHARACTERS, "utf-8")
    samples.pdf(tmp_path / "blank page.pdf", "one\f\fthree")
    samples.scan(tmp_path / "scan.pdf", "words")
    samples.scan(tmp_path / "scan.png", "words")
    picture = "q 500 0 0 700 0 0 cm BI/W 1/H 1/CS/G/BPC 8 ID x EI Q"
    samples.drawn_pdf(tmp_path / "part scan.pdf", ["BT/F 9 Tf 9 9 Td(words)Tj ET", picture])
    samples.archive(tmp_path / "a.zip", {"letter.txt": "words"})
    samples.mp3(tmp_path / "a.mp3", "Trio", "Live", "One")
    whole = {path.name for path in tmp_path.iterdir() if read(path, deep=True).is_whole}
    assert whole == {"short.txt", "blank page.pdf", "a.mp3", "a.woff2"}


def test_tar_names_need_not_be_unicode(read, tmp_path):
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz", format=tarfile.GNU_FORMAT) as archive:
        archive.addfile(tarfile.TarInfo("src/caf\udce9.c"), io.BytesIO())
    assert read(tmp_path / "a.tar.gz").text == "src/caf?.c"


def test_folder_lists_upper_levels_first(read, tmp_path):
    for name in ("a/deep.txt", "b.txt", ".git/config"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("unread")
    assert read(tmp_path).text.split() == ["a", "b.txt", "a/deep.txt"]


@pytest.mark.parametrize("ending", ["jpg", "png", "webp"])
def test_exif(read, tmp_path, ending):
    assert read(samples.photo(tmp_path / f"a.{ending}", "Apple", "iPhone 15")).metadata == {
        "pixels": "64x48",
        "camera": "Apple iPhone 15",
        "date": "2021-07-14",
        "time": "09:30",
    }


@pytest.mark.parametrize(
    ("name", "start", "magic"),
    [
        ("a.heic", b"\0\0\0\x18ftypheicExif\0\0", b"\0*"),
        ("a.cr3", b"\0\0\0\x18ftypcrx CMT2", b"\0*"),
        ("a.raf", b"FUJIFILMCCD-RAW \xff\xd8\xff\xe1\0\0Exif\0\0", b"\0*"),
        ("a.dng", b"", b"\0*"),
        ("a.orf", b"", b"OR"),
    ],
)
def test_exif_of_photos_that_pillow_cannot_open(read, tmp_path, name, start, magic):
    with Image.open(samples.photo(tmp_path / "a.jpg")) as photo:
        tags = photo.info["exif"].removeprefix(b"Exif\0\0")
    (tmp_path / name).write_bytes(start + tags[:2] + magic + tags[4:])
    assert read(tmp_path / name).metadata == {
        "camera": "Canon EOS R6",
        "date": "2021-07-14",
        "time": "09:30",
    }


def test_an_unset_date_is_none(read, tmp_path):
    path = samples.photo(tmp_path / "a.jpg", taken="0000:00:00 00:00:00")
    assert read(path).metadata == {"pixels": "64x48", "camera": "Canon EOS R6"}


def test_audio_tags(read, tmp_path):
    assert read(samples.mp3(tmp_path / "a.mp3", "Trio", "Live", "One\x1b")).metadata == {
        "artist": "Trio",
        "album": "Live",
        "title": "One",
        "genre": "Jazz",
    }


def test_real_type_where_the_ending_is_missing(read, tmp_path):
    paper = read(samples.pdf(tmp_path / "1706.03762", "Attention"))
    assert (paper.extension, paper.text) == ("pdf", "Attention")
    assert read(samples.docx(tmp_path / "letter", "Dear")).text == "Dear"
    Image.new("L", (1, 1)).save(tmp_path / "picture", "PNG")
    (tmp_path / "setup").write_text("#!/bin/sh\n")
    (tmp_path / "NOTES").write_text("words")
    (tmp_path / "noise").write_bytes(b"\1\0\2\3")
    types = [read(tmp_path / name).extension for name in ("picture", "setup", "NOTES", "noise")]
    assert types == ["png", "sh", "txt", ""]


@pytest.mark.parametrize("ending", ["pdf", "docx", "odt", "epub", "zip", "tgz", "jpg", "txt"])
def test_a_damaged_file_has_a_problem_that_does_not_quote_it(read, tmp_path, ending):
    path = tmp_path / f"a.{ending}"
    path.write_bytes(b"private\0words" * 50)
    assert read(path) == Content(problem="damaged, encrypted, or not what its ending says")


def test_a_missing_file_has_a_problem(read, tmp_path):
    assert read(tmp_path / "gone.pdf").problem
    assert read("nul\0.pdf").problem


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
def test_a_relative_name_that_is_not_utf8(read, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    samples.pdf(tmp_path / "caf\udce9\n.pdf", "menu")
    assert read("caf\udce9\n.pdf").text == "menu"


@pytest.mark.skipif(sys.platform == "win32", reason="needs pipes and links")
def test_pipes_and_links_are_never_opened(no_worker, tmp_path):
    os.mkfifo(tmp_path / "pipe.txt")
    (tmp_path / "link.pdf").symlink_to(samples.pdf(tmp_path / "a.pdf", "words"))
    for name in ("pipe.txt", "link.pdf"):
        assert no_worker.read(str(tmp_path / name)) == Content(problem="not a regular file")


def test_files_with_no_reader_or_too_large_start_no_worker(no_worker, tmp_path):
    (tmp_path / "a.exe").write_text("MZ")
    (tmp_path / "empty.pdf").touch()
    with open(tmp_path / "huge.pdf", "wb") as huge:
        huge.truncate(limits.LARGEST_FILE_BYTES + 1)
    paths = [str(tmp_path / name) for name in ("a.exe", "empty.pdf", "huge.pdf")]
    assert [content.problem for content in no_worker.read_many(paths)] == [
        "",
        "",
        "larger than 1 GiB",
    ]


def test_read_many_keeps_the_order_and_may_be_left_or_interleaved(readers, tmp_path):
    paths = []
    for number in range(200):
        (tmp_path / f"{number}.txt").write_text(str(number))
        paths.append(str(tmp_path / f"{number}.txt"))
    contents = readers.read_many(paths)
    assert next(contents).text == "0"
    assert readers.read(paths[150]).text == "150"
    contents.close()
    assert [content.text for content in readers.read_many(paths)] == list(map(str, range(200)))
