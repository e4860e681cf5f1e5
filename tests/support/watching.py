"""The monitor, stepped by a test, on a clock that the test moves."""

import pytest

from auto_sorter.daemon.monitor import Monitor
from support.world import DAY, eventually


class Loop:
    def __init__(self, world):
        self.asked, self.backlog, self.moved, self.due, self.notes, self.problems = (
            [] for _ in range(6)
        )
        self._world = world
        self.sorter = world.sorter()
        self.monitor = Monitor(self.sorter, self, acts=lambda: True)
        self.monitor.step()

    def idle(self, seconds=10):
        """Let this much time pass, with a step every half second."""
        for _ in range(round(seconds * 2)):
            self.monitor.wait(0)
            self.monitor.step()
            self._world.skew_days += 0.5 / DAY

    def until(self, condition):
        return eventually(lambda: self.idle(2) or condition())

    def ask(self, items, *, is_backlog):
        (self.backlog if is_backlog else self.asked).extend(item.name for item in items)

    def withdraw(self, items):
        pass

    def scheduled(self, proposals, seconds):
        self.due += (proposal.item.name for proposal in proposals)

    def filed(self, filings):
        self.moved += (filing.item.name for filing in filings)

    def note(self, message):
        self.notes.append(message)

    def problem(self, message):
        self.problems.append(message)


@pytest.fixture
def loop(world):
    """Starts a loop, with these rules and settings if any are given."""
    started = []

    def start(*rules, **settings):
        if rules or settings:
            world.configure(*rules, **{"auto_delay_seconds": 0} | settings)
        started.append(Loop(world))
        return started[-1]

    yield start
    for running in started:
        running.monitor.close()
