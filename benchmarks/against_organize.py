"""Auto-Sorter beside organize 3.3.0: the same files and rules, as whole processes. Linux only.

python -m venv /tmp/organize && /tmp/organize/bin/pip install organize-tool==3.3.0
python benchmarks/against_organize.py /tmp/organize/bin/organize [--earlier OTHER/auto-sorter]
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from scene import ENDINGS, SORTER, Scene, scene


def sort_once(
    command: Sequence[str], files: int, rule_count: int, seed: int
) -> tuple[float, list[Path]]:
    """Ten rules on endings, after as many on keywords as it takes. Each file matches one."""
    with scene(seed) as place:
        keywords = [f"{word}x" for word in place.words if len(word) == 8][
            : rule_count - len(ENDINGS)
        ]
        tests = [("keyword", word, {"name": {"contains": word}}) for word in keywords]
        tests += [("extension", ending, {"extension": ending}) for ending in ENDINGS]
        place.fill_inbox(files, keywords)
        if keywords:  # Two `always` rules that disagree would make a question.
            for path in sorted(place.inbox.iterdir()):
                has_keyword = place.random.random() < 0.95
                path.rename(
                    path.with_suffix(".dat") if has_keyword else path.with_stem(path.stem[9:])
                )
        place.configure(
            [
                {"type": t, "pattern": p, "destination": f"Sorted/{p}", "mode": "always"}
                for t, p, _ in tests
            ]
        )
        theirs = [
            {
                "locations": "~/Downloads",
                "filters": [test],
                "actions": [{"move": f"~/Sorted/{pattern}/"}],
            }
            for _, pattern, test in tests
        ]
        (place.user / "config.yaml").write_text(json.dumps({"rules": theirs}))
        place.settle()
        seconds, _ = place.run(*command[1:], program=command[0])
        assert not any(place.inbox.iterdir())
        return seconds, sorted(
            path.relative_to(place.user) for path in place.user.glob("Sorted/*/*")
        )


def start_up(place: Scene, organize: str, program: str) -> None:
    place.fill_documents(10_000)
    place.run("learn", program=program)
    place.fill_inbox(20)
    topic = next(iter(place.topics))
    text, unread = (place.document(place.inbox, topic, ending) for ending in ("txt", "dat"))
    place.settle()
    commands = {
        "--help": ["--help"],
        "status": ["status"],
        "suggest, from the name": ["suggest", unread],
        "suggest, from the text": ["suggest", text],
    }
    rounds = [
        [
            place.run("--version", program=organize)[0],
            *(place.run(*c, program=program)[0] for c in commands.values()),
        ]
        for _ in range(21)
    ]
    theirs, *ours = map(median, zip(*rounds, strict=True))
    for name, seconds in zip(commands, ours, strict=True):
        report(name, theirs, seconds)


def report(work: str, theirs: float, ours: float) -> None:
    print(
        f"{work:32} organize {theirs:7.3f} s   auto-sorter {ours:6.3f} s   {theirs / ours:5.1f}×",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("organize", help="the path of organize's command")
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--runs", type=int, default=7, help="of each sort")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--earlier", help="the command of an earlier release, to time as well")
    given = parser.parse_args()
    theirs = (given.organize, "run", "config.yaml")
    ours = {"now": SORTER} | ({"earlier": given.earlier} if given.earlier else {})
    for rule_count in (10, 200):
        commands = {"organize": theirs}
        commands |= {name: (program, "sort", "--no-input") for name, program in ours.items()}
        if rule_count == 10:  # With many rules, printing is a small part of its time.
            commands["silent"] = (*theirs, "--format", "errorsonly")
        rounds = [
            [sort_once(one, given.files, rule_count, given.seed) for one in commands.values()]
            for _ in range(given.runs)
        ]
        trees = [tree for runs in rounds for _, tree in runs]
        assert all(tree == trees[0] for tree in trees), "the two sorted differently"
        medians = (median(seconds for seconds, _ in runs) for runs in zip(*rounds, strict=True))
        took = dict(zip(commands, medians, strict=True))
        for name in ours:
            report(f"sort, {rule_count} rules, {name}", took["organize"], took[name])
        if "silent" in took:
            report("  organize with no output", took["silent"], took["now"])
    for program in ours.values():
        print(program)
        with scene(given.seed) as place:
            start_up(place, given.organize, program)


if __name__ == "__main__":
    main()
