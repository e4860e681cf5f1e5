"""What OCR adds: real receipt scans under meaningless names, filed by shop one at a time.

    git clone https://github.com/zzzDavid/ICDAR-2019-SROIE
    python benchmarks/ocr.py ICDAR-2019-SROIE/.git

The scans and their labels are from the ICDAR 2019 SROIE competition.
"""

import argparse
import json
import random
import re
import subprocess
from collections import Counter
from pathlib import Path
from statistics import fmean, median

from trial import fresh_trial

from auto_sorter.senses.optional.ocr import ocr_problem

COMMIT = "27be4271b251c256f695acbade9a801bffe85994"
FEWEST_RECEIPTS = 3
DAY_SECONDS = 86_400
START_TIME = 1_700_000_000


def git(repository: Path, *arguments: str) -> bytes:
    return subprocess.check_output(["git", f"--git-dir={repository}", *arguments])


def receipts(repository: Path, count: int) -> list[tuple[str, str]]:
    """The number and the shop of each scan in a seeded sample, in random order."""
    shops = {}
    for name in git(repository, "ls-tree", "--name-only", f"{COMMIT}:data/key").decode().split():
        company = json.loads(git(repository, "show", f"{COMMIT}:data/key/{name}"))["company"]
        # Two words, since a chain spells the rest of its name in several ways.
        shops[Path(name).stem] = " ".join(re.findall(r"\w+", company.replace(".", ""))[:2]).title()
    sizes = Counter(shops.values())
    regulars = [(scan, shop) for scan, shop in shops.items() if sizes[shop] >= FEWEST_RECEIPTS]
    return random.Random(0).sample(regulars, min(count, len(regulars)))


def replay(repository: Path, scans: list[tuple[str, str]], ocr: bool) -> dict[str, float]:
    outcomes = []
    with fresh_trial(ocr=ocr) as trial:
        for number, (scan, shop) in enumerate(scans):
            path = trial.inbox / f"scan{number:04}.jpg"
            path.write_bytes(git(repository, "show", f"{COMMIT}:data/img/{scan}.jpg"))
            outcomes.append(trial.file(path, shop, START_TIME + number * DAY_SECONDS))
    known = [outcome for outcome in outcomes if not outcome.folder_was_empty]
    return {
        "scored": len(known),
        "first": fmean(outcome.first for outcome in known),
        "top3": fmean(outcome.top3 for outcome in known),
        "automatic": sum(outcome.automatic for outcome in outcomes),
        "automatic_right": sum(outcome.automatic and outcome.first for outcome in outcomes),
        "median_seconds": median(outcome.seconds for outcome in outcomes),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repository", type=Path, help="the clone's git directory")
    parser.add_argument("--scans", type=int, default=200)
    options = parser.parse_args()
    if problem := ocr_problem():
        raise SystemExit(problem)
    scans = receipts(options.repository, options.scans)
    print(f"{len(scans)} scans from {len({shop for _, shop in scans})} shops")
    for ocr in (False, True):
        figures = replay(options.repository, scans, ocr)
        print(json.dumps({"ocr": ocr} | {key: round(n, 3) for key, n in figures.items()}))


if __name__ == "__main__":
    main()
