"""Conditions, placeholders, and which rule wins."""

import json
import os
import sys
import time

import pytest
from support import samples
from support.world import always, condition, contents, rule

from auto_sorter import SorterError


@pytest.mark.parametrize(
    ("kind", "pattern", "hit", "miss"),
    [
        ("keyword", "Bill, ÉTÉ", "photos e\u0301te\u0301.zip", "ete.zip"),
        ("keyword", "tax\xa0return", "tax return.pdf", "tax.pdf"),
        ("KEYWORD", 2024, "tax2024.pdf", "tax2025.pdf"),
        ("extension", ".PDF", "a.pdf", "pdf.txt"),
        ("extension", "tar.gz, zip", "a.TAR.GZ", "a.gz"),
        ("name", "IMG_#.heic", "img_0042.HEIC", "IMG_x.heic"),
        ("name", "*[#]#*5.txt", "a#15.txt", "a15.txt"),
        ("regex", r"^inv-\d{4}\b", "INV-2024.pdf", "inv-20245.pdf"),
        ("regex", "colou?r", "color.txt", "colr.txt"),
        ("kind", "Pictures, archive", "a.tar.gz", "a.pdf"),
        ("folder", "~/Downloads", "a.txt", None),
        ("parent", "~/downloads", "a.txt", None),
        ("parent", "~", None, "a.txt"),
        ("folder", "Scans", None, "a.txt"),
        ("time", "0-24", "a.txt", None),
        ("weekday", "sat-fri", "a.txt", None),
    ],
)
def test_conditions_on_names(world, kind, pattern, hit, miss):
    world.configure(rule(kind, pattern, "Hit"))
    sorter = world.sorter()
    assert hit is None or world.options(sorter, hit) == ["Hit"]
    assert miss is None or world.options(sorter, miss) == []


@pytest.mark.parametrize(
    "pattern", ["> 2 kB", "bigger than 2KB", ">= 2 KiB, < 1 MB", "2-5 kB", "between 2k and 1M"]
)
def test_sizes_as_people_write_them(world, pattern):
    world.configure(rule("size", pattern, "Hit"))
    sorter = world.sorter()
    assert world.options(sorter, "a.bin", "x" * 3000) == ["Hit"]
    assert world.options(sorter, "a.bin", "x" * 1000) == []


def test_age_is_the_files_and_arrival_is_ours(world):
    world.configure(rule("age", "older than 2 weeks", "Old"), rule("arrived", "> 1 day", "Stale"))
    sorter = world.sorter()
    file = world.drop("a.txt", age_days=20)
    assert [o.folder.name for o in sorter.propose(file).options] == ["Old"]
    world.skew_days = -10
    assert sorter.propose(file).options == []


def test_time_of_arrival_can_fail(world):
    hour = time.localtime().tm_hour
    world.configure(rule("time", f"{(hour + 2) % 24}:00-{(hour + 4) % 24}:30", "Later"))
    assert world.options(world.sorter(), "a.txt") == []


def test_content_rules_see_far_past_the_opening(world):
    world.configure(
        rule("content", "Policy  Number", "Hit"),
        rule("content_regex", r"client (?P<client>\w+)", "Clients/{client}", confidence=0.6),
    )
    text = "filler words " * 3000 + "policy\nnumber of client Acme"
    assert world.options(world.sorter(), "a.txt", text) == ["Hit", "Clients/Acme"]


def test_metadata_conditions_and_placeholders(world):
    world.configure(
        rule("camera", "eos", "Photos/{year}/{month}", rename="{date} {name}"),
        rule("sender", "@bank.example", "Mail/{sender}"),
        rename=False,
    )
    sorter = world.sorter()
    samples.photo(world.inbox / "a.jpg")
    samples.eml(world.inbox / "b.eml", "Bank <post@bank.example>", "Hello", "Text")
    moved = [world.short(sorter.apply(sorter.propose(world.inbox / n))) for n in ("a.jpg", "b.eml")]
    assert moved == ["Photos/2021/07/2021-07-14 a.jpg", "Mail/post@bank.example/b.eml"]


@pytest.mark.skipif(sys.platform != "linux", reason="sets a Linux attribute")
def test_origin_matches_whole_host_names_and_only_the_host_is_kept(world):
    world.configure(rule("origin", "bank.example", "Bank/{origin}"))
    sorter = world.sorter()
    for host, expected in (("evilbank.example", []), ("my.bank.example", ["my.bank.example"])):
        file = world.drop(f"{len(host)}.pdf")
        os.setxattr(file, "user.xdg.origin.url", f"https://{host}/x?token=hunter2".encode())
        assert [option.folder.name for option in sorter.propose(file).options] == expected
    sorter.teach(file, "Bank")
    world.close()
    assert not any(b"hunter2" in data for data in contents(world.home).values())


def test_the_date_in_the_name_beats_the_files(world):
    world.configure(rule("name", "*", "{year}-{month}"))
    sorter = world.sorter()
    assert world.options(sorter, "bill 2019-11-03.txt") == ["2019-11"]
    file = world.drop("bill.txt")
    os.utime(file, (1_500_000_000, 1_500_000_000))
    assert sorter.propose(file).options[0].folder.name == "2017-07"


@pytest.mark.parametrize("name", ["download", "1706.03762"])
def test_a_file_with_no_ending_has_its_real_type(world, name):
    world.configure(rule("extension", "pdf", "Hit"))
    samples.pdf(world.inbox / name, "text")
    assert world.sorter().propose(world.inbox / name).options[0].folder.name == "Hit"


def test_and_and_unless(world):
    extras = {"and": [condition("extension", "pdf")], "unless": condition("keyword", "draft")}
    world.configure(rule("keyword", "report", "Hit", **extras))
    sorter = world.sorter()
    found = [
        world.options(sorter, name) for name in ("report.pdf", "report.txt", "draft report.pdf")
    ]
    assert found == [["Hit"], [], []]


def test_or_stands_in_for_the_first_condition_and_the_others_still_bind(world):
    either = [condition("regex", r"^rg(?P<code>\d)"), condition("content", "amount due")]
    extras = {"or": either, "and": [condition("extension", "txt")]}
    world.configure(
        rule("regex", "(?P<code>bi)ll.*x", "Never", mode="never"),
        rule("keyword", "bill", "Hit/{code}", **extras),
    )
    sorter = world.sorter()
    assert world.options(sorter, "bill.txt") == ["Hit/Unknown"]
    assert world.options(sorter, "RG7.txt") == ["Hit/7"]
    assert world.options(sorter, "a.txt", "Amount due: 3") == ["Hit/Unknown"]
    assert world.options(sorter, "RG7.md") == world.options(sorter, "a.txt") == []


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ([rule("extension", "pdf", "E"), rule("keyword", "bill", "K")], "KE"),
        ([rule("keyword", "bi", "A"), rule("keyword", "bill", "B")], "AB"),
        (
            [
                rule("keyword", "bill", "K"),
                rule("extension", "pdf", "M", **{"and": [condition("size", "< 1 MB")]}),
            ],
            "MK",
        ),
        (
            [
                rule("keyword", "bill", "A", confidence=0.8),
                rule("keyword", "bi", "B", confidence=0.6),
                rule("extension", "pdf", "B", confidence=0.6),
            ],
            "BA",
        ),
        ([rule("keyword", "bill", "K", confidence=1), always("extension", "pdf", "A")], "AK"),
        ([always("keyword", "bill", "A"), rule("extension", "pdf", "A", mode="Never")], ""),
        ([rule("keyword", "bill", "H", confidence=0.49), rule("kind", "document", "U")], "UH"),
        ([rule("keyword", "bill", "K"), rule("kind", "document", "P", priority=1)], "PK"),
        ([always("keyword", "bill", "K"), always("kind", "document", "P", priority=1)], "PK"),
        ([rule("keyword", "bill", "K", priority=9), always("kind", "document", "A")], "AK"),
        ([rule("keyword", "bill", "K", enabled=False), rule("kind", "document", "U")], "U"),
        ([rule("keyword", "bill", "team/A/B"), rule("name", "*", "Team", mode="never")], ""),
        ([rule("keyword", "bill", "AB"), rule("name", "*", "A", mode="never")], "AB"),
    ],
)
def test_precedence(world, rules, expected):
    world.configure(*rules)
    options = world.sorter().propose(world.drop("bill.pdf")).options
    assert "".join(option.folder.name for option in options) == expected
    shares = [option.probability for option in options]
    assert shares == sorted(shares, reverse=True) and sum(shares) <= 1.03


def test_two_always_rules_that_disagree_make_a_question(world):
    world.configure(always("keyword", "bill", "A"), always("extension", "pdf", "B"))
    sorter = world.sorter()
    assert not sorter.propose(world.drop("bill.pdf")).automatic
    assert sorter.propose(world.drop("bill.txt")).automatic


def test_the_higher_of_two_always_rules_files_without_asking(world):
    world.configure(always("extension", "pdf", "B"), always("keyword", "bill", "A", priority=1))
    proposal = world.sorter().propose(world.drop("bill.pdf"))
    assert proposal.automatic and proposal.options[0].folder.name == "A"


def test_a_rule_with_only_steps_joins_its_equals_and_a_suggestion_does_not(world):
    world.configure(
        always("extension", "pdf", None, then=[{"tag": "paper"}]),
        always("keyword", "bill", "Bills", then=[{"copy": "Backup/{extension}"}]),
        rule("keyword", "bill", "Bills", rename="other", then=[{"tag": "unasked"}]),
    )
    proposal = world.sorter().propose(world.drop("bill.pdf"))
    (option,) = proposal.options
    assert proposal.automatic and option.name == "bill.pdf"
    assert option.steps == [("copy", str(world.root / "Backup/pdf")), ("tag", "paper")]


def test_never_also_stops_a_copy(world):
    copying = always("extension", "txt", "A", then=[{"copy": "Shared/Copies"}])
    world.configure(copying, rule("keyword", "secret", "Shared", mode="never"))
    sorter = world.sorter()
    assert (world.options(sorter, "a.txt"), world.options(sorter, "secret.txt")) == (["A"], [])


def test_a_name_is_one_argument_and_never_an_option(world):
    command = ["lp", "-d", "{name}", "--title={name}", "{path}", "~/out"]
    world.configure(rule("extension", "txt", "A", then=[{"run": command}]))
    sorter = world.sorter()
    sorter.rules.allow(sorter.rules.waiting_for_approval())
    (step,) = sorter.propose(world.drop("-r {path}; x.txt")).options[0].steps
    name = "-r (path); x"
    expected = ["lp", "-d", f"./{name}", f"--title={name}", "{path}", f"{world.root}/out"]
    assert json.loads(step.argument) == expected


def test_placeholders_in_a_typed_folder_are_filled_in(world):
    filed = world.sorter().teach(world.drop("a 2019-11-03.txt"), "Pictures/{year}/{odd}")
    assert world.short(filed.parent) == "Pictures/2019/{odd}"


def test_only_a_rule_that_names_a_leftover_takes_it(world):
    world.configure(
        always("name", "*", "Everything"),
        always("keyword", "part", "Everything"),
        always("name", "*.crdownload", "Broken"),
        always("size", "= 0 B", "Empty"),
    )
    for name, age_days in (("a.zip.crdownload", 2), ("b.crdownload", 0.5), ("part 1.part", 9)):
        world.drop(name, age_days=age_days)
    world.drop("c.txt", "")
    world.run("sort", "--no-input")
    assert world.waiting() == ["b.crdownload", "part 1.part"]
    assert (world.root / "Broken/a.zip.crdownload").exists()
    assert (world.root / "Empty/c.txt").exists()


def test_the_whole_home_is_refused_in_any_letter_case(world):
    world.configure(watch=[str(world.root).upper()])
    with pytest.raises(SorterError, match="whole home"):
        world.sorter()


def test_the_users_rule_beats_learning_until_two_corrections(world):
    world.configure(rule("keyword", "memo", "Mine", note="keep me"))
    sorter = world.sorter()
    for number in range(2):
        assert world.options(sorter, "memo x.txt")[0] == "Mine"
        sorter.teach(world.drop(f"memo {number}.txt"), "Learned")
    assert world.rules() == [rule("keyword", "memo", "Mine", note="keep me", confidence=0.441)]
    assert world.options(sorter, "memo 3.txt")[0] == "Learned"


def test_never_also_removes_a_learned_folder(world):
    world.configure(rule("keyword", "secret", "Shared", mode="never"))
    sorter = world.sorter()
    sorter.teach(world.drop("plan one.txt"), "Shared/Plans")
    assert world.options(sorter, "plan two.txt")[0] == "Shared/Plans"
    assert "Shared/Plans" not in world.options(sorter, "secret plan.txt")


def test_an_unused_starter_rule_fades(world):
    world.configure(rule("extension", "zip", "Archives", source="starter", confidence=0.4))
    sorter = world.sorter()
    sorter.teach(world.drop("a.txt"), "Notes")
    world.skew_days = 731
    archives = [
        o for o in sorter.propose(world.drop("b.zip")).options if o.folder.name == "Archives"
    ]
    assert archives[0].probability <= 0.1


def test_the_fallback_leads_only_when_nothing_fits(world):
    world.configure(rule("extension", "pdf", "Docs"), fallback="Misc")
    sorter = world.sorter()
    assert (world.options(sorter, "a.xyz"), world.options(sorter, "a.pdf")) == (["Misc"], ["Docs"])


def test_a_slow_regex_is_cut_off_and_says_so(world):
    slow = {"unless": [condition("regex", r"^(a|aa)+(?=b)(\1)$")]}
    world.configure(always("extension", "txt", "Text", **slow))
    proposal = world.sorter().propose(world.drop("a" * 200 + "c.txt"))
    assert not proposal.automatic and "simplify" in proposal.notes[0]


def test_starter_rules_follow_localised_folders(user_home, world):
    if sys.platform != "linux":
        pytest.skip("reads user-dirs.dirs")
    names = {"DOWNLOAD": "Téléchargements", "DOCUMENTS": "Dokumente", "PICTURES": ""}
    listing = "".join(f'XDG_{key}_DIR="$HOME/{name}"\n' for key, name in names.items())
    world.put(".config/user-dirs.dirs", listing).chmod(0o644)
    world.rules_file.unlink()
    world.run("init", "--yes")
    assert world.document()["settings"]["watch"] == ["~/Téléchargements"]
    sorter = world.sorter()
    assert world.options(sorter, "Rechnung 2026-01-05.pdf")[0] == "Dokumente/Invoices/2026"
    assert world.options(sorter, "a.png") == ["Pictures"]


def test_a_folder_given_from_the_top_needs_no_drive_letter(world):
    from_top = world.inbox.as_posix().removeprefix(world.inbox.drive)
    world.configure(rule("parent", from_top, "Found"))
    assert world.options(world.sorter(), "a.txt") == ["Found"]
