"""Imports point one way, the interfaces go through the door, and light commands stay light."""

import ast
import os
import re
from pathlib import Path

import pytest
from support.world import always

PACKAGE = Path(__file__).parent.parent / "auto_sorter"
LAYERS = [
    "policy",
    "errors",
    "senses",
    "files",
    "learner",
    "rules",
    "importers",
    "storage",
    "filing",
    "sorter",
    "daemon",
    "cli",
]
INTERFACES = ["daemon", "cli"]


def nodes_of(layer):
    sources = [*(PACKAGE / layer).rglob("*.py"), *PACKAGE.glob(f"{layer}.py")]
    assert sources
    return [(path, node) for path in sources for node in ast.walk(ast.parse(path.read_bytes()))]


def layers_used_by(layer):
    modules = set()
    for _, node in nodes_of(layer):
        if isinstance(node, ast.ImportFrom):
            modules.update(f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            modules.update(alias.name for alias in node.names)
    return {m.split(".")[1] for m in modules if m.startswith("auto_sorter.")} - {"__version__"}


def test_every_package_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} <= set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_below(layer):
    assert layers_used_by(layer) <= set(LAYERS[: LAYERS.index(layer) + 1])


@pytest.mark.parametrize("layer", INTERFACES)
def test_an_interface_goes_through_the_door(layer):
    assert layers_used_by(layer) <= {"errors", "files", "sorter", *INTERFACES}
    inner = {"_parts", "store", "database", "rules_file", "recorder"}
    attributes = [(path, node) for path, node in nodes_of(layer) if isinstance(node, ast.Attribute)]
    assert [f"{path.name}: {node.attr}" for path, node in attributes if node.attr in inner] == []


def test_all_sql_on_the_home_is_in_one_package():
    sql = re.compile(r"\b(SELECT|INSERT|UPDATE|DELETE FROM|PRAGMA|ORDER BY|BETWEEN)\b|\w = \?")
    found = {
        path.relative_to(PACKAGE).as_posix()
        for layer in LAYERS
        for path, node in nodes_of(layer)
        if isinstance(node, ast.Constant) and sql.search(str(node.value))
    }
    # Browsers keep their histories in databases of their own.
    others = {path for path in found if not path.startswith("storage/database/")}
    assert others == {"senses/optional/browsers.py"}


@pytest.mark.parametrize("command", ["--help", "status"])
def test_light_commands_load_no_heavy_library(world, command):
    imports = world.run(command, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "click" in loaded and loaded.isdisjoint({"numpy", "rich", "msgspec", "prompt_toolkit"})


def test_filing_by_rules_loads_no_learner(world):
    world.configure(always("extension", "txt", "Notes"))
    for number in range(30):
        world.drop(f"{number}.txt")
    imports = world.run("sort", "--no-input", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert world.waiting() == [] and "click" in loaded and "numpy" not in loaded
