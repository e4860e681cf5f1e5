"""Each command, the API and the daemon, with so many files learned and so many sorted. Linux only.

python benchmarks/scale.py 1000 10000 100000 --pdfs FOLDER_OF_REAL_PDFS
"""

import argparse
import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from unittest import mock

import pexpect
from scene import ENDINGS, SORTER, Scene, family_mb, scene

from auto_sorter import Sorter
from auto_sorter.cli.prompt.folder_finder import FolderFinder

IDLE_SECONDS = 60


def milliseconds(call: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    call(*arguments)
    return (time.perf_counter() - started) * 1000


def command(place: Scene, title: str, *arguments: object) -> None:
    seconds, peak_mb = place.run(*arguments)
    print(f"  {title:44} {seconds:8.2f} s {peak_mb:6.0f} MB", flush=True)


def figure(title: str, value: float, unit: str) -> None:
    print(f"  {title:44} {value:8.2f} {unit}", flush=True)


def api(place: Scene, pdfs: list[Path]) -> None:
    topics = place.random.choices(list(place.topics), k=100)
    with mock.patch.dict(os.environ, place.env, clear=True), Sorter(place.home) as sorter:
        named = [place.document(place.inbox, topic, "dat") for topic in topics]
        figure(
            "propose, from the name", median(milliseconds(sorter.propose, f) for f in named), "ms"
        )
        if pdfs:
            figure(
                "propose, from a PDF", median(milliseconds(sorter.propose, f) for f in pdfs), "ms"
            )
        times = []
        for topic in topics:
            sorter.propose(file := place.document(place.inbox, topic))
            times.append(milliseconds(sorter.teach, file, topic))
        figure("teach, after its proposal", median(times), "ms")
    for file in named:
        file.unlink()


def cpu_seconds(pid: int) -> float:
    return (
        sum(
            int(task.read_text().split()[0])
            for task in Path(f"/proc/{pid}/task").glob("*/schedstat")
        )
        / 1e9
    )


def download(place: Scene, pdf: Path) -> float:
    """Land a file as a browser does, once the sorter has gone to rest; tell when."""
    time.sleep(8)
    partial = Path(shutil.copy(pdf, place.inbox / "Unconfirmed.crdownload"))
    partial.rename(place.inbox / pdf.name)
    return time.perf_counter()


def watch(place: Scene, pdfs: list[Path]) -> None:
    delays = []
    with pexpect.spawn(SORTER, ["watch"], env=place.env | {"TERM": "xterm"}, timeout=120) as screen:
        for pdf in pdfs[:3]:
            screen.expect_exact("Waiting for files")
            landed = download(place, pdf)
            screen.expect_exact("s skip")
            delays.append(time.perf_counter() - landed)
            screen.sendline("l")
    figure("watch: a finished PDF to its question, worst", max(delays, default=0), "s")


def daemon(place: Scene, pdfs: list[Path]) -> None:
    """With a backlog of 3,000 files, after it has proposed for a PDF."""
    place.fill_inbox(3000)
    started = time.perf_counter()
    with place.daemon() as pid:
        figure("start", time.perf_counter() - started, "s")
        for pdf in pdfs[3:4]:
            download(place, pdf)
        time.sleep(10)
        before = cpu_seconds(pid)
        time.sleep(IDLE_SECONDS)
        figure("idle, share of a core", (cpu_seconds(pid) - before) / IDLE_SECONDS * 100, "%")
        figure("idle, with helpers", family_mb(pid), "MB")
    shutil.rmtree(place.inbox)
    place.inbox.mkdir()


def measure(place: Scene, files: int, pdfs: list[Path]) -> None:
    place.fill_documents(files)
    place.settle()
    command(place, "learn", "learn")
    command(place, "learn, with nothing new", "learn")
    command(place, "suggest", "suggest", next(place.user.glob("Documents/*/*/*")))
    api(place, pdfs)
    daemon(place, pdfs)
    watch(place, pdfs)
    for number, pdf in enumerate(pdfs):
        shutil.copy(pdf, place.inbox / f"{number} {pdf.name}")
    place.settle()
    command(
        place,
        f"sort --yes, {len(pdfs)} PDFs by what was learned",
        "sort",
        "--yes",
        "--min-confidence",
        0,
    )
    place.configure(
        [
            {"type": "extension", "pattern": e, "destination": f"Sorted/{e}", "mode": "always"}
            for e in ENDINGS
        ]
    )
    place.fill_inbox(files)
    place.settle()
    command(place, "status, all of them waiting", "status")
    command(place, "sort --no-input", "sort", "--no-input")
    for arguments in (
        ["stats"],
        ["patterns"],
        ["history"],
        ["history", "no such name"],
        ["undo", "--batch"],
    ):
        command(place, " ".join(arguments), *arguments)
    command(place, "prune --older-than 0", "prune", "--older-than", 0)
    words = [f"{place.word()}{number}" for number in range(files // 10)]
    place.configure([{"type": "keyword", "pattern": word, "destination": word} for word in words])
    command(place, f"rules check, {len(words):,} rules", "rules", "check")
    finder = FolderFinder(f"Documents/{place.word()}/{word}" for word in words)
    keys = (milliseconds(finder.matches, word[:n], 30) for word in words[:10] for n in (2, 3, 5))
    figure(f"a keystroke's completion, {len(words):,} folders", median(keys), "ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=int, nargs="+")
    parser.add_argument("--pdfs", type=Path, help="a folder with real PDFs; up to 300 are used")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    pdfs = sorted(given.pdfs.rglob("*.pdf"))[:300] if given.pdfs else []
    for files in given.files:
        print(f"{files:,} files")
        with scene(given.seed) as place:
            measure(place, files, pdfs)


if __name__ == "__main__":
    main()
