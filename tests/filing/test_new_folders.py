"""A new folder for one file, by analogy with its siblings."""

import pytest
from support import samples

CLIENTS = ("Alpha", "Borealis", "Cobalt")


def first_for(world, sorter, path):
    return world.short(sorter.propose(path).options[0].folder)


def contract(world, client, name="{} contract.txt"):
    text = f"Service agreement with {client}\nTerm and fees apply\n{name}"
    return world.drop(name.format(client), text)


@pytest.mark.parametrize("name", ["{} contract.txt", "document.txt"])
def test_a_new_client_gets_a_folder_like_the_others(world, name):
    sorter = world.sorter()
    for client in CLIENTS:
        sorter.teach(contract(world, client, name), f"Documents/Clients/{client}/Contracts")
    path = contract(world, "Delta", name)
    assert first_for(world, sorter, path) == "Documents/Clients/Delta/Contracts"
    assert '"Delta"' in sorter.propose(path).options[0].reasons[0]
    assert not (world.documents / "Clients" / "Delta").exists()
    path = contract(world, "Alpha", "second " + name)
    assert first_for(world, sorter, path) == "Documents/Clients/Alpha/Contracts"


def test_a_new_sender_gets_a_folder_for_the_year_of_its_invoice(world):
    def invoice(sender, year):
        text = f"{sender} Ltd\nInvoice\nInvoice date: 14 May {year}\nTotal due 30.00"
        return samples.pdf(world.inbox / "download.pdf", text)

    sorter = world.sorter()
    for sender in ("Fibrenet", "Brightside"):
        sorter.teach(invoice(sender, 2025), f"Documents/Invoices/{sender}/2025")
    assert first_for(world, sorter, invoice("Aquaflow", 2026)) == "Documents/Invoices/Aquaflow/2026"


def test_a_new_course_is_named_as_the_others_are(world):
    def lecture(code, title):
        return world.drop("lecture1.txt", f"{code}: {title}\nLecture 1\nWelcome to the course")

    sorter = world.sorter()
    for code, title in (("MATH 221", "Linear algebra"), ("CS 350", "Operating systems")):
        sorter.teach(lecture(code, title), f"Documents/Uni/{title}")
    path = lecture("HIST 140", "Medieval history")
    assert first_for(world, sorter, path) == "Documents/Uni/Medieval history"


@pytest.mark.parametrize(
    ("taught", "name", "expected"),
    [
        (
            {f"2026-0{n}-12 minutes": f"2026-0{n}-12" for n in "123"},
            "2026-04-09 minutes",
            "2026-04-09",
        ),
        ({f"lab{n} report": f"Lab 0{n}" for n in "123"}, "lab4 report", "Lab 04"),
    ],
)
def test_the_next_meeting_or_number_gets_its_own_folder(world, taught, name, expected):
    sorter = world.sorter()
    for stem, folder in taught.items():
        sorter.teach(world.drop(f"{stem}.txt"), f"Documents/Club/{folder}")
    assert first_for(world, sorter, world.drop(f"{name}.txt")) == f"Documents/Club/{expected}"


def test_a_subject_gets_the_subfolder_that_its_siblings_have(world):
    sorter = world.sorter()
    for subject in ("Algebra", "Botany", "Chemistry"):
        sorter.teach(world.drop(f"{subject} lecture.txt"), f"Documents/{subject}/Lectures")
    for subject in ("Algebra", "Botany"):
        sorter.teach(world.drop(f"{subject} quiz.txt"), f"Documents/{subject}/Quizzes")
    assert world.options(sorter, "Chemistry quiz.txt")[0] == "Documents/Chemistry/Quizzes"


def test_folders_that_follow_no_habit_get_no_sibling(world):
    sorter = world.sorter()
    for name, folder in (("garden plan", "Garden"), ("knots", "Sailing"), ("stew", "Cooking")):
        sorter.teach(world.drop(f"{name}.txt"), f"Documents/{folder}")
    assert "Documents/Kitchen" not in world.options(sorter, "kitchen plan.txt")


def test_a_new_folder_is_never_made_on_trust(world):
    sorter = world.sorter()
    for number in range(40):
        for client in CLIENTS:
            path = contract(world, client, f"{{}} contract {number}.txt")
            sorter.teach(path, f"Documents/Clients/{client}")
    known = (contract(world, "Alpha", f"{{}} contract {number}.txt") for number in range(50, 60))
    assert any(sorter.propose(path).automatic for path in known)
    proposal = sorter.propose(contract(world, "Delta", "{} contract 1.txt"))
    assert proposal.options[0].folder.name == "Delta" and not proposal.automatic
