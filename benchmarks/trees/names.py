"""How often a download that has lost its name is offered exactly the one that its owner chose.

    python benchmarks/trees/names.py CLONES

The older half of each tree is learned as it lies. The newer half arrives as `download.pdf`, and
the sorter is told the owner's folder and name after it has proposed.
"""

import argparse
import json
import os
import re
import tempfile
import zlib
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from streams import Clone, Tree, trees

from auto_sorter import Sorter

KEY = bytes(32)
# The owners of these name most files by a habit.
REPOSITORIES = (
    *("Anduin2017/HowToCook", "dotnet/csharplang", "elheremes/awesome-ufma", "ethereum/pm"),
    *("Gar-b-age/CookLikeHOC", "jbranchaud/til", "mantidproject/documents", "w3c/wot"),
    *("openhwgroup/programs", "rust-lang/lang-team", "spdx/meetings", "tc39/notes"),
    "WebAssembly/meetings",
)


class Turn(NamedTuple):
    named: bool  # The option for the owner's folder has the owner's name.
    by_title: bool  # So would the file's title be, as it is or as a slug.
    by_date: bool  # So would the folder's last name be, with this file's date in it.
    renamed_unasked: bool


def play(tree: Tree, clones: Path) -> list[Turn]:
    clone = Clone(clones, tree)
    stream, turns, last_names = clone.stream(), [], {}
    with tempfile.TemporaryDirectory() as scratch:
        home, inbox, root = (Path(scratch, name).resolve() for name in ("home", "inbox", "root"))
        for folder in (home, inbox, root):
            folder.mkdir()
        settings = {"watch": [str(inbox)], "root": str(root), "learn_from": [str(root)]}
        (home / "rules.json").write_text(json.dumps({"settings": settings}))
        # Which words share a bit depends on the key, so a random one would change the figures.
        (home / "key").write_bytes(KEY + zlib.crc32(KEY).to_bytes(4))
        for arrival in stream[: len(stream) // 2]:
            path = root / arrival.folder / arrival.name
            path.parent.mkdir(parents=True, exist_ok=True)
            clone.write(arrival, path)
            os.utime(path, (arrival.time, arrival.time))
            last_names[path.parent] = path.name
        with Sorter(home, clock=lambda: arrival.time) as sorter:
            sorter.learn()
            for arrival in stream[len(stream) // 2 :]:
                right = root / arrival.folder / arrival.name
                path = inbox / f"download{right.suffix}"
                clone.write(arrival, path)
                os.utime(path, (arrival.time, arrival.time))
                proposal = sorter.propose(path)
                places = [option.folder / option.name for option in proposal.options]
                if right.parent in last_names:
                    title, date = proposal.facts.title, proposal.facts.date
                    redated = _redated(last_names[right.parent], date.value if date else "")
                    is_renamed = proposal.automatic and places[0].name != path.name
                    turns.append(
                        Turn(
                            named=right in places,
                            by_title=title is not None and right.stem in _spellings(title.value),
                            by_date=redated == right.name,
                            renamed_unasked=is_renamed and places[0].parent == right.parent,
                        )
                    )
                if proposal.automatic:
                    path = sorter.apply(proposal)
                if path != right:
                    sorter.teach(path, right.parent, name=right.name)
                last_names[right.parent] = right.name
    return turns


def _spellings(title: str) -> tuple[str, str]:
    return title, "-".join(re.findall(r"[^\W_]+", title.lower()))


def _redated(name: str, date: str) -> str:
    forms = {r"\d{4}-\d\d-\d\d": date, r"\d{8}": date.replace("-", ""), r"\d\d-\d\d": date[5:]}
    for form, written in forms.items():
        if re.search(form, name):
            return re.sub(form, written, name, count=1)
    return name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder of git clones named OWNER+NAME")
    clones = parser.parse_args().clones
    chosen = [tree for tree in trees() if tree.repository in REPOSITORIES]
    with ProcessPoolExecutor(2) as pool:
        results = list(pool.map(partial(play, clones=clones), chosen))
    shares, baselines = [], []
    for tree, turns in zip(chosen, results, strict=True):
        shares.append(fmean(turn.named for turn in turns))
        baselines.append(max(fmean(t.by_title for t in turns), fmean(t.by_date for t in turns)))
        print(f"{tree.repository:28} {shares[-1]:6.1%}   baseline {baselines[-1]:6.1%}")
    print(f"{'Mean':28} {fmean(shares):6.1%}   baseline {fmean(baselines):6.1%}")
    unasked = [turn.named for turns in results for turn in turns if turn.renamed_unasked]
    print(f"Renamed unasked: {len(unasked)}, of which exactly right: {sum(unasked)}")


if __name__ == "__main__":
    main()
