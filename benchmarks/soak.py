"""Nothing lost, doubled or missed: under random kills, and under a burst. Linux only.

Both have items with companions, and rules with chains of steps.

python benchmarks/soak.py --other-device /dev/shm
"""

import argparse
import hashlib
import itertools
import json
import os
import signal
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from scene import SORTER, Scene, family_mb, memory_mb, scene, wait_until

from auto_sorter import Sorter

ITEMS = 24
IDLE_SECONDS = 60
# The members of each sort of item. The first is the one that commands are given.
SHAPES = (
    ("{}.dat",),
    ("{}/a.dat", "{}/deep/b.dat"),
    ("{}.mkv", "{}.en.srt", "{}.de.srt"),
    ("{}.chain",),
    ("{}.jpg", "{}.xmp"),
    ("{}.chain",),
)
TEMPORARY = ".auto-sorter-"


def files_below(*folders: Path) -> list[Path]:
    return [path for folder in folders for path in folder.rglob("*") if path.is_file()]


def digests(paths: Iterable[Path]) -> Counter[tuple[str, bytes]]:
    return Counter((path.name, hashlib.sha256(path.read_bytes()).digest()) for path in paths)


def history_of(place: Scene, after_bytes: int = 0) -> list[dict[str, Any]]:
    lines = (place.home / "history.jsonl").read_bytes()[after_bytes:].splitlines()
    return [json.loads(line) for line in lines if line.endswith(b"}") and b'"type"' in line]


def unfinished(history: list[dict[str, Any]]) -> set[int]:
    intents = {event["id"] for event in history if event["type"] == "intent"}
    return intents - {event["step"] for event in history if event["type"] in ("done", "failed")}


def kill_during_a_step(place: Scene, arguments: list[str], folders: list[Path]) -> None:
    """Run a command, and kill it soon after its first copy shows in one of the folders."""
    silent = subprocess.DEVNULL
    process = subprocess.Popen(
        [SORTER, *arguments], env=place.env, stdout=silent, stderr=silent, start_new_session=True
    )

    def is_copying() -> bool:
        return any(name.startswith(TEMPORARY) for folder in folders for name in os.listdir(folder))

    wait_until(lambda: is_copying() or process.poll() is not None, every_seconds=0.0002)
    if process.returncode is None:
        time.sleep(place.random.uniform(0, 0.03))
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def kills(place: Scene, far: Path, wanted: int) -> None:
    assert far.stat().st_dev != place.inbox.stat().st_dev, "give a folder on another device"
    filed, copies = far / "Filed", [place.user / "Copies", far / "Copies"]
    for folder in (filed, *copies):
        folder.mkdir()
    steps = [*({"copy": str(folder)} for folder in copies), {"tag": "soaked"}]
    place.configure(
        [{"type": "extension", "pattern": "chain", "destination": str(filed), "then": steps}]
    )
    items = [[part.format(n) for part in SHAPES[n % len(SHAPES)]] for n in range(ITEMS)]
    for part in itertools.chain(*items):
        (place.inbox / part).parent.mkdir(parents=True, exist_ok=True)
        (place.inbox / part).write_bytes(place.random.randbytes(place.random.randint(1, 2**21)))
    expected, counted, finished = digests(files_below(place.inbox)), 0, 0
    known_bytes = 0
    while counted < wanted:
        waiting = [item[0].split("/")[0] for item in items if (place.inbox / item[0]).exists()]
        arguments = ["undo", "2"]
        if place.random.random() < len(waiting) / ITEMS:
            arguments = ["teach", str(place.inbox / place.random.choice(waiting)), str(filed)]
        kill_during_a_step(place, arguments, [place.inbox, filed, *copies])
        cut_short = unfinished(history_of(place, known_bytes))
        visible = [p for p in files_below(place.inbox, filed) if TEMPORARY not in str(p)]
        assert digests(visible).keys() == expected.keys(), "missing or partial before recovery"

        Sorter(place.home, warn=lambda message: None).close()
        history = history_of(place, known_bytes)
        known_bytes = (place.home / "history.jsonl").stat().st_size
        assert not unfinished(history)
        assert digests(files_below(place.inbox, filed)) == expected, "lost, doubled or left over"
        assert all(len({(filed / part).exists() for part in item}) == 1 for item in items), "split"
        whole = {digest for _, digest in expected}
        assert {digest for _, digest in digests(files_below(*copies))} <= whole, "a partial copy"
        if cut_short:
            counted += 1
            finished += any(e["type"] == "done" and e["step"] == min(cut_short) for e in history)
    print(f"{counted} kills during a step: {finished} finished, the rest rolled back; none lost")


def burst(place: Scene, files: int) -> None:
    """A tenth of the files are films with subtitles, and each film is also copied."""
    anything = {"type": "name", "pattern": "*", "destination": "Sorted/{extension}"}
    film = {"type": "extension", "pattern": "mkv", "destination": "Sorted/Films", "priority": 1}
    film |= {"then": [{"copy": "Copies"}]}
    place.configure([rule | {"mode": "always"} for rule in (anything, film)], auto_delay_seconds=0)
    films = [(f"film {n}.mkv", f"film {n}.srt") for n in range(files // 20)]
    with place.daemon() as pid:
        time.sleep(10)
        idle_mb, started = family_mb(pid), time.perf_counter()
        expected = {name: name.encode() for name in itertools.chain(*films)}
        for name, data in expected.items():
            (place.inbox / name).write_bytes(data)
        expected |= place.fill_inbox(files - len(expected))
        written = time.perf_counter() - started
        wait_until(lambda: not os.listdir(place.inbox), every_seconds=0.5)
        seconds = time.perf_counter() - started
        time.sleep(20)
        after_mb, peak_mb = family_mb(pid), memory_mb(pid, "VmHWM")
        before = cpu_seconds(pid)
        time.sleep(IDLE_SECONDS)
        idle_share = (cpu_seconds(pid) - before) / IDLE_SECONDS
    assert {path.name: path.read_bytes() for path in files_below(place.user / "Sorted")} == expected
    assert set(os.listdir(place.user / "Sorted/Films")) == set(itertools.chain(*films)), "split"
    assert set(os.listdir(place.user / "Copies")) >= {name for name, _ in films}
    moves = [e for e in history_of(place) if e["type"] == "intent" and e.get("role") != "further"]
    assert len(moves) == files
    print(f"{files} files written in {written:.1f} s, each filed once within {seconds:.1f} s")
    print(f"memory: {idle_mb:.0f} MB before, {peak_mb:.0f} MB at the peak, {after_mb:.0f} MB after")
    print(f"idle afterwards: {idle_share:.3%} of a core")


def cpu_seconds(pid: int) -> float:
    threads = Path(f"/proc/{pid}/task").iterdir()
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--other-device", default="/dev/shm", help="a folder on another device")
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--burst", type=int, default=30_000)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    with scene(given.seed) as place, tempfile.TemporaryDirectory(dir=given.other_device) as far:
        os.environ["HOME"] = str(place.user)  # The history's paths start there.
        kills(place, Path(far), given.kills)
    if given.burst:
        with scene(given.seed) as place:
            burst(place, given.burst)


if __name__ == "__main__":
    main()
