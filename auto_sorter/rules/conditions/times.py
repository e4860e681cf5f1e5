"""Conditions on when a file was changed or arrived."""

import time
from collections.abc import Callable

from auto_sorter.rules import quantities
from auto_sorter.rules.conditions.base import Test
from auto_sorter.rules.file_view import FileView


def age(pattern: str) -> Test:
    return _time_since(lambda file: file.modified, pattern)


def arrived(pattern: str) -> Test:
    return _time_since(lambda file: file.arrived, pattern)


def age_limits(pattern: str) -> list[quantities.Limit]:
    return quantities.limits(pattern, quantities.SECONDS, '"> 30 days"')


def _time_since(moment: Callable[[FileView], float], pattern: str) -> Test:
    limits = age_limits(pattern)
    return Test(
        lambda file: quantities.fits(file.now - moment(file), limits),
        turns=lambda file: [moment(file) + limit.amount for limit in limits],
        found=lambda file: f"{(file.now - moment(file)) / quantities.DAY_SECONDS:,.1f} days",
    )


def time_of_day(pattern: str) -> Test:
    minutes = quantities.minutes_of_day(pattern)

    def holds(file: FileView) -> bool:
        arrival = time.localtime(file.arrived)
        return arrival.tm_hour * 60 + arrival.tm_min in minutes

    return Test(holds, found=lambda file: time.strftime("%H:%M", time.localtime(file.arrived)))


def weekday(pattern: str) -> Test:
    days = quantities.weekdays(pattern)
    return Test(
        lambda file: time.localtime(file.arrived).tm_wday in days,
        found=lambda file: time.strftime("%A", time.localtime(file.arrived)),
    )
