"""A home that a release wrote opens, whole, in every later one. Never regenerate tests/homes/."""

import gzip
import json
import os
from pathlib import Path

import pytest
from support.world import contents

HOMES = Path(__file__).with_name("homes")


@pytest.mark.skipif(os.name != "posix", reason="its paths are POSIX ones")
def test_version_1(world):
    for name, data in contents(HOMES / "1").items():
        unpack, pack = (gzip.decompress, gzip.compress) if name.endswith(".gz") else (bytes, bytes)
        world.put(world.home / name, pack(unpack(data).replace(b"/USER", bytes(world.root))))
    for name, (text, modified_ns) in json.loads((HOMES / "1.files.json").read_bytes()).items():
        os.utime(world.put(name, text), ns=(modified_ns, modified_ns))

    assert world.json("status").items() >= {"waiting": 2, "problems": []}.items()
    assert [Path(move["from"]).name for move in world.json("history")] == [
        *("last.zip", "slip.txt", "memo 2026-01-02.txt", "hidden thing.qq")
    ]
    assert [(raw.get("note"), raw.get("seen")) for raw in world.rules()] == [
        ("mine", None),
        (None, 1),
    ]
    assert world.json("learn")["learned"] == 0
    sorter = world.sorter()
    assert world.options(sorter, "violin sonata 7.abc")[0] == "Documents/Music"
    assert world.options(sorter, "soup 7.txt", "lentils onion simmer")[0] == "Documents/Recipes"
    assert "Documents/Hidden" not in world.options(sorter, "hidden thing 2.qq")
    assert sorter.undo() == world.inbox / "last.zip" and world.warnings == []
