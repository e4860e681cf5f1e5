"""A moment to come, on the sorter's clock."""

import math
from collections.abc import Callable


class Timer:
    """It also runs out if the clock is set back, so that nothing waits for hours."""

    def __init__(self, clock: Callable[[], float], seconds: float) -> None:
        self._clock = clock
        self._seconds = seconds
        self._started: float | None = -math.inf

    def start(self) -> None:
        self._started = self._clock()

    def stop(self) -> None:
        self._started = None

    def seconds_left(self) -> float:
        if self._started is None:
            return math.inf
        passed = self._clock() - self._started
        return self._seconds - passed if 0 <= passed < self._seconds else 0.0

    @property
    def is_due(self) -> bool:
        return not self.seconds_left()
