"""What meaning adds where it should matter: a tree's folders exist, but hold nothing yet.

    python benchmarks/meaning.py CLONES

CLONES holds clones of the repositories in trees/trees.tsv, each named OWNER+NAME. The model is
downloaded from Hugging Face if it is not here.
"""

import argparse
import json
from pathlib import Path
from statistics import fmean, median

from trees.streams import Arrival, Clone, trees
from trial import Outcome, fresh_trial

from auto_sorter.senses.optional.meaning import DEFAULT_MODEL, download


def replay(clone: Clone, stream: list[Arrival], files: int, meaning: str | bool) -> list[Outcome]:
    outcomes = []
    with fresh_trial(meaning=meaning) as trial:
        for folder in {arrival.folder for arrival in stream}:
            (trial.root / folder).mkdir(parents=True, exist_ok=True)
        for arrival in stream[:files]:
            clone.write(arrival, trial.inbox / arrival.name)
            outcomes.append(trial.file(trial.inbox / arrival.name, arrival.folder, arrival.time))
    return outcomes


def score(outcomes: list[Outcome]) -> dict[str, float]:
    into_empty = [outcome for outcome in outcomes if outcome.folder_was_empty]
    return {
        "first": fmean(outcome.first for outcome in outcomes),
        "top3": fmean(outcome.top3 for outcome in outcomes),
        "empty_first": fmean(outcome.first for outcome in into_empty),
        "empty_top3": fmean(outcome.top3 for outcome in into_empty),
        "median_seconds": median(outcome.seconds for outcome in outcomes),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clones", type=Path)
    parser.add_argument("--files", type=int, default=50)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    options = parser.parse_args()
    download(options.model)
    without, with_meaning = [], []
    for tree in trees():
        if tree.role == "score":
            clone = Clone(options.clones, tree)
            stream = clone.stream()
            without.append(score(replay(clone, stream, options.files, False)))
            with_meaning.append(score(replay(clone, stream, options.files, options.model)))
            print(f"{tree.name:45} {without[-1]['first']:.2f} -> {with_meaning[-1]['first']:.2f}")
    for meaning, scores in ((False, without), (True, with_meaning)):
        means = {key: round(fmean(figures[key] for figures in scores), 3) for key in scores[0]}
        print(json.dumps({"meaning": meaning} | means))


if __name__ == "__main__":
    main()
