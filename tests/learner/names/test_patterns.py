"""Names are explained by their files and carried over to a new one, with no folder or database."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auto_sorter.learner.names import wording
from auto_sorter.learner.names.clues import Clues, brand
from auto_sorter.learner.names.consent import Author, author_of
from auto_sorter.learner.names.dates import Day
from auto_sorter.learner.names.examples import Example, Explained, Kinship
from auto_sorter.learner.names.filling import Place
from auto_sorter.learner.names.pattern import Pattern, explain
from auto_sorter.learner.names.vote import elect
from auto_sorter.senses.content import Content
from auto_sorter.senses.facts import IN_TEXT, Fact, Facts


def clues(text, saved="2020-01-01", **facts):
    facts = Facts(**{name: Fact(value, IN_TEXT) for name, value in facts.items()})
    content = Content(text=text, facts=facts)
    return Clues(content, facts, file_day=Day.from_iso(saved), own_stem="", key=b"key")


def invoice(issuer, date, number="4711", total="19.99"):
    text = f"{issuer}\nInvoice\nNumber {number}\nDate {date}\nTotal {total}"
    return clues(text, date=date, issuer=issuer, doctype="invoice", number=number)


def note(title):
    return clues(f"# {title}\n\nSome words about it.", title=title)


def examples(named, folders=()):
    """`named` goes from each stem to its file's clues, oldest first."""
    found, previous = [], ""
    for stem, file in named.items():
        pattern = Pattern.decode(explain(stem, file, folders).encode(), stem)
        found.append(Example(Explained(stem, pattern), file.sender, "", Kinship.SAME, previous, 1))
        previous = stem
    return found[::-1]


def choice_for(file, named, folders=()):
    known = examples(named, folders)
    return elect(file, Place(folders, lambda: named, known[0].name), known)


def name_for(file, named, folders=()):
    choice = choice_for(file, named, folders)
    return choice and choice.stem


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("2025-09-14 Acme", "2025-10-21 Initech", "2026-03-02 Blue Sky"),
        ("20250914_acme", "20251021_initech", "20260302_blue_sky"),
        ("ACME 14.09.25", "INITECH 21.10.25", "BLUE SKY 02.03.26"),
        ("9-14-2025 Acme", "10-21-2025 Initech", "3-2-2026 Blue Sky"),
        ("Acme September 2025", "Initech Oktober 2025", "Blue Sky März 2026"),
        ("Acme septembre 2025", "Initech octobre 2025", "Blue Sky mars 2026"),
        ("Acme 14th Sep 2025", "Initech 21st Oct 2025", "Blue Sky 2nd Mar 2026"),
        ("Acme Sep25", "Initech Oct25", "Blue Sky Mar26"),
        ("2025年9月 Acme", "2025年10月 Initech", "2026年3月 Blue Sky"),
        ("2025 Q3 Acme", "2025 Q4 Initech", "2026 Q1 Blue Sky"),
        ("2025-08 Acme", "2025-09 Initech", "2026-02 Blue Sky"),
        ("Acme invoice A-17", "Initech invoice 80412", "Blue Sky invoice 2026-31"),
        ("Acme (12.50)", "Initech (300.00)", "Blue Sky (7.25)"),
    ],
)
def test_two_names_show_how_a_new_senders_file_is_named(first, second, expected):
    named = {
        first: invoice("Acme Ltd", "2025-09-14", "A-17", "12.50"),
        second: invoice("Initech Software GmbH", "2025-10-21", "80412", "300.00"),
    }
    assert name_for(invoice("Blue Sky Inc.", "2026-03-02", "2026/31", "7.25"), named) == expected


@pytest.mark.parametrize(
    ("stem", "expected"),
    [
        ("uber-cafes-in-koln", "whats-new-in-zurich"),
        ("Ueber_Cafes_in_Koeln", "Whats_new_in_Zuerich"),
        ("ÜberCafésInKöln", "WhatsNewInZürich"),
        ("Über Cafés, in Köln", "What's new in Zürich"),
    ],
)
def test_a_title_is_spelt_in_the_owners_way(stem, expected):
    named = {stem: note("Über Cafés, in Köln")}
    assert name_for(note("What's new in Zürich?"), named) == expected


def test_what_the_owner_cuts_from_a_heading_is_cut_again():
    named = {"Apple pie": note("Recipe: Apple pie"), "Borscht": note("Recipe: Borscht")}
    assert name_for(note("Recipe: Lentil soup"), named) == "Lentil soup"


def test_each_sender_has_a_pattern_of_its_own():
    named = {f"2025-0{m}-14 Acme": invoice("Acme Ltd", f"2025-0{m}-14") for m in range(1, 9)}
    named = {"AWS_E77": invoice("Amazon Web Services Inc", "2024-12-03", "E77")} | named
    assert name_for(invoice("Amazon Web Services Inc", "2025-09-03", "E95"), named) == "AWS_E95"
    assert name_for(invoice("Acme Ltd", "2025-09-15"), named) == "2025-09-15 Acme"


def test_one_senders_words_are_not_given_to_another():
    named = {f"2025-0{m} Hosting": invoice("Acme Ltd", f"2025-0{m}-14") for m in range(1, 9)}
    assert name_for(invoice("Acme Ltd", "2025-09-14"), named) == "2025-09 Hosting"
    text = "Dr Lee Dental\nTreatment of 2025-09-20\nPlease pay 80.00 within a month"
    dentist = clues(text, date="2025-09-20", issuer="Dr Lee Dental", doctype="invoice")
    assert name_for(dentist, named) == "2025-09 Dr Lee Dental"


@pytest.mark.parametrize("written", ["GitHub", "Git Hub", "GH", "Code hosting"])
def test_a_file_never_gets_another_senders_name_though_the_layout_is_the_same(written):
    named = {}
    for month in range(1, 10):
        for name, issuer in (("O2", "O2 Ltd"), (written, "GitHub, Inc.")):
            named[f"2025-0{month}-14 {name}"] = invoice(issuer, f"2025-0{month}-14")
    assert name_for(invoice("Figma, Inc.", "2025-10-20"), named) == "2025-10-20 Figma"
    assert name_for(invoice("GitHub, Inc.", "2025-10-20"), named) == f"2025-10-20 {written}"


def test_a_file_of_no_known_sender_does_not_get_ones_name():
    named = {f"2025-0{m}-14 GitHub": invoice("GitHub Inc", f"2025-0{m}-14") for m in range(1, 9)}
    text = "Invoice\nNumber 4711\nDate 2025-10-20\nTotal 19.99"
    assert name_for(clues(text, date="2025-10-20", doctype="invoice"), named) is None


def test_the_words_of_unread_scans_are_not_given_to_a_known_sender():
    named = {f"acme invoice {number}": clues("") for number in range(100, 110)}
    assert name_for(clues(""), named) == "acme invoice 110"
    assert name_for(invoice("Globex Ltd", "2025-09-20"), named) is None


def test_ones_own_invoices_are_named_after_the_client():
    def sent(number, client):
        text = f"Jo Miller Design\nInvoice\nNumber {number}\nBill to:\n{client}\nTotal 90.00"
        return clues(text, issuer="Jo Miller Design", doctype="invoice", number=number)

    named = {"2026-010 Globex": sent("2026-010", "Globex Ltd")}
    named |= {"2026-011 Initech": sent("2026-011", "Initech GmbH")}
    assert name_for(sent("2026-012", "Wayne Foods Ltd"), named) == "2026-012 Wayne Foods"


def test_a_bill_does_not_take_a_pattern_that_would_repeat_every_month():
    bill = clues("Acme Power\nTotal 80.00", title="Acme Power", issuer="Acme Power")
    assert name_for(bill, {"Lease agreement": note("Lease agreement")}) is None


def test_the_date_is_the_one_that_the_owner_picks():
    def ticket(bought, flown):
        return clues(f"Booked {bought}\nFlight on {flown}", date=bought, issuer="Air Acme")

    named = {f"2025-0{m}-20 Flight": ticket(f"2025-01-0{m}", f"2025-0{m}-20") for m in (3, 6)}
    assert name_for(ticket("2025-07-01", "2025-11-09"), named) == "2025-11-09 Flight"


def test_a_count_goes_on_and_starts_anew_with_the_year():
    def scan(date):
        return clues("", date=date)

    named = {f"2025-{n:03} Voucher": scan(f"2025-0{n - 6}-10") for n in (8, 9, 10)}
    assert name_for(scan("2025-08-01"), named) == "2025-011 Voucher"
    assert name_for(scan("2026-01-05"), named) == "2026-001 Voucher"


def test_undated_notes_take_the_weekday_of_their_meeting():
    saved_on = {"2025-03-04": "2025-03-03", "2025-03-11": "2025-03-12", "2025-03-18": "2025-03-18"}
    named = {f"standup {day}": clues("Agenda", saved) for day, saved in saved_on.items()}
    choice = choice_for(clues("Agenda", "2025-03-27"), named)
    assert choice.stem == "standup 2025-03-25" and not choice.is_sure


def test_a_name_is_never_half_filled():
    named = {f"2025-0{m}-14 Acme": invoice("Acme Ltd", f"2025-0{m}-14") for m in range(1, 5)}
    assert name_for(clues(""), named) is None
    assert name_for(clues("Acme Ltd\nInvoice", issuer="Acme Ltd", doctype="invoice"), named) is None


def test_habits_are_told_as_patterns():
    issuers = ("Acme", "Initech", "Globex")
    named = {f"2025-01-14 {issuer}": invoice(f"{issuer} Ltd", "2025-01-14") for issuer in issuers}
    named |= {f"Rent 0{m}.2025": invoice("Homes Ltd", f"2025-0{m}-01") for m in range(1, 5)}
    named |= {word: clues("") for word in ("these", "share", "nothing")}
    habits = list(wording.habits(examples(named)))
    assert habits == [("Rent {date:%m.%Y}", 4), ("{date} {issuer}", 3)]


@pytest.mark.parametrize(
    ("name", "author"),
    [
        ("download (3).pdf", Author.NOBODY),
        ("83749201844.pdf", Author.NOBODY),
        ("Hetzner_R0021984412.pdf", Author.MACHINE),
        ("Invoice.pdf", Author.MACHINE),
        ("Acme invoice March 2026.pdf", Author.MACHINE),
        ("Acme invoice, disputed.pdf", Author.PERSON),
        ("for_the_accountant.pdf", Author.PERSON),
        ("2026-11-07 Adobe.pdf", Author.PERSON),
    ],
)
def test_who_named_an_invoice(name, author):
    assert author_of(name, invoice("Acme Ltd", "2026-03-02")) is author


def test_an_issuer_is_called_as_people_call_it():
    issuers = ["HETZNER Online GmbH", "Deutsche Bahn AG", "EDF SA", "Amazon.com, Inc."]
    assert list(map(brand, issuers)) == ["Hetzner", "Deutsche Bahn", "EDF", "Amazon"]


def test_a_pattern_holds_no_text_and_serves_only_its_own_name():
    encoded = explain("2025-09-14 Acme 4711", invoice("Acme Ltd", "2025-09-14"), ()).encode()
    assert not any(word in encoded.lower() for word in ("acme", "4711", "2025", "total"))
    assert Pattern.decode(encoded, "2025-09-14 Acme 4711 (2).pdf")
    assert Pattern.decode(encoded, "Something else altogether.pdf") is None
    assert Pattern.decode("", "a.pdf") is None


_ODD = st.lists(
    st.sampled_from([*"0 -_./:(ßİ④٣年é\n%{", "2025", "13", "May", "Q1", "1st", "Ab", "9" * 5000]),
    max_size=12,
).map("".join)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(_ODD, _ODD, _ODD)
def test_any_name_and_text_give_a_name_or_none(stem, text, other):
    stem = stem[:200].replace("\n", "")
    named = {s: clues(t, title=t, number=t) for s, t in ((stem, text), (f"{stem}1", stem))}
    name = name_for(clues(other, title=other, number=other), named, [text[:50]])
    assert name is None or isinstance(name, str)
    assert all(files >= 3 for _, files in wording.habits(examples(named) * 2))
