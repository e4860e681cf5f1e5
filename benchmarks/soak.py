"""Nothing lost, doubled or missed: under random kills, and under a burst. Linux only.

python benchmarks/soak.py --other-device /dev/shm
"""

import argparse
import hashlib
import json
import os
import signal
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from scene import SORTER, Scene, family_mb, memory_mb, scene, wait_until

from auto_sorter import Sorter

ITEMS = 24


def files_below(*folders: Path) -> list[Path]:
    return [path for folder in folders for path in folder.rglob("*") if path.is_file()]


def digests(paths: Iterable[Path]) -> Counter[tuple[str, bytes]]:
    return Counter((path.name, hashlib.sha256(path.read_bytes()).digest()) for path in paths)


def kill_during_a_move(place: Scene, far: Path) -> bool:
    """Start moving everything one way, and kill that soon after its first copy shows."""
    is_out = len(os.listdir(place.inbox)) >= len(os.listdir(far))
    source, target = (place.inbox, far) if is_out else (far, place.inbox)
    arguments = ["teach", str(place.random.choice(sorted(source.iterdir()))), str(target)]
    if place.random.random() < 0.3:
        arguments = ["undo", "3"]
    process = subprocess.Popen(
        [SORTER, *arguments], env=place.env, stdout=subprocess.DEVNULL, start_new_session=True
    )

    def is_copying() -> bool:
        return any(
            name.startswith(".auto-sorter-") for f in (source, target) for name in os.listdir(f)
        )

    wait_until(lambda: is_copying() or process.poll() is not None, every_seconds=0.0002)
    if process.returncode is None:
        time.sleep(place.random.uniform(0, 0.012))
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    lines = (place.home / "history.jsonl").read_bytes().splitlines()[-6:]
    kinds = [json.loads(line).get("type") for line in lines if line.endswith(b"}")]
    return [kind for kind in kinds if kind in ("move", "moved", "failed")][-1:] == ["move"]


def kills(place: Scene, far: Path, wanted: int) -> None:
    assert far.stat().st_dev != place.inbox.stat().st_dev, "give a folder on another device"
    for number in range(ITEMS):
        parts = [f"{number}.dat"] if number % 3 else [f"{number}/a.dat", f"{number}/deep/b.dat"]
        for part in parts:
            (place.inbox / part).parent.mkdir(parents=True, exist_ok=True)
            (place.inbox / part).write_bytes(place.random.randbytes(place.random.randint(1, 2**21)))
    expected, counted, finished = digests(files_below(place.inbox)), 0, 0
    while counted < wanted:
        was_moving = kill_during_a_move(place, far)
        visible = [
            path for path in files_below(place.inbox, far) if ".auto-sorter-" not in str(path)
        ]
        assert digests(visible).keys() == expected.keys(), (
            "a file is missing or partial before recovery"
        )
        with Sorter(place.home) as sorter:
            database = sorter.store.database
            assert not database.moves("state = 'pending'")
            filed = {Path(sighting.path) for sighting in database.filed("1")}
            assert all(path.exists() for path in filed) and filed >= set(far.iterdir())
            finished += (
                was_moving and database.moves("1 ORDER BY id DESC LIMIT 1")[0].state == "done"
            )
        assert digests(files_below(place.inbox, far)) == expected, "lost, doubled or left over"
        assert len(os.listdir(place.inbox)) + len(os.listdir(far)) == ITEMS
        counted += was_moving
    print(f"{counted} kills during a move: {finished} finished, the rest rolled back; none lost")


def burst(place: Scene, files: int) -> None:
    rule = {"type": "name", "pattern": "*", "destination": "Sorted/{extension}", "mode": "always"}
    place.configure([rule], auto_delay_seconds=0)
    with place.daemon() as pid:
        time.sleep(10)
        idle_mb, started = family_mb(pid), time.perf_counter()
        expected = place.fill_inbox(files)
        written = time.perf_counter() - started
        wait_until(lambda: not os.listdir(place.inbox), every_seconds=0.5)
        seconds = time.perf_counter() - started
        time.sleep(20)
        after_mb, peak_mb = family_mb(pid), memory_mb(pid, "VmHWM")
    assert {path.name: path.read_bytes() for path in files_below(place.user / "Sorted")} == expected
    assert (place.home / "history.jsonl").read_bytes().count(b'"type":"moved"') == files
    print(f"{files} files written in {written:.1f} s, each filed once within {seconds:.1f} s")
    print(f"memory: {idle_mb:.0f} MB before, {peak_mb:.0f} MB at the peak, {after_mb:.0f} MB after")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--other-device", default="/dev/shm", help="a folder on another device")
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--burst", type=int, default=30_000)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    with scene(given.seed) as place, tempfile.TemporaryDirectory(dir=given.other_device) as far:
        kills(place, Path(far), given.kills)
    with scene(given.seed) as place:
        burst(place, given.burst)


if __name__ == "__main__":
    main()
