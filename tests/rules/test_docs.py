"""What the docs show is loaded and run."""

import json
import re
from pathlib import Path

import jsonschema
import pytest

from auto_sorter.cli.main import auto_sorter
from auto_sorter.rules.conditions import TYPES
from auto_sorter.rules.parsing import RULE_KEYS, parse_rule
from auto_sorter.senses.kinds import KINDS

PROJECT = Path(__file__).parents[2]
PAGES = {
    path.name: path.read_text("utf-8")
    for path in [*PROJECT.glob("docs/*.md"), PROJECT / "README.md"]
}
SCHEMA = json.loads((PROJECT / "auto_sorter/rules/rules.schema.json").read_bytes())
RECIPES = re.findall(
    r'```json\n(.+)\n```\n\n`(.+?)`(?: saying "(.+)")? → (?:`(.+)`|nowhere)', PAGES["recipes.md"]
)


@pytest.mark.parametrize(
    ("written", "name", "text", "target"), RECIPES, ids=[r[1] for r in RECIPES]
)
def test_a_recipe_does_what_it_says(world, written, name, text, target):
    world.configure(json.loads(written))
    jsonschema.validate(world.document(), SCHEMA)
    file = world.put(name[2:]) if name.startswith("~/") else world.drop(name, text or None)
    sorter = world.sorter()
    proposal = sorter.propose(file)
    assert (world.short(sorter.apply(proposal)) if proposal.options else "") == target


def test_no_recipe_is_passed_over():
    assert len(RECIPES) == PAGES["recipes.md"].count("```json")


def test_the_reference_is_whole_and_its_examples_load(world):
    page = PAGES["rules.md"]
    world.save(json.loads(re.search(r"```json\n(.+?)```", page, re.DOTALL)[1]))
    assert world.json("rules", "check") == {"ok": True, "errors": [], "warnings": []}
    for kind, pattern in re.findall(r"^\| `(\w+)` \| `(.+?)`", page, re.MULTILINE):
        if kind in TYPES:
            parse_rule({"type": kind, "pattern": json.loads(f'"{pattern}"'), "destination": "X"})
    settings = SCHEMA["properties"]["settings"]["properties"]
    assert [word for word in (*TYPES, *RULE_KEYS, *settings) if f"`{word}`" not in page] == []
    assert [kind for kind in KINDS if kind not in page] == []
    assert [name for name in auto_sorter.commands if f"`{name}" not in PAGES["usage.md"]] == []


def test_the_schema_and_the_program_agree(world):
    definitions = SCHEMA["definitions"]
    assert definitions["condition"]["properties"]["type"]["enum"] == list(TYPES)
    assert definitions["rule"]["properties"].keys() == set(RULE_KEYS)
    world.save({"settings": dict.fromkeys(SCHEMA["properties"]["settings"]["properties"])})
    assert world.json("rules", "check")["ok"]
    world.rules_file.unlink()
    world.run("teach", world.drop("a.txt"), "Notes")
    jsonschema.validate(
        world.document(), json.loads((world.home / world.document()["$schema"]).read_bytes())
    )


def test_the_python_example_runs(world, monkeypatch, capsys):
    monkeypatch.setenv("AUTO_SORTER_HOME", str(world.home))
    world.rules_file.unlink()
    exec(
        re.search(r"```python\n(.+?)```", PAGES["usage.md"], re.DOTALL)[1],
        {"path": world.drop("a.pdf")},
    )
    assert "starter rule" in capsys.readouterr().out and world.waiting() == ["a.pdf"]


def test_links_lead_somewhere():
    for name, page in PAGES.items():
        folder = PROJECT if name == "README.md" else PROJECT / "docs"
        targets = re.findall(r"\]\((?!http|#)([^)#]+)", page)
        assert [target for target in targets if not (folder / target).exists()] == [], name
