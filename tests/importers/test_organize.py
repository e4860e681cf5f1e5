import os
import time
from types import SimpleNamespace

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from auto_sorter.errors import SorterError
from auto_sorter.files.item import Item, Stamp
from auto_sorter.importers.organize import convert
from auto_sorter.rules.file_view import FileView
from auto_sorter.rules.parsing import parse_rule
from auto_sorter.senses.content import Content
from auto_sorter.senses.names import ending_of

NAMES = ["Invoice 7.pdf", "invoice.PDF", "a.doc", "doc.txt", "b.tar.gz", "docs", "a[1]?.txt"]


def config(filters="[]", actions="[move: ~/Out/]", locations="~/In", more=""):
    return f"rules: [{{locations: {locations}, filters: {filters}, actions: {actions}, {more}}}]"


def subject(path, text="", age_days=0, real_type=""):
    """It need not be on the disk, where Windows would refuse some of the names."""
    item = Item(
        str(path), path.name, Stamp(1, len(text), time.time_ns()), path.is_dir(), time.time()
    )
    reader = SimpleNamespace(
        content=lambda *_, **__: Content(text, is_whole=True),
        extension=lambda item: ending_of(item.name) or real_type,
    )
    return FileView(item, reader, time.time() + age_days * 86_400)


def only_rule(text):
    (rule,), _ = convert(text)
    return parse_rule(rule)


def test_a_plain_rule_stays_plain():
    assert convert(config("[extension: .PDF jpg]", more="name: Papers")) == (
        [
            {
                "type": "extension",
                "pattern": "pdf, jpg",
                "and": [
                    {"type": "regex", "pattern": r".\.(?:pdf|jpg)$"},
                    {"type": "parent", "pattern": "~/In"},
                ],
                "unless": [{"type": "kind", "pattern": "folder"}],
                "destination": "~/Out",
                "note": "Papers",
            }
        ],
        [],
    )


@pytest.mark.parametrize(
    ("filters", "mode", "matched"),
    [
        ("[name: {contains: doc}]", "all", ["doc.txt", "docs"]),
        ("[name: {startswith: Inv}]", "all", ["Invoice 7.pdf"]),
        ("[name: {startswith: Inv, case_sensitive: false}]", "all", NAMES[:2]),
        ("[name: {endswith: [tar, pdf, 7]}]", "all", ["Invoice 7.pdf", "b.tar.gz"]),
        ("[name: 'a[1]?']", "all", ["a[1]?.txt"]),
        ("[name: 'a.*']", "all", []),
        ("[regex: '^invoice']", "all", ["invoice.PDF"]),
        ("[regex: '(?i)^invoice']", "all", NAMES[:2]),
        ("[extension: pdf, not name: invoice]", "all", ["Invoice 7.pdf"]),
        ("[extension: gz, name: docs]", "any", ["b.tar.gz", "docs"]),
        ("[extension: pdf txt, name: {startswith: d, endswith: s}]", "none", ["a.doc", "b.tar.gz"]),
        ("[not extension: pdf txt doc, name: a]", "any", ["a.doc", "b.tar.gz", "docs"]),
        ("[mimetype: application/pdf]", "all", NAMES[:2]),
        ("[not extension]", "all", []),
    ],
)
def test_filters_match_what_organize_matches(user_home, filters, mode, matched):
    holds = only_rule(config(filters, more=f"filter_mode: {mode}")).condition.holds
    assert [name for name in NAMES if holds(subject(user_home / "In" / name))] == matched
    assert not any(holds(subject(user_home / "Elsewhere" / name)) for name in NAMES)


def test_size_age_content_and_excluded_files(user_home):
    filters = "[size: '>.01kb, <1 MiB', lastmodified: {weeks: 1, days: 1}, filecontent: ^Due.*sum]"
    location = "{path: ~/In, exclude_files: 'keep*'}"
    holds = only_rule(config(filters, locations=location)).condition.holds
    text, path = "Hello\nDue is\nthe sum", user_home / "In" / "a.txt"
    assert holds(subject(path, text, age_days=9))
    assert not holds(subject(path, text, age_days=7))
    assert not holds(subject(path, text.lower(), age_days=9))
    assert not holds(subject(path, "Due sum", age_days=9))
    assert not holds(subject(path.with_name("keep.txt"), text, age_days=9))


@pytest.mark.parametrize(
    ("filters", "actions", "result"),
    [
        ("[extension]", "[echo: hi, move: '~/{extension.upper()}']", "PDF/RG12-acme.pdf"),
        (r"[regex: 'RG(?P<n>\d+).*\.pdf$']", "[move: '~/Out/{regex.n}.pdf']", "Out/12.pdf"),
        ("[name: 'RG*-{who}']", "[move: '~/{name.who|upper}/{path.name}']", "ACME/RG12-acme.pdf"),
        ("[]", "[rename: 'old {path.name}']", "In/old RG12-acme.pdf"),
        ("[name]", "[rename: '{name}!.{extension}', move: $HOME/a.b/]", "a.b/RG12-acme!.pdf"),
    ],
)
def test_actions_lead_where_organize_leads(user_home, filters, actions, result):
    rule, file = only_rule(config(filters, actions)), subject(user_home / "In" / "RG12-acme.pdf")
    assert rule.condition.holds(file)
    name = rule.rename.render(file) if rule.rename else file.item.name
    folder = rule.destination.render(file, "/") if rule.destination else user_home / "In"
    assert os.path.join(folder, name) == str(user_home / result)


def test_near_equivalents_carry_a_warning():
    move = """[move: {dest: "~/Out/{created.strftime('%Y-%m')}/", on_conflict: overwrite}]"""
    (rule,), lines = convert(config("[created]", move, more="subfolders: true"))
    assert rule["destination"] == "~/Out/{year}-{month}"
    assert [line.startswith("warning: rule 1: ") for line in lines] == [True] * 3


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        ({"filters": "[extension: pdf, python: 'return 1']"}, "filter `python`"),
        ({"filters": "[created: {days: 3}]"}, "creation"),
        ({"filters": "[size: bigger than 5 MB]"}, "unclear"),
        ({"filters": "[extension: tar.gz]"}, "last ending"),
        ({"filters": "[name: {contians: a}]"}, "`contians` is unknown"),
        ({"filters": "[regex: '(']"}, "does not compile"),
        ({"filters": "[regex: !!python/name:os.getcwd '']"}, "text is expected"),
        ({"actions": "[move: ~/Out/, shell: ls]"}, "action `shell`"),
        ({"actions": "[delete]"}, "action `delete`"),
        ({"actions": "[echo: hi]"}, "does nothing"),
        ({"actions": "[move: ~/A/, move: ~/B/]"}, "twice"),
        ({"actions": "[move: ~/Shops/amazon.com]"}, "end it with a slash"),
        ({"actions": "[move: Out/]"}, "no fixed start"),
        ({"actions": "[move: '~/{path.parent.name}/']"}, "{path.parent.name}"),
        ({"actions": "[move: ~/$USER/]"}, "environment"),
        ({"filters": "[extension: jpeg]", "actions": "[rename: '{name}.jpg']"}, "ending"),
        ({"actions": "[copy: ~/A/, move: ~/B/]"}, "act on the copy"),
        ({"actions": "[copy: '~/A/{name}-old.{extension}']"}, "new name"),
        ({"filters": "[date_added: {days: 3, mode: newer}]"}, "no equivalent"),
        ({"filters": "[not regex: '(?P<year>a)']", "actions": "[move: '~/{regex.year}']"}, "year"),
        ({"locations": "{path: ~/In, max_depth: 2}"}, "depth"),
        ({"locations": "[~/In, 'ftp://a.example']"}, "not a fixed folder"),
        ({"more": 'targets: both, name: "\\e[1m\\nx"'}, "neither files nor dirs"),
    ],
)
def test_a_rule_is_carried_whole_or_not_at_all(parts, reason):
    rules, (line,) = convert(config(**parts))
    assert rules == []
    assert line.startswith("rule 1")
    assert reason in line
    assert line.isprintable()


def test_order_becomes_priority_and_anchors_work():
    text = (
        "where: &where [~/A, [~/B]]\nrules:\n" + "- {locations: *where, actions: [trash]}\n" * 300
    )
    rules, _ = convert(text)
    assert [rule["pattern"] for rule in rules[:3]] == ["~/A", "~/B", "~/A"]
    assert parse_rule(rules[0]).destination.is_trash
    assert [parse_rule(rule).priority for rule in rules[::2]] == list(range(0, -300, -1))


def test_an_import_matches_no_more_than_the_original(user_home):
    inbox = user_home / "In"
    (inbox / "folder.txt").mkdir(parents=True)
    by_ending, anything = (only_rule(config(f)).condition.holds for f in ("[extension: txt]", "[]"))
    assert by_ending(subject(inbox / "a.TXT")) and anything(subject(inbox / "a"))
    assert not by_ending(subject(inbox / "README", real_type="txt"))
    assert not by_ending(subject(inbox / "below" / "a.txt"))
    assert not anything(subject(inbox / "folder.txt"))
    deep = only_rule(config("[extension: txt]", more="subfolders: true")).condition.holds
    assert deep(subject(inbox / "below" / "a.txt"))
    month_old = only_rule(config("[lastmodified: {months: 1}]")).condition.holds
    assert not month_old(subject(inbox / "a.txt", age_days=30.5))


@pytest.mark.parametrize(("name", "folder"), [("a.PDF", "PDF"), ("b.tar.gz", "gz")])
def test_the_extension_keeps_organizes_value(user_home, name, folder):
    rule = only_rule(config("[extension]", "[move: '~/{extension}/']"))
    file = subject(user_home / "In" / name)
    assert rule.condition.holds(file)
    assert rule.destination.render(file, "/") == str(user_home / folder)


def test_copies_links_and_tags_become_steps():
    copy = "copy: {dest: ~/Backup/, continue_with: original}"
    actions = f"[{copy}, move: ~/Out/, macos_tags: [Paid (green)], symlink: ~/Desktop/]"
    (rule,), lines = convert(config(actions=actions, more="enabled: false"))
    assert rule["then"] == [{"copy": "~/Backup"}, {"tag": "Paid"}, {"link": "~/Desktop"}]
    assert (rule["destination"], rule["enabled"]) == ("~/Out", False)
    assert lines == ["warning: rule 1: tags have no colours"]


def test_a_rule_after_a_skipped_one_is_flagged_since_it_sees_more_files():
    skipped = "{locations: ~/In, filters: [python: x], actions: [move: ~/Keep/]}"
    _, lines = convert(f"rules: [{skipped}, {{locations: ~/In, actions: [trash]}}]")
    assert "files that rule 1 took" in lines[1]


def laughs(form):
    levels = (f"a{n + 1}: &a{n + 1} " + form % ", ".join([f"*a{n}"] * 9) for n in range(12))
    return "a0: &a0 {k: v}\n" + "\n".join(levels) + "\nrules: [*a12]"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (laughs("[%s]"), "expand too far"),
        (laughs("{<<: [%s]}"), "expand too far"),
        ("rules: &loop [*loop]", "nests"),
        ("[" * 100_000, "nests"),
        ("- " * 100_000, "nests"),
        ("#" * 10**6, "KiB"),
        ("rules:\n  - a: b\n c", "at line 3"),
        ("rules: [!!int x]", "not valid"),
        ("", "no list"),
        ("rules: 3", "no list"),
    ],
    ids=range(10),
)
def test_bombs_and_other_files_are_refused(text, reason):
    with pytest.raises(SorterError, match=reason):
        convert(text)


leaves = (
    st.sampled_from(["~/a/", "~/{name}.{extension}", "{created.year}", "> 1 kb", "pdf", "*{a}"])
    | st.text(max_size=5)
    | st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.dates()
)
keys = st.sampled_from(["match", "contains", "dest", "days", "mode", "path", "filter", "expr"])
values = st.recursive(
    leaves, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=2)
)


def items_named(names):
    item = st.dictionaries(st.sampled_from(names.split(",")), values, min_size=1, max_size=1)
    return st.lists(item, max_size=2)


odd_rules = st.fixed_dictionaries(
    {
        "locations": st.just("~/In") | values,
        "filters": items_named("name,not name,extension,regex,size,lastmodified,filecontent,empty"),
        "actions": st.just(["trash"]) | items_named("move,rename"),
    },
    optional={"filter_mode": st.sampled_from(["any", "none"]), "name": values, "tags": values},
)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(odd_rules | values)
def test_any_rule_is_imported_valid_or_skipped_with_one_line(source):
    rules, lines = convert(yaml.safe_dump({"rules": [source]}))
    reasons = [line for line in lines if not line.startswith("warning: ")]
    assert len(reasons) == (0 if rules else 1)
    assert all(parse_rule(rule).confidence > 0.5 for rule in rules)
