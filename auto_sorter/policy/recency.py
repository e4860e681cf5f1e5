"""Evidence that needs no features: what was done lately, and how often."""

from itertools import chain

import numpy as np

from auto_sorter.policy.arrays import Floats, Ints
from auto_sorter.policy.memory import RECENT_FILINGS, Memory
from auto_sorter.policy.query import decay

_SPANS = (1, 3, 10, 50)  # Half-lives, in filings.
_DAYS = (0.005, 0.1, 3, 60)  # Half-lives, in days.
COLUMNS = (
    *(f"recent.{span}_filings" for span in _SPANS),
    *(f"recent.{days}_days" for days in _DAYS),
    "recent.follows",
    "recent.last",
    "recent.idle_filings",
    "recent.idle_time",
    "recent.unconfirmed",
    "size.log",
    "size.one",
    "size.empty",
    "size.share",
    "context.pause",
    "context.experience",
    "context.actions",
    "context.repeats",
    "context.novelty",
)


class Recency:
    def __init__(self, memory: Memory, now: float) -> None:
        self._sizes, newest, _ = memory.totals()
        width = len(self._sizes)
        recent = np.fromiter(chain.from_iterable(reversed(memory.recent)), float).reshape(-1, 3)
        self._actions = actions = recent[:, 1].astype(int)
        self._unconfirmed = recent[:, 0] < 0
        self._ages, places = np.abs(now - recent[:, 2]), np.arange(len(recent))
        weights = [0.5 ** (places / span) for span in _SPANS]
        weights += [decay(self._ages, days) for days in _DAYS]
        weights.append(np.append(actions[1:] == actions[:1], [0])[: len(recent)] * 0.98**places)
        #: Clock by action: its decayed share of the latest filings.
        self.shares = np.array([np.bincount(actions, w, width) / (w.sum() + 0.5) for w in weights])
        self._idle_filings = np.full(width, RECENT_FILINGS)
        np.minimum.at(self._idle_filings, actions, places)
        self.nearness = (self._idle_filings < RECENT_FILINGS) / (self._idle_filings + 1)
        self._idle_seconds = np.clip(now - newest, 0, 1e9)
        np.minimum.at(self._idle_seconds, actions, self._ages)

    def evidence(self, actions: Ints) -> Floats:
        """Candidate by `COLUMNS`."""
        sizes, total, latest = self._sizes[actions], self._sizes.sum(), self._actions[:30]
        unconfirmed = np.bincount(self._actions, self._unconfirmed, len(self._sizes))
        context = [
            _log_time(self._ages[:1].sum()),
            min(np.log1p(total) / 7, 1),
            min(np.log1p(np.count_nonzero(self._sizes)) / 5, 1),
            np.count_nonzero(latest[1:] == latest[:-1]) / (len(latest) + 1),
            np.count_nonzero(self._sizes[latest] == 1) / (len(latest) + 1),
        ]
        rows = [
            self._idle_filings[actions] == 0,
            np.log1p(self._idle_filings[actions]) / 5,
            _log_time(self._idle_seconds[actions]),
            np.log1p(unconfirmed[actions]) / 5,
            np.minimum(np.log1p(sizes) / 5, 1.2),
            sizes == 1,
            sizes == 0,
            sizes / (total + 1),
        ]
        constant = np.repeat(np.array(context)[:, None], len(actions), axis=1)
        return np.vstack([np.sqrt(self.shares[:, actions]), rows, constant]).T


def _log_time(seconds: Floats) -> Floats:
    scaled: Floats = np.log1p(seconds / 60) / 15
    return scaled
