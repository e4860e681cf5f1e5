"""Whether a file is like a folder's own files in more than its type and size.

A probability compares folders with each other, so it can be high only because no other folder is
known. These tests compare the file with one folder's files, and no answer changes them.
"""

import numpy as np

from auto_sorter.learner.coding import among, kinds_of
from auto_sorter.learner.layout import LAYOUT
from auto_sorter.learner.words import is_unspaced
from auto_sorter.policy.arrays import Array, Floats, Ints
from auto_sorter.policy.candidates import Candidates

ASPECTS = ("name", "text", "source")
# Whether the file had each aspect, and was alike in it; that it was compared, and was unfamiliar.
FLAGS = 2 * len(ASPECTS) + 2
ALIKE_TEXT = 0.16  # The share of words in common with the most alike file.
USUAL_SHARE = 0.2  # Of a folder's files.
WORDS_OF_A_TEXT = 6
_PRIOR_ODD_SHARE = 0.25
_STRANGER_SHARE = 0.1  # Of the files that seem to go to a folder.
_TEXT_VIEW = LAYOUT.views.index("text")
_NAME_FORMS = among("mask")
_WORDS = among("word")
_PAIRS = among("pair")
_SENDERS = among("sender", "issuer", "camera", "artist", "album")
# Many unrelated files come from one site, or bear the name of one computer's user.
_CHANNELS = among("origin", "author", "editor")
_BODY = among("body")


class Resemblance:
    """Its arrays have a value for each candidate."""

    def __init__(self, candidates: Candidates, flags: Ints) -> None:
        """`flags` has the counts of each candidate's examples."""
        features, self._candidates = candidates.query.features, candidates
        kinds = kinds_of(features)
        naming = _NAME_FORMS[kinds]
        for row in np.flatnonzero(_WORDS[kinds]).tolist():
            word = features.names[row].removeprefix("word:")
            naming[row] = len(word) > 2 or is_unspaced(word)
        has_text = np.count_nonzero(_BODY[kinds]) >= WORDS_OF_A_TEXT
        self.has = [bool(naming.any()), bool(has_text), bool((_SENDERS | _CHANNELS)[kinds].any())]
        self.name = self._share(naming)
        self.text = candidates.neighbours.overlap[_TEXT_VIEW] * has_text
        self.sender, self.channel = self._share(_SENDERS[kinds]), self._share(_CHANNELS[kinds])
        source = (self.sender > 0) | (self.channel > 0)
        #: Candidate by `ASPECTS`.
        self.is_alike = np.column_stack([self.name > 0, self.text >= ALIKE_TEXT, source])
        is_named_so = np.maximum(self.name, self._share(_PAIRS[kinds])) >= USUAL_SHARE
        is_close = (self.text >= ALIKE_TEXT) | (self.sender > 0) | is_named_so
        # Weaker signs count only where text would not be expected to settle the matter.
        goes_by_text = has_text | (usual_aspects(flags)[:, ASPECTS.index("text")] > 0.5)
        self.is_familiar: Array = is_close | (~goes_by_text & (source | (self.name > 0)))

    def _share(self, rows: Array) -> Floats:
        """The largest share of the folder's files that has one of these features."""
        sizes = self._candidates.sizes
        most = self._candidates.tallies.whole_counts[rows].max(axis=0, initial=0)
        # One file among many can have anything in common with another by chance.
        shares: Floats = np.where(most >= np.minimum(sizes / 2, 2), most / np.maximum(sizes, 1), 0)
        return shares

    def flags(self, folder: str) -> list[bool]:
        """What to note on the file's example, from which a folder's habits are counted."""
        if folder not in self._candidates.query.memory:
            return []
        if folder not in self._candidates.actions:
            return [*self.has, *[False] * len(ASPECTS), True, True]
        column = self._candidates.actions.index(folder)
        return [*self.has, *self.is_alike[column], True, not self.is_familiar[column]]


def usual_aspects(flags: Ints) -> Floats:
    """Folder by `ASPECTS`, from folder by flag: how often its files were alike in each."""
    had, alike = flags[:, : len(ASPECTS)], flags[:, len(ASPECTS) : 2 * len(ASPECTS)]
    shares: Floats = alike / (had + 1)
    return shares


def most_for_a_stranger(flags: Ints) -> float:
    """The highest probability of a folder for a file that is unlike its own.

    Such a file is one of the folder's odd ones, or has nothing to do with it.
    """
    compared, unfamiliar = flags[-2:].tolist()
    odd_share = (unfamiliar + _PRIOR_ODD_SHARE) / (compared + 1)
    return float(odd_share / (odd_share + _STRANGER_SHARE))
