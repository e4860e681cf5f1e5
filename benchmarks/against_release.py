"""This checkout beside an earlier release, on real documents, as whole processes. Linux only.

python benchmarks/against_release.py EARLIER/bin/auto-sorter FOLDER_OF_REAL_DOCUMENTS
"""

import argparse
import os
import random
import shutil
import time
from pathlib import Path
from statistics import median

from scene import SORTER, Scene, scene

DOCUMENT_ENDINGS = {".pdf", ".docx", ".pptx", ".xlsx", ".doc", ".odt", ".md", ".txt", ".html"}
FILES_PER_FOLDER = 200  # `learn` takes no more.
PLAN = ("sort", "--dry-run", "--yes", "--min-confidence", "0", "--json")


def place_file(place: Scene, source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
    when = time.time() - place.random.uniform(2, 1100) * 86_400
    os.utime(target, (when, when))


def learn(program: str, top: Path, files: list[Path], seed: int) -> dict[str, float]:
    with scene(seed) as place:
        for file in files:
            place_file(place, file, place.user / "Documents" / file.relative_to(top))
        place.settle()
        seconds, peak_mb = place.run("learn", program=program)
        size = sum(path.stat().st_size for path in place.home.rglob("*") if path.is_file())
    return {"learn, s": seconds, "learn, MB": peak_mb, "home, kB a file": size / 1000 / len(files)}


def plan(program: str, files: list[Path], seed: int) -> dict[str, float]:
    """With the starter rules and nothing learned, as on a first day."""
    with scene(seed) as place:
        (place.home / "rules.json").unlink()
        (place.user / "Documents").mkdir()
        for file in files:
            target, number = place.inbox / file.name, 0
            while target.exists():
                number += 1
                target = place.inbox / f"{file.stem} ({number}){file.suffix}"
            place_file(place, file, target)
        place.run("init", "--yes", program=program)
        place.settle()
        seconds, peak_mb = place.run(*PLAN, program=program)
    return {"plan, s": seconds, "plan, MB": peak_mb}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", help="the command of the earlier release")
    parser.add_argument("folder", type=Path, help="real files, in their folders")
    parser.add_argument("--learned", type=int, default=10_000, help="documents to learn from")
    parser.add_argument("--waiting", type=int, default=20_000, help="files of any sort to plan for")
    parser.add_argument("--runs", type=int, default=3, help="of each program, in turns")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    files = [
        Path(folder, name)
        for folder, _, names in sorted(os.walk(given.folder))
        for name in sorted(names)[:FILES_PER_FOLDER]
        if "/." not in f"{folder}/{name}"
    ]
    random.Random(given.seed).shuffle(files)
    documents = [file for file in files if file.suffix in DOCUMENT_ENDINGS][: given.learned]
    waiting = files[: given.waiting]
    print(f"{len(documents):,} documents learned, {len(waiting):,} files waiting")

    def measure(program: str) -> dict[str, float]:
        figures = learn(program, given.folder, documents, given.seed) if documents else {}
        return figures | (plan(program, waiting, given.seed) if waiting else {})

    rounds = [(measure(given.earlier), measure(SORTER)) for _ in range(given.runs)]
    for title in rounds[0][0]:
        earlier, ours = (median(run[title] for run in runs) for runs in zip(*rounds, strict=True))
        print(f"{title:16} earlier {earlier:7.1f}   now {ours:7.1f}   {earlier / ours:4.2f}×")


if __name__ == "__main__":
    main()
