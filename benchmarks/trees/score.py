"""Replay hand-filed trees through the sorter's public API, and print how it did.

    python benchmarks/trees/score.py CLONES [--noticed 0.5]

The sorter starts empty and proposes before it is told. A right automatic move is never
confirmed. A wrong one is corrected, if the simulated user notices it.
"""

import argparse
import json
import os
import random
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from streams import Clone, Tree, trees

from auto_sorter import Sorter

_BANDS = (0, 0.2, 0.4, 0.6, 0.8, 0.95, 1.01)


class Turn(NamedTuple):
    first: bool
    top3: bool
    probability: float
    automatic: bool
    known: bool  # The right folder had been used before.
    late: bool  # In the second half of its stream.


def play(tree: Tree, clones: Path, noticed: float) -> list[Turn]:
    clone, attention = Clone(clones, tree), random.Random(0)
    stream, turns, used = clone.stream(), [], set()
    with tempfile.TemporaryDirectory() as scratch:
        home, inbox, root = (Path(scratch, name).resolve() for name in ("home", "inbox", "root"))
        for folder in (home, inbox, root):
            folder.mkdir()
        settings = {"watch": [str(inbox)], "root": str(root), "learn_from": [str(root)]}
        (home / "rules.json").write_text(json.dumps({"settings": settings}))
        arrival = stream[0]
        with Sorter(home, clock=lambda: arrival.time) as sorter:
            for place, arrival in enumerate(stream):
                path, right = inbox / arrival.name, root / arrival.folder
                clone.write(arrival, path)
                os.utime(path, (arrival.time, arrival.time))
                proposal = sorter.propose(path)
                offered = [option.folder for option in proposal.options]
                first = right in offered[:1]
                sureness = proposal.options[0].probability if offered else 0.0
                facts = proposal.automatic, right in used, place >= len(stream) // 2
                turns.append(Turn(first, right in offered[:3], sureness, *facts))
                if not proposal.automatic:
                    sorter.teach(path, right)
                else:
                    moved = sorter.apply(proposal)
                    if not first and attention.random() < noticed:
                        sorter.teach(moved, right)
                used.add(right)
    return turns


def figures(turns: list[Turn]) -> dict[str, float]:
    late = [turn for turn in turns if turn.late]
    return {
        "first": fmean(turn.first for turn in late if turn.known),
        "top 3": fmean(turn.top3 for turn in late if turn.known),
        "from cold": fmean(turn.first for turn in turns if turn.known),
        "all files": fmean(turn.first for turn in late),
        "hands-off": fmean(turn.automatic for turn in late),
    }


def report(results: dict[str, list[Turn]]) -> None:
    table = {name: figures(turns) for name, turns in results.items()}
    rows = list(table.values())
    table["mean"] = {key: fmean(row[key] for row in rows) for key in rows[0]}
    print(f"{'':42}", *(f"{key:>9}" for key in rows[0]))
    for name, row in table.items():
        print(f"{name:42}", *(f"{value:9.1%}" for value in row.values()))
    turns = [turn for stream in results.values() for turn in stream]
    for half, late in (("first", False), ("second", True)):
        moves = [turn.first for turn in turns if turn.automatic and turn.late == late]
        print(f"automatic moves, {half} half: {sum(moves)} of {len(moves)} right")
    for low, high in pairwise(_BANDS):
        if band := [turn for turn in turns if low <= turn.probability < high]:
            said, right = fmean(t.probability for t in band), fmean(t.first for t in band)
            print(f"said {said:.1%}, was right {right:.1%} ({len(band)} files)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clones", type=Path, help="folder of bare clones named OWNER+NAME")
    parser.add_argument("--noticed", type=float, default=1, help="share of wrong moves corrected")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    scored = [tree for tree in trees() if tree.role == "score"]
    with ProcessPoolExecutor(options.jobs) as pool:
        played = pool.map(partial(play, clones=options.clones, noticed=options.noticed), scored)
        report({tree.repository: turns for tree, turns in zip(scored, played, strict=True)})


if __name__ == "__main__":
    main()
