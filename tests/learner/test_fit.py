"""A small run of benchmarks/trees/fit.py."""

import os
import subprocess
import sys
from pathlib import Path

from support.desk import KEY, ROOT, Desk

from auto_sorter.learner import starting_weights
from auto_sorter.learner.learner import Learner

SMALL_FIT = """
import sys
import fit, households, practice
trees = [households.household(seed, 20) for seed in (1, 2)]
fit.starting_weights.save(fit.fit(trees, practice.from_households(every=90), 60), sys.argv[1])
"""


def test_the_fit_learns_and_is_the_same_in_any_time_zone(tmp_path):
    scripts = Path(__file__).parents[2] / "benchmarks" / "trees"
    results = {zone: tmp_path / f"{zone[:3]}.npy" for zone in ("HST10", "JST-9")}
    for zone, path in results.items():
        command = [sys.executable, "-c", SMALL_FIT, path]
        subprocess.run(command, cwd=scripts, env=os.environ | {"TZ": zone}, check=True)
    assert len({path.read_bytes() for path in results.values()}) == 1
    desk = Desk()
    desk.learner = Learner(ROOT, KEY, starting_weights.load(str(path)))
    desk.everyday(3, train=False)
    assert desk.chance("invoice_9.pdf", "Invoices") > 0.5
