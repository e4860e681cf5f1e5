"""Score the plan for piles of real files, beside two baselines.

python benchmarks/trees/piles.py CLONES [--piles 8] [--show]

Each pile mixes about 100 files from each of four trees that trees.tsv marks `score`. Nothing has
been learned. The plan is what `sort --dry-run --yes --min-confidence 0` lists.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import fmean

import numpy as np
from pile_drawing import compare, draw, is_apt
from streams import Clone, trees

from auto_sorter.files.paths import free_path
from auto_sorter.learner.words import FILLERS, words
from auto_sorter.senses.readers import Readers

TREES_IN_A_PILE = 4
FILES_OF_A_TREE = 100
PLAN = ("sort", "--dry-run", "--yes", "--min-confidence", "0", "--json")


def write_pile(
    clones: list[Clone], inbox: Path, dice: random.Random
) -> dict[Path, tuple[int, str]]:
    """Each file's tree, and its owner's folder. Their times say nothing."""
    owners = {}
    for number, clone in enumerate(clones):
        for arrival in draw(clone.stream(), FILES_OF_A_TREE, dice):
            path = Path(free_path(str(inbox), arrival.name))
            clone.write(arrival, path)
            os.utime(path, (time.time() - dice.uniform(2, 365) * 86_400,) * 2)
            owners[path] = number, arrival.folder
    return owners


def by_the_sorter(user: Path, paths: list[Path]) -> list[str]:
    """A file that the plan leaves out is a group of its own."""
    env = {name: v for name, v in os.environ.items() if not name.startswith(("XDG_", "AUTO_SORT"))}

    def run(*arguments: str) -> bytes:
        command = sys.executable, "-m", "auto_sorter", *arguments
        return subprocess.check_output(
            command, env=env | {"HOME": str(user)}, stdin=subprocess.DEVNULL
        )

    run("init", "--yes")
    targets = {Path(move["from"]): Path(move["to"]) for move in json.loads(run(*PLAN))["moves"]}
    return [
        targets[path].parent.relative_to(user).as_posix() if path in targets else str(number)
        for number, path in enumerate(paths)
    ]


def by_clustering(paths: list[Path], count: int) -> list[str]:
    """Ward's method on TF-IDF of name and text, told the count; named by three typical words."""
    with Readers() as readers:
        texts = [content.text for content in readers.read_many(list(map(str, paths)))]
    bags = [Counter(words(path.name) * 3 + words(t)) for path, t in zip(paths, texts, strict=True)]
    holders = Counter(word for bag in bags for word in bag)
    known = [word for word, files in holders.items() if files > 1 and word not in FILLERS]
    rarity = np.log(len(bags) / np.array([holders[word] for word in known]))
    vectors = np.log1p(np.array([[bag[word] for word in known] for bag in bags], float)) * rarity
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    squares = (vectors**2).sum(axis=1)
    costs = squares + squares[:, None] - 2 * vectors @ vectors.T
    np.fill_diagonal(costs, np.inf)
    groups, sizes = np.arange(len(paths)), np.ones(len(paths))
    for _ in range(len(paths) - count):
        a, b = np.unravel_index(np.argmin(costs), costs.shape)
        joined = (sizes[a] + sizes) * costs[a] + (sizes[b] + sizes) * costs[b] - sizes * costs[a, b]
        costs[a] = costs[:, a] = joined / (sizes[a] + sizes[b] + sizes)
        costs[b] = costs[:, b] = np.inf
        sizes[a] += sizes[b]
        groups[groups == b] = a
    typical = {group: np.argsort(-vectors[groups == group].sum(axis=0)) for group in set(groups)}
    return [f"{group} {' '.join(known[w] for w in typical[group][:3])}" for group in groups]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder of git clones named OWNER+NAME")
    parser.add_argument("--piles", type=int, default=8)
    parser.add_argument("--show", action="store_true", help="print each planned tree")
    arguments = parser.parse_args()
    clones = [Clone(arguments.clones, tree) for tree in trees() if tree.role == "score"]
    dice, waiting = random.Random(0), list[Clone]()
    scores: dict[str, list[dict[str, float]]] = {}
    for _ in range(arguments.piles):
        waiting = waiting or dice.sample(clones, len(clones))  # Each tree comes up equally often.
        chosen, waiting = waiting[:TREES_IN_A_PILE], waiting[TREES_IN_A_PILE:]
        with tempfile.TemporaryDirectory() as scratch:
            user = Path(scratch).resolve()
            for name in ("Downloads", "Documents", "Pictures"):
                (user / name).mkdir()
            owned = write_pile(chosen, user / "Downloads", dice)
            paths, owners = list(owned), list(owned.values())
            plans = {
                "A folder for each ending": [path.suffix.lower() for path in paths],
                "Clustering, told the count": by_clustering(paths, len(set(owners))),
                "Auto-Sorter": by_the_sorter(user, paths),
            }
        if arguments.show:
            for folder, count in sorted(Counter(plans["Auto-Sorter"]).items()):
                print(f"{count:5} {folder}")
        for method, plan in plans.items():
            apt = fmean(is_apt(own, folder) for own, (_, folder) in zip(plan, owners, strict=True))
            scores.setdefault(method, []).append(compare(owners, plan) | {"apt names": apt})
    for method, piles in scores.items():
        print(f"{method:28}", *(f"{key} {fmean(p[key] for p in piles):.3f} " for key in piles[0]))


if __name__ == "__main__":
    main()
