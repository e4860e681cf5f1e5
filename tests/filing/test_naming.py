"""Which files are offered a new name, what teaches one, and when it is given unasked."""

import os
import shutil

import pytest
from support.samples import pdf, photo
from support.world import always

EXPENSES = "Documents/Expenses/2025"


def invoice(path, issuer="Acme Ltd", date="2025-11-07"):
    path.parent.mkdir(parents=True, exist_ok=True)
    number = f"R{date.replace('-', '')[::-1]}"
    return pdf(path, f"{issuer}\nInvoice\nInvoice number: {number}\nDate: {date}\nTotal 19.99 EUR")


@pytest.fixture
def sorter(world):
    """It has learned a folder of names like `2025-03-14 Acme.pdf`."""
    for month in range(1, 7):
        for issuer in ("Acme", "Globex"):
            date = f"2025-0{month}-14"
            invoice(world.root / EXPENSES / f"{date} {issuer}.pdf", f"{issuer} Ltd", date)
    sorter = world.sorter()
    sorter.learn()
    return sorter


def offered(world, sorter, name, folder=EXPENSES, **facts):
    """The name that a download would get in the folder."""
    path = invoice(world.inbox / name, **facts)
    world.configure({"type": "extension", "pattern": "pdf", "destination": folder})
    options = {world.short(option.folder): option.name for option in sorter.propose(path).options}
    path.unlink()
    return options[folder]


def answer(world, sorter, name, new_name, date, folder=EXPENSES):
    path = invoice(world.inbox / name, date=date)
    sorter.propose(path)
    return sorter.teach(path, folder, name=new_name)


@pytest.mark.parametrize(
    "name",
    [
        "download.pdf",
        "document (3).pdf",
        "4cdd2055-9e1b-4c7a-8f3d-0a6b5e2c9d41.pdf",
        "Acme_R0021984.pdf",
    ],
)
def test_a_name_that_nobody_chose_follows_the_folder(world, sorter, name):
    assert offered(world, sorter, name) == "2025-11-07 Acme.pdf"


def test_one_file_of_a_yearly_sender_counts_behind_many_newer_ones(world):
    invoice(old := world.root / EXPENSES / "Domain 2025.pdf", "Namely Ltd", "2025-01-02")
    os.utime(old, (1.7e9, 1.7e9))
    for day in range(10, 28):
        for date in (f"2025-03-{day}", f"2025-04-{day}"):
            invoice(world.root / EXPENSES / f"{date} Acme.pdf", date=date)
    sorter = world.sorter()
    sorter.learn()
    download = {"issuer": "Namely Ltd", "date": "2026-01-02", "folder": "Documents/Expenses/2026"}
    assert offered(world, sorter, "INV-882031.pdf", **download) == "Domain 2026.pdf"


def test_a_file_without_an_ending_gets_its_real_one(world, sorter):
    first = sorter.propose(invoice(world.inbox / "download")).options[0]
    assert first.name == "2025-11-07 Acme.pdf"


@pytest.mark.parametrize("name", ["Ask Sam about this.pdf", "2025-11-01 Acme.pdf"])
def test_a_name_that_a_person_chose_stays(world, sorter, name):
    assert offered(world, sorter, name) == name


def test_just_such_names_are_replaced_once_the_user_has_done_so(world, sorter):
    answer(world, sorter, "Your copy for July.pdf", "2025-07-14 Acme.pdf", "2025-07-14")
    assert offered(world, sorter, "Your copy for November.pdf") == "2025-11-07 Acme.pdf"
    assert offered(world, sorter, "Ask Sam about this.pdf") == "Ask Sam about this.pdf"


def test_a_machines_name_that_the_user_kept_is_kept_next_time(world, sorter):
    answer(world, sorter, "Acme_R0000071.pdf", None, "2025-07-14")
    assert offered(world, sorter, "Acme_R0021984.pdf") == "Acme_R0021984.pdf"
    assert (
        offered(world, sorter, "Globex_77120.pdf", issuer="Globex Ltd") == "2025-11-07 Globex.pdf"
    )


def test_one_rename_teaches_an_empty_folder(world):
    sorter = world.sorter()
    assert offered(world, sorter, "download.pdf") == "2025-11-07 Acme invoice.pdf"
    answer(world, sorter, "download.pdf", "acme_2025_07.pdf", "2025-07-14")
    assert offered(world, sorter, "download.pdf", issuer="Globex Ltd") == "globex_2025_11.pdf"


def test_a_rename_may_keep_the_old_name(world):
    sorter = world.sorter()
    answer(world, sorter, "AC-55102.pdf", "2025-07-14 AC-55102.pdf", "2025-07-14")
    assert offered(world, sorter, "AC-60977.pdf") == "2025-11-07 AC-60977.pdf"


def test_one_exception_leaves_a_habit_and_two_change_it(world, sorter):
    answer(world, sorter, "download.pdf", "Hosting 2025-07.pdf", "2025-07-14")
    assert offered(world, sorter, "download.pdf") == "2025-11-07 Acme.pdf"
    answer(world, sorter, "download.pdf", "Hosting 2025-08.pdf", "2025-08-14")
    assert offered(world, sorter, "download.pdf") == "Hosting 2025-11.pdf"
    assert offered(world, sorter, "download.pdf", issuer="Globex Ltd") == "2025-11-07 Globex.pdf"


@pytest.mark.parametrize("folder", ["Documents/Expenses/2026", "Documents/Expenses/Unpaid"])
def test_a_new_folder_borrows_the_habit(world, sorter, folder):
    assert (
        offered(world, sorter, "download.pdf", folder, date="2026-01-05") == "2026-01-05 Acme.pdf"
    )


def test_offers_stop_when_the_user_keeps_such_names_and_return_with_a_rename(world, sorter):
    for month in (7, 8, 9):
        assert offered(world, sorter, "scan0042.pdf") == "2025-11-07 Acme.pdf"
        answer(world, sorter, f"scan000{month}.pdf", None, f"2025-0{month}-14")
    assert offered(world, sorter, "scan0042.pdf") == "scan0042.pdf"
    answer(world, sorter, "scan0010.pdf", "2025-10-14 Acme.pdf", "2025-10-14")
    assert offered(world, sorter, "scan0042.pdf") == "2025-11-07 Acme.pdf"


def test_a_name_is_given_unasked_only_after_right_offers(world, sorter):
    def is_renamed_unasked(day):
        world.configure(always("extension", "pdf", EXPENSES))
        path = invoice(world.inbox / "download.pdf", date=f"2025-12-{day}")
        proposal = sorter.propose(path)
        path.unlink()
        return proposal.automatic and proposal.options[0].name == f"2025-12-{day} Acme.pdf"

    assert not is_renamed_unasked(20)
    world.configure()
    for month in range(7, 12):
        date = f"2025-{month:02}-14"
        answer(world, sorter, "download.pdf", f"{date} Acme.pdf", date)
    assert is_renamed_unasked(21)
    world.configure()
    answer(world, sorter, "download.pdf", "2025-12-14 Acme, last.pdf", "2025-12-14")
    assert not is_renamed_unasked(22)


def test_an_issuer_cannot_put_a_path_or_a_forbidden_sign_in_a_name(world, sorter):
    name = offered(world, sorter, "download.pdf", issuer='Up/Down "Best?" Ltd')
    assert name.startswith("2025-11-07 ") and not set(name) & set('/\\"?')


def test_photos_and_secrets_keep_their_names(world, sorter):
    world.configure({"type": "name", "pattern": "*", "destination": EXPENSES})
    secret = world.drop("download.txt", "Acme Ltd\nInvoice\nDate: 2025-11-07\npassword: hunter2!x")
    for path in (secret, photo(world.inbox / "IMG_4821.jpg")):
        assert {option.name for option in sorter.propose(path).options} == {path.name}


def test_names_survive_the_loss_of_all_but_the_history(world, sorter):
    world.close()
    shutil.rmtree(world.home / "snapshot")
    assert offered(world, world.sorter(), "download.pdf") == "2025-11-07 Acme.pdf"


def test_rules_lists_the_habit(world, sorter):
    world.close()
    assert "{date} {issuer}" in world.run("rules")
