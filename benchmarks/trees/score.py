"""Replay hand-filed trees through the sorter's public API, and print how it and a baseline did.

    python benchmarks/trees/score.py CLONES [named] [unnamed] [narrow] [--noticed 0.5]

The sorter proposes before it is told. A right automatic move is never confirmed. A wrong one is
corrected, if the simulated user notices it. docs/learning.md says what each figure counts.
"""

import argparse
import json
import os
import random
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path, PurePosixPath
from statistics import fmean
from typing import NamedTuple

from baseline import Baseline
from streams import GAP_SECONDS, Arrival, Clone, default_name, trees

from auto_sorter import Sorter
from auto_sorter.senses.readers import Readers

SETTINGS = ("named", "unnamed", "narrow")
STRANGERS = 40
NARROW_FILES = 80
_BANDS = (0, 0.2, 0.4, 0.6, 0.8, 0.95, 1.01)


class Story(NamedTuple):
    clone: Clone
    filed: list[Arrival]  # They lie in their folders, and `learn` reads them.
    arriving: list[Arrival]
    strangers: list[tuple[Clone, Arrival]]
    first_counted: int  # Of those that arrive.


class Turn(NamedTuple):
    first: bool
    top3: bool
    baseline: bool
    probability: float
    automatic: bool
    known: bool  # The right folder had been used before.
    counted: bool


class Result(NamedTuple):
    turns: list[Turn]
    strangers_moved: list[bool]


def story_of(setting: str, clone: Clone, streams: dict[Clone, list[Arrival]]) -> Story:
    stream, chance = streams[clone], random.Random(0)
    half = len(stream) // 2
    if setting == "unnamed":
        downloads = [a._replace(name=default_name(a.name, chance)) for a in stream[half:]]
        return Story(clone, stream[:half], downloads, [], 0)
    if setting == "narrow":
        stream = [a._replace(folder=_ending(a) or "other") for a in stream[:NARROW_FILES]]
    endings = set(map(_ending, stream))
    others = [
        (c, a) for c in streams if c is not clone for a in streams[c] if _ending(a) in endings
    ]
    strangers = chance.sample(others, min(STRANGERS, len(others)))
    return Story(clone, [], stream, strangers, len(stream) // 2)


def _ending(arrival: Arrival) -> str:
    return PurePosixPath(arrival.name).suffix[1:].lower()


def play(story: Story, noticed: float) -> Result:
    attention, baseline, result = random.Random(0), Baseline(), Result([], [])
    used = {arrival.folder for arrival in story.filed}
    with tempfile.TemporaryDirectory() as scratch, Readers() as readers:
        home, inbox, root = (Path(scratch, name).resolve() for name in ("home", "inbox", "root"))
        for folder in (home, inbox, root):
            folder.mkdir()
        settings = {"watch": [str(inbox)], "root": str(root), "learn_from": [str(root)]}
        (home / "rules.json").write_text(json.dumps({"settings": settings | {"rename": False}}))
        now = story.arriving[0].time

        def put(clone: Clone, arrival: Arrival, folder: Path) -> Path:
            folder.mkdir(parents=True, exist_ok=True)
            clone.write(arrival, folder / arrival.name)
            os.utime(folder / arrival.name, (arrival.time, arrival.time))
            return folder / arrival.name

        def ask_baseline(path: Path, arrival: Arrival) -> bool:
            return baseline.answer(arrival.name, readers.read(str(path)).text, arrival.folder)

        for arrival in story.filed:
            ask_baseline(put(story.clone, arrival, root / arrival.folder), arrival)
        with Sorter(home, clock=lambda: now) as sorter:
            sorter.learn()
            for place, arrival in enumerate(story.arriving):
                now, right = arrival.time, root / arrival.folder
                path = put(story.clone, arrival, inbox)
                proposal = sorter.propose(path)
                offered = [option.folder for option in proposal.options]
                turn = Turn(
                    first=right in offered[:1],
                    top3=right in offered[:3],
                    baseline=ask_baseline(path, arrival),
                    probability=proposal.options[0].probability if offered else 0.0,
                    automatic=proposal.automatic,
                    known=arrival.folder in used,
                    counted=place >= story.first_counted,
                )
                result.turns.append(turn)
                if turn.automatic:
                    path = sorter.apply(proposal)
                if not turn.automatic or (not turn.first and attention.random() < noticed):
                    sorter.teach(path, right)
                used.add(arrival.folder)
            for clone, arrival in story.strangers:
                now += GAP_SECONDS
                path = put(clone, arrival._replace(time=now), inbox)
                result.strangers_moved.append(sorter.propose(path).automatic)
                path.unlink()
    return result


def figures(result: Result) -> dict[str, float]:
    counted = [turn for turn in result.turns if turn.counted]
    known = [turn for turn in counted if turn.known]
    return {
        "first": fmean(turn.first for turn in known),
        "baseline": fmean(turn.baseline for turn in known),
        "top 3": fmean(turn.top3 for turn in known),
        "all files": fmean(turn.first for turn in counted),
        "hands-off": fmean(turn.automatic for turn in counted),
    }


def report(setting: str, results: dict[str, Result]) -> None:
    table = {name: figures(result) for name, result in results.items()}
    rows = list(table.values())
    table["mean"] = {key: fmean(row[key] for row in rows) for key in rows[0]}
    print(f"\n{setting:42}", *(f"{key:>9}" for key in rows[0]))
    for name, row in table.items():
        print(f"{name:42}", *(f"{value:9.1%}" for value in row.values()))
    turns = [turn for result in results.values() for turn in result.turns]
    moves = [turn.first for turn in turns if turn.automatic]
    print(f"automatic moves: {sum(moves)} of {len(moves)} right")
    if strangers := [moved for result in results.values() for moved in result.strangers_moved]:
        print(f"strangers moved: {sum(strangers)} of {len(strangers)}")
    for low, high in pairwise(_BANDS):
        if band := [turn for turn in turns if low <= turn.probability < high]:
            said, right = fmean(t.probability for t in band), fmean(t.first for t in band)
            print(f"said {said:.1%}, was right {right:.1%} ({len(band)} files)", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clones", type=Path, help="folder of bare clones named OWNER+NAME")
    parser.add_argument("settings", nargs="*", help=f"default: {' '.join(SETTINGS)}")
    parser.add_argument("--noticed", type=float, default=1, help="share of wrong moves corrected")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    if unknown := set(options.settings) - set(SETTINGS):
        parser.error(f"no such setting: {', '.join(unknown)}; choose from {', '.join(SETTINGS)}")
    clones = {t.repository: Clone(options.clones, t) for t in trees() if t.role == "score"}
    streams = {clone: clone.stream() for clone in clones.values()}
    with ProcessPoolExecutor(options.jobs) as pool:
        for setting in options.settings or SETTINGS:
            stories = [story_of(setting, clone, streams) for clone in streams]
            results = pool.map(partial(play, noticed=options.noticed), stories)
            report(setting, dict(zip(clones, results, strict=True)))


if __name__ == "__main__":
    main()
