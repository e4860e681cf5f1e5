"""Running a user's program, without a shell and within a time limit."""

import collections
import contextlib
import os
import subprocess
import threading
from typing import NamedTuple

from auto_sorter.errors import SorterError
from auto_sorter.files import system
from auto_sorter.files.paths import absolute

_KEPT_OUTPUT_BYTES = 32 * 1024


class Outcome(NamedTuple):
    status: int | None  # None if the time ran out.
    output: str  # The end of what it printed on both streams.


def run(command: list[str], folder: str, seconds: float) -> Outcome:
    """When the time is up, or on Ctrl-C, it is ended along with the programs that it started."""
    reading, writing = os.pipe()
    tail: collections.deque[int] = collections.deque(maxlen=_KEPT_OUTPUT_BYTES)
    reader = threading.Thread(target=_keep_tail, args=(reading, tail), daemon=True)
    reader.start()
    try:
        process = system.native.start_program([_find(command[0]), *command[1:]], folder, writing)
    finally:
        os.close(writing)
    status = None
    try:
        with contextlib.suppress(subprocess.TimeoutExpired):
            status = process.wait(seconds)
    finally:
        if status is None:
            system.native.end_program(process)
            process.wait()
    reader.join(1.0)  # A program that it left running may keep the pipe open.
    return Outcome(status, bytes(tail.copy()).decode(errors="replace"))


def _keep_tail(descriptor: int, tail: collections.deque[int]) -> None:
    with open(descriptor, "rb", buffering=0) as pipe:
        while chunk := pipe.read(_KEPT_OUTPUT_BYTES):
            tail.extend(chunk)


def _find(program: str) -> str:
    """Never in the current folder, where a download could pose as the program."""
    if os.path.dirname(program):
        places = [absolute(program, os.path.expanduser("~"))]
    else:
        places = [os.path.join(top, program) for top in os.get_exec_path() if os.path.isabs(top)]
    endings = [".com", ".exe", ".bat", ".cmd", ""] if os.name == "nt" else [""]
    for path in (place + ending for place in places for ending in endings):
        if os.path.isfile(path) and os.access(path, os.X_OK):
            return path
    raise SorterError(
        f"Cannot run {program}: there is no such program, or it is not executable."
        " Install it, or give its full path."
    )
