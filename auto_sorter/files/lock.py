"""A lock between processes, which the system frees when its holder dies.

The filelock package does the same, but importing it would add half to the time of `status`.
"""

import contextlib
import os
import time
from collections.abc import Iterator

from auto_sorter.files import system


class Lock:
    """Its holder may take it again. As a context manager, it waits for as long as it takes."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._descriptor = -1
        self._depth = 0

    def acquire(self, wait_seconds: float = 0.0) -> bool:
        if not self._depth:
            deadline = time.monotonic() + wait_seconds
            while not self._try():
                if time.monotonic() >= deadline:
                    return False
                time.sleep(0.005)
        self._depth += 1
        return True

    def _try(self) -> bool:
        descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o600)
        try:
            system.native.lock(descriptor)
        except BaseException as error:
            os.close(descriptor)
            if isinstance(error, BlockingIOError | PermissionError):
                return False
            raise
        self._descriptor = descriptor
        return True

    def release(self) -> None:
        self._depth -= 1
        if not self._depth:
            os.close(self._descriptor)

    @contextlib.contextmanager
    def attempt(self, wait_seconds: float = 0.0) -> Iterator[bool]:
        """Hold the lock for a block if it can be had, and tell whether it could."""
        is_ours = self.acquire(wait_seconds)
        try:
            yield is_ours
        finally:
            if is_ours:
                self.release()

    def is_taken(self) -> bool:
        if not os.path.exists(self._path):
            return False
        # Another process that only looks holds it for an instant too.
        with self.attempt(wait_seconds=0.004) as is_ours:
            return not is_ours

    def __enter__(self) -> None:
        self.acquire(wait_seconds=float("inf"))

    def __exit__(self, *error: object) -> None:
        self.release()
