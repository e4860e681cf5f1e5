"""Time the plan for a made-up pile, and each operation of its review, in CPU time of the process.

python benchmarks/trees/pile_speed.py [FILES]
"""

import json
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from auto_sorter import Sorter
from auto_sorter.rules.shipped import shipped

FILES_OF_A_SUBJECT = 40


def write_pile(inbox: Path, count: int) -> None:
    dice = random.Random(0)
    words = ["".join(dice.choices("abdegiklmnoprstu", k=7)) for _ in range(20_000)]
    subjects = [dice.sample(words, 30) for _ in range(count // FILES_OF_A_SUBJECT + 1)]
    for number in range(count):
        own = dice.choice(subjects)
        text = " ".join(dice.choices(words[:2000], k=200) + dice.choices(own, k=60))
        (inbox / f"{own[0]} {dice.choice(own)} {number}.txt").write_text(text, encoding="utf-8")


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        home, inbox = (Path(scratch, name).resolve() for name in ("home", "Downloads"))
        home.mkdir()
        inbox.mkdir()
        write_pile(inbox, count)
        settings = {"watch": [str(inbox)], "root": str(inbox.parent), "learn_from": []}
        document = json.loads(shipped("starter.json")) | {"settings": settings}
        (home / "rules.json").write_text(json.dumps(document), encoding="utf-8")
        with Sorter(home) as sorter:
            started = time.process_time()
            review = sorter.pile(sorter.sorting.waiting_at(str(inbox)).items, None)
            megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
            seconds = time.process_time() - started
            print(f"plan: {seconds:.1f} s, {megabytes} MB, {len(review.groups())} groups")
            top, (first, second, third, *_) = review.tree()[0].key, review.groups()
            operations: dict[str, Callable[[], object]] = {
                "list": lambda: review.files(top)[:50],
                "search": lambda: review.search("ab")[:50],
                "move": lambda: review.move(review.files(first.key).ids()[:1], "Elsewhere"),
                "split": lambda: review.split(first.key),
                "merge": lambda: review.merge(second.key, third.key),
                "rename": lambda: review.rename(third.key, "Other"),
                "redirect all": lambda: review.redirect(top, "Archive"),
                "undo": review.undo_edit,
                "accept all": review.accept_all,
            }
            for name, operation in operations.items():
                started = time.process_time()
                operation(), review.tree(), review.totals()
                print(f"{name}: {(time.process_time() - started) * 1000:.0f} ms")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20_000)
