"""The parent's handle on a worker process, which is started on demand and killed when late."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
from typing import Any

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
            self._send(job, arguments, seconds=0)

    def prepare(self, job: str, argument: str) -> None:
        """Run a job once in each process, with time for a cold disk and a virus scanner."""
        if not self._is_running() or (job, argument) not in self._prepared:
            self.ask(job, argument, seconds=_PREPARING_SECONDS)
            self._prepared.add((job, argument))

    def ask(self, job: str, *arguments: object, seconds: float) -> dict[str, Any]:
        """The job's answer, or `{"problem": why}`."""
        line = b""
        late = threading.Event()
        timer = threading.Timer(seconds, self._expire, (late,))
        timer.daemon = True
        try:
            process = self._send(job, arguments, seconds)
            timer.start()
            assert process.stdout
            line = process.stdout.readline()
        except OSError as error:
            return {"problem": f"the reader could not be started: {error.strerror}"}
        finally:
            timer.cancel()
            # Also after Ctrl-C, or this answer would be taken for the next file's.
            if not line.endswith(b"\n"):
                self.stop()
            if timer.is_alive():
                timer.join()  # It may be firing now, and must not hit the next job.
        if line.endswith(b"\n"):
            return dict(json.loads(line))
        return {"problem": f"took over {seconds:g} s" if late.is_set() else "crashed its reader"}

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

    def _expire(self, late: threading.Event) -> None:
        late.set()
        self.kill()

    def _is_running(self) -> bool:
        process = self._process
        return process is not None and process is not self._killed and process.poll() is None

    def _send(self, job: str, arguments: object, seconds: float) -> subprocess.Popen[bytes]:
        if not self._is_running():
            self.stop()
            self._prepared.clear()
            self._process = _start()
        assert self._process and self._process.stdin
        self._process.stdin.write(json.dumps([job, arguments, seconds]).encode() + b"\n")
        self._process.stdin.flush()
        return self._process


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
