"""The rules that `a` offers."""

from support import samples
from support.world import rule

from auto_sorter.filing.inbox import item_at

UUID = "4cdd2055-9f1c-4b7e-8a3d-0c1f2e3d4a5{}.pdf"


def paper(path, sender, heading, number):
    path.parent.mkdir(parents=True, exist_ok=True)
    text = f"{sender} Ltd\n1 High Street\n{heading}\n{heading} date: {number + 13} May 2026"
    samples.pdf(path, text)
    return path


def offers(world, file, folder):
    sorter = world.sorter()
    sorter.learn()
    proposal = sorter.propose(file)
    proposal.options.sort(key=lambda option: world.short(option.folder) != folder)
    assert world.short(proposal.options[0].folder) == folder
    return sorter.rules.always_offers(proposal, [item_at(p) for p in world.inbox.iterdir()])


def test_the_offer_for_a_nameless_invoice_rests_on_its_sender_and_type(world):
    for number in range(3):
        paper(world.documents / f"Expenses/2026/{number}.pdf", "Acme", "Invoice", number)
    paper(world.documents / "Legal/1.pdf", "Acme", "Contract", 1)
    file, sibling = (paper(world.inbox / UUID.format(n), "Acme", "Invoice", n) for n in (4, 5))
    paper(world.inbox / UUID.format(6), "Acme", "Contract", 6)
    found = offers(world, file, "Documents/Expenses/2026")
    first = found[0]
    assert first.words.startswith('invoices from "Acme')
    assert (first.filed, [item.name for item in first.waiting]) == (3, [sibling.name])
    assert first.rule["destination"] == "Documents/Expenses/{year}"
    assert "extension" not in [offer.rule["type"] for offer in found]


def test_no_offer_would_have_misfiled_a_known_file(world):
    paper(world.documents / "Expenses/1.pdf", "Acme", "Invoice", 1)
    paper(world.documents / "Home/1.pdf", "Roofers", "Invoice", 2)
    file = paper(world.inbox / UUID.format(3), "Acme", "Invoice", 3)
    assert [o.rule["type"] for o in offers(world, file, "Documents/Expenses")] == ["issuer"]


def test_a_document_that_nothing_sets_apart_gets_no_offer(world):
    world.configure(rule("extension", "pdf", "Documents", source="starter"))
    samples.pdf(world.inbox / "document (3).pdf", "some words")
    assert offers(world, world.inbox / "document (3).pdf", "Documents") == []


def test_a_type_is_offered_only_while_no_such_file_is_kept_elsewhere(world):
    world.configure(rule("kind", "torrent", "Torrents", source="starter"))
    file = world.drop("debian 13.torrent")
    named = 'files named like "debian #.torrent"'
    assert [offer.words for offer in offers(world, file, "Torrents")] == [named, ".torrent files"]
    world.put("Documents/Films/old.torrent")
    assert [offer.words for offer in offers(world, file, "Torrents")] == [named]


def test_a_rule_that_runs_a_program_is_never_made_always(world):
    world.configure(rule("keyword", "label", "Labels", then=[{"run": ["lp", "{path}"]}]))
    found = offers(world, world.drop("label 1.pdf"), "Labels")
    assert found and not any("then" in offer.rule for offer in found)
