"""What the docs show is loaded and run."""

import json
import re
from pathlib import Path

import jsonschema

from auto_sorter.rules.conditions import TYPES
from auto_sorter.rules.parsing import RULE_KEYS, parse_rule
from auto_sorter.rules.placeholders import PLACEHOLDERS
from auto_sorter.rules.schema import schema_text
from auto_sorter.rules.steps import KINDS as STEPS
from auto_sorter.senses.facts import DOCTYPES
from auto_sorter.senses.kinds import KINDS

PROJECT = Path(__file__).parents[2]
PAGES = {
    path.name: path.read_text("utf-8")
    for path in [*PROJECT.glob("docs/*.md"), PROJECT / "README.md"]
}
SCHEMA = json.loads(schema_text())


def test_the_examples_in_the_reference_load(world):
    page = PAGES["rules.md"]
    world.save(json.loads(re.search(r"```json\n(.+?)```", page, re.DOTALL)[1]))
    assert world.json("rules", "check") == {"ok": True, "errors": [], "warnings": []}
    examples = re.findall(r"^\| `(\w+)` \| `(.+?)`", page, re.MULTILINE)
    patterns = {kind: json.loads(f'"{pattern}"') for kind, pattern in examples if kind in TYPES}
    assert len(patterns) > 15
    for kind, pattern in patterns.items():
        parse_rule({"type": kind, "pattern": pattern, "destination": "X"})


def test_the_reference_names_everything():
    page = PAGES["rules.md"]
    settings = SCHEMA["properties"]["settings"]["properties"]
    words = (*TYPES, *RULE_KEYS, *STEPS, *settings)
    assert [word for word in words if f"`{word}`" not in page] == []
    assert [name for name in PLACEHOLDERS if not re.search(rf"`\{{?{name}\}}?`", page)] == []
    assert [kind for kind in (*KINDS, *DOCTYPES) if kind not in page] == []


def test_the_schema_and_the_program_agree(world):
    definitions = SCHEMA["definitions"]
    assert definitions["rule"]["properties"].keys() == set(RULE_KEYS)
    assert definitions["step"]["properties"].keys() == STEPS.keys()
    world.save({"settings": dict.fromkeys(SCHEMA["properties"]["settings"]["properties"])})
    assert world.json("rules", "check")["ok"]


def test_an_older_schema_is_replaced_and_the_starter_rules_fit_it(world):
    world.rules_file.unlink()
    (world.home / "rules.schema.json").write_text('{"additionalProperties": false}')
    world.sorter().teach(world.drop("a.txt"), "Notes")
    beside = json.loads((world.home / world.document()["$schema"]).read_bytes())
    assert beside == SCHEMA and world.rules("starter")
    jsonschema.validate(world.document(), beside)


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
