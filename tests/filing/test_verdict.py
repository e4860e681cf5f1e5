"""What is filed without a question, and what never is."""

import subprocess
import sys

import pytest
from support import samples
from support.world import always, contents, rule

from auto_sorter.sorter.records import Action, Occasion

YES = Occasion(accept_from=0.0)


def verdicts(sorter, path, occasion=YES):
    items = sorter.sorting.waiting_at(str(path)).items
    return {p.item.name: p.verdict for p in sorter.sorting.decide(items, occasion)}


def unattended(sorter, path):
    return verdicts(sorter, path, Occasion(quiet_since={str(path): 0.0}))[path.name]


def save_by_replacing(world, path, text):
    world.put("draft", text).replace(path)


def test_trust_in_a_shared_folder_covers_only_files_like_its_own(world):
    sorter, papers = world.sorter(), "Dropbox/Lab/Papers"

    def paper(number):
        text = f"Abstract. We study neural models of protein folding, and report results {number}."
        return samples.pdf(world.inbox / f"protein folding study {number}.pdf", text)

    for number in range(50):
        sorter.teach(paper(number), papers)
    assert any(sorter.propose(paper(number)).automatic for number in range(50, 54))
    strangers = {
        "passport.pdf": "Passport. Surname, given names, nationality, date of birth.",
        "recovery-codes.pdf": "Your recovery codes: 1a2b-3c4d 5e6f-7a8b",
        "biopsy result.pdf": "Pathology report. Specimen received. Benign tissue.",
        "document (3).pdf": "Invoice 2041. Total due 80 EUR.",
    }
    for name, text in strangers.items():
        assert not sorter.propose(samples.pdf(world.inbox / name, text)).automatic
    decided = verdicts(sorter, world.inbox)
    assert {decided[name].action for name in strangers} == {Action.ASK}


def test_a_private_file_is_never_filed_on_trust(world):
    sorter = world.sorter()
    for number in range(30):
        sorter.teach(world.drop(f"server notes {number}.txt", f"Rack {number}"), "Documents/Ops")
    plain = [world.drop(f"server notes {n}.txt", f"Rack {n}") for n in range(30, 34)]
    assert any(sorter.propose(path).automatic for path in plain)
    secret = world.drop("server notes 40.txt", "Rack 40\npassword: hunter2-Xq9")
    assert sorter.propose(secret).asking == "it looks private"


def test_yes_sends_nothing_to_a_shared_folder_on_its_type_alone(world):
    world.configure(
        rule("extension", "pdf", "Dropbox/Accounting"),
        rule("keyword", "ledger", "Dropbox/Books"),
        rule("extension", "txt", "Documents/Notes"),
    )
    for name in ("divorce settlement.pdf", "ledger.csv", "list.txt"):
        world.drop(name)
    decided = verdicts(world.sorter(), world.inbox)
    assert "only its type" in decided["divorce settlement.pdf"].reason
    assert decided["ledger.csv"].action is decided["list.txt"].action is Action.FILE_NOW


def test_never_covers_learned_folders_below_it_in_any_case(world):
    world.configure(rule("keyword", "salary", "dropbox/TEAM", mode="never"))
    sorter = world.sorter()
    for number in range(10):
        sorter.teach(world.drop(f"team review {number}.csv"), "Dropbox/Team/Reviews")
    assert world.options(sorter, "team review 40.csv")[0] == "Dropbox/Team/Reviews"
    assert not [o for o in world.options(sorter, "team salary review 40.csv") if "Team" in o]


@pytest.mark.skipif(sys.platform != "linux", reason="needs to see another process's folder")
def test_yes_leaves_a_folder_in_which_a_program_runs(world):
    world.configure(always("kind", "folder", "Documents/Folders"))
    folder = world.drop("checkout/notes.txt").parent
    waiting = [sys.executable, "-c", "print(flush=True); input()"]
    with subprocess.Popen(waiting, cwd=folder, stdin=-1, stdout=-1) as process:
        process.stdout.readline()
        verdict = verdicts(world.sorter(), world.inbox)["checkout"]
        process.communicate(b"\n")
    assert verdict == (Action.ASK, "a program is running in it", "unconfirmed", 0)


def test_no_file_is_pulled_out_of_a_project(world):
    world.configure(always("extension", "md", "Documents/Notes"))
    world.put("code/tool/.git/HEAD")
    guide = world.put("code/tool/docs/guide.md")
    for path in (guide, guide.parent):
        assert "part of ~/code/tool" in verdicts(world.sorter(), path)["guide.md"].reason
    assert list(verdicts(world.sorter(), world.root / "code/tool")) == ["tool"]


def test_a_file_that_was_taken_back_stays_after_an_editor_replaces_it(world):
    world.configure(always("extension", "txt", "Documents"))
    sorter, file = world.sorter(), world.drop("plan.txt", "first")
    assert unattended(sorter, file).action is Action.FILE_NOW
    sorter.apply(sorter.propose(file))
    sorter.undo()
    save_by_replacing(world, file, "something else altogether")
    assert unattended(sorter, file).action is verdicts(sorter, file)[file.name].action is Action.ASK


def test_a_file_that_was_left_stays_after_an_editor_replaces_it(world):
    world.configure(rule("extension", "txt", "Documents"))
    file = world.drop("plan.txt", "first")
    world.run("sort", answers="l\n")
    world.configure(always("extension", "txt", "Documents"))
    save_by_replacing(world, file, "something else altogether")
    assert unattended(world.sorter(), file).action is Action.ASK


def test_the_daemon_waits_for_the_delay(world):
    world.configure(always("extension", "txt", "Documents"), auto_delay_seconds=300)
    sorter, file = world.sorter(), world.drop("a.txt")
    arrived = file.stat().st_mtime
    (verdict,) = verdicts(sorter, file, Occasion(quiet_since={str(file): arrived})).values()
    assert (verdict.action, verdict.due) == (Action.FILE_LATER, arrived + 300)


def test_the_daemon_asks_about_a_download_that_broke_off(world):
    world.configure(always("extension", "zip", "Archives"))
    sorter = world.sorter()
    file = samples.archive(world.inbox / "kit.zip", {"a.txt": "words " * 500, "b.txt": "more"})
    assert unattended(sorter, file).action is Action.FILE_NOW
    file.write_bytes(file.read_bytes()[:100])
    assert unattended(sorter, file).reason == "it looks cut short"


def test_the_whole_of_a_filed_stub_is_offered_in_its_place(world):
    world.configure(always("extension", "iso", "Images"))
    sorter, whole = world.sorter(), bytes(range(256)) * 40
    sorter.apply(sorter.propose(world.drop("disk.iso", whole[:3000])))
    assert not sorter.propose(world.drop("disk.iso", whole)).automatic
    world.run("sort", answers="y\n")
    assert contents(world.root / "Images") == {"disk.iso": whole}
    world.run("undo", "--batch")
    assert contents(world.root / "Images") == {"disk.iso": whole[:3000]}
    assert contents(world.inbox) == {"disk.iso": whole}


def test_a_longer_file_that_begins_otherwise_is_simply_filed(world):
    world.configure(always("extension", "iso", "Images"))
    sorter = world.sorter()
    sorter.apply(sorter.propose(world.drop("disk.iso", b"a" * 3000)))
    assert sorter.propose(world.drop("disk.iso", b"b" * 9000)).automatic


def test_naming_a_folder_tidies_what_the_sorter_put_there(world):
    world.configure(always("extension", "txt", "Documents"), rule("keyword", "soup", "Recipes"))
    sorter = world.sorter()
    for name in ("soup.txt", "other.txt"):
        sorter.apply(sorter.propose(world.drop(name)))
    world.put("Documents/Flat/lease.txt")
    world.configure(rule("extension", "txt", "Documents"), always("keyword", "soup", "Recipes"))
    assert verdicts(sorter, world.documents, Occasion())["soup.txt"].action is Action.ASK
    decided = {name: verdict.action for name, verdict in verdicts(sorter, world.documents).items()}
    assert decided == {"soup.txt": Action.FILE_NOW, "other.txt": Action.LEAVE}
