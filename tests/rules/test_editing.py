"""rules.json in a person's hands."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.world import always, rule

from auto_sorter import SorterError
from auto_sorter.rules import document, quantities
from auto_sorter.rules.conditions import TYPES
from auto_sorter.rules.jsontext import BrokenFile, Mistake
from auto_sorter.rules.parsing import RULE_KEYS
from auto_sorter.storage import revisions

CLEAN = '{\n"rules": [\n{"type": "keyword", "pattern": "café, ]", "destination": "~/A/B"}\n]\n}\n'


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace(": ", ":\xa0").replace('B"', 'B", "priority": 2.0').encode(),
        CLEAN.replace('B"}', 'B",},').replace("]\n}", "],\n}").encode(),
        CLEAN.replace("keyword", "KeyWord").replace("A/B", "A\\\\B\\\\").encode(),
    ],
)
def test_the_file_as_people_save_it(world, data):
    world.rules_file.write_bytes(data)
    sorter = world.sorter()
    assert world.options(sorter, "Café.txt") == ["A/B"]
    sorter.teach(world.drop("x.bin"), "X")
    assert world.rules()[0]["pattern"] == "café, ]"


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('{"type": "keyword", "pattern": "a", "destinaton": "A"}', "did you mean 'destination'"),
        ('{"type": "keywrod", "pattern": "a", "destination": "A"}', "did you mean 'keyword'"),
        ('{"type": "size", "pattern": "quite big", "destination": "A"}', '"> 5 MB"'),
        ('{"type": "size", "pattern": "> 1,5 MB", "destination": "A"}', "unclear"),
        ('{"type": "keyword", "pattern": " , ", "destination": "A"}', "empty"),
        ('{"type": "name", "pattern": "a", "pattern": "*", "destination": "A"}', "repeated"),
        ('{"type": "name", "pattern": "a", "destination": "A/{yaer}"}', "did you mean 'year'"),
        ('{"type": "name", "pattern": "a", "destination": "A/{year}/.."}', "'..'"),
        ('{"type": "name", "pattern": "a", "destination": "A\\new"}', "write / in paths"),
        ('{"type": "name", "pattern": "a", "destination": "A\\Bills"}', "write / in paths"),
        ('{"type": "name", "pattern": "a", "destination": "A", "confidence": 90}', "0 to 1"),
        ('{"type": "name", "pattern": "a", "destination": "A", "rename": "a/b"}', "slash"),
        ('{"type": "regex", "pattern": "(", "destination": "A"}', "does not compile"),
        ('{"type": "regex", "pattern": "((a{999}){999}){999}", "destination": "A"}', "too often"),
        ('{"type": "name", "pattern": "a"}', '"destination" is missing'),
        ('{"type": "doctype", "pattern": "invoise", "destination": "A"}', "mean 'invoice'"),
        ('{"type": "name", "pattern": "a", "destination": "{year:%y}"}', "{date:%y}"),
        ('{"type": "name", "pattern": "a", "destination": "{date:%H}"}', "no part of a date"),
        ('{"type": "name", "pattern": "a", "destination": "A", "enabled": "no"}', "true or false"),
        ('{"type": "name", "pattern": "a", "destination": "A", "priority": 1.5}', "whole number"),
        ('{"type": "name", "pattern": "a", "then": [{"coppy": "A"}]}', "did you mean 'copy'"),
        ('{"type": "name", "pattern": "a", "then": [{"copy": "A", "tag": "b"}]}', "one key"),
        ('{"type": "name", "pattern": "a", "then": [{"copy": "{trash}"}]}', "name a folder"),
        ('{"type": "name", "pattern": "a", "then": [{"run": "lp {path}"}]}', "takes a list"),
        ('{"type": "name", "pattern": "a", "then": [{"run": ["{path}"]}]}', "is the program"),
        ("```json", "backticks"),
        ("// bills", '"note"'),
        ("{“type”: 1}", "quotation mark"),
    ],
)
def test_a_mistake_is_told_with_its_line_and_the_file_is_untouched(world, entry, message):
    world.rules_file.write_bytes(data := f'{{\n"rules": [\n{entry}\n]}}'.encode())
    with pytest.raises(SorterError, match="line 3") as caught:
        world.sorter()
    assert message in str(caught.value) and "more:" not in str(caught.value)
    assert world.rules_file.read_bytes() == data


def test_check_lists_every_error(world):
    world.rules_file.write_text(
        '{"settings": {"wacth": []},\n"rules": [\n{"type": "x",\n"mode": "allways"},\n7]}'
    )
    found = world.json("rules", "check", status=1)["errors"]
    assert [error["line"] for error in found] == [1, 3, 3, 3, 4, 5]


@pytest.mark.parametrize(
    "data",
    [b"[" * 10**6, b" " * (33 * 2**20), b'{"rules": [' + b"{}," * 200_000 + b"{}]}"],
    ids=["deep", "large", "many"],
)
def test_a_file_past_the_limits_is_refused(world, data):
    world.rules_file.write_bytes(data)
    with pytest.raises(BrokenFile, match=r"over|more than"):
        world.sorter()


@pytest.fixture
def sorter(world):
    world.configure(rule("keyword", "mine", "Mine"))
    sorter = world.sorter()
    for number in range(4):
        sorter.teach(world.drop(f"violin sonata {number}.abc"), "Music")
        sorter.teach(world.drop(f"garden plan {number}.xyz"), "Garden")
    return sorter


def learned_for(world, folder):
    return [raw for raw in world.rules("learned") if raw["destination"] == folder]


def without(saved, unwanted):
    return saved | {"rules": [raw for raw in saved["rules"] if not unwanted(raw)]}


def test_a_save_from_a_stale_editor_keeps_both_sides(world, sorter):
    stale = world.document()
    sorter.teach(world.drop("mine.txt"), "Mine")
    sorter.teach(world.drop("boat.txt"), "Boats")
    stale["rules"].insert(0, rule("keyword", "new", "New"))
    stale["rules"][1]["note"] = "hello"
    world.save(stale)
    assert world.options(sorter, "new.bin")[0] == "New"
    assert world.rules() == [
        rule("keyword", "new", "New"),
        rule("keyword", "mine", "Mine", note="hello", confidence=0.92, seen=1),
    ]
    assert learned_for(world, "Boats") and world.options(sorter, "boat 2.txt")[0] == "Boats"


def suspend_and_import(world, sorter):
    sorter.teach(world.drop("memo 1.txt"), "Elsewhere")
    sorter.rules.import_file(str(world.put("rules.json", json.dumps({"rules": [LATER]}))))
    for number in range(8):
        sorter.teach(world.drop(f"boat {number}.txt"), "Boats")


LATER = rule("keyword", "later", "Later")


@pytest.fixture
def stale(world, sorter, monkeypatch):
    """An editor's buffer, older than every revision that is kept whole."""
    monkeypatch.setattr(revisions, "KEPT_WHOLE", 4)
    saved = world.document()
    world.save(saved | {"rules": [always("keyword", "memo", "Memos"), *saved["rules"]]})
    sorter.teach(world.drop("boat.txt"), "Boats")
    buffer = world.document()
    suspend_and_import(world, sorter)
    return buffer


def test_a_save_older_than_the_kept_revisions_keeps_both_sides(world, sorter, stale):
    edited = without(stale, lambda raw: raw["pattern"] == "mine")
    world.save(edited | {"rules": [*edited["rules"], rule("keyword", "new", "New")]})
    assert not sorter.propose(world.drop("memo 2.txt")).automatic
    assert [raw["pattern"] for raw in world.rules()] == ["memo", "new", "later"]
    assert world.options(sorter, "violin sonata 9.abc")[0] == "Music"
    world.save(edited)
    sorter.teach(world.drop("boat 9.txt"), "Boats")
    assert [raw["pattern"] for raw in world.rules()] == ["memo", "later"]


def test_a_save_whose_base_is_gone_arms_no_suspended_rule(world, sorter, stale):
    (world.home / "revisions/changes.jsonl").write_bytes(bytes(100))
    world.save(stale)
    assert not sorter.propose(world.drop("memo 2.txt")).automatic
    assert "too old to compare" in world.warnings[-1]


@pytest.mark.parametrize("damage", [b"", bytes(300), b'{"rules": [7]}'])
@pytest.mark.parametrize("is_edited", [False, True])
@pytest.mark.parametrize("how_many", [1, 100])
def test_a_damaged_revision_loses_nothing(world, sorter, damage, is_edited, how_many):
    for path in sorted(world.home.glob("revisions/*.json"))[-how_many:]:
        path.write_bytes(damage)
    saved = world.document()
    if is_edited:
        world.save(saved | {"rules": [*saved["rules"], LATER]})
    world.sorter().teach(world.drop("mine.txt"), "Mine")
    expected = [rule("keyword", "mine", "Mine", confidence=0.92, seen=1), LATER]
    assert world.rules() == expected[: 1 + is_edited] and learned_for(world, "Music")


def test_an_editor_that_saves_twice_can_take_its_rule_out_again(world, sorter):
    buffer = world.document()
    world.save(buffer | {"rules": [always("keyword", "oops", "Oops"), *buffer["rules"]]})
    sorter.teach(world.drop("boat.txt"), "Boats")
    world.save(buffer)
    assert "Oops" not in world.options(sorter, "oops.txt")
    assert learned_for(world, "Boats")


def test_an_edited_learned_rule_becomes_the_users(world, sorter):
    saved = world.document()
    line = next(raw for raw in saved["rules"] if raw["destination"] == "Music")
    line["destination"] = "Garden"
    world.save(saved)
    assert world.options(sorter, "violin sonata 9.abc")[0] == "Garden"
    sorter.teach(world.drop("boat.txt"), "Boats")
    assert (line["pattern"], "Garden") in [(r["pattern"], r["destination"]) for r in world.rules()]


def test_a_deleted_learned_rule_stays_deleted_until_it_is_put_back(world, sorter):
    line = learned_for(world, "Music")[0]

    def is_listed():
        sorter.teach(world.drop("violin sonata 9.abc"), "Music")
        return line["pattern"] in [raw["pattern"] for raw in learned_for(world, "Music")]

    world.save(without(world.document(), line.__eq__))
    assert not is_listed()
    saved = world.document()
    world.save(saved | {"rules": [*saved["rules"], line]})
    assert is_listed() and len(world.rules()) == 1


def test_deleting_all_of_a_folders_rules_hides_it_until_it_is_taught(world, sorter):
    world.save(without(world.document(), lambda raw: raw["destination"] == "Music"))
    assert "Music" not in world.options(sorter, "violin sonata 9.abc")
    assert "Music" not in world.options(world.sorter(), "violin sonata 9.abc")
    sorter.teach(world.drop("violin sonata 8.abc"), "Music")
    assert world.options(sorter, "violin sonata 9.abc")[0] == "Music"


def test_a_save_with_no_known_base_deletes_nothing_learned(world, sorter):
    world.configure(rule("keyword", "other", "Other"))
    assert world.options(sorter, "violin sonata 9.abc")[0] == "Music"
    sorter.teach(world.drop("boat.txt"), "Boats")
    assert learned_for(world, "Music") and world.rules() == [rule("keyword", "other", "Other")]


def test_while_the_file_is_broken_answers_are_kept_and_it_is_not_written(world, sorter):
    good = world.rules_file.read_bytes()
    world.rules_file.write_bytes(b"{ oops")
    assert world.options(sorter, "mine.txt")[0] == "Mine"
    sorter.teach(world.drop("mine.txt"), "Mine")
    assert world.rules_file.read_bytes() == b"{ oops" and len(world.warnings) == 1
    assert world.options(world.sorter(last_good_rules=True), "mine 2.txt")[0] == "Mine"
    world.rules_file.write_bytes(good)
    world.sorter()
    assert world.rules()[0]["seen"] == 1


def test_a_save_during_a_rewrite_is_not_lost(world, sorter, monkeypatch):
    render = document.Document.render

    def render_and_save(self):
        monkeypatch.setattr(document.Document, "render", render)
        saved = world.document()
        world.save(saved | {"rules": [rule("keyword", "late", "Late"), *saved["rules"]]})
        return render(self)

    monkeypatch.setattr(document.Document, "render", render_and_save)
    sorter.teach(world.drop("mine.txt"), "Mine")
    assert [(raw["pattern"], raw.get("seen")) for raw in world.rules()] == [
        ("late", None),
        ("mine", 1),
    ]


def test_a_linked_rules_file_stays_a_link(world, symlinks):
    real = world.rules_file.rename(world.root / "dotfile.json")
    world.rules_file.symlink_to(real)
    world.sorter().teach(world.drop("a.txt"), "A")
    assert world.rules_file.is_symlink() and "learned" in real.read_text()


_SCRAPS = st.sampled_from(
    [*TYPES, "always", "{year}", "{date:%", "copy", "{", "(?P<a>.)", "> 1", "9-5", "[!", "#", ","]
)
_TEXT = st.lists(_SCRAPS | st.text(max_size=3), max_size=3).map("".join)
_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | _TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(RULE_KEYS), inner),
    max_leaves=8,
)
_RULES = st.fixed_dictionaries(
    {"type": st.sampled_from(list(TYPES)), "pattern": _TEXT, "destination": _TEXT},
    optional=dict.fromkeys(set(RULE_KEYS) - {"type", "pattern", "destination"}, _VALUES),
)
_SETTINGS = st.dictionaries(st.sampled_from(["watch", "root", "ignore", "fallback"]), _VALUES)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.lists(_RULES | _VALUES, max_size=2), _SETTINGS, st.integers(0, 400), st.binary(max_size=2)
)
def test_any_document_is_read_back_whole_or_refused_with_a_line(rules, chosen, place, noise):
    data = json.dumps({"settings": chosen, "rules": rules}, indent=1).encode()
    data = data[:place] + noise + data[place:]
    try:
        first = document.read(data, "rules.json")
    except BrokenFile as broken:
        assert all(1 <= line <= len(data.splitlines()) + 1 for line, _ in broken.problems)
    else:
        assert document.read(first.render(), "rules.json").raw_rules == first.raw_rules


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.text("<>=0123456789., -kmbandtho", max_size=14))
def test_a_size_is_a_real_limit_or_a_mistake(text):
    try:
        assert quantities.limits(text, quantities.BYTES, "")
    except Mistake as mistake:
        assert "unclear" in str(mistake)
