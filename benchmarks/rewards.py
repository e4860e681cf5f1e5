"""How soon rewards alone put 90% on the best action, and how often on a wrong one.

python benchmarks/rewards.py
"""

import runpy
from itertools import islice
from pathlib import Path
from statistics import median

SEEDS = 100
EPISODES = 300
SURE = 0.9

episodes = runpy.run_path(str(Path(__file__).parents[1] / "examples/recurring_choice.py"))[
    "episodes"
]


def measure(actions: int) -> str:
    needed, misled, stuck = [], 0, 0
    for seed in range(SEEDS):
        best = f"action {seed % actions}"
        rates = {f"action {number}": 0.5 for number in range(actions)} | {best: 0.9}
        favourites = list(islice(episodes(rates, seed), EPISODES))
        sure = [(n, c.action) for n, c in enumerate(favourites, 1) if c.probability >= SURE]
        needed.append(next((n for n, action in sure if action == best), EPISODES + 1))
        misled += any(action != best for _, action in sure)
        stuck += favourites[-1].action != best
    return (
        f"best of {actions}: median {median(needed):g} episodes; of {SEEDS} seeds, {misled} were"
        f" at some point sure of a wrong action, and {stuck} preferred one after {EPISODES}"
    )


if __name__ == "__main__":
    for actions in (2, 5):
        print(measure(actions))
