"""Rules on what a document is and says, and what they do when it cannot be read."""

import pytest
from support import samples
from support.world import always, condition, rule

from auto_sorter.filing.inbox import item_at
from auto_sorter.filing.verdict import Occasion
from auto_sorter.senses.readers import Readers

INVOICE = "Acme Ltd\n1 High Street\nInvoice\nInvoice number: AC-2041\nInvoice date: 7 November 2026"
PAPERS = {
    "Documents/Invoices/2026": INVOICE,
    "Documents/Bank/2025": "Northern Bank plc\nAccount statement\nDate: 30 November 2025\n"
    "Sort code 12-34-56\nOpening balance 120.00\nClosing balance 80.00",
    "Documents/Payslips/2026": "Example Works Ltd\nPayslip\nPay date: 28 May 2026\n"
    "Gross pay 3,000.00\nNet pay 2,300.00",
}


def pdf(world, text, name="document (3).pdf"):
    samples.pdf(world.inbox / name, text)
    return world.inbox / name


def targets(world, path):
    return [world.short(o.folder / o.name) for o in world.sorter().propose(path).options]


@pytest.mark.parametrize(
    ("kind", "hit", "miss"),
    [
        ("doctype", "Receipts, invoice", "payslip"),
        ("issuer", "acme", "high"),
        ("issuer", "ACME Limited", "me"),
        ("number", "ac-", "7"),
    ],
)
def test_facts_as_conditions(world, kind, hit, miss):
    world.configure(rule(kind, hit, "Hit"), rule(kind, miss, "Miss"), rename=False)
    assert targets(world, pdf(world, INVOICE)) == ["Hit/document (3).pdf"]


def test_facts_as_placeholders_and_a_group_of_the_same_name_wins(world):
    name = "{date:%-d %b %y} {number}"
    world.configure(
        rule("regex", r"\((?P<number>\d)\)", "A", rename=name),
        rule("kind", "document", "{doctype:title}/{date:%Y/%m}", rename=name),
    )
    assert targets(world, pdf(world, INVOICE)) == [
        "A/7 Nov 26 3.pdf",
        "Invoice/2026/11/7 Nov 26 AC-2041.pdf",
    ]


@pytest.mark.parametrize("folder", PAPERS)
def test_the_starter_rules_know_a_document_by_its_contents(world, folder):
    world.rules_file.unlink()
    assert targets(world, pdf(world, PAPERS[folder]))[0].startswith(folder + "/")


def test_an_energy_statement_is_no_bank_statement(world):
    world.rules_file.unlink()
    text = "Bright Energy Ltd\nYour energy statement\nElectricity used 310 kWh\nYour balance 42.10"
    found = targets(world, pdf(world, text, "statement.pdf"))
    assert found and not any("Bank" in target for target in found)


def test_a_starter_rule_leads_over_the_empty_folder_around_it(world):
    world.rules_file.unlink()
    (world.root / "Pictures").mkdir()
    assert world.options(world.sorter(), "Screenshot 2027-01-04.png")[0] == "Pictures/Screenshots"


def test_a_phrase_matches_as_a_person_sees_it(world):
    world.configure(rule("content", "avis d'imposition final", "Hit"))
    assert world.options(world.sorter(), "a.txt", "AVIS D’IMPO-\nSITION ﬁnal") == ["Hit"]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("long.txt", "word " * 50_000 + "Kündigung"),
        ("letter.wpd", b"\xffWPC\x00\x01" + "Kündigung".encode("utf-16")),
        ("broken.pdf", "%PDF-1.4 and no more"),
        ("scan.jpg", b"\xff\xd8\xff"),
    ],
    ids=["cut at the limit", "no reader", "damaged", "a picture"],
)
@pytest.mark.parametrize("kind", ["content", "content_regex"])
def test_what_was_not_read_trashes_nothing(world, kind, name, data):
    world.configure(always("name", "*", "{trash}", unless=[condition(kind, "Kündigung")]))
    sorter = world.sorter()
    proposal = sorter.propose(world.drop(name, data))
    assert not proposal.automatic and not any(option.is_trash for option in proposal.options)
    assert "could not check" in proposal.notes[0]
    assert sorter.propose(world.drop("advert.txt", "Buy now")).automatic


def test_an_unchecked_never_rule_concerns_only_its_own_folder(world):
    world.configure(
        rule("content", "salary", "Shared", mode="never"),
        always("keyword", "team", "Shared/Team"),
        always("keyword", "mine", "Private"),
    )
    sorter = world.sorter()
    assert not sorter.propose(world.drop("team.pdf", "damaged")).automatic
    assert sorter.propose(world.drop("mine.pdf", "damaged")).automatic


def test_an_unchecked_always_rule_holds_back_others_unless_they_outrank_it(world):
    world.configure(
        always("content", "policy", "Insurance"),
        always("keyword", "plain", "A"),
        always("keyword", "urgent", "B", priority=1),
        always("keyword", "junk", "{trash}"),
    )
    sorter = world.sorter()
    samples.photo(world.inbox / "plain.jpg")
    samples.photo(world.inbox / "junk.jpg", model="Other")
    files = [world.drop("plain.pdf", "damaged"), world.drop("urgent.pdf", "damaged too")]
    files += [world.inbox / "plain.jpg", world.inbox / "junk.jpg"]
    assert [sorter.propose(file).automatic for file in files] == [False, True, True, False]


def test_an_unsure_date_is_asked_about_only_if_it_matters(world, monkeypatch):
    for variable in ("LC_ALL", "LC_TIME", "LANG"):
        monkeypatch.setenv(variable, "C")
    file = world.drop("a.txt", "Invoice\nInvoice date: 03/04/2026\n")
    world.configure(always("extension", "txt", "{year}"))
    assert world.sorter().propose(file).automatic
    world.configure(always("extension", "txt", "{date:%Y-%m}"))
    sorter = world.sorter()
    proposal = sorter.propose(file)
    assert not proposal.automatic
    assert {option.folder.name for option in proposal.options} == {"2026-03", "2026-04"}
    sorter.teach(file, proposal.options[1].folder)
    assert world.rules()[0]["mode"] == "always"


def test_a_file_that_its_name_settles_is_not_read(world, monkeypatch):
    world.configure(
        always("keyword", "report", "Reports"),
        rule("doctype", "invoice", "Invoices/{year}", source="starter"),
        rule("content", "policy", "Insurance"),
    )
    for number in range(3):
        pdf(world, INVOICE + str(number), f"report {number}.pdf")
    monkeypatch.setattr(Readers, "__init__", lambda self: pytest.fail("a reader was started"))
    sorter = world.sorter()
    items = [item_at(path) for path in world.inbox.iterdir()]
    assert [p.automatic for p in sorter.sorting.decide(items, Occasion())] == [True] * 3
