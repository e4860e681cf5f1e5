"""The facts that the inside of a file gives."""

import pytest
from PIL import ExifTags, Image
from support import samples
from support.documents import PAPERS

from auto_sorter.senses.facts import IN_NAME, MONTH_IN_TEXT, Fact, Facts


def values(facts, *names):
    return tuple(fact and fact.value for fact in (getattr(facts, name) for name in names))


@pytest.mark.parametrize("name", PAPERS)
def test_household_paper_as_text_and_on_a_page(read, tmp_path, name):
    paper = PAPERS[name]
    paths = [tmp_path / "a.txt"]
    paths[0].write_text(paper.text.replace("^", ""), "utf-8")
    if name.isascii():
        paths.append(samples.laid_out_pdf(tmp_path / "a.pdf", paper.text))
    for path in paths:
        facts = read(path).facts
        assert values(facts, "doctype", "issuer", "date", "number") == paper[:4]
        assert facts.other_date is None


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-05", "2024/3/5", "5.3.2024", "05.03.24", "5. März 2024", "5 mars 2024"),
        *("5th of March, 2024", "March 5, 2024", "Mar. 5th 2024", "05-MAR-24", "2024-Mar-05"),
        *("5 de marzo de 2024", "5 de março de 2024", "5 marzo 2024", "5 mrt 2024", "20240305"),
        *(
            "2024年3月5日",
            "２０２４年３月５日",
            "令和6年3月5日",
            "2024년 3월 5일",
            "Tue, 5 Mar 2024 10:15",
        ),
    ],
)
def test_ways_to_write_a_date(read, tmp_path, written):
    (tmp_path / "a.txt").write_text(f"Notes\nDate: {written}", "utf-8")
    assert read(tmp_path / "a.txt").facts.date == Fact("2024-03-05", 'after "Date"')


@pytest.mark.parametrize(
    ("more", "readings"),
    [
        ("", ("2024-03-05", "2024-05-03")),
        ("Due: 05/17/2024", ("2024-05-03", None)),
        ("Due: 19/03/2024", ("2024-03-05", None)),
        ("We met on 3 May 2024, as planned", ("2024-05-03", None)),
        ("Merci pour votre visite", ("2024-03-05", None)),
        ("Austin, TX 78701", ("2024-05-03", None)),
        ("VAT £4.00", ("2024-03-05", None)),
    ],
)
def test_day_and_month_are_told_apart_by_the_rest(read, tmp_path, more, readings):
    (tmp_path / "a.txt").write_text(f"Date: 05/03/2024\n{more}", "utf-8")
    assert values(read(tmp_path / "a.txt").facts, "date", "other_date") == readings


@pytest.mark.parametrize(
    "text",
    [
        "Invoice\nDue date: 17 January 2026",
        "Application\nDate of birth: 4 May 1988\nValid until 2026-02-01",
        "Invoice\nDate: 31.02.2025",
        "Notes\nDate: 5 May 2071",
        "Changes\nVersion 2.10.15",
        "See https://blog.example/2024/03/05/post",
    ],
)
def test_other_dates_are_not_the_documents_own(read, tmp_path, text):
    assert read(samples.pdf(tmp_path / "a.pdf", text)).facts.date is None
    path = samples.pdf(tmp_path / "b.pdf", text, CreationDate="D:20251218")
    assert read(path).facts.date == Fact("2025-12-18", "in the metadata")


CII = """<rsm:CrossIndustryInvoice xmlns:rsm="r"><rsm:ExchangedDocument><ram:ID>R-7</ram:ID>
<ram:TypeCode>381</ram:TypeCode><ram:IssueDateTime><udt:DateTimeString>20240305</udt:DateTimeString>
</ram:IssueDateTime></rsm:ExchangedDocument><ram:BuyerTradeParty><ram:Name>Buyer AG</ram:Name>
</ram:BuyerTradeParty><ram:SellerTradeParty><ram:Name>Seller AG</ram:Name></ram:SellerTradeParty>
</rsm:CrossIndustryInvoice>"""
UBL = """<CreditNote xmlns="u"><cbc:ID>R-7</cbc:ID><cbc:IssueDate>2024-03-05</cbc:IssueDate>
<cbc:CreditNoteTypeCode>381</cbc:CreditNoteTypeCode><cac:AccountingCustomerParty><cac:PartyName>
<cbc:Name>Buyer AG</cbc:Name></cac:PartyName></cac:AccountingCustomerParty>
<cac:AccountingSupplierParty><cac:PartyName><cbc:Name>Seller AG</cbc:Name></cac:PartyName>
</cac:AccountingSupplierParty></CreditNote>"""


@pytest.mark.parametrize("xml", [CII, UBL])
def test_an_e_invoice_alone_and_inside_a_pdf(read, tmp_path, xml):
    (tmp_path / "a.xml").write_text(xml)
    attachment = ["<</Type/Filespec/F(factur-x.xml)/EF<</F 8 0 R>>>>"]
    attachment.append(f"<</Length {len(xml)}>>stream\n{xml}\nendstream")
    names = "/Names<</EmbeddedFiles<</Names[(x)7 0 R]>>>>"
    drawing = "BT/F 11 Tf 50 745 Td(Date: 1 May 2020)Tj ET"
    samples.drawn_pdf(tmp_path / "a.pdf", [drawing], names, extra=attachment)
    for path in tmp_path.iterdir():
        found = values(read(path).facts, "doctype", "issuer", "date", "number")
        assert found == ("credit note", "Seller AG", "2024-03-05", "R-7")


def test_the_capture_date_in_other_tags(read, tmp_path):
    edited = Image.Exif()
    edited[ExifTags.Base.DateTime] = "2025:01:01 10:00:00"
    picture = Image.new("L", (8, 8))
    picture.save(tmp_path / "a.jpg", exif=edited, xmp=b'<x exif:DateTimeOriginal="2021-07-14"/>')
    edited.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeDigitized] = "2021:07:14 09:30:00"
    picture.save(tmp_path / "b.jpg", exif=edited)
    assert {read(path).facts.date.value for path in tmp_path.iterdir()} == {"2021-07-14"}


@pytest.mark.parametrize(
    ("name", "text", "title"),
    [
        ("a.md", "![logo](a.png)\n\n# Use `git` [well](x)\n\ntext", "Use git well"),
        ("a.md", "---\ntags: a\ntitle: 'Eigenvalues'\n---\n# Definition", "Eigenvalues"),
        ("a.md", "May 26, 2020\n\n## Attendees\n- Sam", None),
        ("a.md", "```sh\n# a comment\n```\n- item", None),
        ("a.rst", "Release plan\n============\n\ntext", "Release plan"),
        ("a.tex", "\\documentclass{article}\n\\title{On Sorting}", "On Sorting"),
        ("a.html", "<title>Soup | Recipes</title><nav>Home</nav><h1>Soup</h1>", "Soup"),
        ("a.txt", "Packing for Lisbon\n\nsocks", "Packing for Lisbon"),
        ("a.csv", "office,district,party\n1,2,3", None),
        ("a.txt", "The service extends the executor, and runs each task.", None),
        ("a.py", "Written = '2024-03-05'", None),
    ],
)
def test_the_title_of_a_note(read, tmp_path, name, text, title):
    (tmp_path / name).write_text(text)
    assert values(read(tmp_path / name).facts, "title") == (title,)


def test_the_title_on_the_page_comes_before_that_of_the_template(read, tmp_path):
    body = "We sort files by what they say, and measure how well that goes.\n" * 6
    page = f"Journal of Filing 12\n^Sorting Files by\n^What They Say\nA. Roe\n{body}"
    samples.laid_out_pdf(tmp_path / "a.pdf", page, Title="Company overview")
    shape = "<p:sp>{}<a:p><a:t>{}</a:t></a:p></p:sp>"
    slide = shape.format("", "A. Roe")
    slide += shape.format('<p:ph type="ctrTitle"/>', "Sorting Files by<a:br/>What They Say")
    members = {"ppt/slides/slide1.xml": f"<s>{slide}</s>"}
    members["docProps/core.xml"] = "<c><title>Company overview</title></c>"
    samples.archive(tmp_path / "a.pptx", members)
    titles = {read(path).facts.title.value for path in tmp_path.iterdir()}
    assert titles == {"Sorting Files by What They Say"}


def test_a_letterhead_is_no_title(read, tmp_path):
    facts = read(samples.pdf(tmp_path / "a.pdf", "Acme Ltd\nInvoice 7")).facts
    assert values(facts, "issuer", "title") == ("Acme Ltd", None)


def test_the_summary():
    day, title = Fact("2026-11-07", IN_NAME), Fact("Team minutes", "")
    facts = Facts(day, None, Fact("Acme Ltd", ""), Fact("invoice", ""), Fact("7", ""), title)
    assert facts.summary() == "Invoice · Acme Ltd · 7 Nov 2026"
    assert Facts(doctype=Fact("minutes", ""), title=title).summary() == "Team minutes"
    assert Facts(day, Fact("2026-07-11", IN_NAME)).summary() == "7 Nov 2026 or 11 Jul 2026"
    assert Facts(Fact("2026-11-01", MONTH_IN_TEXT)).summary() == "Nov 2026"
    assert Facts().summary() == ""
