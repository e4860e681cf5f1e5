"""The tree that a pile is offered."""

import json
import os

from support import samples
from support.piles import COURSES, household, notes, planned, review_of, starter_rules
from support.world import always, rule

from auto_sorter.filing.verdict import Occasion

GARDEN = "compost mulch seedling pruning trellis soil harvest weed"
SAILING = "halyard keel tack jib anchor knot harbour tide"


def plan_of(world, folder=None):
    return planned(world, review_of(world.sorter(), folder or world.inbox))


def folders_of(plan, names):
    return {plan[name] for name in names}


def test_a_household_pile_becomes_a_tree_that_one_would_keep(world):
    starter_rules(world)
    truth = household(world.inbox)
    plan = plan_of(world)

    def folders(what):
        return {plan[name] for name in truth if truth[name] == what}

    for course in COURSES:
        assert folders(course) == {f"Documents/Courses/{course}"}
    assert folders("Acme Bank") == {f"Documents/Bank/Acme Bank/{year}" for year in (2025, 2026)}
    assert folders("Northwind") == {f"Documents/Payslips/Northwind/{year}" for year in (2025, 2026)}
    assert folders("Fibrenet") == {"Documents/Invoices/Fibrenet"}
    assert folders("sheet music") == {"Documents/Sheet music"}
    assert folders("photo") == {"Pictures/Photos/2025", "Pictures/Photos/2026"}
    assert folders("installer") == {"Software", "clutter:installers"}
    assert plan["menu.pdf"] == plan["Hiking the Dales.pdf"] == "Documents"
    assert plan["Tenancy agreement.pdf"] == "Documents/Contracts"


def test_the_same_pile_gives_the_same_plan_in_another_process(world):
    starter_rules(world)
    for subject, terms in (("Garden", GARDEN), ("Sailing", SAILING)):
        notes(world, subject, terms, count=12)
    for path in world.inbox.iterdir():
        os.utime(path, (0, 10**9))
    command = "sort", "--dry-run", "--yes", "--min-confidence", "0", "--json"
    plans = [
        json.loads(world.run(*command, env=os.environ | {"PYTHONHASHSEED": seed}))["moves"]
        for seed in "12"
    ]
    assert plans[0] == plans[1]
    assert {world.short(move["to"]).rpartition("/")[0] for move in plans[0]} == {
        "Documents/Garden",
        "Documents/Sailing",
    }


def test_a_plain_yes_makes_no_folder_that_nobody_has_seen(world):
    starter_rules(world)
    notes(world, "Garden", GARDEN, count=25)
    sorter = world.sorter()
    items = sorter.sorting.waiting_at(str(world.inbox)).items
    proposals = sorter.sorting.decide(items, Occasion(accept_from=0.6))
    assert {world.short(p.options[0].folder) for p in proposals} == {"Documents/Garden"}
    assert sorter.sorting.file(proposals) == []


def test_a_known_folder_keeps_the_files_that_resemble_its_own(world):
    starter_rules(world)
    sorter = world.sorter()
    for name in notes(world, "Garden", GARDEN, name="{subject} diary {number}.txt"):
        sorter.teach(world.inbox / name, "Documents/Outdoors")
    garden = notes(world, "Garden", GARDEN + " frost", name="{subject} diary 1{number}.txt")
    sailing = notes(world, "Sailing", SAILING)
    plan = plan_of(world)
    assert folders_of(plan, garden) == {"Documents/Outdoors"}
    assert folders_of(plan, sailing) == {"Documents/Sailing"}


def test_a_folder_for_the_subject_is_used_wherever_it_lies(world):
    (world.documents / "Hobbies" / "sailing").mkdir(parents=True)
    sailing, garden = notes(world, "Sailing", SAILING), notes(world, "Garden", GARDEN)
    plan = plan_of(world)
    assert folders_of(plan, sailing) == {"Documents/Hobbies/sailing"}
    assert folders_of(plan, garden) == {"Documents/Garden"}


def test_the_users_rules_come_before_the_plan(world):
    world.configure(
        always("keyword", "sailing", "Boat"),
        rule("keyword", "notes 1", "Firsts", confidence=0.9),
        rule("keyword", "notes 2", "Documents/Garden", mode="never"),
    )
    sailing, garden = notes(world, "Sailing", SAILING), notes(world, "Garden", GARDEN)
    plan = plan_of(world)
    assert folders_of(plan, sailing) == {"Boat"}
    assert [plan[name] for name in garden[:3]] == ["Firsts", "unsure", "Documents/Garden"]


def test_a_dump_in_documents_is_tidied_although_it_was_learned_from(world):
    starter_rules(world)
    names = notes(world, "Garden", GARDEN) + notes(world, "Sailing", SAILING)
    for name in names:
        (world.inbox / name).rename(world.documents / name)
    world.sorter().learn()
    assert set(plan_of(world, world.documents).values()) == {
        "Documents/Garden",
        "Documents/Sailing",
    }


def test_a_subject_with_one_role_gets_one_folder(world):
    (world.documents / "Hobbies" / "Sailing").mkdir(parents=True)
    garden = notes(world, "Garden", GARDEN, name="{subject} minutes {number}.txt")
    sailing = notes(world, "Sailing", SAILING, name="{subject} report {number}.txt")
    plan = plan_of(world)
    assert folders_of(plan, garden) == {"Documents/Garden meetings"}
    assert folders_of(plan, sailing) == {"Documents/Hobbies/Sailing"}


def test_two_courses_from_one_template_get_a_folder_each(world):
    notes(world, "Garden", GARDEN, count=20)
    for course in ("Linear algebra", "Roman history"):
        for number in range(1, 6):
            text = f"University of Northfield\n{course}\nLecture {number}\nAims and reading"
            samples.pdf(world.inbox / f"{course.lower().replace(' ', '-')}-0{number}.pdf", text)
    plan = plan_of(world)
    assert plan["linear-algebra-01.pdf"] == "Documents/Courses/Linear algebra"
    assert plan["roman-history-01.pdf"] == "Documents/Courses/Roman history"


def test_private_files_stay_out_of_groups_and_give_no_name(world):
    starter_rules(world)
    notes(world, "Garden", GARDEN)
    for number in range(3):
        world.drop(f"Garden passwords {number}.txt", f"password: hunter{number}")
    plan = plan_of(world)
    assert {plan[name] for name in plan if "passwords" in name} == {"Documents/Private"}


def test_a_whole_folder_joins_only_a_subject_that_it_names(world):
    starter_rules(world)
    notes(world, "Garden", GARDEN)
    world.drop("Garden plans/beds.txt")
    world.drop("misc/beds.txt")
    plan = plan_of(world)
    assert (plan["Garden plans"], plan["misc"]) == ("Documents/Garden", "unsure")


def test_music_goes_by_artist_and_two_files_make_no_folder(world):
    starter_rules(world)
    for number, artist in enumerate(["Nina Simone"] * 4 + ["Miles Davis"] * 2):
        samples.mp3(world.inbox / f"track{number}.mp3", artist, "Live", f"Song {number}")
    assert sorted(plan_of(world).values()) == ["Music"] * 2 + ["Music/Nina Simone"] * 4


def test_what_a_file_says_cannot_lead_out_of_the_tree(world):
    starter_rules(world)
    for number in range(4):
        samples.mp3(world.inbox / f"track{number}.mp3", "../../AC/DC", "Live", f"Song {number}")
    assert set(plan_of(world).values()) == {"Music/_.._AC_DC"}


def test_an_empty_pile_has_an_empty_plan(world):
    review = review_of(world.sorter(), world.inbox)
    assert review.tree() == [] and review.accept_all().message == "Accepted 0 files"
    assert review.carry_out() == []
