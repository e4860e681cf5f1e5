"""Imports point one way, and light commands stay light."""

import ast
import os
from pathlib import Path

import pytest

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


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_below(layer):
    sources = [*(PACKAGE / layer).rglob("*.py"), *PACKAGE.glob(f"{layer}.py")]
    nodes = (node for path in sources for node in ast.walk(ast.parse(path.read_bytes())))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    used = {module.split(".")[1] for module in modules if module.startswith("auto_sorter.")}
    assert sources and used <= set(LAYERS[: LAYERS.index(layer) + 1])


@pytest.mark.parametrize("command", ["--help", "status"])
def test_light_commands_load_no_heavy_library(world, command):
    imports = world.run(command, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "click" in loaded and loaded.isdisjoint({"numpy", "rich", "msgspec", "prompt_toolkit"})
