"""Warnings of rules that cannot fire, and why a rule did not match a file."""

import pytest
from support.world import always, condition, rule

from auto_sorter.sorter.rules_check import check_rules


def both(first, second):
    return rule(*first, "A", **{"and": [condition(*second)]})


def warnings(world, *rules, **settings):
    world.configure(*rules, **settings)
    review = check_rules(str(world.home))
    assert review.errors == []
    return [warning.message for warning in review.warnings]


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        (both(("extension", "pdf"), ("extension", "zip")), "contradict"),
        (both(("extension", "pdf"), ("kind", "picture")), "contradict"),
        (both(("size", "> 5 MB"), ("size", "< 1 MB")), "contradict"),
        (both(("kind", "folder"), ("size", "> 1 MB")), "contradict"),
        (both(("weekday", "sat"), ("weekday", "mon-fri")), "contradict"),
        (both(("doctype", "invoice"), ("doctype", "payslip")), "contradict"),
        (rule("age", "> 2 weeks, < 1 week", "A"), "contradict"),
        (rule("keyword", "tax", "A", unless=[condition("keyword", "ta")]), "contradict"),
        (rule("folder", "~/Scans", "A"), "is not watched"),
        (rule("parent", "~/Downloads/Sub", "A"), "is not watched"),
        (rule("name", "Scans/*.pdf", "A"), "slash"),
        (rule("name", ".DS_Store", "A"), "never sorted"),
        (rule("extension", "bak", "A"), '"ignore"'),
        (rule("keyword", "a", "A", then=[{"run": ["lp"]}]), "rules allow"),
        (rule("keyword", "a", "A", then=[{"run": ["sh", "-c", "lp {path}"]}]), "into a script"),
    ],
)
def test_a_rule_that_cannot_fire_is_told(world, written, reason):
    assert reason in warnings(world, written, ignore=["*.bak", "draft*"])[0]


def test_sound_rules_raise_no_alarm(world):
    either = {"or": [condition("extension", "zip")], "and": [condition("kind", "archive")]}
    rules = [
        rule("extension", "pdf", "A", **either),
        both(("size", ">= 1 MB"), ("size", "<= 1 MB")),
        both(("extension", "tar.gz"), ("kind", "archive")),
        rule("folder", "~", "A", confidence=0.6),
        rule("extension", "crdownload", "{trash}"),
        rule("name", "d*", "A", confidence=0.7),
        rule("folder", "~/Scans", "A", enabled=False),
        always("keyword", "invoice", "B"),
        always("keyword", "acme invoice", "C", priority=1),
    ]
    assert warnings(world, *rules, ignore=["draft*"]) == []


def test_a_rule_that_can_never_win_is_told(world):
    found = warnings(
        world,
        always("keyword", "invoice", "A"),
        rule("keyword", "acme invoice", "B"),
        always("keyword", "old invoice", "C", priority=-1),
        rule("extension", "iso", "D", mode="never"),
        rule("keyword", "linux", "d/Linux", **{"and": [condition("extension", "iso")]}),
        rule("keyword", "fine, invoice", "E"),
    )
    assert [text.split('"')[1] for text in found] == ["acme invoice", "old invoice", "linux"]


def test_a_near_miss_names_the_condition_that_failed(world):
    world.configure(
        both(("keyword", "report"), ("extension", "pdf")),
        rule("keyword", "report", "B", unless=[condition("keyword", "draft")]),
        rule("keyword", "draft", "C", enabled=False),
        rule("keyword", "holiday", "D"),
    )
    rules, file = world.sorter().rules, world.drop("draft report.docx")
    assert [(miss.destination, miss.reason) for miss in rules.why_not(file)] == [
        ("A", 'extension "pdf" does not hold (found: docx)'),
        ("B", 'the exception keyword "draft" holds'),
        ("C", 'it is turned off, by "enabled": false'),
    ]
    assert rules.why_not(file, every=True)[-1].reason == 'keyword "holiday" does not hold'
