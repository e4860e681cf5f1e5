"""Rules that come from elsewhere: included files, imports, and a file that two homes share."""

import json
import shutil
import sys

import pytest
from support.world import always, rule

from auto_sorter import Sorter, SorterError


def share(world, *rules, **more):
    return world.put("Sync/shared.json", json.dumps({"rules": rules, **more}, indent=1))


def test_an_included_file_is_followed_and_never_written(world):
    theirs = rule("keyword", "memo", "Theirs", source="learned")
    shared = share(world, rule("keyword", "memo", "Memos"), theirs, settings={"root": "C:/x"})
    before = shared.read_bytes()
    world.configure(include="Sync/shared.json")
    sorter = world.sorter()
    assert world.options(sorter, "memo.txt") == ["Memos"]
    sorter.teach(world.drop("memo 1.txt"), "Memos")
    assert shared.read_bytes() == before and world.rules() == []
    share(world, rule("keyword", "memo", "Notes"))
    assert world.options(sorter, "memo.txt")[0] == "Notes"


def test_a_correction_suspends_an_included_rule_here_until_its_line_is_deleted(world):
    share(world, always("keyword", "memo", "Memos"))
    world.configure(include=["~/Sync/shared.json"])
    sorter = world.sorter()
    sorter.teach(sorter.apply(sorter.propose(world.drop("memo 1.txt"))), "Elsewhere")
    file = world.drop("memo 2.txt")
    assert not world.sorter().propose(file).automatic
    saved = world.document()
    world.save(saved | {"rules": [raw for raw in saved["rules"] if raw["source"] != "included"]})
    assert sorter.propose(file).automatic


def test_a_rule_that_leaves_the_included_file_leaves_its_corrections_too(world):
    share(world, always("keyword", "memo", "Memos"))
    world.configure(include=["Sync/shared.json"])
    sorter = world.sorter()
    sorter.teach(world.drop("memo 1.txt"), "Elsewhere")
    assert world.rules("included")
    share(world)
    assert "Memos" not in world.options(sorter, "memo.txt")
    sorter.teach(world.drop("boat.txt"), "Boats")
    assert not world.rules("included")


def test_the_same_rule_in_rules_json_takes_the_place_of_the_included_one(world):
    share(world, always("keyword", "memo", "Memos"))
    world.configure(rule("keyword", "memo", "Memos", enabled=False), include="Sync/shared.json")
    assert world.options(world.sorter(), "memo.txt") == []


def test_nothing_moves_unasked_while_an_included_file_is_missing(world):
    shared = share(world, rule("keyword", "secret", "Public", mode="never"))
    world.configure(always("extension", "txt", "Public"), include="Sync/shared.json")
    running, file = world.sorter(), world.drop("secret.txt")
    shared.unlink()
    assert running.propose(file).options == []
    with pytest.raises(SorterError, match="is missing"):
        world.sorter()
    assert not world.sorter(last_good_rules=True).propose(file).automatic


def test_check_names_the_included_file_and_its_line(world):
    shared = share(world, rule("keywrod", "a", "A"))
    world.configure(include=["Sync/shared.json", "Sync/absent.json"])
    first, second = world.json("rules", "check", status=1)["errors"]
    assert (first["file"], first["line"]) == (str(shared), 4)
    assert "absent.json is missing" in second["message"] and "file" not in second


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_two_homes_on_one_file_do_not_adopt_each_others_learned_rules(world):
    world.configure(rule("keyword", "mine", "Mine"))
    (other_home := world.root / ".other").mkdir()
    (other_home / "rules.json").symlink_to(world.rules_file)
    first = world.sorter()
    with Sorter(other_home) as second:
        for number in range(3):
            first.teach(world.drop(f"violin sonata {number}.abc"), "Music")
            second.teach(world.drop(f"garden plan {number}.xyz"), "Garden")
        assert world.rules() == [rule("keyword", "mine", "Mine")]
        assert "Garden" not in world.options(first, "garden plan 9.xyz")
        assert world.options(first, "violin sonata 9.abc")[0] == "Music"
        assert world.options(second, "garden plan 9.xyz")[0] == "Garden"


def test_importing_another_rules_json(world):
    kept = rule("regex", "^a", "A/{year}", then=[{"tag": "x"}], priority=2)
    never = rule("keyword", "b", "B", mode="never")
    shared = share(
        world,
        kept | {"mode": "always", "seen": 4},
        never,
        rule("keyword", "c", "C", then=[{"run": ["lp", "{path}"]}]),
        rule("keyword", "d", "D", source="learned"),
    )
    found = world.json("rules", "import", shared)
    assert (found["rules"], len(found["skipped"]), len(found["warnings"])) == (2, 1, 1)
    assert world.rules() == [kept, never]
    assert world.sorter().rules.import_file(str(shared)).rules == 0
    world.configure()
    world.sorter().rules.import_file(str(shared), keep_always=True)
    assert world.rules()[0]["mode"] == "always"


def test_importing_the_starter_rules_replaces_only_those(world):
    mine, outdated = rule("keyword", "a", "A"), rule("keyword", "old", "Old", source="starter")
    confirmed = rule("kind", "archive", "Archives", source="starter", seen=3)
    world.configure(mine, outdated, confirmed)
    assert world.sorter().rules.import_starter_rules().rules > 30
    starters = world.rules("starter")
    assert world.rules() == [mine] and confirmed in starters and outdated not in starters


def steps_of(sorter, file):
    proposal = sorter.propose(file)
    return proposal.automatic, [step.kind for step in proposal.options[0].steps]


def test_a_program_runs_only_for_the_exact_rule_that_was_allowed_in_this_home(world):
    printing = always("keyword", "a", "A", then=[{"tag": "x"}, {"run": ["lp", "{path}"]}])
    world.configure(printing)
    sorter, file = world.sorter(), world.drop("a.txt")
    assert steps_of(sorter, file) == (False, ["tag"])
    assert "Allowed 0" in world.run("rules", "allow", answers="n\n")
    assert '["lp", "{path}"]' in world.run("rules", "allow", "lp", answers="y\n")
    assert steps_of(sorter, file) == (True, ["tag", "run"])
    with Sorter(shutil.copytree(world.home, world.root / ".copy")) as elsewhere:
        assert steps_of(elsewhere, file) == (False, ["tag"])
    for change in ({"pattern": "a, b"}, {"then": [{"tag": "x"}, {"run": ["rm", "{path}"]}]}):
        world.configure(printing | change)
        assert steps_of(sorter, file) == (False, ["tag"])


def test_a_rule_that_waits_for_approval_does_not_hold_back_one_that_outranks_it(world):
    world.configure(rule("keyword", "a", "A", then=[{"run": ["lp"]}]), always("name", "*", "B"))
    assert steps_of(world.sorter(), world.drop("a.txt")) == (True, [])


def test_leave_to_run_after_a_question_is_no_leave_to_run_unasked(world):
    printing = rule("keyword", "a", "A", then=[{"run": ["lp"]}])
    world.configure(printing)
    sorter, file = world.sorter(), world.drop("a.txt")
    sorter.rules.allow(sorter.rules.waiting_for_approval())
    assert steps_of(sorter, file) == (False, ["run"])
    world.configure(printing | {"mode": "always"})
    assert steps_of(sorter, file) == (False, [])
