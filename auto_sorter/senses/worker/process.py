"""The parent's handle on a worker process, which is started on demand and killed when late."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, Self

_PACKAGE_PARENT = os.path.abspath(os.path.join(os.path.dirname(__file__), "..", "..", ".."))
_BOOT = (
    "import sys; sys.path += sys.argv[1:];"
    " from auto_sorter.senses.worker.serve import serve; serve()"
)
_PREPARING_SECONDS = 60
_ONE_THREAD = {"OMP_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}


class Worker:
    """Runs jobs, named `module.function` within `senses`. Serves one thread at a time."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        # For a moment after the signal, `poll` still takes this process for a living one.
        self._killed: subprocess.Popen[bytes] | None = None
        self._prepared: set[tuple[str, str]] = set()

    def tell(self, job: str, *arguments: object) -> None:
        """Start a job without waiting for it."""
        with contextlib.suppress(OSError):  # The next `ask` reports it.
            self._send(job, [arguments], seconds=0)

    def prepare(self, job: str, argument: str) -> None:
        """Run a job once in each process, with time for a cold disk and a virus scanner."""
        if not self._is_running() or (job, argument) not in self._prepared:
            self.ask(job, argument, seconds=_PREPARING_SECONDS)
            self._prepared.add((job, argument))

    def ask(self, job: str, *arguments: object, seconds: float) -> dict[str, Any]:
        """The job's answer, or `{"problem": why}`."""
        return self.ask_each(job, [arguments], seconds)[0]

    def ask_each(self, job: str, calls: Sequence[object], seconds: float) -> list[dict[str, Any]]:
        """An answer for each list of arguments, ending early with that of a call that fails.

        All are sent at once, so the worker goes on while this process is busy with other work.
        """
        lines: list[bytes] = []
        is_whole = False
        try:
            process = self._send(job, calls, seconds)
            assert process.stdout
            with _Deadline(seconds, self.kill) as deadline:
                while len(lines) < len(calls) and (line := process.stdout.readline())[-1:] == b"\n":
                    lines.append(line)
                    deadline.extend()
            is_whole = len(lines) == len(calls)
        except OSError as error:
            return [{"problem": f"the reader could not be started: {error.strerror}"}]
        finally:
            if not is_whole:  # Also after Ctrl-C, or an answer would be taken for the next file's.
                self.stop()
        answers = [json.loads(line) for line in lines]
        if not is_whole:
            problem = f"took over {seconds:g} s" if deadline.has_passed else "crashed its reader"
            answers.append({"problem": problem})
        return answers

    def kill(self) -> None:
        """End the process and its children, from any thread. A waiting `ask` returns."""
        if (process := self._process) and process.returncode is None:
            self._killed = process
            with contextlib.suppress(OSError):
                if sys.platform == "win32":
                    process.kill()
                else:
                    os.killpg(process.pid, signal.SIGKILL)

    def stop(self) -> None:
        self.kill()
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError):
                process.__exit__(None, None, None)  # Closes the pipes and waits.

    def _is_running(self) -> bool:
        process = self._process
        return process is not None and process is not self._killed and process.poll() is None

    def _send(self, job: str, calls: Sequence[object], seconds: float) -> subprocess.Popen[bytes]:
        if not self._is_running():
            self.stop()
            self._prepared.clear()
            self._process = _start()
        assert self._process and self._process.stdin
        requests = "".join(json.dumps([job, arguments, seconds]) + "\n" for arguments in calls)
        self._process.stdin.write(requests.encode())
        self._process.stdin.flush()
        return self._process


class _Deadline:
    """While its block runs, calls `expire` if so many seconds go by without an `extend`."""

    def __init__(self, seconds: float, expire: Callable[[], None]) -> None:
        self._seconds = seconds
        self._expire = expire
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self.has_passed = False
        self.extend()

    def extend(self) -> None:
        self._due = time.monotonic() + self._seconds

    def _watch(self) -> None:
        while not self._ended.wait(self._due - time.monotonic()):
            if time.monotonic() >= self._due:
                self.has_passed = True
                self._expire()
                return

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._ended.set()
        self._thread.join()  # It may be firing now, and must not hit the next job.


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _BOOT, _PACKAGE_PARENT],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=_PACKAGE_PARENT,  # An empty entry in PYTHONPATH must not mean the Downloads folder.
        env=os.environ | _ONE_THREAD,
        start_new_session=True,  # Out of the reach of Ctrl-C, and killable with its children.
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
